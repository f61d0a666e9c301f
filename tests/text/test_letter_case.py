from kcoref.document import Document
from kcoref.text.letter_case import parsed_in_usual_case
from kcoref.text.parser import Parser


def test_only_the_paragraph_in_capitals_is_parsed_twice():
    text, read = "Rain fell.\n\nTHEN ANNA WENT HOME.\n\nShe slept.", []

    def parse_all(documents):
        read.extend(document.text.split() for document in documents)
        return Parser().parse_all(documents)

    (parse,) = parsed_in_usual_case([Document("", text)], parse_all, "anna".__eq__)
    assert list(map(" ".join, read)) == [
        "then anna went home.",
        "Rain fell. Then Anna went home. She slept.",
    ]
    assert parse.text == text
