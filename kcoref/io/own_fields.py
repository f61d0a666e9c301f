"""Fields of a record that have the name of an input key, and mean something else."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

from kcoref.document import MARKUPS
from kcoref.errors import InputError, warn

NOT_MESSAGES = '"messages" must be a list of one or more {"role", "content"}, each a string'


def is_markup(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() in MARKUPS


def _each(value: Any, fits: Callable[[Any], bool]) -> bool:
    return isinstance(value, list | tuple) and all(map(fits, value))


def _are_speakers(value: Any, record: Mapping[str, Any]) -> bool:
    return _each(value, lambda turn: isinstance(turn, Mapping) and "span" in turn) or (
        record.get("sentences") is not None and _each(value, lambda n: isinstance(n, str | None))
    )


def _is_name(entry: Any) -> bool:
    return isinstance(entry, Mapping) and {"name"} <= set(entry) <= {"name", "pronouns", "aliases"}


def _is_correction(entry: Any) -> bool:
    return isinstance(entry, Mapping) and {"span", "antecedent"} <= set(entry)


def are_messages(value: Any) -> bool:
    def is_message(entry: Any) -> bool:
        is_object = isinstance(entry, Mapping) and {"role", "content"} <= set(entry)
        return (
            is_object
            and isinstance(entry["role"], str)
            and isinstance(entry["content"], str | None)
        )

    return _each(value, is_message) and len(value) > 0


def are_chunks(value: Any) -> bool:
    return _each(value, lambda span: _each(span, lambda n: isinstance(n, Real)) and len(span) == 2)


def _are_sentences(value: Any, record: Mapping[str, Any]) -> bool:
    has_text = record.get("text") is not None or record.get("document") is not None
    are_words = _each(value, lambda words: _each(words, lambda word: isinstance(word, str)))
    return not has_text or (are_words and any(value))


_SHAPES: dict[str, Callable[[Any, Mapping[str, Any]], bool]] = {
    "corrections": lambda value, _: _each(value, _is_correction),
    "genre": lambda value, _: isinstance(value, str),
    "markup": lambda value, _: value == "" or is_markup(value),
    "names": lambda value, _: _each(value, _is_name),
    "sentences": _are_sentences,
    "speakers": _are_speakers,
}


def without_own_fields(record: Mapping[str, Any]) -> dict[str, Any]:
    kept = dict(record)
    for key, fits in _SHAPES.items():
        if kept.get(key) is not None and not fits(kept[key], kept):
            warn(f'"{key}" is not in the shape that kcoref reads, so it is not used')
            del kept[key]
    return kept


def markup_named(name: object) -> str:
    if name and not is_markup(name):
        raise InputError(f"markup must be one of {', '.join(MARKUPS)}, not {name!r:.40}")
    return str(name or "text").strip().lower()
