import pytest

from kcoref.document import Person
from kcoref.knowledge.declared import declared_people
from kcoref.knowledge.lexicon import load_lexicon


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("We met Sam Reyes (they/them).", [("Sam Reyes", ("they",))]),
        ("Noor, who uses she/they pronouns, left.", [("Noor", ("she", "they"))]),
        ("Hi, I'm Sam (they/them).", [("Sam", ("they",))]),
        ("Meet Sam Reyes (he/him).", [("Sam Reyes", ("he",))]),
        ("Ask whether he/she agrees.", []),
        ("Kim (he/him) left.", []),
    ],
)
def test_a_text_gives_pronouns_to_those_whom_the_user_has_not_listed(parse, text, people):
    found = declared_people(parse(text), [Person("Kim", ("she",))], load_lexicon())
    assert [(person.name, person.pronouns) for person in found] == people
