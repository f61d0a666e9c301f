"""Why third-person pronouns get the wrong antecedent, or none."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from kcoref.document import Document, Gold
from kcoref.metrics.pronouns import gold_antecedents, is_judged, key_of
from kcoref.result import Pronoun, Resolution
from kcoref.text.mentions import detect_mentions
from kcoref.text.pronouns import pronoun_form
from kcoref.text.quotes import find_quotes

CAUSES = ("missed_mention", "broken_chain", "wrong_link", "no_answer", "empty_it", "false_link")


class Mistake(NamedTuple):
    pronoun: Pronoun
    cause: str
    in_dialogue: bool


def count_mistakes(
    pairs: Sequence[tuple[Document, Resolution]], *, by_rule: bool = True
) -> dict[str, int]:
    """By cause, and of all those, how many are in dialogue. Unless the mentions are those of
    `detect_mentions`, missed ones cannot be told apart."""
    judged = [
        list(mistakes(result, document.gold, by_rule=by_rule))
        for document, result in pairs
        if document.gold and document.gold.coverage.has_whole_entities
    ]
    counts = Counter(mistake.cause for found in judged for mistake in found)
    counts["in_dialogue"] = sum(mistake.in_dialogue for found in judged for mistake in found)
    return {
        f"mistakes_{name}": counts[name]
        for name in (*CAUSES[not by_rule :], "in_dialogue")
        if judged
    }


def mistakes(result: Resolution, gold: Gold, *, by_rule: bool = True) -> Iterator[Mistake]:
    """docs/resolver.md defines the causes."""
    parse = result.parse
    antecedents = gold_antecedents(parse, gold)
    detected = {mention.key for mention in detect_mentions(parse)}
    entity_of = {
        key_of(parse, span): entity for entity, spans in enumerate(gold.clusters) for span in spans
    }
    previous = {later: earlier for spans in result.clusters for earlier, later in pairwise(spans)}
    has_speakers = len({turn.speaker for turn in parse.turns}) > 1
    quoted = {token for quote in find_quotes(parse) for token in range(*quote.tokens)}
    for pronoun in result.pronouns:
        token = parse.token_span(pronoun.span)[0]
        nouns, form = antecedents.get(token, set()), pronoun_form(parse, token)
        given = [key_of(parse, antecedent.span) for antecedent in pronoun.antecedents]
        if not is_judged(parse, token, gold, antecedents) or nouns.intersection(given):
            continue
        if not nouns:
            if len(given) != 1:
                continue
            is_empty = token not in antecedents and form and form.gender == "neuter"
            cause = "empty_it" if is_empty else "false_link"
        elif by_rule and not nouns & detected:
            cause = "missed_mention"
        elif pronoun.span in previous and entity_of.get((token, False), -1) == entity_of.get(
            before := key_of(parse, previous[pronoun.span])
        ):
            cause = "no_answer" if before in nouns else "broken_chain"
        else:
            cause = "wrong_link" if given else "no_answer"
        yield Mistake(pronoun, cause, token in quoted or has_speakers)
