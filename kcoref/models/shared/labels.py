"""Gold labels -> which of each anaphor's options are right, wrong or not known."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kcoref.document import Coverage, Gold, Parse, Span
from kcoref.models.shared.candidates import Candidates
from kcoref.text.mentions import Mention, in_text_order, mention_at, without_possessive_marker

UNLABELLED = -1


@dataclass(frozen=True)
class Alignment:
    """A document's gold clusters, matched to its mentions by head."""

    coverage: Coverage
    entities: np.ndarray  # (mentions,) a cluster's index, or UNLABELLED
    spans: np.ndarray  # (mentions, 2) the gold boundaries in tokens, where labelled
    sizes: np.ndarray  # (clusters,) with the mentions that were not found
    non_links: tuple[tuple[int, int], ...]
    nonreferring: tuple[int, ...] = ()
    ignored: tuple[int, ...] = ()


@dataclass(frozen=True)
class Labels:
    """Column 0 is "no antecedent". An option that is neither right nor wrong is unknown."""

    candidates: Candidates
    alignment: Alignment
    right: np.ndarray  # (anaphors, 1 + candidates)
    wrong: np.ndarray  # (anaphors, 1 + candidates)

    @property
    def teaching(self) -> np.ndarray:
        """The anaphors that have both a right option and a wrong one."""
        return np.asarray(self.right.any(1) & self.wrong.any(1))


def gold_mention(parse: Parse, characters: Span) -> Mention | None:
    start, end = without_possessive_marker(parse, parse.token_span(characters))
    return mention_at(parse, (start, end)) if start < end else None


def gold_mentions(parse: Parse, gold: Gold) -> list[Mention]:
    spans = [span for cluster in gold.clusters for span in cluster]
    spans += [span for pair in gold.non_links for span in pair]
    return in_text_order([m for m in {gold_mention(parse, span) for span in spans} if m])


def align(parse: Parse, mentions: Sequence[Mention], gold: Gold) -> Alignment:
    by_span = {mention.span: index for index, mention in enumerate(mentions)}
    by_key = {mention.key: index for index, mention in enumerate(mentions)}

    def find(mention: Mention | None) -> int | None:
        if mention is None:
            return None
        return by_span.get(mention.span, by_key.get(mention.key))

    entities = np.full(len(mentions), UNLABELLED)
    spans = np.zeros((len(mentions), 2), dtype=np.int64)
    for entity, cluster in enumerate(gold.clusters):
        for mention in filter(None, (gold_mention(parse, span) for span in cluster)):
            index = find(mention)
            if index is not None and (entities[index] < 0 or mentions[index].span == mention.span):
                entities[index], spans[index] = entity, mention.span
    pairs = [[find(gold_mention(parse, span)) for span in pair] for pair in gold.non_links]
    non_links = tuple((a, b) for a, b in pairs if a is not None and b is not None)
    sizes = np.array([len(cluster) for cluster in gold.clusters], dtype=np.int64)
    nonreferring, ignored = (
        tuple(i for span in listed if (i := find(gold_mention(parse, span))) is not None)
        for listed in (gold.nonreferring, gold.ignored)
    )
    return Alignment(gold.coverage, entities, spans, sizes, non_links, nonreferring, ignored)


def label(
    parse: Parse, mentions: Sequence[Mention], candidates: Candidates, alignment: Alignment
) -> Labels:
    """Silence in a corpus is not a label: see `Coverage`."""
    mask, table, coverage = candidates.mask, candidates.table, alignment.coverage
    own = alignment.entities[candidates.anaphors, None]
    other = np.append(alignment.entities, UNLABELLED)[table]
    is_pronoun = np.array([mention.kind == "pronoun" for mention in mentions] + [False])
    labelled = own != UNLABELLED
    right = mask & labelled & (own == other)
    if coverage.has_all_links:
        wrong = mask & ~right
    elif coverage is Coverage.ENTITIES:  # a labelled entity has no unlabelled mention
        wrong = mask & ~right & (labelled | (other != UNLABELLED))
    elif coverage is Coverage.PRONOUNS:
        asked = is_pronoun[candidates.anaphors, None]
        right &= asked
        known = (other != UNLABELLED) | ~is_pronoun[table]
        wrong = mask & ~right & known & right.any(1, keepdims=True)
    elif coverage is Coverage.CHOICES:
        right, wrong = _choices(parse, mentions, candidates, alignment)
    else:
        right = wrong = np.zeros_like(mask)
    dummy = np.isin(candidates.anaphors, alignment.nonreferring)[:, None]
    asked = ~np.isin(candidates.anaphors, alignment.ignored)[:, None]
    right = right & asked & ~dummy
    wrong = (wrong | (mask & dummy)) & asked & ~np.isin(table, alignment.ignored)
    linked = right.any(1, keepdims=True)
    judged = wrong.any(1, keepdims=True) | (asked & coverage.has_all_links)
    return Labels(
        candidates, alignment, np.hstack([~linked & judged, right]), np.hstack([linked, wrong])
    )


def _choices(
    parse: Parse, mentions: Sequence[Mention], candidates: Candidates, alignment: Alignment
) -> tuple[np.ndarray, np.ndarray]:
    """The true name is right wherever it is repeated, and a name that shares no word with it is
    someone else."""
    right, wrong = np.zeros_like(candidates.mask), np.zeros_like(candidates.mask)
    entities = alignment.entities

    def name(index: int) -> set[str]:
        head = mentions[index].head
        return {parse.lowered[token] for token in (*parse.dependents(head, "compound"), head)}

    for row, anaphor in enumerate(candidates.anaphors.tolist()):
        if mentions[anaphor].kind != "pronoun" or entities[anaphor] == UNLABELLED:
            continue
        true = [
            index
            for index in np.flatnonzero(entities == entities[anaphor]).tolist()
            if index != anaphor
        ]
        false = [other for pronoun, other in alignment.non_links if pronoun == anaphor]
        true_names, false_names = list(map(name, true)), list(map(name, false))
        for column, other in enumerate(candidates.table[row].tolist()):
            if other in true or other in false:
                (right if other in true else wrong)[row, column] = True
            elif other >= 0 and mentions[other].kind == "proper":
                words = name(other)
                if words in true_names and words not in false_names:
                    right[row, column] = True
                elif not any(words & known for known in true_names):
                    wrong[row, column] = bool(true) or words in false_names
        if true and not right[row].any():
            wrong[row] = False  # the answer is out of reach, which "no antecedent" would not say
    return right, wrong
