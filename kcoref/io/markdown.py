"""Which parts of Markdown are prose. The parser gives only lines, so its rules are wrapped to
note where each piece of markup is."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from kcoref.document import Span
from kcoref.io.html_markup import (
    BREAK,
    CODE,
    HIDDEN,
    LITERAL,
    NEXT_CELL,
    html_replacements,
    in_place_of,
    left_of,
)
from kcoref.prose import Replacement

_FRONT_MATTER = re.compile(
    r"\A\ufeff?(---|\+\+\+)[ \t]*\r?\n"
    r"(?=\s*(?:#.*\n\s*)*(?:[\"'$@\w. -]+[:=]|\[))"  # a key, for "---" may also be a rule
    r"(?s:.*?)^(\1|\.\.\.)[ \t]*\r?$",
    re.MULTILINE,
)
# Not CommonMark, but common: mathematics, template tags and wiki links.
_FOREIGN_INLINE = re.compile(
    r"\$\$[^$`]{1,2000}\$\$|\$(?=[^\s\d])[^$`\n]{1,200}(?<=\S)\$(?!\d)"
    r"|\{%[^%]{1,500}%\}|\{\{[^{}]{1,500}\}\}|\[\[[^\[\]]{1,200}\]\](?![(\[])"
)
# These go on past a blank line, where the parser ends their block.
_VERBATIM = {
    "html_block": r"<(pre|script|style|textarea)\b.{0,20000}?</\1\s*>|<!--.{0,20000}?-->",
    "inline": r"\$\$(?![ $]).{1,2000}?\$\$"
    r"|^\{%-? *(highlight|raw|comment)\b.{1,20000}?\bend\1 *-?%\}",
}
_OPENING = re.compile(r"<(?:pre|script|style|textarea|!--)|\$\$|\{%", re.IGNORECASE)
_LABEL = "\0label"
_LINE_END = re.compile(r"\r\n?|\n")
_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*)")


def markdown_replacements(text: str) -> tuple[list[Replacement], list[Span], list[Span]]:
    """Also the blocks that are HTML, and the labels of links that must match a definition."""
    skipped = found.end() if (found := _FRONT_MATTER.match(text)) else int(text[:1] == "\ufeff")
    lines = [skipped, *(end.end() for end in _LINE_END.finditer(text, skipped)), len(text)]
    references: dict[str, Any] = {}
    replacements, raw_html, labels, done, verbatim_end = [], [], [], 0, 0
    tokens = _parser().parse(text[skipped:], references)
    for above, token in zip([None, *tokens], tokens, strict=False):
        if token.type not in ("inline", "html_block") or not token.map:
            continue
        ends_line = above is not None and above.type == "paragraph_open"
        spans = list(_located(token, text, lines, done, ends_line=ends_line))
        spans, verbatim_end = _outside_verbatim(text, spans, token.type, verbatim_end)
        if not spans:
            continue
        start, end = spans[0][0], spans[-1][1]
        is_in_row = done > lines[token.map[0]]
        # What the containers put before each line, such as "> ", becomes spaces.
        gaps = [(a[1], b[0]) for a, b in zip(spans, spans[1:], strict=False)]
        block = text[slice(*spans[0])] + "".join(
            "\n".ljust(last - first) + text[slice(*span)]
            for (first, last), span in zip(gaps, spans[1:], strict=True)
        )
        if token.type == "html_block":
            raw_html.append((start, end))
        inner = html_replacements(block) if token.type != "inline" else _inline(block, references)
        own = [(start + a, start + b, new) for a, b, new in inner]
        labels += [(a, b) for a, b, new in own if new == _LABEL]
        own = [replacement for replacement in own if replacement[2] != _LABEL]
        own += [(*gap, "\n" if token.type == "inline" else " ") for gap in gaps]
        replacements += [
            (done, start, NEXT_CELL if is_in_row else BREAK),
            *sorted(own, key=lambda r: (r[0], -r[1])),
        ]
        done = end
    return [*replacements, (done, len(text), BREAK)], raw_html, labels


def _outside_verbatim(text: str, lines: list[Span], kind: str, end: int) -> tuple[list[Span], int]:
    """A block's lines from `end` up to where a verbatim part opens, and where that one ends."""
    lines = [(max(first, end), last) for first, last in lines if last > end]
    verbatim, closed = re.compile(_VERBATIM[kind], re.DOTALL | re.IGNORECASE | re.MULTILINE), 0
    for opening in _OPENING.finditer(text, lines[0][0], lines[-1][1]) if lines else ():
        at = opening.start()
        may_open = at == lines[0][0] if opening[0] == "$$" else at >= closed
        found = verbatim.match(text, at) if may_open else None
        if found and (closed := found.end()) >= lines[-1][1]:
            return [(first, min(last, at)) for first, last in lines if first < at], closed
    return lines, end


def _located(
    token: Token, text: str, lines: list[int], done: int, *, ends_line: bool
) -> Iterator[Span]:
    """Where each line of a block's content is."""
    assert token.map is not None
    for number, content in enumerate(token.content.split("\n"), token.map[0]):
        if content := content.strip():
            start = max(done, lines[number])
            line = text[start : lines[number + 1]].replace("\0", "\ufffd")
            for form in (content, content.replace("|", "\\|")):  # as a table's cell has it
                if (at := line.rfind(form) if ends_line else line.find(form)) >= 0:
                    yield start + at, start + at + len(form)
                    break


def _inline(block: str, references: dict[str, Any]) -> Iterator[Replacement]:
    tokens: list[Token] = []
    _parser().inline.parse(block, _parser(), references, tokens)
    skipped, since = "", 0
    for token in filter(lambda token: "span" in token.meta, tokens):
        start, end = token.meta["span"]
        if "label" in token.meta:
            yield start, token.meta["label"], _LABEL
        tag = _TAG.match(token.content) if token.type == "html_inline" else None
        name = tag[2].lower() if tag else ""
        if skipped:
            if tag and tag[1] and name == skipped:
                yield since, end, left_of(skipped, block, since).strip()
                skipped = ""
        elif tag and not tag[1] and name in CODE | HIDDEN:
            skipped, since = name, start
        elif token.type == "code_inline" or token.markup == "autolink":
            yield start, end, LITERAL
        elif token.type == "text_special":
            yield start, end, token.content
        elif token.type != "text" or not token.content:
            yield start, end, in_place_of(name) if name else " " * (token.type == "hardbreak")
    if skipped:
        yield since, len(block), ""


def _noting_spans(name: str, rule: Callable[..., bool], state: Any, silent: bool) -> bool:
    start, count = state.pos, len(state.tokens) + bool(state.pending)
    if not rule(state, silent):
        return False
    end, new = state.pos, [] if silent else state.tokens[count:]
    if name == "link" and new:
        label_end = state.md.helpers.parseLinkLabel(state, start, True)
        new[0].meta["span"], new[-1].meta["span"] = (start, start + 1), (label_end, end)
        if state.src[label_end:end] in ("]", "][]"):
            new[0].meta["label"] = label_end
    elif name in ("emphasis", "strikethrough"):  # a token for each mark, or pair of tildes
        for token in new:
            token.meta["span"] = start, start + len(token.content)
            start += len(token.content)
    elif new:
        new[0].meta["span"] = start, end
    return True


def _foreign_inline(state: Any, silent: bool) -> bool:
    if found := _FOREIGN_INLINE.match(state.src, state.pos, state.posMax):
        if not silent:
            state.push("template_tag" if found[0].startswith("{%") else "code_inline", "", 0)
        state.pos = found.end()
    return bool(found)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # no link is followed
    parser.core.ruler.enableOnly(["normalize", "block"])
    parser.inline.ruler2.disable("fragments_join")
    rules = parser.inline.ruler
    rules.before("link", "foreign", _foreign_inline)
    for name, rule in zip(rules.get_active_rules(), rules.getRules(""), strict=True):
        if name not in ("text", "newline"):
            rules.at(name, partial(_noting_spans, name, rule))
    return parser
