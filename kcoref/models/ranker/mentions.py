"""The mention ranker's mentions, and its filter of their candidates."""

from collections import defaultdict, deque
from collections.abc import Sequence

import numpy as np

from kcoref.document import Parse
from kcoref.models.shared.candidates import Candidates
from kcoref.text.mentions import (
    Mention,
    detect_mentions,
    in_text_order,
    mention_at,
    without_possessive_marker,
)

_NUMBERS = frozenset({"CARDINAL", "ORDINAL", "PERCENT", "QUANTITY", "MONEY"})


def ranker_mentions(parse: Parse) -> list[Mention]:
    """Noun phrases, pronouns, coordinations and their conjuncts, and named entities. A name may
    share its head with a longer phrase: the ranker learns which of the two to link."""
    found = {mention.span: mention for mention in detect_mentions(parse)}
    for start, end, label in parse.entities:
        name = mention_at(parse, without_possessive_marker(parse, (start, end)))
        if label not in _NUMBERS and name.kind != "pronoun":
            found.setdefault(name.span, name)
    return in_text_order(list(found.values()))


def nouns_of(parse: Parse, mention: Mention) -> set[str]:
    tokens = range(mention.start, mention.end)
    return {parse.lowered[token] for token in tokens if parse.pos[token] in ("NOUN", "PROPN")}


def ranker_candidates(
    parse: Parse, mentions: Sequence[Mention], *, nearest: int, farthest_match: int
) -> Candidates:
    """The `nearest` earlier mentions, and any up to `farthest_match` back that share a noun."""
    users: dict[str, deque[int]] = defaultdict(deque)
    rows = []
    for index, mention in enumerate(mentions):
        matches: set[int] = set()
        for noun in nouns_of(parse, mention):
            while users[noun] and users[noun][0] < index - farthest_match:
                users[noun].popleft()
            matches.update(users[noun])
            users[noun].append(index)
        row = sorted(matches.union(range(max(0, index - nearest), index)), reverse=True)
        rows.append(np.array(row, dtype=np.int32))
    return Candidates.from_rows(range(len(mentions)), rows)  # type: ignore[arg-type]
