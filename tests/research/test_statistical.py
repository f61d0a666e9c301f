from itertools import product

import pytest

from kcoref.document import Gold
from kcoref.errors import InputError
from kcoref.research.baselines.statistical import StatisticalSystem
from kcoref.text.mentions import detect_mentions


def labelled(parse, first, second, pronoun, right):
    text = f"{first} met {second}. {pronoun} sang."
    spans = tuple((text.index(word), text.index(word) + len(word)) for word in (right, pronoun))
    return (parsed := parse(text)), detect_mentions(parsed), Gold((spans,))


def test_it_learns_agreement_that_holds_for_unseen_names(parse):
    documents = [
        labelled(parse, *order, pronoun, right)
        for woman, man in product(["Olga", "Vera", "Anna", "Mary"], ["Peter", "John", "David"])
        for order in ((woman, man), (man, woman))
        for pronoun, right in (("She", woman), ("He", man))
    ]
    system = StatisticalSystem(sorted(documents * 3, key=lambda d: d[0].text[::-1]))
    parsed, mentions, _ = labelled(parse, "Thomas", "Susan", "She", "Susan")
    thomas, susan, she = system.entities(parsed, mentions)
    assert susan == she != thomas
    assert system.entities(parse("Go!"), []) == []


def test_too_little_data_is_refused(parse):
    with pytest.raises(InputError, match="too small"):
        StatisticalSystem([labelled(parse, "Olga", "Peter", "She", "Olga")])
