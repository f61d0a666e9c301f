"""A text's links, once made -> its pronouns as users get them, with reasons where asked."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kcoref.decode import calibration
from kcoref.decode.antecedents import Antecedents
from kcoref.decode.constraints import Constraints
from kcoref.decode.explanations import Explaining, explainer_of, with_couple, with_fixed_link
from kcoref.decode.linking import Choice, Linker
from kcoref.decode.reasons import NOTHING, Contender, by_rule, quoted, reason, shortened
from kcoref.decode.settings import Settings
from kcoref.document import Span
from kcoref.models.shared.scores import Scores
from kcoref.result import Antecedent, Candidate, Pronoun, Resolution
from kcoref.text.pronouns import pronoun_form


@dataclass(frozen=True)
class Answer:
    """A pronoun's best antecedents, before calibration and the threshold."""

    pronoun: int
    members: Sequence[int]  # a mention of each entity, even of one that has no noun
    antecedents: tuple[int, ...]
    linked: bool
    signals: Sequence[float]


class Outcome:
    def __init__(
        self, scores: Scores, linker: Linker, settings: Settings, constraints: Constraints | None
    ) -> None:
        self.scores, self.settings = scores, settings
        self._linker, self._constraints, self._entities = linker, constraints, linker.entities
        self._parse = constraints.cast.parse if constraints else scores.parse
        self._spans = [self._parse.char_span(mention.span) for mention in scores.mentions]
        self._names = Antecedents(scores, linker)
        self._summed = {self._entities.of(they): own for they, own in linker.couples.items()}
        self.answers = [self._answer(*item) for item in linker.choices.items()]

    def resolution(self, document_id: str, *, explain: bool = False) -> Resolution:
        spans, groups = self._spans, self._entities.groups().values()
        clusters = sorted(tuple(sorted(spans[m] for m in group)) for group in groups if group[1:])
        apposed = (mention for apposition in self.scores.appositions for mention in apposition)
        stated = *self._linker.fixed, *self._entities.required, *apposed
        return Resolution(
            document_id,
            self._parse.text,
            tuple(clusters),
            tuple(map(self.explained if explain else self._pronoun, self.answers)),
            self._parse,
            self.settings.rewrite_threshold,
            links=tuple((spans[a], spans[b], chance) for a, b, chance in self._entities.links),
            prefers_names=bool(self._linker.weigher),
            corrected=frozenset(
                spans[m] for m, known in self.scores.fixed.items() if known.is_correction
            ),
            stated=frozenset(spans[mention] for mention in stated),
        )

    def explained(self, answer: Answer) -> Pronoun:
        """Linking must have recorded F_k."""
        pronoun, known = self._pronoun(answer), self.scores.fixed.get(answer.pronoun)
        candidates = self._explainer.candidates(answer.pronoun)
        words = self._reason(answer, pronoun, candidates)
        if known and self._is_fixed(answer.pronoun):
            target = None if known.antecedent is None else self._quoted(known.antecedent)
            candidates = with_fixed_link(candidates, known, target)
        elif len(answer.antecedents) > 1:
            candidates = with_couple(candidates, list(map(self._quoted, answer.antecedents)))
        chosen = {
            self._entities.of(mention) for mention in answer.antecedents if pronoun.antecedents
        }
        marked = (replace(c, chosen=self._entity_of(c) in chosen) for c in candidates)
        return replace(pronoun, candidates=tuple(marked), reason=words)

    def _answer(self, pronoun: int, choice: Choice) -> Answer:
        scores, names = self.scores, self._names
        members = [choice.candidate] if choice.candidate >= 0 else []
        couple = None if pronoun in scores.fixed else self._summed.get(self._entities.of(pronoun))
        if couple and (pronoun in self._linker.couples or names.nearest(pronoun, pronoun) is None):
            members = list(couple.members)
            choice = Choice(members[0], couple.chance, couple.chance, True, {})
        find = names.sure if len(members) == 1 else names.nearest
        found = [find(member, pronoun) for member in members]
        is_corrected = pronoun in scores.fixed and scores.fixed[pronoun].is_correction
        kind = scores.mentions[members[0]].kind if members else "pronoun"
        # A name that a rule has found is surer than the links from it to the entity's other nouns.
        is_stated = kind == "proper" and self._linker.weigher and self._is_fixed(pronoun)
        if is_stated or (is_corrected and kind != "pronoun"):
            found = [members[0]]
        antecedents = () if None in found else tuple(n for n in found if n is not None)
        form = pronoun_form(scores.parse, scores.mentions[pronoun].head)
        signals = calibration.signals(choice, (*antecedents, -1)[0], form.gender if form else "")
        return Answer(pronoun, members, antecedents, choice.linked, signals)

    def _pronoun(self, answer: Answer) -> Pronoun:
        known = self.scores.fixed.get(answer.pronoun)
        is_corrected = known and known.is_correction and known.antecedent in answer.antecedents
        chance = 1.0
        if not is_corrected and answer.pronoun not in self._entities.required:
            chance = float(
                calibration.probabilities(np.array(answer.signals), self.settings.weights)
            )
        probability = round(chance, 4) if answer.antecedents else 0.0
        is_given = answer.linked and probability >= self.settings.threshold
        antecedents = tuple(Antecedent(*self._quoted(m)) for m in answer.antecedents if is_given)
        return Pronoun(*self._quoted(answer.pronoun), probability, antecedents)

    def _reason(self, answer: Answer, pronoun: Pronoun, candidates: Sequence[Candidate]) -> str:
        index, pool = answer.pronoun, self.settings.pool
        known = self.scores.fixed.get(index)
        by_entity = defaultdict(list)
        for candidate in candidates:
            by_entity[self._entity_of(candidate)].append(candidate)
        won = answer.antecedents or answer.members if answer.linked else ()
        own = [c for mention in won for c in by_entity.pop(self._entities.of(mention), ())]
        others = [Contender(self._name_of(found[0], index), found) for found in by_entity.values()]
        names = " and ".join(quoted(self._quoted(mention)[1]) for mention in won)
        verdict = _verdict(answer, pronoun, names)
        if known and known.is_correction:
            target = known.antecedent is not None and quoted(self._quoted(known.antecedent)[1])
            said = f"You have linked it to {target}." if target else "You have unlinked it."
            return shortened(said if names in ("", target) else f"{said} {verdict}")
        if known and known.antecedent is not None and self._is_fixed(index):
            cause = f"by a rule, since {quoted(self._quoted(known.antecedent)[1])} {known.fact}"
        elif index in self._entities.required:
            cause = "that is who is speaking"
        elif len(answer.members) > 1:
            cause = "by a rule, since they are mentioned side by side and no plural fits better"
        elif index in self._linker.followers:
            cause = "it continues a pronoun that you have corrected"
        else:
            return reason(verdict, Contender(names, own) if own else NOTHING, others, pool=pool)
        return by_rule(verdict, cause, others, pool=pool)

    def _is_fixed(self, pronoun: int) -> bool:
        """A link by rule gives way to the user's list."""
        return pronoun in self._linker.fixed

    def _name_of(self, candidate: Candidate, pronoun: int) -> str:
        noun = self._names.nearest(self._indices[candidate.span], pronoun)
        return quoted(candidate.text if noun is None else self._quoted(noun)[1])

    def _entity_of(self, candidate: Candidate) -> int:
        return self._entities.of(self._indices[candidate.span])

    def _quoted(self, mention: int) -> tuple[Span, str]:
        start, end = span = self._spans[mention]
        return span, self._parse.text[start:end]

    @cached_property
    def _indices(self) -> dict[Span, int]:
        return {span: index for index, span in enumerate(self._spans)}

    @cached_property
    def _explainer(self) -> Explaining:
        return explainer_of(self.scores, self.settings.sources, self._linker, self._constraints)


def _verdict(answer: Answer, pronoun: Pronoun, names: str) -> str:
    if pronoun.antecedents:
        return f"It stands for {names}."
    if not answer.linked:
        return "It seems to stand for nothing that the text names."
    if not answer.antecedents:
        return f"It goes with {names}, but the text never names who or what that is."
    return f"No answer is given: the likeliest, {names}, is only {pronoun.probability:.0%} sure."
