"""In a letter, "I" is whoever signs it and "you" is whoever it greets."""

from collections.abc import Iterator

from kcoref.document import Parse
from kcoref.text.pronouns import pronoun_form
from kcoref.text.quotes import find_quotes, paragraph_starts

GREETINGS = frozenset({"dear", "hi", "hello"})
_CLOSINGS = frozenset(
    {"yours", "sincerely", "regards", "thanks", "cheers", "best", "love", "truly"}
)
_NO_NAMES = frozenset({"sir", "sirs", "madam", "all", "everyone", "team", "colleagues", "customer"})
_LONGEST_LINE = 9  # tokens of a greeting, or of a closing with its name
_LONGEST_LETTER = 600  # tokens

Links = Iterator[tuple[int, int, str]]  # the two heads, and a fact about the second


def letter_links(parse: Parse) -> Links:
    starts = [] if parse.turns or not len(parse) else [0, *paragraph_starts(parse)]
    greetings = {start: end for start in starts if (end := _end_of_greeting(parse, start))}
    signers = {start: name for start in starts if (name := _signer(parse, start))}
    if not (greetings or signers):
        return
    quoted = {token for quote in find_quotes(parse) for token in range(*quote.tokens)}
    edges = sorted({0, *greetings, *signers, *_earlier_mails(parse), len(parse)})
    for start, end in zip(edges, edges[1:], strict=False):
        is_whole = end - start <= _LONGEST_LETTER
        if start in greetings and (is_whole or end not in signers):
            body = range(greetings[start], min(end, start + _LONGEST_LETTER))
            own = [token for token in body if token not in quoted]
            yield from _voices(parse, own, 2, _greeted(parse, start, body[0] if body else end))
            yield from _voices(parse, own, 1, signers.get(end))
        elif end in signers:
            body = range(max(start, end - _LONGEST_LETTER), end)
            yield from _voices(parse, [t for t in body if t not in quoted], 1, signers[end])


def _voices(parse: Parse, tokens: list[int], person: int, name: int | None) -> Links:
    """Without a name they go with each other, and so with no one else."""
    forms = ((token, pronoun_form(parse, token)) for token in tokens)
    own = [t for t, form in forms if form and form.person == person and form.number != "plural"]
    if name is None:
        role = "writer" if person == 1 else "reader"
        yield from ((token, own[0], f"is this letter's {role}") for token in own)
    elif own:
        fact = "has signed this" if person == 1 else "is greeted"
        yield from ((token, name, fact) for token in own)
        if person == 1:  # or the model may take the name for the reader's
            yield name, own[0], "is this letter's writer"


def _earlier_mails(parse: Parse) -> Iterator[int]:
    """Where each starts that a reply quotes."""
    for token in (t for t in range(1, len(parse) - 1) if parse.words[t + 1] == ":"):
        word = parse.lowered[token]
        if word == "wrote" or (word == "from" and _opens_a_line(parse, token)):
            yield token


def _end_of_greeting(parse: Parse, start: int) -> int | None:
    """Of a line such as "Dear Ms. Roth,"."""
    if parse.lowered[start] not in GREETINGS:
        return None
    line = range(start + 1, min(len(parse), start + _LONGEST_LINE))
    end = next((token for token in line if _opens_a_line(parse, token)), None)
    if end is None or any(pronoun_form(parse, token) for token in range(start, end)):
        return None
    return end if parse.lowered[start] == "dear" or parse.words[end - 1] in ",:" else None


def _greeted(parse: Parse, start: int, end: int) -> int | None:
    words = [token for token in range(start + 1, end) if parse.pos[token] != "PUNCT"]
    is_name = all(parse.words[t][0].isupper() and parse.lowered[t] not in _NO_NAMES for t in words)
    return words[-1] if words and is_name else None


def _signer(parse: Parse, start: int) -> int | None:
    """A name alone under "Yours," or "Best regards,"."""
    if _CLOSINGS.isdisjoint(parse.lowered[start : start + 2]):
        return None
    for token in range(start + 1, min(len(parse), start + _LONGEST_LINE)):
        if _opens_a_line(parse, token) and parse.words[token - 1] == ",":
            while parse.deps[token] == "compound" and parse.heads[token] > token:
                token = parse.heads[token]
            return token if parse.pos[token] == "PROPN" else None
    return None


def _opens_a_line(parse: Parse, token: int) -> bool:
    gap = parse.text[parse.offsets[token - 1][1] : parse.offsets[token][0]]
    return "\n" in gap or "\r" in gap
