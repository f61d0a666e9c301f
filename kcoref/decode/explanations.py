"""The numbers behind each pronoun's decision."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from kcoref.decode.constraints import DECISIVE, ConstrainedEntities, Constraints
from kcoref.decode.linking import Linker
from kcoref.decode.reasons import CLASH
from kcoref.decode.weighing import Weigher
from kcoref.document import Span
from kcoref.knowledge import KnowledgeSource
from kcoref.knowledge.entity_sources import EntitySource
from kcoref.models.shared.scores import FixedLink, Scores, spread
from kcoref.result import Candidate, Evidence

NAMES = "names"  # the user's names and speakers, shown as one more source


def explainer_of(
    scores: Scores,
    sources: Sequence[KnowledgeSource],
    linker: Linker,
    constraints: Constraints | None,
) -> "Explaining":
    def plain(reading: Scores) -> Explainer:
        if linker.weigher:
            return EntityExplainer(reading, sources, linker.weigher)
        return Explainer(reading, sources)

    if constraints and isinstance(linker.entities, ConstrainedEntities):
        return ConstrainedExplainer(scores, plain, constraints, linker.entities)
    return plain(scores)


class Explainer:
    def __init__(self, scores: Scores, sources: Sequence[KnowledgeSource]) -> None:
        self._scores, self._sources = scores, sources
        self._context = spread(scores.context, scores.candidates.mask)
        if scores.second_layer:
            kept = scores.second_layer.kept
            self._kept_numbers = kept.cumsum().reshape(kept.shape) - 1

    def candidates(self, pronoun: int) -> tuple[Candidate, ...]:
        """Kept candidates first, and the best first."""
        candidates = self._scores.candidates
        row = int(candidates.anaphors.searchsorted(pronoun))
        columns = np.flatnonzero(candidates.mask[row]).tolist()
        return _ranked([self._candidate(pronoun, row, column) for column in columns])

    def _candidate(self, pronoun: int, row: int, column: int) -> Candidate:
        scores, second_layer = self._scores, self._scores.second_layer
        parse, index = scores.parse, scores.candidates.table[row, column]
        pruned = second_layer is not None and not second_layer.kept[row, column]
        shares = attention = [0.0] * len(self._sources)
        if second_layer and not pruned:
            number = self._kept_numbers[row, column]
            shares, attention = (
                second_layer.shares[number].tolist(),
                second_layer.attention[number].tolist(),
            )
        pair = (
            scores.mentions[pronoun],
            scores.mentions[second_layer.carriers[index] if second_layer else index],
        )
        knowledge = {
            source.name: Evidence(
                source.value(parse, *pair), source.fact(parse, *pair), weight, share
            )
            for source, weight, share in zip(self._sources, attention, shares, strict=True)
        }
        start, end = parse.char_span(scores.mentions[index].span)
        context = float(self._context[row, column])
        return Candidate(
            (start, end), parse.text[start:end], context, sum(shares), pruned, knowledge
        )


class EntityExplainer(Explainer):
    """Each mention shows its entity's F_k, set against that of having no antecedent."""

    def __init__(
        self, scores: Scores, sources: Sequence[KnowledgeSource], weigher: Weigher
    ) -> None:
        super().__init__(scores, sources)
        self._comparisons, self._clashes = weigher.comparisons, weigher.clashes

    def _candidate(self, pronoun: int, row: int, column: int) -> Candidate:
        parse, mentions = self._scores.parse, self._scores.mentions
        index, compared = self._scores.candidates.table[row, column], self._comparisons.get(pronoun)
        entities = enumerate(compared.members if compared else (), 1)
        option = next((number for number, members in entities if index in members), 0)
        noun = compared.nouns[option - 1] if compared and option else -1
        pair = mentions[pronoun], mentions[index if noun < 0 else noun]
        knowledge = {}
        for place, source in enumerate(self._sources):
            weight = score = 0.0
            if compared and option:
                weight = float(compared.attention[option, place])
                score = float(compared.shares[option, place] - compared.shares[0, place])
            if not isinstance(source, EntitySource):
                value, fact = source.value(parse, *pair), source.fact(parse, *pair)
                knowledge[source.name] = Evidence(value, fact, weight, score)
            elif compared and option:
                value = compared.value(option, place, source)
                fact = f"“{parse.words[pair[1].head]}” {source.grounds[value]}"
                knowledge[source.name] = Evidence(value, fact, weight, score)
        if clash := self._clashes.get(pronoun, {}).get(index):
            fact = f"“{parse.words[pair[1].head]}” {clash}"
            knowledge["rule"] = Evidence(CLASH, fact, 0.0, 0.0)
        start, end = span = parse.char_span(mentions[index].span)
        context, total = float(self._context[row, column]), sum(e.score for e in knowledge.values())
        return Candidate(span, parse.text[start:end], context, total, not option, knowledge)


class ConstrainedExplainer:
    """Shows the numbers of each pronoun's own reading, and what the user's names added to them."""

    def __init__(
        self,
        scores: Scores,
        plain: Callable[[Scores], Explainer],
        constraints: Constraints,
        entities: ConstrainedEntities,
    ) -> None:
        self._scores, self._constraints, self._entities = scores, constraints, entities
        self._explainers = {id(s): plain(s) for s in constraints.readings.values()}
        self._spans = [scores.parse.char_span(mention.span) for mention in scores.mentions]
        self._indices = {span: index for index, span in enumerate(self._spans)}

    def candidates(self, pronoun: int) -> tuple[Candidate, ...]:
        entities, reading = self._entities, self._constraints.reading(self._scores, pronoun)
        scored = self._explainers[id(reading)].candidates(pronoun)
        found = {self._indices[candidate.span]: candidate for candidate in scored}
        ruled_out = entities.ruled_out.get(pronoun, {})
        for index, candidate in found.items():
            if index in ruled_out:
                score = 0.0 if candidate.pruned else -DECISIVE
                found[index] = _noted(candidate, "ruled out", ruled_out[index], score)
            elif index in entities.occurrences:
                found[index] = _noted(candidate, "listed", self._listing(index, reading), 0.0)
        if (name := entities.required.get(pronoun)) is not None:
            start, end = span = self._spans[name]
            unscored = Candidate(span, reading.parse.text[start:end], 0.0, 0.0, False, {})
            speaker = replace(found.get(name, unscored), pruned=False)
            fact = f"{entities.occurrences[name].person.name} is speaking"
            found[name] = _noted(speaker, "speaker", fact, DECISIVE)
        return _ranked(list(found.values()))

    def _listing(self, mention: int, reading: Scores) -> str:
        start, end, _, person = self._entities.occurrences[mention]
        fact = person.name + (f" uses {'/'.join(person.pronouns)}" if person.pronouns else "")
        read = reading.parse.words[start:end]
        if read != self._constraints.cast.parse.words[start:end]:
            fact += f", so the model read “{' '.join(read)}” here"
        return fact


Explaining = Explainer | ConstrainedExplainer


def with_couple(
    candidates: Sequence[Candidate], members: Sequence[tuple[Span, str]]
) -> tuple[Candidate, ...]:
    rule = FixedLink(None, 1.0, "rule", "is one of those whom this pronoun sums up")
    for member in members:
        candidates = with_fixed_link(candidates, rule, member)
    return tuple(candidates)


def with_fixed_link(
    candidates: Sequence[Candidate], known: FixedLink, target: tuple[Span, str] | None
) -> tuple[Candidate, ...]:
    """The link's target wins, or without one, every candidate loses."""
    if target is None:
        fact = "you have said that it has no antecedent"
        return _ranked(
            [
                _noted(c, "ruled out", fact, 0.0 if c.pruned else -DECISIVE, known.source)
                for c in candidates
            ]
        )
    found = {candidate.span: candidate for candidate in candidates}
    chosen = replace(found.get(target[0], Candidate(*target, 0.0, 0.0, False, {})), pruned=False)
    found[target[0]] = _noted(
        chosen, "fixed", f"{target[1]:.60} {known.fact}", DECISIVE, known.source
    )
    return _ranked(list(found.values()))


def _noted(
    candidate: Candidate, value: str, fact: str, score: float, source: str = NAMES
) -> Candidate:
    knowledge = candidate.knowledge | {source: Evidence(value, fact, 0.0, score)}
    return replace(
        candidate, knowledge=knowledge, knowledge_score=candidate.knowledge_score + score
    )


def _ranked(candidates: Sequence[Candidate]) -> tuple[Candidate, ...]:
    return tuple(sorted(candidates, key=lambda candidate: (candidate.pruned, -candidate.score)))
