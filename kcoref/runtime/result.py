"""The result that users get. Its methods import late, so that `import kcoref` stays quick."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from kcoref.document import Span
from kcoref.result import Resolution

if TYPE_CHECKING:
    from kcoref.rewrite.edits import Rewriting


class Result(Resolution):
    """One document's clusters and pronouns."""

    def rewrite(
        self, *, outside: Literal["sentence"] | Sequence[Span] | None = None
    ) -> "Rewriting":
        """The text with pronouns replaced by what they stand for: all of them, or those whose
        antecedent is `outside` their sentence or their chunk."""
        from kcoref.rewrite.edits import rewrite

        return rewrite(self, outside=outside)

    def _repr_html_(self) -> str:
        from kcoref.views.page import fragment

        return fragment(self)
