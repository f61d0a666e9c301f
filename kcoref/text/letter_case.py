"""Text in capitals or in lower case, which the parser misreads, gets its usual case back."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from kcoref.document import Document, Parse, Span
from kcoref.text.layout import paragraph_spans

_FEWEST_WORDS = 4
_ARGUMENTS = ("nsubj", "dobj", "pobj", "compound")


def parsed_in_usual_case(
    documents: Sequence[Document],
    parse_all: Callable[[Sequence[Document]], list[Parse]],
    may_be_name: Callable[[str], bool],
) -> list[Parse]:
    """A first parse, in lower case, finds the names. Each parse has the text as it was written."""
    caseless = [_caseless(document.text) for document in documents]
    lowered = [_recased(d, spans, str.lower) for d, spans in zip(documents, caseless, strict=True)]
    parses = parse_all(list(map(_only, lowered, caseless)))
    again = [index for index, spans in enumerate(caseless) if spans]
    usual = [
        _recased(lowered[i], _capitals(parses[i], caseless[i], may_be_name), str.upper)
        for i in again
    ]
    for index, parse in zip(again, parse_all(usual), strict=True):
        parses[index] = replace(parse, text=documents[index].text)
    return parses


def _caseless(text: str) -> list[Span]:
    """In a text that has capitals, a paragraph without any is a list item or the like."""
    spans = [(0, len(text))] if text.islower() else paragraph_spans(text)
    return [
        (start, end)
        for start, end in spans
        if (text[start:end].isupper() or (end - start == len(text) and text.islower()))
        and len(text[start:end].split(maxsplit=_FEWEST_WORDS)) >= _FEWEST_WORDS
    ]


def _only(document: Document, spans: Sequence[Span]) -> Document:
    """The rest blanked, so that one heading in capitals does not have a book parsed twice."""
    if not spans or document.tokens:
        return document
    text = ""
    for start, end in spans:
        text += "\n" * (start - len(text)) + document.text[start:end]
    return replace(document, text=text.ljust(len(document.text)))


def _capitals(
    parse: Parse, spans: Sequence[Span], may_be_name: Callable[[str], bool]
) -> list[Span]:
    """The first letters of sentences, of names and of "I"."""
    tokens = [token for span in spans for token in range(*parse.token_span(span))]
    openers = {
        next((token for token in range(*sentence) if parse.words[token][0].isalnum()), -1)
        for sentence in parse.sentences
    }

    def is_name(token: int) -> bool:
        is_open = parse.pos[token] in ("NOUN", "ADJ", "X") or parse.deps[token] in _ARGUMENTS
        is_bare = (
            is_open and parse.pos[token] != "PRON" and not parse.dependents(token, "det", "poss")
        )
        return parse.pos[token] == "PROPN" or (is_bare and may_be_name(parse.words[token]))

    chosen = (t for t in tokens if t in openers or parse.words[t] == "i" or is_name(t))
    return [(parse.offsets[token][0], parse.offsets[token][0] + 1) for token in chosen]


def _recased(document: Document, spans: Sequence[Span], case: Callable[[str], str]) -> Document:
    if not spans:
        return document
    letters = list(document.text)
    for start, end in spans:
        letters[start:end] = [case(old)[0] for old in letters[start:end]]  # offsets must hold
    return replace(document, text="".join(letters))
