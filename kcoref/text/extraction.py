"""A document as given -> the English prose in it."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from kcoref.document import Correction, Document, Turn
from kcoref.errors import warn
from kcoref.io.html_markup import BREAK, LITERAL, html_replacements
from kcoref.prose import STAND_IN, Prose, Replacement
from kcoref.text.foreign import foreign_paragraphs
from kcoref.text.noise import NOISES

_URL = re.compile(r"\b(?:https?://|www\.)[^\s<>\"`]*[^\s<>\"`.,;:!?)\]'’”*_]")
_OPEN_END = re.compile(r"(?<=\w)(?= {0,3}(?:\n\n|\x1e|\Z))")


def extracted(document: Document) -> tuple[Document, Prose | None]:
    """The document to resolve, and its map unless it is the same. Given tokens stay as they are."""
    if document.tokens:
        return document, None
    prose = _without_markup(Prose.of(document.text), document.markup)
    for noise in NOISES:
        prose = prose.edited(noise(prose.text))
    if foreign := [(*span, BREAK) for span in foreign_paragraphs(prose.text)]:
        warn("text that is not English is left unlinked and unedited")
        prose = prose.edited(foreign)
    if document.markup != "text":  # a heading, list item or cell is a sentence
        prose = prose.edited((*end.span(), " .") for end in _OPEN_END.finditer(prose.text))
    turns = (Turn(prose.in_prose(turn.span), turn.speaker) for turn in document.turns)
    spoken = tuple(t for t in turns if t.span[0] < t.span[1])
    corrections = corrections_in_prose(document.corrections, prose)
    read = replace(document, text=prose.text, turns=spoken, corrections=corrections)
    return read, None if prose.text == document.text else prose


def corrections_in_prose(corrections: Iterable[Correction], prose: Prose) -> tuple[Correction, ...]:
    return tuple(
        Correction(prose.in_prose(span), other and prose.in_prose(other))
        for span, other in corrections
    )


def _without_markup(prose: Prose, markup: str) -> Prose:
    if markup == "text":
        return prose
    if markup == "html":
        prose = _with_literals(prose, html_replacements(prose.text))
    else:
        from kcoref.io.markdown import markdown_replacements

        replacements, raw_html, labels = markdown_replacements(prose.text)
        prose = replace(
            _with_literals(prose, replacements), raw_html=tuple(raw_html), frozen=tuple(labels)
        )
    urls = [(*found.span(), LITERAL) for found in _URL.finditer(prose.text)]
    return replace(_with_literals(prose, urls), markup=markup)


def _with_literals(prose: Prose, replacements: Iterable[Replacement]) -> Prose:
    """Code is no prose, but "`ls` lists files. It ..." needs a noun in its place."""
    words = {literal: word for word, literal in prose.literals.items()}
    taken = {word.capitalize() for word in STAND_IN.findall(prose.source)}
    unused = (word for number in count(len(words) + 1) if (word := f"Code{number}") not in taken)
    taken |= prose.literals.keys()
    edits = []
    for start, end, new in replacements:
        if new == LITERAL:
            literal = prose.source[slice(*prose.in_source((start, end)))]
            new = words.get(literal) or words.setdefault(literal, next(unused))
            new = " " * bool(prose.text[start - 1 : start].strip(" (\"'“‘")) + new
            new += " " * bool(re.match(r"[\w<`*\[]", prose.text[end : end + 1]))
        edits.append((start, end, new))
    literals = {word: literal for literal, word in words.items()}
    return replace(prose.edited(edits), literals=literals)
