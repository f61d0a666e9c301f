"""Who is in a text, by the user's names and speakers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from kcoref.document import Parse, Person, spelling
from kcoref.knowledge.lexicon import Lexicon, load_lexicon
from kcoref.knowledge.roster import Occurrence, Roster
from kcoref.text.pronouns import pronoun_form
from kcoref.text.quotes import Quote, find_quotes


@dataclass(frozen=True)
class Cast:
    parse: Parse
    occurrences: Sequence[Occurrence]
    voices: Mapping[int, Person]  # the token of each I, me and my, and who says it
    speakers: Mapping[str, Person]  # by label


def cast_of(parse: Parse, names: Sequence[Person], lexicon: Lexicon) -> Cast | None:
    """None where the user has said nothing about this text. Later entries replace earlier ones."""
    if not names and not parse.turns:
        return None
    labels = {turn.speaker: turn.speaker.replace("_", " ") for turn in parse.turns}
    words = {part for word in {*parse.words, *labels.values()} for part in spelling(word)}
    present = [person for person in names if not words.isdisjoint(person.words)]
    people = list({spelling(person.name): person for person in present}.values())
    listed, unlisted = Roster(people, lexicon), dict[tuple[str, ...], Person]()
    speakers = {
        label: listed.person(name) or unlisted.setdefault(spelling(name), Person(name))
        for label, name in labels.items()
        if spelling(name)
    }
    roster = Roster([*unlisted.values(), *people], lexicon) if unlisted else listed
    occurrences = roster.occurrences(parse)
    voices = dict(_voices(parse, speakers, occurrences)) if speakers else {}
    return Cast(parse, occurrences, voices, speakers) if occurrences or voices else None


def unnamed_voices(parse: Parse, names: Sequence[Person]) -> dict[int, Person]:
    """The token of each I, me and my of a given speaker whose name is not in the text."""
    cast = cast_of(parse, names, load_lexicon()) if parse.turns else None
    if cast is None:
        return {}
    named = {found.person for found in cast.occurrences}
    named |= {person for person in cast.speakers.values() if person.name.startswith("(")}  # roles
    return {token: person for token, person in cast.voices.items() if person not in named}


def _voices(
    parse: Parse, speakers: Mapping[str, Person], occurrences: Sequence[Occurrence]
) -> Iterator[tuple[int, Person]]:
    named = {
        token: found.person for found in occurrences for token in range(found.start, found.end)
    }

    def is_reported(quote: Quote) -> bool:
        """Whether a speaker is quoting someone: marks may also stand round their own words."""
        start = quote.tokens[0]
        label = parse.speakers[start]
        if label not in speakers:
            return False
        if quote.speaker >= 0 and parse.speakers[quote.speaker] == label:
            return named.get(quote.speaker) != speakers[label] and not _is_i(parse, quote.speaker)
        for token in range(start - 1, -1, -1):
            if parse.speakers[token] != label or parse.words[token] == '"':
                break
            if parse.pos[token] != "PUNCT" and named.get(token) != speakers[label]:
                return True
        return False

    reported = {
        token
        for quote in filter(is_reported, find_quotes(parse))
        for token in range(*quote.tokens)
        if parse.speakers[token] == parse.speakers[quote.tokens[0]]
    }
    for token, label in enumerate(parse.speakers):
        if label in speakers and token not in reported and _is_i(parse, token):
            yield token, speakers[label]


def _is_i(parse: Parse, token: int) -> bool:
    form = pronoun_form(parse, token)
    return form is not None and (form.person, form.number) == (1, "singular")
