"""The mentions' final spans."""

from dataclasses import replace

from kcoref.document import Parse
from kcoref.models.shared.scores import Scores
from kcoref.text.appositions import cut_apart, find_appositions
from kcoref.text.mentions import Mention


def with_learned_boundaries(scores: Scores) -> Scores:
    """Each mention's best start and end, with an apposition as two. None get the same span."""
    if scores.edges is None:
        return scores
    lefts, rights = (edge.argmax(1).tolist() for edge in scores.edges)
    taken = {mention.span for mention in scores.mentions}
    mentions: list[Mention] = []
    for mention, left, right in zip(scores.mentions, lefts, rights, strict=True):
        start, end = mention.head - left, mention.head + right + 1
        if mention.kind == "proper":
            end = _before_an_aside(scores.parse, mention.head, end)
        if mention.kind != "pronoun" and (start, end) not in taken:
            taken.add((start, end))
            mention = mention._replace(start=start, end=end)
        mentions.append(mention)
    appositions = find_appositions(scores.parse, scores.mentions)
    mentions = cut_apart(scores.parse, mentions, appositions)
    return replace(scores, mentions=mentions, edges=None, appositions=appositions)


def _before_an_aside(parse: Parse, head: int, end: int) -> int:
    """The corpora count ", who founded it" as part of a name's mention. Readers do not."""
    commas = (token for token in range(head + 1, end - 1) if parse.words[token] == ",")
    return next((comma for comma in commas if parse.tags[comma + 1].startswith("W")), end)
