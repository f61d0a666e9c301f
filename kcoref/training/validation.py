"""The resolver's answers on dev: they calibrate its probabilities and give its metrics."""

from collections.abc import Sequence

import numpy as np

from kcoref.decode import calibration
from kcoref.decode.decoder import Decoder
from kcoref.decode.outcome import Outcome
from kcoref.document import Document
from kcoref.metrics.evaluation import Evaluation
from kcoref.metrics.pronouns import gold_antecedents, is_judged, key_of
from kcoref.models.shared.scores import Scores


class Validation:
    def __init__(self) -> None:
        self._documents: list[tuple[Document, Outcome]] = []

    def add(self, document: Document, scores: Scores, decoder: Decoder) -> None:
        self._documents.append((document, decoder.outcome(scores)))

    def calibration(self, start: Sequence[float]) -> np.ndarray:
        signals, right = [], []
        for document, outcome in self._documents:
            gold, parse, mentions = document.gold, outcome.scores.parse, outcome.scores.mentions
            if gold is None or not gold.coverage.has_whole_entities:
                continue
            antecedents = gold_antecedents(parse, gold)
            for answer in outcome.answers:
                token = mentions[answer.pronoun].head
                if len(answer.antecedents) == 1 and is_judged(parse, token, gold, antecedents):
                    key = key_of(parse, parse.char_span(mentions[answer.antecedents[0]].span))
                    signals.append(answer.signals)
                    right.append(key in antecedents.get(token, ()))
        table = np.array(signals).reshape(len(right), len(calibration.UNCALIBRATED))
        return calibration.fit(table, np.array(right), start)

    def metrics(self, decoder: Decoder) -> dict[str, float]:
        evaluation = Evaluation()
        for document, outcome in self._documents:
            outcome.settings = decoder
            evaluation.add(document, outcome.resolution(document.id))
        figures = evaluation.figures()
        headline = [value for name, value in figures.items() if name in Evaluation.HEADLINE]
        return figures | {"mean_f1": sum(headline) / max(1, len(headline))}
