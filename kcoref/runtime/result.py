"""The result that users get. Its methods import late, so that `import kcoref` stays quick."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from kcoref.document import Span
from kcoref.errors import warn
from kcoref.io.own_fields import are_chunks
from kcoref.result import Chunk, Entity, Quotation, Resolution

if TYPE_CHECKING:
    from kcoref.rewrite.edits import Rewriting


class Result(Resolution):
    """One document's clusters and pronouns."""

    @property
    def entities(self) -> tuple[Entity, ...]:
        """Who and what the text mentions, in order of appearance."""
        return self._who_is_who[0]

    @property
    def quotes(self) -> tuple[Quotation, ...]:
        return self._who_is_who[1]

    @cached_property
    def _who_is_who(self) -> tuple[tuple[Entity, ...], tuple[Quotation, ...]]:
        from kcoref.decode.entities import who_is_who

        return who_is_who(self)

    def to_dict(self, *, entities: bool = False) -> dict[str, Any]:
        """The output line. `entities` adds those, and the quotations."""
        line = super().to_dict()
        if entities:
            line["entities"] = [entity.to_dict() for entity in self.entities]
            line["quotes"] = [quote.to_dict() for quote in self.quotes]
        return line

    def rewrite(
        self, *, outside: Literal["sentence"] | Sequence[Span] | None = None
    ) -> "Rewriting":
        """The text with pronouns replaced by what they stand for: all of them, or those whose
        antecedent is `outside` their sentence or their chunk, which by default are the input
        line's `chunks`. Of a conversation, it is the last message, made to stand alone."""
        from kcoref.rewrite.edits import rewrite
        from kcoref.rewrite.questions import standalone_message

        if self.last_message:
            return standalone_message(self, self.last_message)
        return rewrite(self, outside=self._own_chunks() if outside is None else outside)

    def standalone(
        self, style: Literal["replace", "annotate", "preface"], chunks: Sequence[Span] | None = None
    ) -> tuple[Chunk, ...]:
        """Each of `chunks`, with the names that it needs to be read alone. By default they are the
        input line's, or else the paragraphs."""
        from kcoref.rewrite.standalone import standalone

        return standalone(self, style, self._own_chunks() if chunks is None else chunks)

    def _own_chunks(self) -> Any:
        if self.chunks is not None and not are_chunks(self.chunks):
            warn('"chunks" is not in the shape that kcoref reads, so it is not used')
            return None
        return self.chunks

    def _repr_html_(self) -> str:
        from kcoref.views.page import fragment

        return fragment(self)
