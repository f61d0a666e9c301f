"""Which mention says who each other one is, and how sure the links between the two are."""

from collections import defaultdict
from heapq import heappop, heappush
from typing import NamedTuple

from kcoref.decode.letters import GREETINGS
from kcoref.document import Parse, Span
from kcoref.result import Resolution
from kcoref.text.mentions import mention_at
from kcoref.text.pronouns import names_nothing, pronoun_form

# Of the model's links from an "I", "we" or "you" to a name, on GUM's dev split, so many are right.
_GUESSED_VOICE = 0.4


class Identity(NamedTuple):
    span: Span
    chance: float
    is_name: bool


def identities(resolution: Resolution) -> dict[Span, Identity]:
    """By mention: the name that it is most surely linked to, or in an entity without one, the
    first noun phrase. In a result without `links`, all are sure."""
    parse, neighbours = resolution.parse, defaultdict(list)
    for one, other, share in resolution.links:
        chance = share * _GUESSED_VOICE if _guesses_a_voice(resolution, one, other) else share
        neighbours[one].append((other, chance))
        neighbours[other].append((one, chance))
    found: dict[Span, Identity] = {}
    for cluster in resolution.clusters:
        tokens = {span: parse.token_span(span) for span in cluster}
        nouns = [span for span in cluster if not names_nothing(parse, tokens[span])]
        names = [span for span in nouns if _is_a_name(parse, tokens[span])]
        waiting = [(-1.0, 0, span, span) for span in names or nouns[:1]]
        while waiting:
            doubt, steps, span, source = heappop(waiting)
            if span not in found:
                found[span] = Identity(source, -doubt, bool(names))
                for other, chance in (
                    neighbours[span] if resolution.links else ((s, 1.0) for s in cluster)
                ):
                    heappush(waiting, (doubt * chance, steps + 1, other, source))
    return found


def _is_a_name(parse: Parse, tokens: Span) -> bool:
    """The tagger often takes a speaker's label for a common noun."""
    is_label = parse.text[slice(*parse.char_span(tokens))] == parse.speakers[tokens[0]]
    return is_label or mention_at(parse, tokens).kind == "proper"


def _guesses_a_voice(resolution: Resolution, *linked: Span) -> bool:
    """Whether nothing but the model says who an "I", "we" or "you" is."""
    parse, voices, is_greeted = resolution.parse, {}, False
    for span in linked:
        start, end = parse.token_span(span)
        if end - start == 1 and (form := pronoun_form(parse, start)) and form.person < 3:
            voices[span] = form.person
        else:
            opening = GREETINGS.intersection(parse.lowered[max(0, start - 1) : start + 1])
            # A heading such as "Hello World" has no mark after it.
            is_greeted = "dear" in opening or bool(opening and "PUNCT" in parse.pos[end : end + 1])
    is_known = not resolution.stated.isdisjoint(voices) or (is_greeted and 2 in voices.values())
    return len(voices) == 1 and not is_known
