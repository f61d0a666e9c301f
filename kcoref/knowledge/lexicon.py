"""What kind of thing a noun or a name stands for."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path
from typing import Any

from kcoref.knowledge import storage

SHIPPED_LEXICON = storage.SHIPPED / "lexicon.h5"
HUMAN = ("masculine", "feminine", "person")


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Keys are lower case. A kind is masculine, feminine, person, animal, group or thing."""

    nouns: Mapping[str, str]  # lemma -> kind
    first_names: Mapping[str, str]  # -> masculine, feminine or person
    names: Mapping[str, str]  # a name's last word -> person or thing
    classes: Mapping[str, str]  # lemma -> WordNet's class
    counterparts: Mapping[str, str]  # aunt -> uncle
    common_names: Mapping[str, str]  # the first names that stand in for others in training

    def is_only_a_name(self, word: str) -> bool:
        is_persons = word in self.first_names or self.names.get(word) == "person"
        return word in self.common_names or (is_persons and word not in self.nouns)

    def save(self, path: Path, provenance: Mapping[str, Any]) -> None:
        with storage.writing(path, "lexicon", provenance) as file:
            for name, entries in vars(self).items():
                words = sorted(entries)
                storage.write_words(file, f"{name}/words", words)
                storage.write_words(file, f"{name}/values", map(entries.get, words))


def load_lexicon(path: Path = SHIPPED_LEXICON) -> Lexicon:
    return _load(path, path.stat().st_mtime_ns if path.exists() else 0)


@lru_cache(maxsize=2)
def _load(path: Path, modified: int) -> Lexicon:
    with storage.reading(path, "lexicon") as file:
        return Lexicon(*(storage.SortedWords(file[field.name]) for field in fields(Lexicon)))
