"""Scores -> Resolution."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kcoref.decode import calibration
from kcoref.decode.antecedents import Antecedents
from kcoref.decode.boundaries import with_learned_boundaries
from kcoref.decode.constraints import ConstrainedEntities, Constraints
from kcoref.decode.corrections import with_corrections
from kcoref.decode.couples import Couples
from kcoref.decode.disjoint_sets import Entities
from kcoref.decode.explanations import explainer_of, with_fixed_link
from kcoref.decode.linking import Choice, Linker
from kcoref.decode.speakers import with_speaker_links
from kcoref.decode.stated_links import with_stated_links
from kcoref.decode.weighing import Weigher
from kcoref.document import Correction, Parse, Span
from kcoref.knowledge import KnowledgeSource
from kcoref.knowledge.kinds import Kinds
from kcoref.models.shared.scores import Scores, total_scores
from kcoref.result import Antecedent, Pronoun, Resolution
from kcoref.text.pronouns import pronoun_form


@dataclass(frozen=True)
class Answer:
    """A pronoun's best antecedents, before calibration and the threshold."""

    pronoun: int
    antecedents: tuple[int, ...]
    linked: bool
    signals: Sequence[float]


@dataclass(frozen=True)
class Decoder:
    """`pool` is for a model whose softmax is a distribution over links; see `Linker`.
    With `kinds`, a *they* may sum up two people, unless a model that `knows_singular_they` has
    linked it to one."""

    sources: Sequence[KnowledgeSource] = ()
    weights: Sequence[float] = calibration.UNCALIBRATED
    threshold: float = 0.0
    pool: bool = False
    kinds: Kinds | None = None
    rewrite_threshold: float = 0.0
    knows_singular_they: bool = False

    def decode(
        self,
        scores: Scores,
        document_id: str,
        *,
        explain: bool = False,
        constraints: Constraints | None = None,
        corrections: Sequence[Correction] = (),
    ) -> Resolution:
        """The arrays of `scores` are numpy's."""
        scores = self.prepared(scores, constraints)
        scores = with_corrections(scores, corrections) if corrections else scores
        constraints = constraints.with_mentions_of(scores) if constraints else None
        linked = self.answer(scores, constraints, record=explain)
        return self.result(scores, *linked, document_id, explain=explain, constraints=constraints)

    def prepared(self, scores: Scores, constraints: Constraints | None = None) -> Scores:
        """With the final spans, and the links that speakers and the wording fix."""
        scores, cast = with_learned_boundaries(scores), constraints.cast if constraints else None
        scores = with_speaker_links(scores, cast) if self.pool else scores
        return with_stated_links(scores) if scores.entity_layer else scores

    def linked(
        self, scores: Scores, constraints: Constraints | None = None, *, record: bool = False
    ) -> Linker:
        """`scores` are prepared. `record` keeps what F_k has said of each entity."""
        entities, weigher, couples = Entities(len(scores.mentions)), None, None
        if constraints:
            entities = ConstrainedEntities(scores, constraints.cast)

        def reading(anaphor: int) -> Parse:
            return (constraints.reading(scores, anaphor) if constraints else scores).parse

        if self.kinds and scores.entity_layer:
            weigher = Weigher(
                scores, scores.entity_layer, entities, self.kinds, reading, record=record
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

    def answer(
        self, scores: Scores, constraints: Constraints | None = None, *, record: bool = False
    ) -> tuple[Linker, list[Answer]]:
        linker = self.linked(scores, constraints, record=record)
        entities, couples = linker.entities, linker.couples
        summed = {entities.of(pronoun): couple for pronoun, couple in couples.items()}
        names, answers = Antecedents(scores, entities), []
        for pronoun, choice in linker.choices.items():
            members = [choice.candidate] if choice.candidate >= 0 else []
            couple = summed.get(entities.of(pronoun))
            if (
                couple
                and pronoun not in scores.fixed
                and (pronoun in couples or names.nearest(pronoun, pronoun) is None)
            ):
                members = list(couple.members)
                choice = Choice(members[0], couple.chance, couple.chance, True, {})
            found = [names.nearest(member, pronoun) for member in members]
            is_corrected = pronoun in scores.fixed and scores.fixed[pronoun].probability == 1
            if is_corrected and members and scores.mentions[members[0]].kind != "pronoun":
                found = [members[0]]
            antecedents = () if None in found else tuple(n for n in found if n is not None)
            form = pronoun_form(scores.parse, scores.mentions[pronoun].head)
            signals = calibration.signals(
                choice, (*antecedents, -1)[0], form.gender if form else ""
            )
            answers.append(Answer(pronoun, antecedents, choice.linked, signals))
        return linker, answers

    def result(
        self,
        scores: Scores,
        linker: Linker,
        answers: Sequence[Answer],
        document_id: str,
        *,
        explain: bool = False,
        constraints: Constraints | None = None,
    ) -> Resolution:
        parse = constraints.cast.parse if constraints else scores.parse
        spans = [parse.char_span(mention.span) for mention in scores.mentions]
        entities, explainer = linker.entities, None
        if explain:
            explainer = explainer_of(scores, self.sources, linker, constraints)
        pronouns = []
        for answer in answers:
            fitted = calibration.probabilities(np.array(answer.signals), self.weights)
            known = scores.fixed.get(answer.pronoun)
            is_corrected = (
                known and known.probability == 1 and known.antecedent in answer.antecedents
            )
            chance = 1.0 if is_corrected or answer.pronoun in entities.required else float(fitted)
            probability = round(chance, 4) if answer.antecedents else 0.0
            given = answer.antecedents if answer.linked and probability >= self.threshold else ()
            candidates = explainer.candidates(answer.pronoun) if explainer else None
            if candidates is not None and known and (known.antecedent is None or answer.linked):
                target = (
                    None if known.antecedent is None else _quoted(parse, spans[known.antecedent])
                )
                candidates = with_fixed_link(candidates, known, target)
            pronouns.append(
                Pronoun(
                    *_quoted(parse, spans[answer.pronoun]),
                    probability,
                    tuple(Antecedent(*_quoted(parse, spans[index])) for index in given),
                    candidates,
                )
            )
        groups = (group for group in entities.groups().values() if len(group) > 1)
        clusters = sorted(tuple(sorted(spans[index] for index in group)) for group in groups)
        return Resolution(
            document_id,
            parse.text,
            tuple(clusters),
            tuple(pronouns),
            parse,
            self.rewrite_threshold,
            links=tuple((spans[a], spans[b], chance) for a, b, chance in entities.links),
            prefers_names=bool(linker.weigher),
        )


def _quoted(parse: Parse, span: Span) -> tuple[Span, str]:
    return span, parse.text[span[0] : span[1]]
