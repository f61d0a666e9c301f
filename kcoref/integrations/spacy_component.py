"""`nlp.add_pipe("kcoref")`. spaCy imports this module whenever it starts, so it imports little."""

import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc

from kcoref.errors import InputError
from kcoref.integrations.excerpts import within
from kcoref.io.batches import batched

if TYPE_CHECKING:
    from kcoref.runtime.resolver import Resolver

_KEY, _ORIGIN = "kcoref", "kcoref_origin"


def _clusters(doc: Doc) -> list[list[Any]]:
    """Where tokens have been merged, a mention widens to them."""
    line = doc._.kcoref or {"clusters": []}
    return [
        [doc.char_span(*span, alignment_mode="expand") for span in cluster]
        for cluster in line["clusters"]
    ]


def _line(doc: Doc) -> dict[str, Any] | None:
    """Kept as a JSON string: serialising a Doc would turn lists into tuples."""
    if _KEY not in doc.user_data:
        return None
    line = json.loads(doc.user_data[_KEY])
    # `Span.as_doc` moves the keys of token extensions, so this one shows where the span began.
    origins = (key[2] for key in doc.user_data if isinstance(key, tuple) and _ORIGIN in key)
    return within(line, -next(origins, 0), len(doc.text))


Doc.set_extension("kcoref", getter=_line, force=True)
Doc.set_extension("kcoref_clusters", getter=_clusters, force=True)


class Component:
    """Resolves over the pipeline's own tokens and parse."""

    _gpu = _entities = False  # for pickles from before those settings

    def __init__(
        self, bundle: str | None, threshold: float | None, gpu: bool = False, entities: bool = False
    ) -> None:
        self._bundle, self._threshold, self._gpu = bundle, threshold, gpu
        self._entities = entities

    @cached_property
    def _resolver(self) -> "Resolver":
        from kcoref.runtime.resolver import Resolver

        return Resolver(
            self._bundle,
            threshold=self._threshold,
            preference_table=None,
            threads=1,
            parses=False,
            gpu=self._gpu,
        )

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_resolver"}

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 64) -> Iterator[Doc]:
        for batch in batched(docs, batch_size):
            for doc, result in zip(batch, self._resolver.resolve_parsed(batch), strict=True):
                line = result.to_dict(entities=self._entities)
                del line["id"]
                doc.user_data[_KEY] = json.dumps(line)
                doc.user_data["._.", _ORIGIN, 0, None] = True
                yield doc


@Language.factory(
    "kcoref", default_config={"bundle": None, "threshold": None, "gpu": False, "entities": False}
)
def make_component(
    nlp: Language,
    name: str,
    bundle: str | None,
    threshold: float | None,
    gpu: bool = False,
    entities: bool = False,
) -> Component:
    if nlp.lang != "en":
        raise InputError(f"kcoref resolves English, and this pipeline's language is {nlp.lang!r}")
    return Component(bundle, threshold, gpu, entities)
