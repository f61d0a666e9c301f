import pytest

from kcoref.document import Document, Person
from kcoref.knowledge.declared import with_declared_people


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("We met Sam Reyes (they/them).", [("Sam Reyes", ("they",))]),
        ("Noor, who uses she/they pronouns, left.", [("Noor", ("she", "they"))]),
        ("Ask whether he/she agrees.", []),
        ("Kim (he/him) left.", []),
    ],
)
def test_a_text_gives_pronouns_to_those_whom_the_user_has_not_listed(text, people):
    document = with_declared_people(Document("", text), [Person("Kim", ("she",))])
    assert [(person.name, person.pronouns) for person in document.names] == people
