"""Scores -> Resolution."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kcoref.decode import calibration
from kcoref.decode.boundaries import with_learned_boundaries
from kcoref.decode.constraints import ConstrainedEntities, Constraints
from kcoref.decode.corrections import with_corrections
from kcoref.decode.couples import Couples
from kcoref.decode.explanations import ConstrainedExplainer, Explainer, with_fixed_link
from kcoref.decode.linking import Choice, Entities, Names, link
from kcoref.decode.speakers import with_speaker_links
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
    """`pool` is for a model whose softmax is a distribution over links; see `link`.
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
        linked = self.answer(scores, constraints)
        return self.result(scores, *linked, document_id, explain=explain, constraints=constraints)

    def prepared(self, scores: Scores, constraints: Constraints | None = None) -> Scores:
        """With the final spans, and the links that speakers fix."""
        scores, cast = with_learned_boundaries(scores), constraints.cast if constraints else None
        return with_speaker_links(scores, cast) if self.pool else scores

    def answer(
        self, scores: Scores, constraints: Constraints | None = None
    ) -> tuple[Entities, list[Answer]]:
        total = constraints.total_scores(scores) if constraints else total_scores(scores)

        def linked() -> tuple[Entities, dict[int, Choice]]:
            start = ConstrainedEntities(scores, constraints.cast) if constraints else None
            return link(scores, total, pool=self.pool, entities=start)

        entities, choices = linked()
        couples = self._couples(scores, entities, choices)
        if couples:  # without the links that the couples replace
            total[scores.candidates.anaphors.searchsorted(list(couples))] = -np.inf
            entities, choices = linked()
        summed = {entities.of(pronoun): couple for pronoun, couple in couples.items()}
        names, answers = Names(scores, entities), []
        for pronoun, choice in choices.items():
            members = [choice.candidate] if choice.candidate >= 0 else []
            couple = summed.get(entities.of(pronoun))
            if (
                couple
                and pronoun not in scores.fixed
                and (pronoun in couples or names.nearest(pronoun, pronoun) is None)
            ):
                members, share = list(couple[0]), couple[1]
                choice = Choice(members[0], share, share, True, {})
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
        return entities, answers

    def result(
        self,
        scores: Scores,
        entities: Entities,
        answers: Sequence[Answer],
        document_id: str,
        *,
        explain: bool = False,
        constraints: Constraints | None = None,
    ) -> Resolution:
        parse = constraints.cast.parse if constraints else scores.parse
        spans = [parse.char_span(mention.span) for mention in scores.mentions]
        explainer: Explainer | ConstrainedExplainer | None = None
        if explain and constraints and isinstance(entities, ConstrainedEntities):
            explainer = ConstrainedExplainer(scores, self.sources, constraints, entities)
        elif explain:
            explainer = Explainer(scores, self.sources)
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
            document_id, parse.text, tuple(clusters), tuple(pronouns), parse, self.rewrite_threshold
        )

    def _couples(
        self, scores: Scores, entities: Entities, choices: dict[int, Choice]
    ) -> dict[int, tuple[tuple[int, int], float]]:
        """For each *they* that sums up two mentions: those, and the share that no rival takes."""
        if self.kinds is None:
            return {}
        couples, found = Couples(scores.parse, scores.mentions, self.kinds), {}
        for pronoun, choice in choices.items():
            form = pronoun_form(scores.parse, scores.mentions[pronoun].head)
            couple = couples.before(pronoun) if form and form.gender == "any" else None
            if couple is None or pronoun in scores.fixed:
                continue
            if choice.linked and (self.knows_singular_they or entities.uses_they(choice.candidate)):
                continue
            own = {entities.of(member) for member in couple}
            rivals = sum(share for m, share in choice.shares.items() if entities.of(m) not in own)
            # "Someone left their bag with Ann": a possessive in the same clause is singular.
            inside = form and form.role != "personal" and choice.linked
            if len(own) == 2 and rivals < 0.5 and not inside:
                found[pronoun] = couple, 1 - rivals
        return found


def _quoted(parse: Parse, span: Span) -> tuple[Span, str]:
    return span, parse.text[span[0] : span[1]]
