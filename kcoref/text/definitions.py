"""Terms that a text explains: "the Port Authority (PA)", or 'Pell Ltd (the "Shipper")'."""

from typing import NamedTuple

from kcoref.document import Parse, Span
from kcoref.text.acronyms import explained_acronyms

_LEADS = frozenset({"the", "a", "an", "each", "this", "hereinafter", "hereafter", "or", ","})
_JOINTLY = frozenset({"together", "collectively", "jointly"})
_LEADS |= {"referred", "to", "as", *_JOINTLY}
LONGEST_TERM = 4  # words
_LONGEST_MEANING = 30  # tokens
_PARTY_REACH = 25  # tokens between a party's name and its term


class Definition(NamedTuple):
    """Token offsets."""

    term: Span
    meaning: Span


def find_definitions(parse: Parse) -> list[Definition]:
    found = {(token, token + 1): words for token, words in explained_acronyms(parse)}
    for bracket, term in quoted_terms(parse):
        if term not in found and (meaning := _defined_before(parse, bracket, term)):
            found[term] = meaning
    return sorted(map(Definition._make, found.items()))


def quoted_terms(parse: Parse) -> list[tuple[int, Span]]:
    """Each with the bracket that it stands in, whether or not its meaning can be found."""
    brackets = (token for token, word in enumerate(parse.words) if word == "(" and token)
    return [(bracket, term) for bracket in brackets if (term := _quoted_term(parse, bracket))]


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


def _defined_before(parse: Parse, bracket: int, term: Span) -> Span | None:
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
    if parse.pos[end - 1] not in ("PROPN", "NOUN", "NUM"):
        return None
    is_joint = not _JOINTLY.isdisjoint(parse.lowered[bracket : term[0]])
    starts = _starts_of_name(parse, range(first, end), is_joint=is_joint)
    before = parse.lowered[starts[-1] - 1] if starts[-1] else ""
    if before == "between" and not is_joint:  # its last "and" parts the two parties
        return next((s for s in starts if parse.words[s - 1] == "and"), starts[-1]), end
    is_date = before == "on" and parse.pos[end - 1] == "NUM"
    is_listed = before == "," and parse.pos[starts[-1] - 2] == "PROPN"
    is_part = is_listed or before in ("at", "in", "on", "of") or (is_joint and before == "and")
    return None if is_part and not is_date else (starts[-1], end)


def _starts_of_name(parse: Parse, tokens: range, *, is_joint: bool) -> list[int]:
    """Where the name that ends these tokens may start, from the nearest place to the farthest."""
    starts = [tokens[-1]]
    while (start := starts[-1]) > tokens[0]:
        word, pos = parse.lowered[start - 1], parse.pos[start - 1]
        follows_a_name = start - 1 > tokens[0] and parse.pos[start - 2] in ("PROPN", "NUM")
        is_suffix = parse.lowered[start].rstrip(".") in ("inc", "llc", "ltd")
        # "Smith and Sons Ltd" is one name, and "Ann Lee and Acme Ltd" two.
        follows_one_word = start - 2 <= tokens[0] or parse.pos[start - 3] != "PROPN"
        joins = word in ("&", "of") or (word in ("and", "for") and (is_joint or follows_one_word))
        joins &= parse.words[start][0].isupper()
        joins |= word == "," and (
            is_joint or is_suffix or parse.pos[start] == "NUM" == parse.pos[start - 2]
        )
        if pos in ("PROPN", "NUM") or parse.deps[start - 1] in ("compound", "amod"):
            starts.append(start - 1)
        elif joins and follows_a_name:
            starts.append(start - 2)
        else:
            break
    return starts
