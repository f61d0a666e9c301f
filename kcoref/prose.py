"""The prose in a text, with a map from each of its characters back to the text as given."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from kcoref.document import Span

Replacement = tuple[int, int, str]  # start, end and what stands there instead
STAND_IN = re.compile(r"(?i)\bcode\d+")


@dataclass(frozen=True, eq=False)
class Prose:
    source: str
    text: str
    starts: np.ndarray  # (characters,) in the source
    ends: np.ndarray  # (characters,) equal to the start, for one that was put in
    markup: str = "text"
    raw_html: tuple[Span, ...] = ()  # the blocks of Markdown that are HTML
    frozen: tuple[Span, ...] = ()  # prose in the source that must not be edited
    literals: Mapping[str, str] = field(default_factory=dict)  # a stand-in word -> code or a URL

    @staticmethod
    def of(source: str) -> "Prose":
        edges = np.arange(len(source) + 1, dtype=np.int32)
        return Prose(source, source, edges[:-1], edges[1:])

    def edited(self, replacements: Iterable[Replacement]) -> "Prose":
        """Replacements come in order. One that overlaps the one before is passed over."""
        parts, done = [], 0
        for start, end, new in replacements:
            if start >= done:
                parts.append(
                    (self.text[done:start], self.starts[done:start], self.ends[done:start])
                )
                if new:
                    edges = np.full((len(new), 2), self.in_source((start, end)), np.int32)
                    parts.append((new, edges[:, 0], edges[:, 1]))
                done = end
        if not parts:
            return self
        parts.append((self.text[done:], self.starts[done:], self.ends[done:]))
        texts, starts, ends = zip(*parts, strict=True)
        return replace(
            self, text="".join(texts), starts=np.concatenate(starts), ends=np.concatenate(ends)
        )

    def in_source(self, span: Span) -> Span:
        end = int(self.ends[span[1] - 1]) if span[1] else 0
        return (int(self.starts[span[0]]) if span[0] < span[1] else end), end

    def in_prose(self, span: Span) -> Span:
        start, end = self.starts.searchsorted(span).tolist()
        return start, end

    def with_literals(self, text: str) -> str:
        """Words of the prose, with code and URLs back in the place of their stand-ins."""
        return STAND_IN.sub(lambda word: self.literals.get(word[0].capitalize(), word[0]), text)

    def is_unbroken(self, span: Span) -> bool:
        """Whether nothing was taken out between these characters."""
        start, end = span
        return bool((self.ends[start : end - 1] >= self.starts[start + 1 : end]).all())
