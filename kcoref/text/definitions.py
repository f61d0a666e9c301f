"""Terms that a text explains: "the Port Authority (PA)", or 'Pell Ltd (the "Shipper")'."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kcoref.document import Parse, Span

_ACRONYM = re.compile(r"[A-Z][A-Za-z&.\d]*[A-Z]\.?s?")
_LEADS = frozenset({"the", "a", "an", "each", "this", "hereinafter", "hereafter", "or", ","})
_LEADS |= {"referred", "to", "as", "together", "collectively"}
_SKIPPED = frozenset({"of", "for", "and", "the", "on", "in", "to", "&", "-", "'s", ",", "/"})
LONGEST_TERM, _LONGEST_ACRONYM = 4, 8  # words; letters
_LONGEST_MEANING = 30  # tokens
_PARTY_REACH = 25  # tokens between a party's name and its term


class Definition(NamedTuple):
    """Token offsets."""

    term: Span
    meaning: Span


def find_definitions(parse: Parse) -> list[Definition]:
    brackets = (token for token, word in enumerate(parse.words) if word == "(" and token)
    return [found for bracket in brackets for found in _at_bracket(parse, bracket)]


def find_meanings(parse: Parse) -> list[Definition]:
    """As in '"Goods" means the items in the schedule'. The meaning runs to the first stop."""
    found = []
    for verb, word in enumerate(parse.lowered):
        close = verb - 1 - (word == "mean" and parse.lowered[verb - 1] == "shall")
        if word not in ("means", "mean") or close < 2 or parse.words[close] != '"':
            continue
        opens = [
            t for t in range(max(0, close - LONGEST_TERM - 1), close - 1) if parse.words[t] == '"'
        ]
        last = parse.sentences[parse.sentence_of[verb]][1]
        end = next((t for t in range(verb, last) if parse.words[t] in (".", ";", ":")), last)
        if opens and parse.words[opens[-1] + 1][0].isupper() and 1 < end - verb <= _LONGEST_MEANING:
            found.append(Definition((opens[-1] + 1, close), (verb + 1, end)))
    return found


def _at_bracket(parse: Parse, bracket: int) -> Iterator[Definition]:
    words, start = parse.words, bracket + 1
    while start < len(parse) and parse.lowered[start] in _LEADS and not words[start].isupper():
        start += 1
    is_quoted = words[start : start + 1] == ['"']
    start += is_quoted
    following = list(words[start : start + LONGEST_TERM + 1])
    closing = '"' if is_quoted else ")"
    if closing in following[1:]:
        term = start, start + following.index(closing, 1)
        meaning = _spelt_out(parse, words[start], bracket) if term[1] == start + 1 else None
        if meaning is None and is_quoted and words[start][0].isupper():
            meaning = _defined_before(parse, bracket)
        if meaning:
            yield Definition(term, meaning)
    elif ")" in (later := list(words[start : start + 2 * _LONGEST_ACRONYM])):  # "PA (Port ...)"
        meaning = _spelt_out(parse, words[bracket - 1], start + later.index(")"))
        if meaning and meaning[0] == start:
            yield Definition((bracket - 1, bracket), meaning)


def _spelt_out(parse: Parse, acronym: str, end: int) -> Span | None:
    """The fewest words before `end` that hold its letters in order, and begin as it does."""
    if not _ACRONYM.fullmatch(acronym) or len(acronym) > _LONGEST_ACRONYM:
        return None
    letters = re.sub(r"[^a-z]", "", acronym.removesuffix("s").lower())
    first = max(parse.sentences[parse.sentence_of[end - 1]][0], end - 2 * len(letters) - 2)
    spans = [(start, end) for start in range(end - 1, first - 1, -1)]
    full = [
        [word for word in parse.lowered[slice(*span)] if word not in _SKIPPED] for span in spans
    ]
    for span, words in zip(spans, full, strict=True):
        if "".join(word[0] for word in words) == letters:
            return span
    for span, words in zip(spans, full, strict=True):
        rest = iter(" ".join(parse.lowered[slice(*span)]))
        is_apt = 0 < len(words) <= len(letters) and all(word.isalpha() for word in words)
        if is_apt and parse.lowered[span[0]][0] == letters[0] and all(c in rest for c in letters):
            return span if words != [letters] else None
    return None


def _defined_before(parse: Parse, bracket: int) -> Span | None:
    """The name or noun that the bracket follows. An ", a company in Leeds" may come between."""
    first = max(parse.sentences[parse.sentence_of[bracket - 1]][0], bracket - _PARTY_REACH)
    end = bracket
    for token in range(bracket - 1, first, -1):
        if parse.words[token] == ")" or parse.lowered[token] == "between":
            break
        is_aside = parse.words[token] == "," and parse.lowered[token + 1] in ("a", "an")
        if is_aside and parse.pos[token - 1] == "PROPN":
            end = token
            break
    start = end - 1
    if parse.pos[start] not in ("PROPN", "NOUN"):
        return None
    while start > first and (
        parse.pos[start - 1] == "PROPN"
        or parse.deps[start - 1] in ("compound", "amod")
        or parse.words[start - 1] == "&"
        or (parse.words[start - 1] == "," and parse.lowered[start].rstrip(".") in ("inc", "llc"))
    ):
        start -= 1
    is_part = start > 0 and parse.lowered[start - 1] in ("at", "in", "on", "of")  # of an address
    return None if is_part else (start, end)
