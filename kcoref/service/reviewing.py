"""What the review page asks of the service. It is no interface for other programs."""

from functools import lru_cache
from typing import Any

from pydantic import BaseModel, Field, StrictInt

from kcoref.corpora.jsonl import input_document
from kcoref.document import Document
from kcoref.runtime.resolver import Resolver
from kcoref.service import schemas
from kcoref.views.page import score_table
from kcoref.views.review import review_data, training_line

_TEXTS_KEPT = 4


class Renaming(BaseModel):
    span: tuple[StrictInt, StrictInt]
    name: str = Field(min_length=1, max_length=200)


class Reviewed(BaseModel):
    """The page sends all of its state each time, so the service may forget a text."""

    text: str
    markup: str = "text"
    corrections: list[schemas.Correction] = []
    names: list[schemas.Name] = []
    renamed: list[Renaming] = []
    explain: tuple[StrictInt, StrictInt] | None = None  # a pronoun
    download: bool = False


class Reviewer:
    def __init__(self, resolver: Resolver) -> None:
        self._review = lru_cache(_TEXTS_KEPT)(lambda document: resolver.review(document))

    def answer(self, asked: Reviewed) -> dict[str, Any]:
        document = input_document(asked.model_dump(), "1")
        review = self._review(Document("1", document.text, markup=document.markup))
        if asked.explain:
            pronoun = review.explained(asked.explain, document.corrections, document.names)
            return {"reason": pronoun.reason, "scores": score_table(pronoun)}
        result = review.result(document.corrections, document.names)
        if asked.download:
            return training_line(result)
        renamed = {renaming.span: " ".join(renaming.name.split()) for renaming in asked.renamed}
        return review_data(result, result.entities, renamed)
