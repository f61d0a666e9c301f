"""The narration around a quotation, and the tag in it that says who speaks."""

from collections.abc import Sequence

from kcoref.document import Parse, Span
from kcoref.text.layout import PARAGRAPH_BREAK
from kcoref.text.quotes import Quote

_REACH = 8  # tokens between a quotation and its tag's subject


def tag_subject(parse: Parse, quotes: Sequence[Quote], index: int) -> int | None:
    """The "Hugh" of a "said Hugh" or "Hugh laughed" that is in one sentence with the quotation."""
    (start, end), (first, last) = quotes[index].tokens, narration(parse, quotes, index)
    runs_on = (
        parse.words[max(start, end - 2)] != "." and end < last and not opens_paragraph(parse, end)
    )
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


def narration(parse: Parse, quotes: Sequence[Quote], index: int) -> Span:
    """From the quotation before to the one after."""
    last = quotes[index + 1].tokens[0] if index + 1 < len(quotes) else len(parse)
    return quotes[index - 1].tokens[1] if index else 0, last


def opens_paragraph(parse: Parse, token: int) -> bool:
    gap = parse.offsets[token - 1][1] if token else 0, parse.offsets[token][0]
    return PARAGRAPH_BREAK.search(parse.text, *gap) is not None


def is_speech(parse: Parse, quote: Span) -> bool:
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


def goes_on(parse: Parse, first: int, start: int, tag: int | None) -> bool:
    """Whether only the last quotation's tag stands between it and this one."""
    if any(opens_paragraph(parse, token) for token in range(first, start + 1)):
        return False
    has_one_sentence = "." not in parse.words[first : start - 1]
    is_answer = parse.words[first - 2] == "?" and parse.words[start - 1] == "."
    return tag is not None and tag >= first and has_one_sentence and not is_answer
