"""A text that has been read once, and is decoded again for each correction."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from threading import Lock

from kcoref.decode.decoder import Decoder
from kcoref.decode.outcome import Outcome
from kcoref.decode.source_spans import in_source, pronoun_in_source
from kcoref.document import Correction, Parse, Person, Span
from kcoref.errors import InputError
from kcoref.knowledge.lexicon import Lexicon
from kcoref.models.shared.scores import Scores
from kcoref.prose import Prose
from kcoref.result import Pronoun
from kcoref.runtime.readings import scored_readings
from kcoref.runtime.result import Result
from kcoref.text.extraction import corrections_in_prose

_READINGS_KEPT = 6


class Review:
    """The encoder runs again only for a listed name that would mislead it."""

    def __init__(
        self,
        parse: Parse,
        prose: Prose | None,
        people: Sequence[Person],
        lexicon: Lexicon,
        score: Callable[[list[Parse]], list[Scores]],
        decoder: Decoder,
    ) -> None:
        self._parse, self._prose, self._people = parse, prose, tuple(people)
        self._lexicon, self._score, self._decoder = lexicon, score, decoder
        self._scores: dict[tuple[str, ...], Scores] = {}
        self._latest: tuple[object, Outcome] | None = None
        self._lock = Lock()

    def result(self, corrections: Sequence[Correction], names: Sequence[Person]) -> Result:
        resolution = self._outcome(corrections, names).resolution("1")
        resolution = replace(resolution, people=(*self._people, *names))
        return Result(**vars(in_source(resolution, self._prose) if self._prose else resolution))

    def explained(
        self, span: Span, corrections: Sequence[Correction], names: Sequence[Person]
    ) -> Pronoun:
        outcome, prose = self._outcome(corrections, names), self._prose
        tokens = self._parse.token_span(prose.in_prose(span) if prose else span)
        for answer in outcome.answers:
            if outcome.scores.mentions[answer.pronoun].span == tokens:
                pronoun = outcome.explained(answer)
                return pronoun_in_source(pronoun, prose) if prose else pronoun
        raise InputError(f"no pronoun is at {list(span)}")

    def _outcome(self, corrections: Sequence[Correction], names: Sequence[Person]) -> Outcome:
        wishes = tuple(corrections), tuple(names)
        with self._lock:
            if self._latest is None or self._latest[0] != wishes:
                people, prose = [(*self._people, *names)], self._prose
                ((scores, constraints),) = scored_readings(
                    [self._parse], people, self._lexicon, self._kept
                )
                read = corrections_in_prose(corrections, prose) if prose else corrections
                self._latest = wishes, self._decoder.outcome(scores, constraints, read, record=True)
            return self._latest[1]

    def _kept(self, parses: list[Parse]) -> list[Scores]:
        found = []
        for parse in parses:
            key = (*parse.words, *parse.tags, *parse.deps)
            found.append(self._scores.pop(key) if key in self._scores else self._score([parse])[0])
            self._scores[key] = found[-1]
        self._scores = dict(list(self._scores.items())[-_READINGS_KEPT:])
        return found
