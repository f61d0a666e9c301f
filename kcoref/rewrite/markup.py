"""Changes to a text's prose -> changes to the text as given, escaped for where they land."""

import html
import re
from bisect import bisect_right
from collections.abc import Sequence

from kcoref.document import Span
from kcoref.prose import STAND_IN, Prose
from kcoref.rewrite.english import Change

_MARKDOWN = re.compile(
    r"[\\`*\[\]|~]|(?<![^\W_])_|_(?![^\W_])|<(?=[\w/!?])|&(?=#?\w+;)|\A(?:[>=]|[#+-](?= |\Z))"
)
_LIST_NUMBER = re.compile(r"\A(\d+)(?=[.)] )")


def in_source(changes: Sequence[Change], prose: Prose) -> list[Change]:
    """One pronoun's changes. If any would cut through markup, none is made."""
    moved = []
    for span, text, sources in changes:
        place = prose.in_source(span)
        in_block = _is_in(prose.raw_html, place[0])
        literals = [prose.literals.get(word.capitalize(), "") for word in STAND_IN.findall(text)]
        would_break = any(re.search(r"[|\r\n]", code) or (code and in_block) for code in literals)
        if would_break or _is_in(prose.frozen, place[0]) or not prose.is_unbroken(span):
            return []
        text = prose.with_literals(escaped(text, "html" if in_block else prose.markup))
        moved.append(Change(place, text, tuple(map(prose.in_source, sources))))
    return moved


def _is_in(spans: Sequence[Span], offset: int) -> bool:
    following = bisect_right(spans, offset, key=lambda span: span[0])
    return following > 0 and offset < spans[following - 1][1]


def escaped(text: str, markup: str) -> str:
    if markup == "markdown":
        return _LIST_NUMBER.sub(r"\1\\", _MARKDOWN.sub(r"\\\g<0>", text))
    return html.escape(text, quote=False) if markup == "html" else text
