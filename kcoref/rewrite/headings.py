"""The titles in a heading such as "The Sound of Music: Cast recordings (1960)"."""

from collections.abc import Iterator
from itertools import groupby

from kcoref.document import Parse, Span

_LONGEST = 30  # tokens
_SMALL_WORDS = ("ADP", "DET", "CCONJ", "PART", "PUNCT", "AUX")


def titles(parse: Parse, heading: Span) -> Iterator[Span]:
    """Those with capitals throughout, which the parser often takes for a clause or a phrase."""
    if heading[1] - heading[0] > _LONGEST or parse.words[heading[1] - 1] in (".", "?"):
        return
    colons = ":", "):"  # the tokeniser takes the second for a smiley
    for is_colon, part in groupby(range(*heading), lambda token: parse.words[token] in colons):
        tokens = list(part)
        end = next((token for token in tokens if parse.words[token] == "("), tokens[-1] + 1)
        lower_case = (token for token in range(tokens[0], end) if parse.words[token].islower())
        is_title = all(parse.pos[token] in _SMALL_WORDS for token in lower_case)
        if is_title and not is_colon and tokens[0] < end:
            yield tokens[0], end
