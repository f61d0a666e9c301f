"""Chunks of a text that make sense without the rest."""

import re
from collections.abc import Sequence

from kcoref.document import Span
from kcoref.errors import InputError
from kcoref.io.html_markup import CODE, HIDDEN, INLINE
from kcoref.prose import Prose
from kcoref.result import Chunk, Resolution
from kcoref.rewrite.edits import applied, checked_chunks
from kcoref.rewrite.english import Change, EnglishGrammar
from kcoref.rewrite.markup import escaped, in_source
from kcoref.rewrite.placing import Placer
from kcoref.rewrite.references import Kind, Reference, References
from kcoref.text.layout import paragraph_spans

STYLES = ("replace", "annotate", "preface")
_SUBJECT_FORMS = {"his": "he", "him": "he", "her": "she", "hers": "she", "its": "it"}
_SUBJECT_FORMS |= {"their": "they", "them": "they", "my": "I", "me": "I", "your": "you"}
_INLINE = "|".join(sorted((INLINE | CODE) - HIDDEN - {"img", "wbr"}))  # tags around words
_OPENING = re.compile(rf"<(?:{_INLINE})(?:\s[^<>]*)?>", re.IGNORECASE)
_CLOSING = re.compile(rf"</(?:{_INLINE})\s*>", re.IGNORECASE)


def standalone(result: Resolution, style: str, chunks: Sequence[Span] | None) -> tuple[Chunk, ...]:
    if (style := str(style).strip().lower()) not in STYLES:
        raise InputError(f"the style must be one of {', '.join(STYLES)}, not {style!r:.40}")
    read, prose = result.in_prose or (result, Prose.of(result.text))
    spans = _paragraphs(prose) if chunks is None else checked_chunks(result.parse, chunks)
    writer = _Writer(read, prose, style)
    return tuple(writer.chunk((start, min(end, len(result.text)))) for start, end in spans)


def _paragraphs(prose: Prose) -> list[Span]:
    """Without the white space around them. Those of HTML are its blocks."""
    text, spans = prose.text if prose.markup == "html" else prose.source, []
    for start, end in paragraph_spans(text):
        own = text[start:end]
        if own.strip():
            spans.append((end - len(own.lstrip()), start + len(own.rstrip())))
    if prose.markup != "html":
        return spans
    return [_with_inline_tags(prose.source, prose.in_source(span)) for span in spans]


def _with_inline_tags(source: str, span: Span) -> Span:
    start, end = span
    while (first := source.rfind("<", 0, start)) >= 0 and _OPENING.fullmatch(source, first, start):
        start = first
    while closing := _CLOSING.match(source, end):
        end = closing.end()
    return start, end


class _Writer:
    def __init__(self, read: Resolution, prose: Prose, style: str) -> None:
        grammar = EnglishGrammar(read)
        self._parse, self._prose, self._style = read.parse, prose, style
        self._references = References(read, grammar.namer)
        self._placer = Placer(read.parse, grammar)

    def chunk(self, span: Span) -> Chunk:
        prose, text = self._prose, self._prose.source[slice(*span)]
        references, unresolved = self._references.within(prose.in_prose(span))
        if self._style == "preface":
            text = self._preface(references) + text
        else:
            changes = [self._changes(reference, span) for reference in references]
            left = (r.tokens for r, own in zip(references, changes, strict=True) if not own)
            unresolved = sorted([*unresolved, *map(self._parse.char_span, left)])
            text = applied(prose.source, [change for own in changes for change in own], span).text
        return Chunk(span, text, tuple(map(prose.in_source, unresolved)))

    def _changes(self, reference: Reference, chunk: Span) -> list[Change]:
        """A name that cannot take a reference's place goes in brackets."""
        ways = [self._placer.replaced] * (self._style == "replace") + [self._placer.annotated]
        for way in ways:
            changes = in_source(way(reference), self._prose)
            if changes and all(chunk[0] <= c.span[0] and c.span[1] <= chunk[1] for c in changes):
                return changes
        return []

    def _preface(self, references: Sequence[Reference]) -> str:
        if not references:
            return ""
        parse, prose, parts = self._parse, self._prose, []
        for kind, tokens, name, _ in references:
            words = " ".join(parse.text[slice(*parse.char_span(tokens))].split())
            if kind is Kind.PRONOUN and words != "I":
                words = _SUBJECT_FORMS.get(words.lower(), words.lower())
            parts.append(f"“{words}” is {name.text}")
        line = f"Here {'; '.join(dict.fromkeys(parts))}".removesuffix(".") + "."
        if prose.markup == "html":
            return f"<p>{prose.with_literals(escaped(line, prose.markup))}</p>\n"
        return prose.with_literals(escaped(line, prose.markup)) + "\n" * (
            1 + (prose.markup != "text")
        )
