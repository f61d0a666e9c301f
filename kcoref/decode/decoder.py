"""Scores -> Resolution."""

from collections.abc import Sequence
from dataclasses import dataclass

from kcoref.decode.boundaries import with_learned_boundaries
from kcoref.decode.conjuncts import with_whole_coordinations
from kcoref.decode.constraints import ConstrainedEntities, Constraints
from kcoref.decode.corrections import with_corrections
from kcoref.decode.couples import Couples
from kcoref.decode.disjoint_sets import Entities
from kcoref.decode.linking import Linker
from kcoref.decode.outcome import Outcome
from kcoref.decode.settings import Settings
from kcoref.decode.speakers import with_speaker_links
from kcoref.decode.stated_links import with_stated_links
from kcoref.decode.weighing import Weigher
from kcoref.document import Correction, Parse
from kcoref.models.shared.scores import Scores, total_scores
from kcoref.result import Resolution


@dataclass(frozen=True)
class Decoder(Settings):
    """The arrays of the scores that it takes are numpy's. `record` keeps what F_k has said."""

    def decode(
        self,
        scores: Scores,
        document_id: str,
        *,
        explain: bool = False,
        constraints: Constraints | None = None,
        corrections: Sequence[Correction] = (),
    ) -> Resolution:
        outcome = self.outcome(scores, constraints, corrections, record=explain)
        return outcome.resolution(document_id, explain=explain)

    def outcome(
        self,
        scores: Scores,
        constraints: Constraints | None = None,
        corrections: Sequence[Correction] = (),
        *,
        record: bool = False,
    ) -> Outcome:
        scores = self.prepared(scores, constraints)
        scores = with_corrections(scores, corrections) if corrections else scores
        constraints = constraints.with_mentions_of(scores) if constraints else None
        return Outcome(scores, self.linked(scores, constraints, record=record), self, constraints)

    def prepared(self, scores: Scores, constraints: Constraints | None = None) -> Scores:
        """With the final spans, and the links that speakers and the wording fix."""
        scores, cast = with_learned_boundaries(scores), constraints.cast if constraints else None
        scores = with_speaker_links(scores, cast) if self.pool else scores
        return (
            with_whole_coordinations(with_stated_links(scores)) if scores.entity_layer else scores
        )

    def linked(
        self, scores: Scores, constraints: Constraints | None = None, *, record: bool = False
    ) -> Linker:
        """`scores` are prepared."""
        entities, weigher, couples = Entities(len(scores.mentions)), None, None
        if constraints:
            entities = ConstrainedEntities(scores, constraints.cast)

        def reading(anaphor: int) -> Parse:
            return (constraints.reading(scores, anaphor) if constraints else scores).parse

        if self.kinds and scores.entity_layer:
            weigher = Weigher(
                scores,
                scores.entity_layer,
                entities,
                self.kinds,
                reading,
                record=record,
                gender_prior=self.gender_prior,
            )
        if self.kinds:
            couples = Couples(scores.parse, scores.mentions, self.kinds, of_any_kind=bool(weigher))
        linker = Linker(
            scores,
            entities,
            pool=self.pool,
            weigher=weigher,
            couples=couples,
            knows_singular_they=self.knows_singular_they,
        )
        linker.link(constraints.total_scores(scores) if constraints else total_scores(scores))
        return linker
