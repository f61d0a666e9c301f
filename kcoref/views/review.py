"""A result as the review page draws it, and as a line to train on."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from kcoref.document import Coverage, Parse, Span
from kcoref.result import Entity, Resolution
from kcoref.rewrite.edits import changes_by_pronoun
from kcoref.text.mentions import Mention, detect_mentions, mention_at
from kcoref.text.pronouns import is_target

_SURE = 0.9  # a link below this probability is worth a look
_UNLIKELY = 0.05  # and so is a pronoun that has no answer, but a candidate above this
_SURE_OF_A_NOUN = 0.7  # its share of the softmax, which is not calibrated


def review_data(
    result: Resolution, entities: Sequence[Entity], renamed: Mapping[Span, str]
) -> dict[str, Any]:
    """`renamed` has the user's names, each by one of its entity's mentions."""
    numbers = {span: number for number, own in enumerate(entities) for span in own.mentions}
    names = {numbers[span]: name for span, name in renamed.items() if span in numbers}
    by_mention = {span: names[n] for span, n in numbers.items() if n in names}
    listed = [
        entity.to_dict() | {"label": names.get(number, entity.name)}
        for number, entity in enumerate(entities)
    ]
    return {
        "entities": listed,
        "mentions": list(_mentions(result, numbers)),
        "rewritten": list(_rewritten(result, by_mention)),
    }


def training_line(result: Resolution) -> dict[str, Any]:
    """Of the prose, without markup. A pronoun that was shown without its link is left unjudged."""
    read = result.in_prose[0] if result.in_prose else result
    linked = {span for cluster in read.clusters for span in cluster}
    unjudged = {
        pronoun.span
        for pronoun in read.pronouns
        if len(pronoun.antecedents) > 1
        or (not pronoun.antecedents and pronoun.probability and pronoun.span in linked)
    }
    clusters = ([span for span in cluster if span not in unjudged] for cluster in read.clusters)
    return {
        "text": read.text,
        "coverage": Coverage.LINKS,
        "clusters": [cluster for cluster in clusters if len(cluster) > 1],
        "ignore": sorted(unjudged),
    }


def _mentions(result: Resolution, numbers: Mapping[Span, int]) -> Iterator[dict[str, Any]]:
    """Also those that are in no entity, since a correction may point to one."""
    read, prose = result.in_prose or (result, None)
    parse, pronouns = read.parse, {pronoun.span: pronoun for pronoun in result.pronouns}

    def in_source(tokens: Span) -> Span:
        return prose.in_source(parse.char_span(tokens)) if prose else parse.char_span(tokens)

    chances = {max(one, other): chance for one, other, chance in read.links}
    linked = (mention_at(parse, parse.token_span(s)) for cluster in read.clusters for s in cluster)
    mentions = {mention.key: mention for mention in (*detect_mentions(parse), *linked)}
    for tokens, mention in sorted(_own_words(parse, list(mentions.values()))):
        span = in_source(mention.span)
        line: dict[str, Any] = {
            "span": span,
            "shown": in_source(tokens),
            "entity": numbers.get(span),
        }
        if pronoun := pronouns.get(span):
            is_doubtful = _UNLIKELY * (not pronoun.antecedents) <= pronoun.probability < _SURE
            line["probability"] = pronoun.probability
            line["antecedents"] = [antecedent.span for antecedent in pronoun.antecedents]
            line["doubtful"] = is_doubtful and bool(
                pronoun.antecedents or is_target(parse, tokens[0])
            )
        elif (chance := chances.get(parse.char_span(mention.span))) is not None:
            line |= {"probability": chance, "doubtful": chance < _SURE_OF_A_NOUN}
        yield line


def _own_words(parse: Parse, mentions: Sequence[Mention]) -> Iterator[tuple[Span, Mention]]:
    """Mentions nest, and controls must not. So each shows as its head with the words before it
    that are no inner mention's, and a coordination as its "and"."""
    taken = {mention.head for mention in mentions}
    for mention in sorted(mentions, key=lambda own: own.end - own.start):
        last = mention.head
        if mention.kind == "list":
            joiners = (t for t in range(*mention.span) if parse.deps[t] == "cc" and t not in taken)
            if (last := next(joiners, -1)) < 0:
                continue
        first = last
        while mention.kind != "list" and first > mention.start and first - 1 not in taken:
            if parse.tags[first - 1] == "POS":
                break
            first -= 1
        taken.update(range(first, last + 1))
        yield (first, last + 1), mention


def _rewritten(result: Resolution, renamed: Mapping[Span, str]) -> Iterator[dict[str, Any]]:
    """The changes, each with the pronoun that it is made for."""
    by_pronoun, done = changes_by_pronoun(result, renamed=renamed), 0
    for change, pronoun in sorted((c, span) for span, own in by_pronoun.items() for c in own):
        if change.span[0] >= done:
            done = change.span[1]
            yield {"span": change.span, "text": change.text, "pronoun": pronoun}
