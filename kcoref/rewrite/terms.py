"""The uses of acronyms and defined terms in a stretch of text that does not explain them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from kcoref.document import Parse, Span
from kcoref.knowledge.lexicon import load_lexicon
from kcoref.text.acronyms import initials_of_names
from kcoref.text.definitions import LONGEST_TERM, find_definitions, find_meanings, quoted_terms


class Entry(NamedTuple):
    """Token offsets."""

    term: Span
    meaning: Span | None  # None where the text defines it in words that cannot be cut out
    is_glossed: bool = False  # the meaning is too long to take the term's place


class Use(NamedTuple):
    tokens: Span
    later: tuple[int, ...]  # where the term starts again in the stretch
    entry: Entry


class Terms:
    """`corrected` has the characters of the mentions that the user has linked or unlinked."""

    def __init__(self, parse: Parse, corrected: Collection[Span]) -> None:
        self._parse = parse
        self._corrected = {t for span in corrected for t in range(*parse.token_span(span))}
        entries = {term: Entry(term, None) for _, term in quoted_terms(parse)}
        entries |= {found.term: Entry(*found) for found in find_definitions(parse)}
        entries |= {found.term: Entry(*found, True) for found in find_meanings(parse)}
        self.defining = {token for term in entries for token in range(*term)}
        self._entries = defaultdict(list)
        for term in sorted(entries):
            self._entries[" ".join(parse.words[slice(*term)])].append(entries[term])
        for token, name in initials_of_names(parse):
            if load_lexicon().nouns.get(parse.lemmas[name[1] - 1]) in ("group", "thing"):
                self._entries.setdefault(parse.words[token], [Entry((token, token + 1), name)])

    def unexplained_in(self, stretch: Span) -> Iterator[Use]:
        parse, uses = self._parse, defaultdict(list)
        text = " ".join(parse.lowered[slice(*stretch)])
        for token in range(*stretch) if self._entries else ():
            if token not in self._corrected and (entry := self._entry_at(token)):
                uses[entry].append(token)
        for entry, (first, *later) in uses.items():
            (start, end), meaning = entry.term, entry.meaning
            is_explained = start in range(*stretch)
            if meaning:
                is_explained = " ".join(parse.lowered[slice(*meaning)]) in text
            if not is_explained:
                yield Use((first, first + end - start), tuple(later), entry)

    def _entry_at(self, token: int) -> Entry | None:
        """Of the longest term that starts here: the latest so far, or else the first."""
        words = self._parse.words
        for size in range(min(LONGEST_TERM, len(words) - token), 0, -1):
            term = " ".join(words[token : token + size])
            is_acronym = term[:2].isupper()
            forms = (term, term.removesuffix("s"), f"{term}s") if is_acronym else (term,)
            if known := next(filter(None, map(self._entries.get, forms)), None):
                latest = known[max(0, bisect_right(known, token, key=lambda e: e.term[0]) - 1)]
                return latest if self._stands_alone(token, token + size, is_acronym) else None
        return None

    def _stands_alone(self, start: int, end: int, is_acronym: bool) -> bool:
        """Not as in "Ford Motor Company", "the Employee Handbook", "Mistral AI" or "3 PM"."""
        parse = self._parse
        first, last = parse.sentences[parse.sentence_of[start]]
        before = parse.pos[start - 1] if start > first else ""
        is_time = before == "NUM" and parse.words[start] in ("AM", "PM")
        goes_on = end < last and parse.words[end].istitle() and parse.pos[end] in ("PROPN", "NOUN")
        is_modified = before == "PROPN" and parse.heads[start - 1] >= start
        return not (is_time or is_modified or (goes_on and not is_acronym))
