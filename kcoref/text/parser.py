"""Document -> Parse, with spaCy. Layout and typography are levelled first; offsets survive."""

import gc
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import chain
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np

from kcoref.document import LONGEST_TEXT, TOO_LONG, Document, Parse, Span
from kcoref.errors import InputError
from kcoref.io.batches import batched
from kcoref.text.forms import Form, WordForms
from kcoref.text.languages import language_of
from kcoref.text.layout import fresh_starts
from kcoref.text.pipelines import load_pipeline, pipeline_path
from kcoref.text.repairs import Tree, repair

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline
    from spacy.tokens import Doc

LONGEST_PASSAGE = 4000  # characters given to spaCy at once: its memory grows with them
LONGEST_SENTENCE = 200  # tokens; text without full stops is cut, so that later work stays linear
BATCH_CHARACTERS = 8000
MOST_WORDS = 30_000  # distinct ones in a pipeline's vocabulary

Batch = list[tuple["ParseBuilder", "Doc"]]

# One character for one, so that offsets hold.
_QUOTES = dict.fromkeys(map(ord, "‘’‚‛ʼ"), "'") | dict.fromkeys(map(ord, "“”„‟"), '"')
_UNREADABLE = {
    **dict.fromkeys([0, 0x200B, 0x2060, 0xFEFF], " "),
    **dict.fromkeys(range(0xD800, 0xE000), "\ufffd"),
}
_LEVELLED = _QUOTES | _UNREADABLE
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")  # in text copied from a terminal
_CUTS = (re.compile(r"(?s:.*)(?:[a-z][.!?][\"')]* |[。！？])"), re.compile(r"(?s:.*) "))
# spaCy takes the end of "said I." for an initial, and may run it into the next sentence's name.
_FINAL_I = re.compile(
    r"\b((?:and|n?or|than|as|not|am|was|do|did|have|had|can|will|[a-z]+ould|said|[a-z]+ed) I)\."
    r"(?!\w| [A-Z]\.)"
)
_LOADED: dict[tuple[str, bool], tuple["Pipeline", WordForms]] = {}
_LOADING = Lock()


def levelled(text: str, *, quotes: bool = True) -> str:
    if "\x1b" in text:
        text = _COLOUR_CODE.sub(lambda code: " " * len(code[0]), text)
    return text.translate(_LEVELLED if quotes else _UNREADABLE)


@lru_cache(maxsize=10_000)
def _interned(word: str) -> str:
    return sys.intern(levelled(word))


def _load(name: str, entities: bool) -> tuple["Pipeline", WordForms]:
    """The shared pipeline. spaCy never forgets a word, so one that has met too many is replaced;
    threads that still use it are not disturbed."""
    from kcoref.text.fast_layers import use_fast_layers  # which imports spaCy's thinc

    key = name, entities
    with _LOADING:
        if key in _LOADED and len(_LOADED[key][0].vocab) > MOST_WORDS:
            del _LOADED[key]
            gc.collect()
        if key not in _LOADED:
            unused = ["senter", "strings"] + ([] if entities else ["ner"])
            pipeline = load_pipeline(name, exclude=unused)
            _LOADED[key] = pipeline, WordForms(pipeline)
            use_fast_layers(pipeline)
        return _LOADED[key]


@cache
def _version(name: str) -> str:
    return json.loads((pipeline_path(name) / "meta.json").read_bytes())["version"]


class Parser:
    """Parses documents, over their own tokens and sentences where they have them."""

    def __init__(self, language: str = "en", *, entities: bool = False) -> None:
        self.language = language_of(language)
        self.entities = entities
        self._runs = re.compile(rf"\S{{1,{self.language.longest_word}}}")

    @property
    def pipeline(self) -> "Pipeline":
        return _load(self.language.pipeline, self.entities)[0]

    @property
    def name(self) -> str:
        return f"{self.language.pipeline} {_version(self.language.pipeline)}"

    def parse(self, document: Document) -> Parse:
        return self.parse_all([document])[0]

    def parse_all(
        self, documents: Sequence[Document], mapper: Callable[..., Iterator[Batch]] = map
    ) -> list[Parse]:
        """Short documents share batches and long ones are parsed a passage at a time."""
        if any(len(document.text) > LONGEST_TEXT for document in documents):
            raise InputError(TOO_LONG)
        pipeline, forms = _load(self.language.pipeline, self.entities)
        builders = [ParseBuilder(document, self.language.code) for document in documents]
        passages = ((b, doc) for b in builders for doc in self._passages(pipeline, b.document))
        batches = batched(passages, BATCH_CHARACTERS, lambda pair: pair[1][-1].idx + 1)
        for some in batched(batches, 32):  # a pool's map would take them all at once
            for builder, passage in chain.from_iterable(
                mapper(partial(self._annotated, pipeline), some)
            ):
                builder.add(passage)
        return [builder.finish(forms.lemmas_and_pos(builder.forms())) for builder in builders]

    def _annotated(self, pipeline: "Pipeline", batch: Batch) -> Batch:
        parsed = pipeline.pipe([passage for _, passage in batch], batch_size=len(batch))
        return [(builder, passage) for (builder, _), passage in zip(batch, parsed, strict=True)]

    def _passages(self, pipeline: "Pipeline", document: Document) -> Iterator["Doc"]:
        from spacy.tokens import Doc

        text = levelled(document.text, quotes=self.language.straight_quotes)
        tokens = document.tokens
        if not tokens:
            yield from map(pipeline.make_doc, self._cut(text, document))
            return
        for first, last in document.sentences or [(0, len(tokens))]:
            for start in range(first, last, LONGEST_SENTENCE):
                spans = tokens[start : min(last, start + LONGEST_SENTENCE)]
                yield Doc(
                    pipeline.vocab,
                    words=[text[a:b].strip() or "_" for a, b in spans],
                    spaces=[text[b : b + 1].isspace() for _, b in spans],
                    sent_starts=[True] + [False] * (len(spans) - 1),
                )

    def _cut(self, text: str, document: Document) -> Iterator[str]:
        """Paragraphs with single spaces; long ones are cut after a sentence, else a word."""
        turns = (turn.span[0] for turn in document.turns)
        edges = sorted({len(text), *fresh_starts(text, document.markup), *turns})
        for first, last in zip(edges, edges[1:], strict=False):
            paragraph, start = " ".join(self._runs.findall(text, first, last)), 0
            while start < len(paragraph):
                end = start + LONGEST_PASSAGE
                if end < len(paragraph):
                    cuts = (
                        cut.match(paragraph, start + LONGEST_PASSAGE // 2, end) for cut in _CUTS
                    )
                    end = next((found.end() for found in cuts if found), end)
                if passage := paragraph[start:end].strip():
                    yield _FINAL_I.sub(r"\1 .", passage) if " I." in passage else passage
                start = end


class ParseBuilder:
    """Joins the parsed passages of a document into plain data."""

    def __init__(self, document: Document, language: str) -> None:
        self.document, self._language = document, language
        self._words: list[str] = []
        self._tags: list[str] = []
        self._deps: list[str] = []
        self._heads: list[int] = []
        self._starts: list[int] = []
        self._entities: list[tuple[int, int, str]] = []

    def add(self, passage: "Doc") -> None:
        """Takes the tokens that are not white space; their heads skip over those that are."""
        rows = passage.to_array(["ORTH", "TAG", "DEP", "HEAD", "SENT_START", "IS_SPACE"])
        kept = rows[:, -1] == 0
        first = len(self._words)
        position = first + np.concatenate([[0], np.cumsum(kept)])  # (tokens + 1,)
        own = np.arange(len(rows))
        heads = own + rows[:, -3].astype(np.int64)
        heads = np.where(kept[heads], heads, heads[heads])
        self._heads += position[np.where(kept[heads], heads, own)][kept].tolist()
        self._starts += [first, *position[:-1][rows[:, -2] == 1].tolist()]
        spelling = passage.vocab.strings.__getitem__
        for column, values in enumerate([self._words, self._tags, self._deps]):
            values.extend(map(_interned, map(spelling, rows[kept, column].tolist())))
        if self._language == "en":
            repair(Tree(self._words, self._tags, self._deps, self._heads), first)
        for entity in passage.ents:
            start, end = int(position[entity.start]), int(position[entity.end])
            if start < end:
                self._entities.append((start, end, entity.label_))

    def forms(self) -> list[Form]:
        return list(zip(self._words, self._tags, self._deps, strict=True))

    def finish(self, lemmas_and_pos: Sequence[tuple[str, str]]) -> Parse:
        return Parse(
            language=self._language,
            text=self.document.text,
            offsets=self.document.tokens or list(_locate(self._words, self.document.text)),
            words=self._words,
            lemmas=[lemma for lemma, _ in lemmas_and_pos],
            pos=[pos for _, pos in lemmas_and_pos],
            tags=self._tags,
            deps=self._deps,
            heads=self._heads,
            sentences=self._sentences(),
            entities=self._entities,
            turns=self.document.turns,
            genre=self.document.genre,
        )

    def _sentences(self) -> list[Span]:
        edges = sorted({*self._starts, len(self._words)})
        sentences = [
            (start, min(last, start + LONGEST_SENTENCE))
            for first, last in zip(edges, edges[1:], strict=False)
            for start in range(first, last, LONGEST_SENTENCE)
        ]
        for start, end in sentences:
            for token in range(start, end):
                if not start <= self._heads[token] < end:
                    self._heads[token] = token
        return sentences


def _locate(words: Iterable[str], text: str) -> Iterator[Span]:
    text, end = levelled(text), 0
    for word in words:
        start = text.index(word, end)
        end = start + len(word)
        yield start, end


def parse_of(doc: "Doc", *, entities: bool) -> Parse:
    """The parse that a spaCy pipeline has already made."""
    words = [token for token in doc if not token.is_space]
    tokens = tuple((token.idx, token.idx + len(token)) for token in words)
    builder = ParseBuilder(Document("", doc.text, tokens), doc.lang_)
    if words:
        builder.add(doc)
    parse = builder.finish([((token.lemma_ or token.text).lower(), token.pos_) for token in words])
    return parse if entities else replace(parse, entities=())
