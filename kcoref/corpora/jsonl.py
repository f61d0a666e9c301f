"""JSON lines: raw or tokenised text, with or without labels."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from kcoref.corpora.assembly import distinct_clusters, file_stem, in_characters, speaker_turns
from kcoref.corpora.messages import conversation
from kcoref.document import Cluster, Correction, Coverage, Document, Gold, Span, Turn
from kcoref.errors import InputError
from kcoref.io.json_lines import given_id, json_objects
from kcoref.io.name_list import listed_people
from kcoref.io.own_fields import NOT_MESSAGES, are_messages, markup_named

VISIBLE = re.compile(r"\S")


def read_jsonl(path: Path) -> Iterator[Document]:
    for count, (number, record) in enumerate(json_objects(path), 1):
        if record.get("overlaps_gum") is True:  # TNE texts that would leak GUM's test set
            continue
        try:
            yield document_from_record(record, f"{file_stem(path)}:{count}")
        except InputError as error:
            raise InputError(error.cause, path, number) from None


def document_from_record(record: Mapping[str, Any], default_id: str = "") -> Document:
    """The document of one input line. A null counts as a missing key; other keys are ignored."""
    if not isinstance(record, Mapping):
        raise InputError('expected an object such as {"text": "..."}')
    text = _string(record, "text" if record.get("text") is not None else "document")
    words = _sentences(record["sentences"]) if record.get("sentences") is not None else None
    if text is None and words is None:
        raise InputError('expected the key "text", "document" or "sentences"')
    if text is None:
        text = " ".join(word for sentence in words or () for word in sentence)
    tokens, sentences = ((), []) if words is None else _align(words, text)
    return Document(
        id=str(given_id(record, "id", default_id)),
        text=text,
        tokens=tokens,
        sentences=tuple(span for span in sentences if span[0] < span[1]),
        turns=_turns(record.get("speakers"), text, tokens, sentences),
        genre=(_string(record, "genre") or "").strip().lower(),
        gold=_gold(record, text),
        names=listed_people(record.get("names")),
    )


def input_document(
    record: Mapping[str, Any], default_id: str, markup: str | None = None
) -> Document:
    """With the keys that only resolving reads. The line's own markup comes first."""
    if is_conversation(record):
        if not are_messages(record["messages"]):
            raise InputError(NOT_MESSAGES)
        document = conversation(str(given_id(record, "id", default_id)), record["messages"])
        document = replace(document, names=listed_people(record.get("names")))
    else:
        document = document_from_record(record, default_id)
    markup = markup_named(record.get("markup") or markup)
    corrections = _corrections(record, document.text)
    return replace(document, markup=markup, corrections=corrections, chunks=record.get("chunks"))


def is_conversation(record: Mapping[str, Any]) -> bool:
    has_text = any(record.get(key) is not None for key in ("text", "document", "sentences"))
    return not has_text and record.get("messages") is not None


def _clusters(record: Mapping[str, Any], text: str) -> tuple[Cluster, ...]:
    return distinct_clusters(
        [_span(span, text, "clusters") for span in _list(cluster, 'each of "clusters"')]
        for cluster in _list(record.get("clusters"), '"clusters"')
    )


def _string(record: Mapping[str, Any], key: str) -> str | None:
    value = record.get(key)
    if not isinstance(value, str | None):
        raise InputError(f'"{key}" must be a string')
    return value


def _list(value: object, what: str) -> Sequence[Any]:
    if not isinstance(value, list | tuple):
        raise InputError(f"{what} must be a list")
    return value


def _sentences(value: object) -> Sequence[Sequence[str]]:
    sentences = _list(value, '"sentences"')
    for sentence in sentences:
        if not isinstance(sentence, list | tuple) or not all(isinstance(w, str) for w in sentence):
            raise InputError('"sentences" must be lists of tokens, such as [["It", "rains", "."]]')
    return sentences


def _align(words: Sequence[Sequence[str]], text: str) -> tuple[tuple[Span, ...], list[Span]]:
    """Where each token is in the text, and each sentence among the tokens."""
    tokens: list[Span] = []
    sentences, end = [], 0
    for sentence in words:
        first = len(tokens)
        for word in filter(None, map(str.strip, sentence)):
            start = visible.start() if (visible := VISIBLE.search(text, end)) else len(text)
            if not text.startswith(word, start):
                raise InputError(f'the token {word[:40]!r} is not at offset {start} of "text"')
            end = start + len(word)
            tokens.append((start, end))
        sentences.append((first, len(tokens)))
    if VISIBLE.search(text, end):
        raise InputError(f'"sentences" has no tokens for "text" after offset {end}')
    return tuple(tokens), sentences


def _is_whole(value: object) -> bool:
    return type(value) is int or (isinstance(value, float) and value.is_integer())


def _span(value: Any, text: str, key: str) -> Span:
    if not isinstance(value, list | tuple) or len(value) != 2 or not all(map(_is_whole, value)):
        raise InputError(f'a span in "{key}" must be two whole numbers, not {value!r:.40}')
    start, end = map(int, value)
    if not 0 <= start < end <= len(text):
        raise InputError(
            f'[{start}, {end}] in "{key}" is not a span of the text: expected character offsets '
            f"with 0 <= start < end <= {len(text)}"
        )
    return start, end


def _turns(
    value: object, text: str, tokens: Sequence[Span], sentences: Sequence[Span]
) -> tuple[Turn, ...]:
    speakers = () if value is None else _list(value, '"speakers"')
    if all(isinstance(item, Mapping) and isinstance(item.get("name"), str) for item in speakers):
        turns = [Turn(_span(item.get("span"), text, "speakers"), item["name"]) for item in speakers]
        return tuple(sorted(turns, key=lambda turn: turn.span))
    if len(speakers) != len(sentences) or not all(isinstance(n, str | None) for n in speakers):
        raise InputError(
            '"speakers" must be a list of {"span": [start, end], "name": "..."}, '
            'or one name for each of "sentences"'
        )
    kept = [index for index, (start, end) in enumerate(sentences) if start < end]
    spans = in_characters((sentences[index] for index in kept), tokens)
    return speaker_turns(spans, (speakers[index] or "" for index in kept))


def _gold(record: Mapping[str, Any], text: str) -> Gold | None:
    if record.get("clusters") is None:
        return None
    implied = Coverage.PRONOUNS if "overlaps_gum" in record else Coverage.COMPLETE  # TNE's mark
    coverage = (_string(record, "coverage") or implied).strip().lower()
    if coverage not in tuple(Coverage):
        raise InputError(f'"coverage" must be one of {", ".join(Coverage)}, not {coverage[:40]!r}')
    splits = []
    for split in _list(record.get("splits") or (), '"splits"'):
        if len(_list(split, 'each of "splits"')) != 2:
            raise InputError('each of "splits" must be [span, [span, ...]]')
        members = (
            _span(span, text, "splits")
            for span in _list(split[1], 'the second item of each of "splits"')
        )
        splits.append((_span(split[0], text, "splits"), tuple(members)))
    return Gold(
        _clusters(record, text),
        Coverage(coverage),
        splits=tuple(splits),
        nonreferring=_spans(record, "nonreferring", text),
        ignored=_spans(record, "ignore", text),
    )


def _spans(record: Mapping[str, Any], key: str, text: str) -> tuple[Span, ...]:
    return tuple(_span(span, text, key) for span in _list(record.get(key) or (), f'"{key}"'))


def _corrections(record: Mapping[str, Any], text: str) -> tuple[Correction, ...]:
    corrections = []
    for entry in _list(record.get("corrections") or (), '"corrections"'):
        if not isinstance(entry, Mapping) or not {"span", "antecedent"} <= set(entry):
            raise InputError('each of "corrections" must have a "span" and an "antecedent"')
        span, other = _span(entry["span"], text, "corrections"), entry["antecedent"]
        corrections.append(
            Correction(span, None if other is None else _span(other, text, "corrections"))
        )
    return tuple(corrections)
