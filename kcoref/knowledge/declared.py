"""The pronouns that a text itself gives someone, as in "Sam Reyes (they/them)"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from kcoref.document import Document, Person

_NAME = r"(?<![\w'’])((?:[A-Z][\w'’-]{0,30} ){0,2}[A-Z][\w'’-]{0,30})"
_SET = r"((?:he|she|they)(?:/(?:he|him|his|she|her|hers|they|them|theirs)){1,2})\b"
_DECLARED = re.compile(rf"{_NAME}(?: \(|,? (?:who )?(?:uses|prefers|goes by) ){_SET}")
_ANY_SET = re.compile(r"(?:he|hey)/[hst]")


def with_declared_people(document: Document, listed: Sequence[Person]) -> Document:
    """Among its names, unless the user has listed them."""
    found = _DECLARED.findall(document.text) if _ANY_SET.search(document.text) else ()
    taken = (
        {word for person in (*listed, *document.names) for word in person.words} if found else set()
    )
    declared = (
        Person(name, tuple(word for word in forms.split("/") if word in ("he", "she", "they")))
        for name, forms in dict(found).items()
    )
    new = tuple(person for person in declared if not person.words <= taken)
    return replace(document, names=new + document.names)
