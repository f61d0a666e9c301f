"""Scores for pronouns: the paper's links, the answers that a user gets, GAP, and calibration."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from kcoref.document import Coverage, Gold, Parse, Span
from kcoref.result import Resolution
from kcoref.text.mentions import mention_at, without_possessive_marker
from kcoref.text.pronouns import is_target, names_nothing, pronoun_form

Key = tuple[int, bool]


def precision_recall_f1(counts: Counter[str], prefix: str = "") -> dict[str, float]:
    right, answered, gold = (counts[prefix + name] for name in ("right", "answered", "gold"))
    return {
        "precision": right / max(1, answered),
        "recall": right / max(1, gold),
        "f1": 2 * right / max(1, answered + gold),
    }


def key_of(parse: Parse, characters: Span) -> Key:
    """Two spans match when they have the same head, and both or neither are coordinations."""
    start, end = without_possessive_marker(parse, parse.token_span(characters))
    return mention_at(parse, (start, end)).key if start < end else (-1, False)


def gold_antecedents(parse: Parse, gold: Gold) -> dict[int, set[Key]]:
    """For each labelled target pronoun, the mentions of its entity that are not pronouns, and
    the nouns in apposition to those, which not every corpus links."""
    found: dict[int, set[Key]] = {}
    for cluster in gold.clusters:
        tokens = [parse.token_span(span) for span in cluster]
        nouns = {
            key_of(parse, span)
            for span, words in zip(cluster, tokens, strict=True)
            if not names_nothing(parse, words)
        }
        nouns |= {(other, False) for head, _ in nouns for other in apposed_to(parse, head)}
        found |= {
            start: nouns for start, end in tokens if end - start == 1 and is_target(parse, start)
        }
    return found


def apposed_to(parse: Parse, head: int) -> list[int]:
    if head < 0:
        return []
    above = [parse.heads[head]] if parse.deps[head] == "appos" else []
    return above + parse.dependents(head, "appos")


def is_judged(parse: Parse, token: int, gold: Gold, antecedents: dict[int, set[Key]]) -> bool:
    if parse.offsets[token] in gold.ignored:
        return False
    has_no_link = gold.coverage.has_all_links or parse.offsets[token] in gold.nonreferring
    return token in antecedents or (has_no_link and is_target(parse, token))


def verdicts(result: Resolution, gold: Gold) -> Iterator[tuple[float, bool]]:
    """The probability of each answer that the corpus can judge, and whether it is right."""
    parse = result.parse
    antecedents = gold_antecedents(parse, gold)
    for pronoun in result.pronouns:
        token = parse.token_span(pronoun.span)[0]
        if len(pronoun.antecedents) == 1 and is_judged(parse, token, gold, antecedents):
            key = key_of(parse, pronoun.antecedents[0].span)
            yield pronoun.probability, key in antecedents.get(token, ())


def count_answers(result: Resolution, gold: Gold) -> Counter[str]:
    """Recall is over the pronouns whose entity has a noun anywhere in the document."""
    if gold.coverage is Coverage.CHOICES:
        return _count_choices(result, gold)
    judged = [right for _, right in verdicts(result, gold)]
    answerable = sum(map(bool, gold_antecedents(result.parse, gold).values()))
    return Counter(gold=answerable, answered=len(judged), right=sum(judged))


def _count_choices(result: Resolution, gold: Gold) -> Counter[str]:
    """GAP: a name is chosen when a mention of the pronoun's cluster has its head in that name."""
    parse, counts = result.parse, Counter[str]()
    names = [(pronoun, name, False) for pronoun, name in gold.non_links]
    for cluster in gold.clusters:
        pronouns = [span for span in cluster if names_nothing(parse, parse.token_span(span))]
        names += [(p, name, True) for p in pronouns for name in cluster if name not in pronouns]
    for pronoun, (start, end), true in names:
        mates = next((cluster for cluster in result.clusters if pronoun in cluster), ())
        chosen = any(start <= parse.offsets[key_of(parse, span)[0]][0] < end for span in mates)
        form = pronoun_form(parse, min(parse.token_span(pronoun)[0], len(parse) - 1))
        for prefix in ("", f"{form.gender if form else 'other'}_"):
            counts[prefix + "gold"] += true
            counts[prefix + "answered"] += chosen
            counts[prefix + "right"] += chosen and true
    return counts


def calibration_error(judged: Sequence[tuple[float, bool]], bins: int = 10) -> float:
    """The expected calibration error, over bins of equal width."""
    probabilities, right = np.array(judged, dtype=float).reshape(-1, 2).T
    places = np.minimum(probabilities * bins, bins - 1).astype(int)
    return float(np.abs(np.bincount(places, probabilities - right)).sum() / max(1, len(judged)))
