"""The pronouns that a text itself gives someone, as in "Sam Reyes (they/them)"."""

import re
from collections.abc import Iterator, Sequence

from kcoref.document import Parse, Person
from kcoref.knowledge.lexicon import Lexicon

_NAME = r"(?<![\w'’])((?:[A-Z][\w'’-]{0,30} ){0,2}[A-Z][\w'’-]{0,30})"
_SET = r"((?:he|she|they)(?:/(?:he|him|his|she|her|hers|they|them|theirs)){1,2})\b"
_DECLARED = re.compile(rf"{_NAME}(?: \(|,? (?:who )?(?:uses|prefers|goes by) ){_SET}")
_ANY_SET = re.compile(r"(?:he|hey)/[hst]")


def declared_people(parse: Parse, listed: Sequence[Person], lexicon: Lexicon) -> tuple[Person, ...]:
    """Those whom the user has not listed."""
    if not _ANY_SET.search(parse.text):
        return ()
    taken = {word for person in listed for word in person.words}
    declared = (
        Person(name, tuple(word for word in forms.split("/") if word in ("he", "she", "they")))
        for name, forms in dict(_declarations(parse, lexicon)).items()
    )
    return tuple(person for person in declared if not person.words <= taken)


def _declarations(parse: Parse, lexicon: Lexicon) -> Iterator[tuple[str, str]]:
    """A capital may also be a sentence's, as in "Meet Sam"."""

    def is_name(token: int) -> bool:
        word = parse.lowered[token]
        return word in lexicon.first_names or (
            parse.pos[token] == "PROPN" and word not in lexicon.nouns
        )

    for found in _DECLARED.finditer(parse.text):
        first, end = parse.token_span(found.span(1))
        first = next(filter(is_name, range(first, end)), end - 1)
        yield parse.text[parse.offsets[first][0] : found.end(1)], found[2]
