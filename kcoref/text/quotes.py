"""Quotations, and who says them to whom."""

from dataclasses import dataclass

from kcoref.document import Parse, Span
from kcoref.text.layout import PARAGRAPH_BREAK

_SPEECH_VERBS = frozenset(
    "say tell ask reply answer cry shout whisper exclaim add continue remark observe explain "  # noqa: SIM905
    "murmur mutter call write declare insist warn promise beg inquire return repeat sigh note "
    "assure remind admit announce demand think yell scream snap suggest respond".split()
)
_REACH = 8  # tokens between a quotation and its verb


@dataclass(frozen=True)
class Quote:
    tokens: Span
    speaker: int  # a head token, or -1
    addressee: int


def paragraph_starts(parse: Parse) -> list[int]:
    """The first tokens of the sentences that follow a blank line."""
    return [
        start
        for start, _ in parse.sentences[1:]
        if PARAGRAPH_BREAK.search(parse.text, parse.offsets[start - 1][1], parse.offsets[start][0])
    ]


def find_quotes(parse: Parse) -> list[Quote]:
    spans = _quoted_spans(parse)
    quoted = {token for span in spans for token in range(*span)}
    return [Quote(span, *_participants(parse, span, quoted)) for span in spans]


def _quoted_spans(parse: Parse) -> list[Span]:
    """Outermost quotations. One that is left open ends with its paragraph."""
    spans, mark, opened = [], "", 0
    paragraphs = set(paragraph_starts(parse))
    for token, word in enumerate(parse.words):
        if mark and token in paragraphs:
            spans.append((opened, token))
            mark = ""
        if word not in ('"', "'", "``", "''"):
            continue
        start, end = parse.offsets[token]
        before = (
            parse.words[token - 1][-1] if token and parse.offsets[token - 1][1] == start else ""
        )
        touches_next = token + 1 < len(parse) and parse.offsets[token + 1][0] == end
        after = parse.words[token + 1][0] if touches_next else ""
        kind = "'" if word == "'" else '"'
        opens = not before.strip("([-—") and (touches_next or kind == '"')
        if not mark and opens:
            mark, opened = kind, token
        elif mark == kind and parse.tags[token] != "POS" and not after.isalpha():
            spans.append((opened, token + 1))
            mark = ""
    return spans + ([(opened, len(parse))] if mark else [])


def _participants(parse: Parse, quote: Span, quoted: set[int]) -> tuple[int, int]:
    start, end = quote
    after = range(end, min(len(parse), end + _REACH))
    before = range(start - 1, max(-1, start - 1 - _REACH), -1)
    ends_sentence = parse.words[max(start, end - 2)] == "."
    for side in (before, after) if ends_sentence else (after, before):
        for verb in side:
            if verb in quoted or (side is after and parse.words[verb] == "."):
                break
            if parse.lemmas[verb] in _SPEECH_VERBS and parse.pos[verb] == "VERB":
                return _arguments(parse, verb, quoted)
    return -1, -1


def _arguments(parse: Parse, verb: int, quoted: set[int]) -> tuple[int, int]:
    subjects = parse.dependents(verb, "nsubj")
    if not subjects and parse.deps[verb] == "conj":
        subjects = parse.dependents(parse.heads[verb], "nsubj")
    to = [t for t in parse.dependents(verb, "prep", "dative") if parse.lowered[t] == "to"]
    objects = [child for token in to for child in parse.dependents(token, "pobj")]
    others = [t for t in parse.dependents(verb, "dobj", "dative") if t not in to] + objects
    found = [
        token for token in subjects + others if token not in quoted
    ]  # "said Ann" has no subject
    return (*found, -1, -1)[0], (*found, -1, -1)[1]
