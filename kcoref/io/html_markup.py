"""Which parts of HTML are prose."""

import html
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import pairwise
from typing import Any

from kcoref.prose import Replacement

LITERAL = "\0literal"  # in a replacement: code or a URL, which is read as one name
BREAK, NEXT_CELL = "\n\n", "\x1e"  # a row is one paragraph, and each cell a sentence

CODE = frozenset({"code", "kbd", "samp", "tt", "var"})
HIDDEN = frozenset("math pre rp rt script style sup svg template textarea title xmp".split())  # noqa: SIM905
INLINE = frozenset(
    "a abbr b bdi bdo big cite data del dfn em font i img ins mark nobr q ruby s small span "  # noqa: SIM905
    "strike strong sub sup time u wbr rp rt math svg acronym".split()
)
_ENDED_BY_BLOCKS = CODE | {"rp", "rt", "sup"}
_PHP = re.compile(r"<\?(?:php|=).*?(?:\?>|\Z)", re.DOTALL)
# An ordinal or a power of ten, which is no footnote.
_RAISED = re.compile(r"(?:(?<=\b10)|(?<=\d)(?=<sup>[snrt]))<sup>(st|nd|rd|th|-?\d{1,3})</sup>")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_NOT_AS_WRITTEN = re.compile(r"&(?:#\d{1,8}|#[xX][\da-fA-F]{1,8}|[a-zA-Z]\w{1,31});?|\s{2,}|[\r\n]")


def in_place_of(tag: str) -> str:
    if tag in ("td", "th"):
        return NEXT_CELL
    if tag in ("label", "output"):
        return " "
    is_inline = tag in INLINE or tag in CODE or tag.startswith("st1:")  # as Word marks a place
    return "" if is_inline else "\n" if tag == "br" else BREAK


def left_of(tag: str, text: str, start: int) -> str:
    """What is read in place of a whole element of code, or a hidden one."""
    if raised := _RAISED.match(text, start):
        return raised[1].translate(_SUPERSCRIPTS)
    return LITERAL if tag in CODE else in_place_of(tag)


class _Events(HTMLParser):
    """Where each tag, comment and run of text starts."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self._lines = [0, *(match.end() for match in re.finditer("\n", text))]
        self.found: list[tuple[int, str, str]] = []
        self.feed(text)
        self.close()
        self.found.append((len(text), "other", ""))

    def _add(self, kind: str, tag: str = "") -> None:
        line, column = self.getpos()
        self.found.append((self._lines[line - 1] + column, kind, tag))

    def handle_starttag(self, tag: str, attrs: Any) -> None:
        self._add("open", tag)

    def handle_startendtag(self, tag: str, attrs: Any) -> None:
        self._add("empty", tag)

    def handle_endtag(self, tag: str) -> None:
        self._add("close", tag)

    def handle_data(self, data: str) -> None:
        self._add("text")

    def handle_comment(self, data: str) -> None:
        self._add("other")

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def parse_pi(self, i: int) -> int:
        """PHP may hold a ">"."""
        if found := _PHP.match(self.rawdata, i):
            self._add("other")
            return found.end()
        return super().parse_pi(i)

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        return self.parse_bogus_comment(i)  # as browsers do; the inherited one may raise


def html_replacements(text: str) -> Iterator[Replacement]:
    events = _Events(text).found
    yield 0, events[0][0], ""
    skipped, since, depth = "", 0, 0
    for (start, kind, tag), (end, _, _) in pairwise(events):
        if skipped:
            depth += (tag == skipped) * ((kind == "open") - (kind == "close"))
            # An inline element that is left open ends with the one around it.
            is_left_open = (
                kind == "close"
                and skipped in _ENDED_BY_BLOCKS
                and (tag == "ruby" or in_place_of(tag) == BREAK)
            )
            if not depth or is_left_open:
                last = start if is_left_open else end
                yield since, last, left_of(skipped, text, since)
                if is_left_open:
                    yield start, end, in_place_of(tag)
                skipped = ""
        elif kind == "open" and (tag in CODE or tag in HIDDEN):
            skipped, since, depth = tag, start, 1
        elif kind == "text":
            for found in _NOT_AS_WRITTEN.finditer(text, start, end):
                if (new := " " if found[0].isspace() else html.unescape(found[0])) != found[0]:
                    yield *found.span(), new
        else:
            yield start, end, in_place_of(tag) if tag else ""
    if skipped:
        yield since, len(text), BREAK
