"""The files that a recipe's stages read, beside the public corpora that its config names."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tqdm import tqdm

from kcoref.corpora import document_from_record, read_documents
from kcoref.corpora.standoff import Standoff, digest
from kcoref.document import Document
from kcoref.errors import InputError
from kcoref.io.batches import batched
from kcoref.io.files import writing
from kcoref.knowledge.builders.sources import Sources
from kcoref.runtime.bundle import edition_of
from kcoref.training.made_corpora import news_lines, sampled_lines, winogrande_lines
from kcoref.training.stored_scores import SUFFIX, ScoreWriter
from kcoref.training.teacher_texts import teacher_passages

_QUESTIONS = 3_500  # of WinoGrande, in each of the accurate model's two stages
_SHARD = 250  # passages


@dataclass(frozen=True)
class RecipeData:
    folder: Path
    labels: Path  # the folder of the model-labelled corpus
    runs: Path  # where what is made goes
    winogrande: Path | None
    report: Callable[[str], None]

    def written_texts(self) -> list[str]:
        return [str(self.labels / f"{name}.jsonl") for name in ("sentences_train", "short_texts")]

    def held_out(self) -> list[str]:
        return self._written("modern-dev", self._standoff_lines("modern_dev"))

    def for_adapter(self) -> list[str]:
        samples = chain(
            self._sample("craft/train.jsonl.gz", 8_000),
            self._sample("vispro/train.jsonl.gz", 8_000),
            self._sample(self.labels / "texts.jsonl", 20_000),
            sampled_lines(self._standoff("modern_train"), 80_000),
        )
        return self.written_texts()[:1] + self._written("sampled", samples) + self._questions(0)

    def for_widening(self) -> list[str]:
        """Mostly text that the first stage has not read, with many more links between nouns."""
        samples = chain(
            self._sample("craft/train.jsonl.gz", 8_000, after=8_000),
            self._sample("vispro/train.jsonl.gz", 8_000, after=8_000),
            self._sample("litbank/train", 70_000),
            self._sample(self.labels / "texts.jsonl", 50_000, after=20_000),
            sampled_lines(self._standoff("modern_train"), 130_000, after=80_000),
            sampled_lines(self._standoff("passages"), 80_000),
        )
        sentences, short = self.written_texts()
        made = self._written("sampled", samples) + self._news(110_000) + self._questions(_QUESTIONS)
        return [sentences, short, short, *made]

    def for_entities(self) -> list[str]:
        """Text that the encoder has not learned from, and so makes its usual mistakes on."""
        samples = chain(
            self._sample(self.labels / "texts.jsonl", 50_000, after=70_000),
            sampled_lines(self._standoff("passages"), 40_000, after=80_000),
        )
        news = self._news(30_000, after=110_000)
        return self.written_texts()[1:] + self._written("sampled", samples) + news

    def for_narrowing(self) -> list[str]:
        return [line["text"] for line in self._sample(self.labels / "texts.jsonl", 30_000)]

    def for_distilling(self) -> list[str]:
        """Labelled text that is too plentiful, or too rough, for the last stage."""
        questions = (
            self._written("winogrande", winogrande_lines(self.winogrande))
            if self.winogrande
            else []
        )
        return (
            self.written_texts()
            + self._written("passages", self._standoff_lines("passages"))
            + questions
        )

    def for_student(self) -> list[str]:
        modern = self._written("modern", self._standoff_lines("modern_train"))
        return [*self.written_texts(), str(self.labels / "texts.jsonl"), *modern]

    def shards(self, teacher: Path, count: int) -> dict[Path, list[str]]:
        """The passages to score, by the file of their scores. That is named after them and the
        teacher, so any run in this folder can use it."""
        held_out = Standoff(self.labels / "modern_dev.jsonl.gz").sources
        texts = self.folder / "text"
        passages = teacher_passages(texts, count, held_out) if texts.exists() else []
        if not passages:
            raise InputError("put plain text with pronouns here to label", texts)
        folder = self.runs / f"scores-{edition_of(teacher)}"
        return {
            folder / (digest("\0".join(some)) + SUFFIX): some for some in batched(passages, _SHARD)
        }

    def score(self, teacher: Path, shards: Mapping[Path, Sequence[str]]) -> None:
        words = sum(len(text.split()) for texts in shards.values() for text in texts)
        if missing := [path for path in shards if not path.exists()]:
            self.report(f"teacher: {len(missing)} of {len(shards)} files to go, of {words:,} words")
            writer = ScoreWriter(teacher)
            for path in tqdm(missing, unit=" files", disable=None):
                path.parent.mkdir(parents=True, exist_ok=True)
                writer.write(shards[path], path)

    def _sample(self, path: Path | str, words: int, after: int = 0) -> Iterator[dict[str, Any]]:
        return sampled_lines(read_documents(self.folder / path), words, after)

    def _news(self, words: int, after: int = 0) -> list[str]:
        return self._written("news", news_lines(self.folder / "tne/train.jsonl.gz", words, after))

    def _questions(self, first: int) -> list[str]:
        lines = winogrande_lines(self.winogrande or self.folder / "winogrande/train_l.jsonl.gz")
        return self._written("winogrande", islice(lines, first, first + _QUESTIONS))

    def _standoff(self, name: str) -> Iterator[Document]:
        return map(document_from_record, self._standoff_lines(name))

    def _standoff_lines(self, name: str) -> list[dict[str, Any]]:
        labels, texts = Standoff(self.labels / f"{name}.jsonl.gz"), self.folder / "text"
        lines = list(labels.passages(Sources([texts] if texts.exists() else []).plain()))
        self.report(f"{len(lines):,} of {len(labels):,} labelled passages are in {texts}")
        return lines

    def _written(self, name: str, lines: Iterable[dict[str, Any]]) -> list[str]:
        """The file, unless it is empty. Named by its content, so other data is another setting."""
        if not (content := "".join(json.dumps(line) + "\n" for line in lines)):
            return []
        path = self.runs / f"{name}-{digest(content)}.jsonl"
        if not path.exists():
            with writing(path) as file:
                file.write(content)
        return [str(path)]
