"""Which passages of plain text the teacher scores."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from heapq import nsmallest
from itertools import islice
from pathlib import Path
from random import Random

from kcoref.corpora.standoff import digest
from kcoref.knowledge.builders.sources import Sources
from kcoref.training.passages import pronoun_share

# By the folder under text/. Whatever else lies there shares the rest.
_SHARES = {"wikipedia": 0.28, "novels": 0.18}
_NOT_PROSE = ("LICENSE.txt", "biography_ids.txt")
_RICH_ENOUGH = 0.08  # of the words; more pronouns make a passage no likelier
# Short texts, paragraphs and pages, each up to the end of a sentence: 155 words on average.
_CUTS = [
    re.compile(
        rf"\S(?s:.{{{least},{2 * least}}}?[a-z][.!?][\"”’]?(?=\s|$)|.{{0,{2 * least}}}(?=\s|$))"
    )
    for least in (130, 800, 2600)
]
_CUT_WEIGHTS = (40, 45, 15)


def teacher_passages(folder: Path, count: int, held_out: Collection[str]) -> list[str]:
    """A larger count begins with the same passages, so stored scores stay of use. `held_out` has
    the digests of the texts to leave alone."""
    groups = defaultdict(list)
    for file in Sources([folder]).files:
        top = file.relative_to(folder).parts[0]
        if file.name not in _NOT_PROSE:
            groups[top if top in _SHARES else ""].append(file)
    ranked: list[tuple[float, str]] = []
    for group, files in groups.items():
        weights = [
            file.stat().st_size ** 0.25 for file in files
        ]  # small kinds count nearly as much
        for file, weight in zip(files, weights, strict=True):
            share = _SHARES.get(group, 1 - sum(_SHARES.values())) * weight / sum(weights)
            drawn = nsmallest(count, _drawn(file, held_out))
            ranked += [(rank / share, passage) for rank, (_, passage) in enumerate(drawn, 1)]
    return list(islice(dict.fromkeys(passage for _, passage in sorted(ranked)), count))


def _drawn(file: Path, held_out: Collection[str]) -> Iterator[tuple[float, str]]:
    """Each passage with a random key: the denser in pronouns, the lower that tends to be."""
    chance = Random(file.name)
    for text in Sources([file]).plain():
        start = len(text) if digest(text) in held_out else 0
        while found := chance.choices(_CUTS, _CUT_WEIGHTS)[0].search(text, start):
            start = found.end()
            if share := min(pronoun_share(found[0]), _RICH_ENOUGH):
                yield chance.expovariate(share**2), found[0]
