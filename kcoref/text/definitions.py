"""Terms that a text explains: "the Port Authority (PA)", or 'Pell Ltd (the "Shipper")'."""

from typing import NamedTuple

from kcoref.document import Parse, Span
from kcoref.text.acronyms import explained_acronyms

_LEADS = frozenset({"the", "a", "an", "each", "this", "hereinafter", "hereafter", "or", ","})
_LEADS |= {"referred", "to", "as", "together", "collectively"}
LONGEST_TERM = 4  # words
_LONGEST_MEANING = 30  # tokens
_PARTY_REACH = 25  # tokens between a party's name and its term


class Definition(NamedTuple):
    """Token offsets."""

    term: Span
    meaning: Span


def find_definitions(parse: Parse) -> list[Definition]:
    found = {(token, token + 1): words for token, words in explained_acronyms(parse)}
    for bracket in (token for token, word in enumerate(parse.words) if word == "(" and token):
        term = _quoted_term(parse, bracket)
        if term and term not in found and (meaning := _defined_before(parse, bracket)):
            found[term] = meaning
    return sorted(map(Definition._make, found.items()))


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


def _quoted_term(parse: Parse, bracket: int) -> Span | None:
    words, quote = parse.words, bracket + 1
    while quote < len(parse) and parse.lowered[quote] in _LEADS:
        quote += 1
    following = list(words[quote + 1 : quote + LONGEST_TERM + 2])
    if '"' in following[1:] and words[quote] == '"' and following[0][0].isupper():
        return quote + 1, quote + 1 + following.index('"', 1)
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
