"""The user's corrections, as links that decoding must keep."""

from collections.abc import Sequence
from dataclasses import replace

from kcoref.decode.disjoint_sets import Entities
from kcoref.document import Correction, Span
from kcoref.errors import InputError
from kcoref.models.shared.scores import FixedLink, Scores
from kcoref.text.mentions import mention_at, without_possessive_marker

SOURCE = "corrections"


def with_corrections(scores: Scores, corrections: Sequence[Correction]) -> Scores:
    """A detected mention takes the user's boundaries. Any other span is added as the last."""
    parse, mentions = scores.parse, list(scores.mentions)
    by_span = {mention.span: index for index, mention in enumerate(mentions)}
    by_key = {mention.key: index for index, mention in enumerate(mentions)}
    named: dict[Span, int] = {}
    taken: set[int] = set()

    def index_of(characters: Span) -> int:
        tokens = without_possessive_marker(parse, parse.token_span(characters))
        if tokens[0] >= tokens[1]:
            raise InputError('a span in "corrections" holds no word of English prose')
        if tokens not in named:
            mention = mention_at(parse, tokens)
            index = by_span.get(tokens, by_key.get(mention.key))
            if index is None or index in taken:
                index = len(mentions)
                mentions.append(mention)
            mentions[index] = mentions[index]._replace(start=tokens[0], end=tokens[1])
            named[tokens] = index
            taken.add(index)
        return named[tokens]

    def quoted(index: int) -> str:
        return repr(parse.text[slice(*parse.char_span(mentions[index].span))])[:60]

    links: dict[int, int | None] = {}
    for number, (span, antecedent) in enumerate(corrections, 1):
        own, other = index_of(span), antecedent and index_of(antecedent)
        if other == own or links.setdefault(own, other) != other:
            fault = (
                "links to itself" if other == own else "has another antecedent in an earlier one"
            )
            raise InputError(f"correction {number}: {quoted(own)} {fault}")
    entities = Entities(len(mentions))
    for own, other in links.items():
        entities.join(own, own if other is None else other)
    groups = entities.groups()
    for own in (own for own, other in links.items() if other is None):
        for mate in groups[entities.of(own)]:
            names_it = mentions[own].kind == "pronoun" != mentions[mate].kind
            if names_it or mentions[mate].end <= mentions[own].start:
                raise InputError(
                    f"the corrections contradict each other: {quoted(own)} has no antecedent, "
                    f"and is linked to {quoted(mate)}"
                )
    fixed = {own: FixedLink(other, 1.0, SOURCE, "is your answer") for own, other in links.items()}
    appositions = [pair for pair in scores.appositions if max(pair) not in fixed]
    return replace(
        scores, mentions=mentions, fixed={**scores.fixed, **fixed}, appositions=appositions
    )
