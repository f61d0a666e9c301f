"""What the service takes and gives, for validation and for OpenAPI."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictInt

from kcoref.document import Span
from kcoref.result import Antecedent, Chunk, Entity, Evidence, Quotation


class _Closed(BaseModel):
    """A misspelt key is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")


class Name(_Closed):
    name: str
    pronouns: str | list[str] | None = Field(None, examples=["she/they"])
    aliases: str | list[str] | None = None


class Speaker(_Closed):
    span: tuple[StrictInt, StrictInt]
    name: str


class Correction(_Closed):
    span: tuple[StrictInt, StrictInt]
    antecedent: tuple[StrictInt, StrictInt] | None


class Message(BaseModel):
    role: str
    content: str | None


class InputLine(_Closed):
    """Needs one of `text`, `document`, `sentences` and `messages`."""

    id: Any = Field(None, description="A string or a number; it comes back as it is.")
    text: str | None = Field(None, examples=["Ann lost her keys."])
    document: str | None = Field(None, description="Another name for `text`.")
    sentences: list[list[str]] | None = Field(None, description="Text that is already tokenised.")
    messages: list[Message] | None = Field(
        None, description="With `rewrite`: the last, made to stand alone."
    )
    speakers: list[Speaker] | list[str | None] | None = None
    genre: str | None = None
    markup: str | None = Field(None, description="text, markdown or html.")
    names: list[Name] | None = None
    corrections: list[Correction] | None = None
    chunks: list[tuple[StrictInt, StrictInt]] | None = Field(
        None, description="For `standalone`. With `rewrite`: only what points outside its chunk."
    )


class Wishes(_Closed):
    explain: bool = Field(False, description="Add each pronoun's `candidates`.")
    entities: bool = Field(False, description="Add `entities` and `quotes`.")
    rewrite: bool = Field(False, description="Add `rewritten` and `edits`.")
    outside_sentence: bool = Field(
        False, description="Rewrite only what points to another sentence."
    )
    standalone: Literal["replace", "annotate", "preface"] | None = Field(
        None, description="Add each chunk or paragraph, with the names that it needs."
    )


class One(Wishes, InputLine):
    """An input line, and what to add to its result."""


class Batch(Wishes):
    documents: list[InputLine]
    names: list[Name] | None = Field(None, description="For every document.")


class Candidate(BaseModel):
    span: Span
    text: str
    score: float
    context_score: float
    knowledge_score: float
    pruned: bool
    knowledge: dict[str, Evidence]


class Pronoun(BaseModel):
    span: Span
    text: str
    probability: float
    antecedents: list[Antecedent]
    candidates: list[Candidate] = []
    reason: str = ""


class Edit(BaseModel):
    span: Span
    new_span: Span
    replacement: str
    sources: list[Span]


class OutputLine(BaseModel):
    """Spans are half-open, and count Unicode code points."""

    id: str | int | float
    clusters: list[list[Span]]
    pronouns: list[Pronoun]
    rewritten: str = ""
    edits: list[Edit] = []
    entities: list[Entity] = []
    quotes: list[Quotation] = []
    standalone: list[Chunk] = []


class Results(BaseModel):
    results: list[OutputLine]


class Health(BaseModel):
    status: Literal["ok"]


class Refusal(BaseModel):
    error: str
