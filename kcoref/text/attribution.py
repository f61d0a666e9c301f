"""Who says each quotation: by its tag, by the narration beside it, or by taking turns."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from kcoref.document import Parse, Span
from kcoref.text.parser import PARAGRAPH_BREAK
from kcoref.text.quotes import Quote

Speaker = TypeVar("Speaker", bound=Hashable)

_SILENCE = 80  # tokens of narration that end a conversation
_MEMORY = 20  # quotations
_REACH = 8  # tokens between a quotation and its tag's subject


def tag_subject(parse: Parse, quotes: Sequence[Quote], index: int) -> int | None:
    """The "Hugh" of a "said Hugh" or "Hugh laughed" that is in one sentence with the quotation."""
    (start, end), (first, last) = quotes[index].tokens, _narration(parse, quotes, index)
    runs_on = parse.words[max(start, end - 2)] != "." and end < last and not _breaks(parse, end)
    if runs_on and (
        parse.words[end].islower() or quotes[index].speaker >= end or parse.words[end - 2] == ","
    ):
        after = range(end, min(last, end + _REACH))
        if (subject := _first_party(parse, after)) is not None:
            return subject
    if first < start and parse.words[start - 1] in (",", ":", "--", "—"):
        own = range(max(first, parse.sentences[parse.sentence_of[start - 1]][0]), start)
        if quotes[index].speaker in own:
            return quotes[index].speaker
        if own.start > first or not index or first == 0:
            return next((token for token in own if parse.deps[token] == "nsubj"), None)
    return None


def speakers_of(
    parse: Parse, quotes: Sequence[Quote], person_at: Callable[[int], Speaker | None]
) -> list[Speaker | None]:
    """`person_at` gives whoever a token is the head of a mention of, if they can speak."""
    tags = [tag_subject(parse, quotes, index) for index in range(len(quotes))]
    found = [None if token is None else person_at(token) for token in tags]
    turns: list[Speaker | None] = []  # of the conversation so far
    for index, quote in enumerate(quotes):
        if found[index] is None and not _is_speech(parse, quote.tokens):
            continue
        start, first = quote.tokens[0], _narration(parse, quotes, index)[0]
        turns = [] if start - first > _SILENCE else turns
        goes_on = bool(turns) and first < start and _same_turn(parse, first, start, tags[index - 1])
        if found[index] is None and goes_on:
            found[index] = turns[-1]
        if found[index] is None and not _breaks(parse, start):
            found[index] = _actor(parse, range(first, start), person_at)
        if found[index] is None:
            last = turns[-1] if turns else None
            others = [speaker for speaker in turns[-_MEMORY:] if speaker not in (None, last)]
            before = range(max(0, start - 2 * _SILENCE), start)
            found[index] = others[-1] if others else _actor(parse, before, person_at, last)
        turns.append(found[index])
    return found


def _narration(parse: Parse, quotes: Sequence[Quote], index: int) -> Span:
    """From the quotation before to the one after."""
    last = quotes[index + 1].tokens[0] if index + 1 < len(quotes) else len(parse)
    return quotes[index - 1].tokens[1] if index else 0, last


def _breaks(parse: Parse, token: int) -> bool:
    """Whether a paragraph starts here."""
    gap = parse.offsets[token - 1][1] if token else 0, parse.offsets[token][0]
    return PARAGRAPH_BREAK.search(parse.text, *gap) is not None


def _is_speech(parse: Parse, quote: Span) -> bool:
    """And no term or title in quotation marks."""
    return not parse.words[max(quote[0], quote[1] - 2)].isalnum()


def _first_party(parse: Parse, tokens: range) -> int | None:
    for token in tokens:
        if parse.words[token] in (".", ";") or parse.tags[token] == "VBG":
            break
        is_noun = parse.pos[token] in ("NOUN", "PROPN", "PRON")
        if is_noun and parse.deps[token] not in ("compound", "poss", "pobj"):
            return token
    return None


def _same_turn(parse: Parse, first: int, start: int, tag: int | None) -> bool:
    """Whether only the last quotation's tag stands between it and this one."""
    if any(_breaks(parse, token) for token in range(first, start + 1)):
        return False
    has_one_sentence = "." not in parse.words[first : start - 1]
    is_answer = parse.words[first - 2] == "?" and parse.words[start - 1] == "."
    return tag is not None and tag >= first and has_one_sentence and not is_answer


def _actor(
    parse: Parse,
    tokens: range,
    person_at: Callable[[int], Speaker | None],
    but: Speaker | None = None,
) -> Speaker | None:
    """The latest person who is the subject of a main clause."""
    for token in reversed(tokens):
        is_main = parse.deps[token] == "nsubj" and parse.deps[parse.heads[token]] in (
            "ROOT",
            "conj",
        )
        if is_main and (person := person_at(token)) not in (None, but):
            return person
    return None
