import pytest

import kcoref

TEXT = "Ida met Eva at the Old Mill. She smiled, and then she sat down. It was late."


def at(words, skip=0):
    start = TEXT.index(words, skip)
    return [start, start + len(words)]


def corrected(resolver, *pairs, **options):
    corrections = [{"span": span, "antecedent": other} for span, other in pairs]
    return resolver.resolve(TEXT, corrections=corrections, explain=True, **options)


def answers(result):
    return [[antecedent.text for antecedent in pronoun.antecedents] for pronoun in result.pronouns]


@pytest.mark.parametrize("name", ["Ida", "Eva"])
def test_one_fix_mends_the_chain_after_it(bundled, name):
    result = corrected(bundled, (at("She"), at(name)))
    assert answers(result)[:2] == [[name], [name]]
    first = result.pronouns[0]
    assert (first.probability, first.candidates[0].text) == (1, name)
    assert "corrections" in first.candidates[0].knowledge


def test_a_pronoun_with_no_antecedent_is_in_no_cluster(bundled):
    result = corrected(bundled, (at("She"), None))
    assert answers(result)[0] == []
    assert not any(tuple(at("She")) in cluster for cluster in result.clusters)
    assert all(
        candidate.pruned or candidate.score < 0 for candidate in result.pronouns[0].candidates
    )


@pytest.mark.parametrize("words", ["Old Mill", "sat down"])
def test_any_span_becomes_a_mention(bundled, words):
    assert answers(corrected(bundled, (at("It"), at(words))))[2] == [words]


def test_a_correction_overrules_the_names(bundled):
    names = [{"name": "Eva", "pronouns": "he"}]
    assert answers(corrected(bundled, (at("She"), at("Eva")), names=names))[0] == ["Eva"]


def test_spans_index_the_text_as_given(bundled):
    line = {"text": "<p>Ida met <b>Eva</b>.<p>She left.", "markup": "html"}
    result = bundled.resolve(line | {"corrections": [{"span": [25, 28], "antecedent": [14, 17]}]})
    assert result.rewrite().text.endswith("<p>Eva left.")


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ([(at("She"), at("Ida")), (at("She"), at("Eva"))], "correction 2: 'She' has another"),
        ([(at("She"), at("She"))], "links to itself"),
        ([(at("She"), None), (at("Eva"), at("She"))], "contradict each other"),
        ([(at("She"), [70, 99])], "not a span of the text"),
        ([(at(" "), None)], "holds no word"),
    ],
)
def test_impossible_corrections_are_named(bundled, pairs, message):
    with pytest.raises(kcoref.InputError, match=message):
        corrected(bundled, *pairs)
