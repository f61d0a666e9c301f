"""Writes kcoref/decode/places.json: WordNet's named places, by their sort.

.venv/bin/python benchmarks/list_places.py /usr/share/wordnet
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kcoref.decode.places import GAZETTEER
from kcoref.io.files import numbered_lines

SORTS = {  # by the first word of WordNet's synset
    "country": "country",
    "municipality": "city",
    "national_capital": "city",
    "state_capital": "city",
    "provincial_capital": "city",
    "American_state": "state",
    "Australian_state": "state",
    "Canadian_province": "province",
    "island": "island",
    "continent": "continent",
}


class Synset(NamedTuple):
    words: list[str]
    parents: list[str]
    is_instance: bool


def rows(path: Path) -> Iterator[list[str]]:
    return (line.partition("|")[0].split() for _, line in numbered_lines(path) if line[0] != " ")


def read_synsets(path: Path) -> dict[str, Synset]:
    synsets = {}
    for offset, _, _, size, *rest in rows(path):
        parents = [rest[at + 1] for at, symbol in enumerate(rest) if symbol in ("@", "@i")]
        synsets[offset] = Synset(rest[: 2 * int(size, 16) : 2], parents, "@i" in rest)
    return synsets


def sorts_of(offset: str, synsets: dict[str, Synset]) -> Iterator[str]:
    for parent in synsets[offset].parents:
        if sort := SORTS.get(synsets[parent].words[0]):
            yield sort
        yield from sorts_of(parent, synsets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path, help="a folder with data.noun and index.noun")
    folder = parser.parse_args().wordnet
    synsets, names = read_synsets(folder / "data.noun"), defaultdict(list)
    for word, _, count, *rest in rows(folder / "index.noun"):
        instances = (offset for offset in rest[-int(count) :] if synsets[offset].is_instance)
        is_a_postal_code = len(word) <= 2 and word not in ("us", "uk")  # "ID" is seldom Idaho
        if (commonest := next(instances, None)) and not is_a_postal_code:
            names[commonest].append(word.replace("_", " "))
    places = defaultdict(list)
    for offset, own in names.items():
        for sort in set(sorts_of(offset, synsets)):
            places[sort].append("|".join(own))
    GAZETTEER.write_text(json.dumps(places, indent=0, sort_keys=True) + "\n", "utf-8")


if __name__ == "__main__":
    main()
