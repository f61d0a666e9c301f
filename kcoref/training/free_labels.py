"""Labels for free: a pronoun put in the place of a repeated noun has a known antecedent."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from kcoref.document import Parse, Span
from kcoref.knowledge.kinds import Kinds
from kcoref.text.mentions import Mention, detect_mentions
from kcoref.text.pronouns import pronoun_form

_FORMS = {
    "he": ("he", "him", "his"),
    "she": ("she", "her", "her"),
    "it": ("it", "it", "its"),
    "they": ("they", "them", "their"),
}
_CASES = {"nsubj": 0, "nsubjpass": 0, "dobj": 1, "dative": 1, "pobj": 1, "poss": 2}
_OF_KIND = {"masculine": "he", "feminine": "she", "thing": "it", "group": "it", "animal": "it"}
_GENDERS = {"masculine", "feminine"}
_NO_REFERENT = frozenset({"time", "day", "year", "end", "way", "moment", "rest", "other", "first"})
LEAD = 20  # labels that he, it and they may each be ahead of their share
MOST_WORDS = 150  # in a passage


@dataclass(frozen=True)
class _Swap:
    mention: Mention
    pronoun: str
    earlier: Mention
    mates: list[Mention]


class FreeLabeller:
    """It keeps count across texts: there is no more *he* than *she*, and no more *it* or *they*
    than both. Someone of no known gender gets the rarer one."""

    def __init__(self, kinds: Kinds) -> None:
        self._kinds = kinds
        self.counts: Counter[str] = Counter()

    def records(self, parse: Parse) -> Iterator[dict[str, Any]]:
        """Labelled input lines, each a passage from before an antecedent to after its pronoun."""
        passage: list[_Swap] = []
        for swap in self._swaps(parse):
            if passage and swap.mention.end - _extent(parse, passage)[0] > MOST_WORDS:
                yield _record(parse, passage)
                passage = []
            passage.append(swap)
        if passage:
            yield _record(parse, passage)

    def record_at(self, parse: Parse, end: int) -> dict[str, Any] | None:
        """With a pronoun for the noun that ends at this offset, if that repeats an earlier one."""
        nouns = _nouns(parse)
        mention = next((m for m in nouns if parse.char_span(m.span)[1] == end), None)
        if mention is None:
            return None
        mates = [m for m in nouns if parse.lowered[m.head] == parse.lowered[mention.head]]
        if not _is_repeat(parse, mates[0], mention):
            return None
        if not (pronoun := self._pronoun(parse, mention)):
            return None
        self.counts[pronoun] += 1
        return _record(parse, [_Swap(mention, pronoun, mates[0], mates)])

    def _swaps(self, parse: Parse) -> Iterator[_Swap]:
        nouns = _nouns(parse)
        by_word = defaultdict(list)
        for mention in nouns:
            by_word[parse.lowered[mention.head]].append(mention)
        swapped: set[Mention] = set()
        for mention in nouns:
            mates = by_word[parse.lowered[mention.head]]
            earlier = next((m for m in reversed(mates) if m.head < mention.head), None)
            if not earlier or swapped & set(mates) or not _is_repeat(parse, earlier, mention):
                continue
            if any(other.overlaps(own) for other in swapped for own in (mention, earlier)):
                continue
            if len({self._kinds.of(parse, m) for m in mates} & _GENDERS) > 1:
                continue  # a shared surname
            if (pronoun := self._pronoun(parse, mention)) and self._has_room(pronoun):
                self.counts[pronoun] += 1
                swapped.add(mention)
                yield _Swap(mention, pronoun, earlier, mates)

    def _pronoun(self, parse: Parse, mention: Mention) -> str | None:
        kind = self._kinds.of(parse, mention)
        if parse.tags[mention.head] in ("NNS", "NNPS"):
            return "they"
        forms = (pronoun_form(parse, token) for token in range(len(parse)))
        used = {form.gender for form in forms if form} & _GENDERS
        if kind == "person" and mention.kind == "nominal" and not used:
            return min(("she", "he"), key=self.counts.__getitem__)
        if used and kind not in used and (kind in _GENDERS or mention.kind == "proper"):
            return None  # the text's own pronouns cast doubt on the lexicon
        return _OF_KIND.get(kind)

    def _has_room(self, pronoun: str) -> bool:
        share = self.counts["she"] * (1 if pronoun == "he" else 2)
        return pronoun == "she" or self.counts[pronoun] < share + LEAD


def _nouns(parse: Parse) -> list[Mention]:
    return [mention for mention in detect_mentions(parse) if mention.kind in ("nominal", "proper")]


def _is_repeat(parse: Parse, earlier: Mention, later: Mention) -> bool:
    """A bare name or a definite noun that adds no word, where a pronoun could stand."""
    head, words = later.head, parse.lowered[slice(*later.span)]
    verb, same_head = parse.heads[head], parse.heads[head] == parse.heads[earlier.head]
    of_a_noun = parse.deps[head] == "pobj" and parse.lowered[verb] in ("of", "as", "in")
    return (
        parse.deps[head] in _CASES
        and not (same_head or of_a_noun or parse.dependents(head, "conj"))
        and parse.deps[earlier.head] != "compound"
        and parse.sentence_of[head] - parse.sentence_of[earlier.head] <= 1
        and earlier.end <= later.start
        and later.end == head + 1
        and not parse.dependents(head, "poss")
        and (later.kind == "proper" or words[0] in ("the", "this", "these"))
        and words[0] not in ("a", "an")
        and words[-1] not in _NO_REFERENT
        and set(words) <= {*parse.lowered[slice(*earlier.span)], "the", "this", "these"}
    )


def _lies_in(inner: Mention, outer: Mention) -> bool:
    return outer.start <= inner.head < outer.end


def _extent(parse: Parse, swaps: list[_Swap]) -> Span:
    """In tokens. Two sentences at least, so that the antecedent has rivals."""
    first = min(parse.sentence_of[swap.earlier.start] for swap in swaps)
    last = parse.sentence_of[swaps[-1].mention.head]
    return parse.sentences[max(0, min(first, last - 1))][0], parse.sentences[last][1]


def _record(parse: Parse, swaps: list[_Swap]) -> dict[str, Any]:
    first, last = _extent(parse, swaps)
    start, end = parse.char_span((first, last))
    edits = sorted(_edit(parse, swap) for swap in swaps)
    text = parse.text[start:end]
    for (left, right), word in reversed(edits):
        text = text[: left - start] + word + text[right - start :]

    def moved(offset: int) -> int:
        return offset - start + sum(len(word) - (b - a) for (a, b), word in edits if b <= offset)

    clusters = []
    for swap in swaps:
        inside = [m for m in swap.mates if first <= m.start and m.end <= last]
        kept = [m for m in inside if not any(_lies_in(m, other.mention) for other in swaps)]
        spans = [parse.char_span(mention.span) for mention in kept]
        clusters.append(sorted([moved(a), moved(b)] for a, b in [*spans, _edit(parse, swap)[0]]))
    return {"text": text, "clusters": clusters, "coverage": "pronouns"}


def _edit(parse: Parse, swap: _Swap) -> tuple[Span, str]:
    start, end, head, _ = swap.mention
    word = _FORMS[swap.pronoun][_CASES[parse.deps[head]]]
    end += end < len(parse) and parse.tags[end] == "POS"
    before = parse.words[parse.sentences[parse.sentence_of[head]][0] : start]
    return parse.char_span((start, end)), word if any(map(str.isalnum, before)) else word.title()
