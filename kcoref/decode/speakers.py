"""Links that follow from who is speaking: "I" is the speaker, and "you" is spoken to."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from kcoref.document import Parse
from kcoref.knowledge.cast import Cast
from kcoref.models.shared.scores import FixedLink, Scores
from kcoref.text.attribution import tag_subject
from kcoref.text.pronouns import pronoun_form
from kcoref.text.quotes import find_quotes

SOURCE = "speakers"
_SURE_OF_I, _SURE_OF_YOU = 0.95, 0.8  # judged, not fitted; a "you" may be anyone


def with_speaker_links(scores: Scores, cast: Cast | None) -> Scores:
    by_head = {m.head: index for index, m in enumerate(scores.mentions) if m.kind != "list"}
    links = [*_in_quotations(scores.parse), *(_in_turns(cast) if cast else ())]
    fixed = {
        by_head[token]: FixedLink(by_head[party], chance, SOURCE, fact)
        for token, party, chance, fact in links
        if token in by_head and party in by_head and not (cast and token in cast.voices)
    }
    return replace(scores, fixed=fixed)


def _in_quotations(parse: Parse) -> Iterator[tuple[int, int, float, str]]:
    quotes = find_quotes(parse)
    for index, quote in enumerate(quotes):
        tokens = range(*quote.tokens)
        has_inner = any(parse.words[t] in "\"'" and parse.tags[t] != "POS" for t in tokens[1:-1])
        if has_inner or quote.speaker < 0 or tag_subject(parse, quotes, index) != quote.speaker:
            continue
        told = parse.deps[quote.addressee] in ("dobj", "dative", "pobj") and quote.addressee >= 0
        is_someone = parse.pos[quote.addressee] == "PROPN" or parse.lowered[quote.addressee] in (
            "him",
            "her",
            "me",
        )
        for token in tokens:
            if _person(parse, token) == 1:
                yield token, quote.speaker, _SURE_OF_I, "says this"
            elif _person(parse, token) == 2 and told and is_someone:
                yield token, quote.addressee, _SURE_OF_YOU, "is spoken to"


def _in_turns(cast: Cast) -> Iterator[tuple[int, int, float, str]]:
    """Between two speakers."""
    parse, people = cast.parse, set(cast.speakers.values())
    if len(people) != 2:
        return
    names = {person: [o.head for o in cast.occurrences if o.person == person] for person in people}
    quoted = {token for quote in find_quotes(parse) for token in range(*quote.tokens)}
    for token, label in enumerate(parse.speakers):
        if label in cast.speakers and _person(parse, token) == 2 and token not in quoted:
            (other,) = people - {cast.speakers[label]}
            if heads := names[other]:
                yield (
                    token,
                    heads[max(0, bisect_left(heads, token) - 1)],
                    _SURE_OF_YOU,
                    "is spoken to",
                )


def _person(parse: Parse, token: int) -> int:
    """1 for "I" and 2 for "you"; "we" is not the speaker alone."""
    form = pronoun_form(parse, token)
    return form.person if form and form.number != "plural" else 0
