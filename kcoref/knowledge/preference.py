"""Selectional preference: how usual the candidate is in the pronoun's place."""

from bisect import bisect_right
from functools import cache, lru_cache
from pathlib import Path

from kcoref.document import Parse
from kcoref.knowledge.lexicon import SHIPPED_LEXICON, load_lexicon
from kcoref.knowledge.source import KnowledgeSource
from kcoref.knowledge.table import SHIPPED_TABLE, PreferenceTable, class_of
from kcoref.text.edges import edges_of
from kcoref.text.mentions import Mention

BUCKETS = ("0", "1", "2", "3", "4", "5-7", "8-15", "16-31", "32-63", "64+")
_BUCKET_STARTS = (1, 2, 3, 4, 5, 8, 16, 32, 64)
# A class's raw count mostly tells its size, so it is set against what chance would give.
CLASS_BUCKETS = ("class rare", "class uncommon", "class usual", "class favoured")
_LIFT_STARTS = (0.25, 0.7, 1.5)
ASSOCIATIONS = ("<1/8", "1/8-1/4", "1/4-1/2", "1/2-4/5", "chance", "5/4-2", "2-4", "4-8", "8+")
_ASSOCIATION_STARTS = (1 / 8, 1 / 4, 1 / 2, 4 / 5, 5 / 4, 2, 4, 8)
_REMEMBERED = 4000


@KnowledgeSource.register("preference")
class Preference(KnowledgeSource):
    """Without `back_off`, an unseen pair counts 0, as in the paper. With `association`, the value
    is not the count but its ratio to what chance would give."""

    files = {"table": SHIPPED_TABLE, "lexicon": SHIPPED_LEXICON}

    def __init__(
        self,
        table: Path = SHIPPED_TABLE,
        lexicon: Path = SHIPPED_LEXICON,
        back_off: bool = True,
        association: bool = False,
    ) -> None:
        counts, judge = PreferenceTable(table), self._associate if association else self._look_up
        self._count, self._totals = lru_cache(_REMEMBERED)(counts.count), cache(counts.totals)
        self._remembered = lru_cache(_REMEMBERED)(judge)
        self._classes = load_lexicon(lexicon).classes
        self._back_off = back_off
        counted = BUCKETS + (CLASS_BUCKETS if back_off else ())
        self.values = ("0", *ASSOCIATIONS) if association else counted

    def value(self, parse: Parse, pronoun: Mention, candidate: Mention) -> str:
        return self._judge(parse, pronoun, candidate)[0]

    def fact(self, parse: Parse, pronoun: Mention, candidate: Mention) -> str:
        return self._judge(parse, pronoun, candidate)[1]

    def _judge(self, parse: Parse, pronoun: Mention, candidate: Mention) -> tuple[str, str]:
        edge = next(edges_of(parse, pronoun.head), None)
        if edge is None:
            return "0", "the pronoun is no subject, object or possessor"
        word, is_name = parse.lemmas[candidate.head], parse.pos[candidate.head] == "PROPN"
        return self._remembered(parse.lemmas[edge.predicate], edge.relation, word, is_name)

    def _look_up(self, predicate: str, relation: str, word: str, is_name: bool) -> tuple[str, str]:
        count = self._count
        seen = count(predicate, word, relation)
        fact = f"“{word}” was seen {_times(seen)} as the {relation} of “{predicate}”"
        name = class_of(word, is_name, self._classes)
        if seen or not self._back_off or name is None:
            return BUCKETS[bisect_right(_BUCKET_STARTS, seen)], fact
        in_class = count(predicate, name, relation)
        share = count("<any>", name, relation) / max(1, count("<any>", "<any>", relation))
        expected = share * count(predicate, "<any>", relation)
        if not in_class and expected < 1:
            return "0", f"{fact}, nor was its class, {name[1:-1]}"
        value = CLASS_BUCKETS[bisect_right(_LIFT_STARTS, (in_class + 0.5) / (expected + 0.5))]
        return value, (
            f"{fact}; backed off to its class, {name[1:-1]}: "
            f"{_times(in_class)}, where chance gives {expected:.1f}"
        )

    def _associate(
        self, predicate: str, relation: str, word: str, is_name: bool
    ) -> tuple[str, str]:
        count, totals = self._count, self._totals(relation)
        share = count(predicate, "<any>", relation) / max(1, totals.get("<any>", 0))
        if not share:
            return "0", f"“{predicate}” was never seen with a {relation}"
        name = (self._back_off and class_of(word, is_name, self._classes)) or ""
        of_class = (count(predicate, name, relation) + 1) / (share * totals.get(name, 0) + 1)
        seen, expected = count(predicate, word, relation), share * totals.get(word, 0)
        ratio = (seen + of_class) / (expected + 1)  # the class weighs as one expected sighting
        return ASSOCIATIONS[bisect_right(_ASSOCIATION_STARTS, ratio)], (
            f"“{word}” was seen {_times(seen)} as the {relation} of “{predicate}”, where chance "
            f"gives {expected:.1f}; its class is {of_class:.1f} times as usual there as chance"
        )


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"
