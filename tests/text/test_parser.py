import pytest

from kcoref.document import Document
from kcoref.text.cache import cached_parses
from kcoref.text.edges import edges_of
from kcoref.text.mentions import detect_mentions
from kcoref.text.parser import Parser
from kcoref.text.pronouns import is_target
from kcoref.text.quotes import find_quotes


def test_offsets_index_the_text_as_given(parse):
    text = "🐑 Åsa\u00a0didn’t\r\nsleep.\n\n\tWhy?"
    parsed = parse(text)
    assert [text[a:b] for a, b in parsed.offsets] == [
        "🐑",
        "Åsa",
        "did",
        "n’t",
        "sleep",
        ".",
        "Why",
        "?",
    ]
    assert parsed.sentences[-1] == (6, 8)


def test_a_corpus_keeps_its_tokens_and_sentences(parse):
    parsed = parse(
        "well-known it is", tokens=((0, 10), (11, 13), (14, 16)), sentences=((0, 1), (1, 3))
    )
    assert (parsed.words, parsed.sentences) == (["well-known", "it", "is"], [(0, 1), (1, 3)])


def test_a_cached_parse_equals_a_fresh_one():
    parser, document = Parser(entities=True), Document("a", "Olga left Oslo. She flew.")
    fresh = vars(parser.parse(document))
    assert [vars(cached_parses(parser, [document])[0]) for _ in range(2)] == [fresh, fresh]


def test_mentions_are_phrases_pronouns_and_coordinations(parse):
    parsed = parse("The mayor of the town thanked Olga's brother and a nurse, and they smiled.")
    found = {(" ".join(parsed.words[m.start : m.end]), m.kind) for m in detect_mentions(parsed)}
    assert found == {
        ("The mayor of the town", "nominal"),
        ("the town", "nominal"),
        ("Olga", "proper"),
        ("Olga 's brother", "nominal"),
        ("Olga 's brother and a nurse", "list"),
        ("a nurse", "nominal"),
        ("they", "pronoun"),
    }


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("She runs IT for us.", ["She"]),
        ("We won. IT WAS OVER.", ["IT"]),
        ("He cut himself.", ["He"]),
        ("Ask HR, IT, PR and legal.", []),
    ],
)
def test_target_pronouns(parse, text, targets):
    parsed = parse(text)
    assert [word for i, word in enumerate(parsed.words) if is_target(parsed, i)] == targets


@pytest.mark.parametrize(
    ("text", "word", "edges"),
    [
        ("The goats ate the hay.", "hay", [("eat", "object")]),
        ("The hay was eaten.", "hay", [("eat", "object")]),
        ("The soup is hot.", "soup", [("hot", "subject")]),
        ("The goats ran and jumped.", "goats", [("run", "subject"), ("jump", "subject")]),
        ("The goats ran and the sheep jumped.", "goats", [("run", "subject")]),
        ("The goat's horns grew.", "goat", [("horn", "possessor")]),
    ],
)
def test_edges(parse, text, word, edges):
    parsed = parse(text)
    found = edges_of(parsed, parsed.words.index(word))
    assert [(parsed.lemmas[edge.predicate], edge.relation) for edge in found] == edges


@pytest.mark.parametrize(
    "text",
    [
        "“We are late,” Olga told Omar.",
        'Olga said to Omar, "We are late."',
        "'We are late,' Olga told Omar.",
        'Olga said to Omar,\u202f"We are late."',
    ],
)
def test_a_quotation_has_a_speaker_and_an_addressee(parse, text):
    parsed = parse(text)
    (quote,) = find_quotes(parsed)
    assert parsed.words[quote.tokens[0] + 1 : quote.tokens[1] - 2] == ["We", "are", "late"]
    assert (parsed.words[quote.speaker], parsed.words[quote.addressee]) == ("Olga", "Omar")


def test_chinese_quotation_marks_do_not_stick_to_words():
    pytest.importorskip("spacy_pkuseg")
    words = Parser("zh").parse(Document("", "“小明来了。”王芳说。")).words
    assert [word for word in words if '"' in word] == ['"', '"']


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ('"Who?" said I. "Tell me."', "I"),
        ("She is taller than I. Nobody minds.", "I"),
        ("They hired I. M. Pei.", "I."),
        ("It was written by John I. Smith.", "I."),
    ],
)
def test_a_final_i_is_no_initial(parse, text, word):
    parsed = parse(text)
    assert word in parsed.words
    assert [text[start:end] for start, end in parsed.offsets] == parsed.words
