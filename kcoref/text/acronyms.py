"""Acronyms, and the words that spell them out."""

import re
from collections.abc import Iterator

from kcoref.document import Parse, Span

_ACRONYM = re.compile(r"[A-Z][A-Za-z&.\d]*[A-Z]\.?s?")
_LONGEST = 8  # letters
_SHORTEST_UNEXPLAINED = 3  # two initials fit too many names
_SKIPPED = frozenset({"of", "for", "and", "the", "on", "in", "to", "&", "-", "'s", ",", "/"})
_CALLED = r"(?:\w+ )?(?:known as|referred to as|called|abbreviated(?: as| to)?|shortened to)"
# Between the words and the acronym, or the acronym and the words.
_LEAD = re.compile(
    rf"(?:\( (?:(?:or|hereinafter|hereafter|{_CALLED}) )*|[,-] (?:or|{_CALLED}) )(?:the )?(?:\" )?"
)
_SEQUEL = re.compile(r"(?:\( |, (?:or )?|(?:, which )?(?:stands for|is short for) )(?:the )?")
_LONGEST_GAP = 6  # tokens


def explained_acronyms(parse: Parse) -> Iterator[tuple[int, Span]]:
    """As in "Port Authority (PA)", "Port Authority, or PA," and "PA stands for Port Authority"."""
    for token, word in enumerate(parse.words):
        if _is_acronym(word) and (words := _before(parse, token) or _after(parse, token)):
            yield token, words


def initials_of_names(parse: Parse) -> Iterator[tuple[int, Span]]:
    """Each acronym's first use after the one name that has those initials."""
    names: dict[str, dict[tuple[str, ...], Span]] = {}
    for span in _capitalised_runs(parse):
        spelling = tuple(parse.words[slice(*span)])
        names.setdefault(_initials(parse, span).upper(), {}).setdefault(spelling, span)
    for token, word in enumerate(parse.words):
        if len(word) >= _SHORTEST_UNEXPLAINED and len(names.get(word, ())) == 1:
            (span,) = names[word].values()
            if span[1] <= token:
                del names[word]
                yield token, span


def _is_acronym(word: str) -> bool:
    return len(word) <= _LONGEST and bool(_ACRONYM.fullmatch(word))


def _before(parse: Parse, acronym: int) -> Span | None:
    if parse.pos[acronym + 1 : acronym + 2] in (["NOUN"], ["PROPN"], ["NUM"]):  # "(ISO 9001)"
        return None
    for end in range(acronym - 1, max(0, acronym - _LONGEST_GAP - 1), -1):
        if _LEAD.fullmatch(_joined(parse, end, acronym)):
            end -= parse.lowered[end - 1] == "'s" and end > 1
            if words := _spelt_out(parse, parse.words[acronym], end):
                return words
            # The "disease" of "Charcot-Marie-Tooth disease (CMT)" has no letter.
            has_a_noun = (
                end > 1 and parse.words[end - 1].islower() and parse.words[end - 2].istitle()
            )
            words = _spelt_out(parse, parse.words[acronym], end - 1) if has_a_noun else None
            return (words[0], end) if words else None
    return None


def _after(parse: Parse, acronym: int) -> Span | None:
    word, last = parse.words[acronym], parse.sentences[parse.sentence_of[acronym]][1]
    for start in range(min(last, acronym + _LONGEST_GAP), acronym + 1, -1):
        if _SEQUEL.fullmatch(_joined(parse, acronym + 1, start)):
            ends = range(start + 2, min(last, start + 2 * _LONGEST) + 1)
            end = next((e for e in ends if e == last or parse.words[e] in "(),.;:"), None)
            words = _spelt_out(parse, word, end) if end else None
            if words and words[0] == start:
                may_be_a_list = parse.words[acronym + 1] == ","
                return (
                    None if may_be_a_list and _initials(parse, words) != _letters(word) else words
                )
    return None


def _spelt_out(parse: Parse, acronym: str, end: int) -> Span | None:
    """The fewest words before `end` that hold its letters in order, and begin as it does."""
    letters = _letters(acronym)
    first = max(parse.sentences[parse.sentence_of[end - 1]][0], end - 2 * len(letters) - 2)
    starts = range(end - 1, first - 1, -1)
    spans = [(start, end) for start in starts if parse.lowered[start] not in _SKIPPED]
    for span in spans:
        if _initials(parse, span) == letters:
            return _with_its_body(parse, span)
    for span in spans:
        words = [word for word in parse.lowered[slice(*span)] if word not in _SKIPPED]
        spelling = " ".join(parse.lowered[slice(*span)])
        rest = iter(spelling)
        is_apt = len(words) <= len(letters) and all(word.isalpha() for word in words)
        begins_alike = spelling.startswith((letters[0], "ex") if letters[0] == "x" else letters[0])
        if is_apt and begins_alike and all(letter in rest for letter in letters):
            return span if words != [letters] else None
    return None


def _with_its_body(parse: Parse, span: Span) -> Span:
    """An acronym may leave out the "Department of" that a name begins with."""
    start, end = span
    before = parse.words[max(0, start - 2) : start]
    is_body = len(before) == 2 and before[0] in ("Department", "Ministry", "Office", "Bureau")
    return (start - 2, end) if is_body and before[1] in ("of", "for") else span


def _capitalised_runs(parse: Parse) -> Iterator[Span]:
    start = end = 0
    for token, word in enumerate((*parse.words, ".")):
        if word.istitle() and word.lower() not in _SKIPPED and parse.pos[token] != "DET":
            start, end = (start if start < end else token), token + 1
        elif word not in ("of", "for", "&", "-"):
            if end - start > 1:
                yield start, end
            start = end


def _letters(acronym: str) -> str:
    return re.sub(r"[^a-z]", "", acronym.removesuffix("s").lower())


def _initials(parse: Parse, span: Span) -> str:
    return "".join(word[0] for word in parse.lowered[slice(*span)] if word not in _SKIPPED)


def _joined(parse: Parse, start: int, end: int) -> str:
    return "".join(f"{word} " for word in parse.lowered[start:end])
