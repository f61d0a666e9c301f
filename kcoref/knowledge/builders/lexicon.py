"""Compiles the lexicon from WordNet, Bergsma and Lin's counts and a list of gendered words."""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kcoref.errors import InputError
from kcoref.io.files import numbered_lines
from kcoref.knowledge.lexicon import Lexicon

# WordNet's lexicographer files for nouns, which it numbers from 3.
_CLASSES = (  # noqa: SIM905
    "top act animal artifact attribute body cognition communication event feeling food group "
    "location motive object person phenomenon plant possession process quantity relation shape "
    "state substance time"
).split()
_KINDS = {"person": "person", "animal": "animal", "group": "group"}
_GENDERS = {"m": "masculine", "f": "feminine"}
_TITLES = {"mr": "mrs", "sir": "madam", "lord": "lady", "monsieur": "madame"}
_PEOPLE = ("person", "someone", "somebody", "anyone", "anybody", "everyone", "everybody", "nobody")
_SOCIAL = ("social_group", "people")
# Words of a plain gender that the list of gendered words lacks, or calls neutral.
_GENDERED_BY_FORM = {
    "feminine": re.compile(
        r".*(woman|girl|mother|daughter|stepsister|wife|lady|maid|niece|aunt(ie|y))|.*[dt]r?ess|"
        r"(grand?)?ma(m?ma)?|m[ou]m(my|ma)?|grann(y|ie)|nanna|lass(ie)?|dowager|bride"
    ),
    "masculine": re.compile(
        r".*(father|brother|nephew)|(step|grand|god)son|(grand?)?(dad(dy)?|pa(pa)?)|"
        r"prince|earl|archduke|hubby|bloke|chap|lad(die)?|friar|abbot|bachelor"
    ),
}
COMMON_NAMES = 1500  # of each gender

Counts = dict[str, np.ndarray]  # masculine, feminine, neuter, plural


def build_lexicon(wordnet: Path, bergsma_lin: Path, gendered_words: Path) -> Lexicon:
    whole, first, last = _phrase_counts(bergsma_lin)
    senses = _noun_senses(wordnet)
    classes = {word: _usual_class(found, whole.get(word)) for word, found in senses.items()}
    classes |= dict.fromkeys(_PEOPLE, "person") | {"animal": "animal", "people": "person"}
    # Gender comes from a word's meaning alone. The counts would make a nurse feminine.
    nouns = {word: _KINDS.get(name, "thing") for word, name in classes.items()}
    counterparts: dict[str, str] = {}
    for word, gender, counterpart in _gendered_nouns(gendered_words):
        if nouns.get(word) == "person":
            nouns[word] = gender
            counterparts |= {word: counterpart} if counterpart.isalpha() else {}
    for gender, form in _GENDERED_BY_FORM.items():
        nouns |= {w: gender for w, kind in nouns.items() if kind == "person" and form.fullmatch(w)}
    for masculine, feminine in _TITLES.items():
        nouns |= {masculine: "masculine", feminine: "feminine"}
        counterparts |= {masculine: feminine, feminine: masculine}
    nouns |= {"ms": "feminine", "miss": "feminine", "dr": "person"}
    counterparts |= {"ms": "mr", "miss": "mr"}

    first_names = _first_names(whole, first, last)
    common: dict[str, str] = {}
    for gender in _GENDERS.values():
        found = [n for n, kind in first_names.items() if kind == gender and n not in nouns]
        found.sort(key=lambda name: (-first[name][:2].sum(), name))
        common |= dict.fromkeys(found[:COMMON_NAMES], gender)
    return Lexicon(nouns, first_names, dict(_names(whole, last)), classes, counterparts, common)


def _gendered_nouns(path: Path) -> Iterator[tuple[str, str, str]]:
    """Word, gender and counterpart, from the senses that agree on a gender."""
    senses = defaultdict(list)
    for entry in json.loads("".join(line for _, line in numbered_lines(path))):
        senses[entry["word"].lower()].append(entry)
    for word, entries in senses.items():
        gendered = [entry for entry in entries if entry["gender"] in _GENDERS]
        if len({entry["gender"] for entry in gendered}) != 1 or 3 * len(gendered) < len(entries):
            continue
        gender = _GENDERS[gendered[0]["gender"]]
        maps = [other for entry in gendered for other in entry.get("gender_map", {}).values()]
        # "actor" and "waiter" have a feminine form, yet are said of anyone.
        unmarked = word.endswith(("er", "or", "ian", "ant", "ent", "et", "est")) or not maps
        marked = word.endswith(("ther", "mister", "peror", "widower", "man", "boy"))
        if gender == "feminine" or marked or not unmarked:
            yield word, gender, maps[0][0]["word"].lower() if maps else ""


def _noun_senses(wordnet: Path) -> dict[str, list[str]]:
    """Each common noun's classes, the most frequent sense first."""
    synsets, parents = {}, {}
    for _, line in numbered_lines(wordnet / "data.noun"):
        if not line.startswith(" "):
            offset, file, _, size, *rest = line.split()
            synsets[offset] = _CLASSES[int(file) - 3], rest[: 2 * int(size, 16) : 2]
            parents[offset] = rest[rest.index("@") + 1] if "@" in rest else ""
    for offset, (name, spellings) in synsets.items():
        ancestor = offset
        while name == "group" and ancestor and synsets[ancestor][1][0] not in _SOCIAL:
            ancestor = parents[ancestor]
        if not ancestor:  # a table or a series is no "they"
            synsets[offset] = "collection", spellings
    senses = {}
    for _, line in numbered_lines(wordnet / "index.noun"):
        if not line.startswith(" "):
            word, _, count, *rest = line.split()
            found = [synsets[offset] for offset in rest[-int(count) :]]
            common = [name for name, spellings in found if word in spellings]
            people = [name for name, _ in found if name == "person" and word.endswith("an")]
            if word.isalpha() and (common or people):
                senses[word] = common or people
    return senses


def _usual_class(senses: list[str], counts: np.ndarray | None) -> str:
    """The first sense's, unless the pronouns that follow the word say otherwise."""
    if counts is not None and counts[:3].sum() >= 20:
        human = counts[:2].sum() / counts[:3].sum()
        # Names such as Lamb sway the counts, so an animal needs several senses as a person: queen.
        if human > 0.7 and senses.count("person") >= (3 if senses[0] == "animal" else 1):
            return "person"
        if human < 0.35 and senses[0] == "person":
            return next((sense for sense in senses if sense != "person"), "person")
    return senses[0]


def _phrase_counts(folder: Path) -> tuple[Counts, Counts, Counts]:
    """Counts of one-word phrases, and of phrases by their first word and by their last."""
    tables: tuple[Counts, Counts, Counts] = {}, {}, {}
    paths = sorted(folder.glob("gender*.gz"))
    if not paths:
        raise InputError("holds no gender*.gz files", folder)
    for path in paths:
        with gzip.open(path, "rt", encoding="utf-8", errors="replace") as lines:
            for line in lines:
                phrase, _, numbers = line.partition("\t")
                word = phrase.strip("! ")
                if word.isalpha() and numbers.count(" ") == 3:
                    table = tables[2 if phrase[0] == "!" else phrase[-1] == "!"]
                    table[word] = np.array(numbers.split(), dtype=int)
    return tables


def _first_names(whole: Counts, first: Counts, last: Counts) -> dict[str, str]:
    names = {}
    for word, counts in first.items():
        as_surname = last[word][:2].sum() if word in last else 0
        masculine, feminine, *_ = total = counts + whole.get(word, 0)
        human = masculine + feminine
        if human >= 5 and human >= 0.6 * total.sum() and 3 * counts[:2].sum() >= as_surname:
            # Stray matches are mostly masculine, so that side needs the larger majority.
            share = feminine / human
            names[word] = "feminine" if share >= 0.7 else "masculine" if share <= 0.13 else "person"
    return names


def _names(whole: Counts, last: Counts) -> Iterator[tuple[str, str]]:
    for word in whole.keys() | last.keys():
        counts = sum(table[word] for table in (whole, last) if word in table) + np.zeros(4)
        human, other = counts[0] + counts[1], counts[2]
        if max(human, other) >= 8 and max(human, other) >= 3 * min(human, other):
            yield word, "person" if human > other else "thing"
