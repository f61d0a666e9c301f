"""A bare "the country" or "this city" is the place of that sort which the text is about.

That takes knowing what each name is, and a longer memory than the encoder's window.
"""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kcoref.decode.letters import Links
from kcoref.document import Parse
from kcoref.knowledge.lexicon import load_lexicon
from kcoref.text.mentions import Mention

GAZETTEER = Path(__file__).with_name("places.json")  # by sort: each place's names, joined by "|"
_SORTS = {"nation": "country"} | {  # not "town": the gazetteer lacks most
    sort: sort for sort in ("country", "city", "state", "province", "island", "continent")
}
SURE = 0.9  # on GUM's training and dev splits
_INCOMPLETE = ("city", "island")  # any place that the gazetteer lacks may be one
_MONTHS = frozenset(
    "january february march april may june july august september october november december".split()  # noqa: SIM905
)
_OF_THE_COUNTRYSIDE = ("in", "into", "to", "from", "through", "over")
_MEMORY = 1000  # tokens
_NEAR = 60  # tokens within which another place is a rival


class _Naming(NamedTuple):
    head: int
    place: str | None


@cache
def _gazetteer() -> dict[str, dict[str, str]]:
    """Name -> sort -> place."""
    known: dict[str, dict[str, str]] = defaultdict(dict)
    for sort, places in json.loads(GAZETTEER.read_bytes()).items():
        for place in places:
            for name in place.split("|"):
                known[name][sort] = place
    return dict(known)


def is_a_country(name: str) -> bool:
    return "country" in _gazetteer().get(name, ())


def place_links(parse: Parse, mentions: Sequence[Mention]) -> Links:
    asking = {m.head for m in mentions if m.kind == "nominal" and _is_bare(parse, m.head)}
    named = {m.head for m in mentions if m.kind == "proper"} if asking else set()
    lately: dict[str, deque[_Naming]] = defaultdict(deque)
    for head in sorted(asking | named):
        if head in named:
            for sort, place in _places_named(parse, head).items():
                lately[sort].append(_Naming(head, place))
        else:
            sort = _SORTS[parse.lowered[head]]
            while lately[sort] and lately[sort][0].head < head - _MEMORY:
                lately[sort].popleft()
            if (name := _main_place(head, lately[sort])) is not None:
                yield head, name, f"is the {sort} that the text names most"


def _is_bare(parse: Parse, head: int) -> bool:
    if parse.lowered[head] not in _SORTS or parse.lowered[head - 1] not in ("the", "this", "our"):
        return False
    if parse.deps[head] in ("attr", "appos") or parse.dependents(head, "appos", "relcl", "acl"):
        return False
    if parse.lowered[head + 1 : head + 2] == ["of"]:
        return False
    may_be_countryside = parse.lowered[parse.heads[head]] in _OF_THE_COUNTRYSIDE
    return not (may_be_countryside and parse.lowered[head - 1 : head + 1] == ["the", "country"])


def _places_named(parse: Parse, head: int) -> Mapping[str, str | None]:
    first = min([head, *parse.dependents(head, "compound", "amod")])
    name = " ".join(parse.lowered[first : head + 1])
    is_a_place = parse.lowered[first - 1] in ("in", "near") and name not in _MONTHS
    if name in _gazetteer() and (is_a_place or name not in load_lexicon().first_names):
        return _gazetteer()[name]  # a bare "Florence" may be a person
    return dict.fromkeys(_INCOMPLETE if is_a_place else ())


def _main_place(head: int, namings: Sequence[_Naming]) -> int | None:
    """The head of its latest name."""
    counts = Counter(naming.place for naming in namings)
    for place, count in counts.most_common(1):
        has_rival = namings[-1].place != place and head - namings[-1].head < _NEAR
        if place and count > 1 and 2 * count > len(namings) and not has_rival:
            return next(naming.head for naming in reversed(namings) if naming.place == place)
    return None
