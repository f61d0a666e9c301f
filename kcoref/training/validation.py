"""The resolver's answers on dev: they calibrate its probabilities and give its metrics."""

from collections.abc import Sequence

import numpy as np

from kcoref.decode import calibration
from kcoref.decode.decoder import Answer, Decoder
from kcoref.decode.linking import Linker
from kcoref.document import Document
from kcoref.metrics.evaluation import Evaluation
from kcoref.metrics.pronouns import gold_antecedents, is_judged, key_of
from kcoref.models.shared.scores import Scores


class Validation:
    def __init__(self) -> None:
        self._documents: list[tuple[Document, Scores, Linker, list[Answer]]] = []

    def add(self, document: Document, scores: Scores, decoder: Decoder) -> None:
        scores = decoder.prepared(scores)
        self._documents.append((document, scores, *decoder.answer(scores)))

    def calibration(self, start: Sequence[float]) -> np.ndarray:
        signals, right = [], []
        for document, scores, _, answers in self._documents:
            gold, parse, mentions = document.gold, scores.parse, scores.mentions
            if gold is None or not gold.coverage.has_whole_entities:
                continue
            antecedents = gold_antecedents(parse, gold)
            for answer in answers:
                token = mentions[answer.pronoun].head
                if len(answer.antecedents) == 1 and is_judged(parse, token, gold, antecedents):
                    key = key_of(parse, parse.char_span(mentions[answer.antecedents[0]].span))
                    signals.append(answer.signals)
                    right.append(key in antecedents.get(token, ()))
        table = np.array(signals).reshape(len(right), len(calibration.UNCALIBRATED))
        return calibration.fit(table, np.array(right), start)

    def metrics(self, decoder: Decoder) -> dict[str, float]:
        evaluation = Evaluation()
        for document, scores, linker, answers in self._documents:
            evaluation.add(document, decoder.result(scores, linker, answers, document.id))
        figures = evaluation.figures()
        headline = [value for name, value in figures.items() if name in Evaluation.HEADLINE]
        return figures | {"mean_f1": sum(headline) / max(1, len(headline))}
