"""Copies of parsed text with other genders, for training. Token positions, and so labels, hold."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from random import Random

from kcoref.document import Parse
from kcoref.knowledge.lexicon import Lexicon

_PRONOUNS = {"he": "she", "she": "he", "him": "her", "hers": "his"}
_PRONOUNS |= {"himself": "herself", "herself": "himself"}
_PLURALS = {"men": "women", "women": "men", "wives": "husbands", "husbands": "wives"}
_PLURALS |= {"ladies": "gentlemen", "gentlemen": "ladies"}
_THEY = {"he": "they", "she": "they", "him": "them", "her": "them", "his": "theirs"}
_THEY |= {"hers": "theirs", "himself": "themselves", "herself": "themselves"}
_PLURAL_VERBS = {"is": "are", "was": "were", "'s": "'re"}
_OPPOSITE = {"masculine": "feminine", "feminine": "masculine"}


class GenderSwapper:
    """A share `rare_names` of the copies takes names from the whole lexicon. The encoder cannot
    tell their gender, so F_k must: among common names it is never needed, and learns too little."""

    def __init__(self, lexicon: Lexicon, rare_names: float = 0.0) -> None:
        self._lexicon, self._rare_share = lexicon, rare_names
        self._common = _by_gender(lexicon.common_names.items())
        every = lexicon.first_names.items() if rare_names else ()
        self._rare = _by_gender(pair for pair in every if lexicon.is_only_a_name(pair[0]))

    def swapped(self, parse: Parse, random: Random) -> Parse:
        is_rare = self._rare_share and random.random() < self._rare_share
        names = self._rare if is_rare else self._common
        renamed: dict[str, str] = {}
        for token, word in enumerate(parse.lowered):
            gender = self._lexicon.first_names.get(word)
            if gender in _OPPOSITE and parse.pos[token] == "PROPN" and word not in renamed:
                renamed[word] = random.choice(names[_OPPOSITE[gender]])
        words, lemmas = list(parse.words), list(parse.lemmas)
        for token, word in enumerate(parse.words):
            if new := self._counterpart(parse, token, renamed):
                words[token] = new.capitalize() if word[0].isupper() else new
                plural = parse.tags[token] == "NNS"
                lemmas[token] = (
                    self._lexicon.counterparts.get(lemmas[token], new) if plural else new
                )
        return replace(parse, words=words, lemmas=lemmas)

    def _counterpart(self, parse: Parse, token: int, renamed: dict[str, str]) -> str | None:
        word, before_noun = parse.lowered[token], parse.deps[token] == "poss"
        if word == "her":
            return "his" if before_noun else "him"
        if word == "his":
            return "her" if before_noun else "hers"
        if parse.pos[token] not in ("NOUN", "PROPN"):
            return _PRONOUNS.get(word)
        counterparts = self._lexicon.counterparts
        if (bare := word.rstrip(".")) in counterparts:
            return counterparts[bare] + word[len(bare) :]
        if word.endswith("s") and word[:-1] in counterparts and word not in _PLURALS:
            return counterparts[word[:-1]] + "s"
        return _PLURALS.get(word) or renamed.get(word)


def _by_gender(names: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for name, gender in names:
        grouped[gender].append(name)
    return grouped


def with_singular_they(parse: Parse) -> Parse:
    """Every *he* and *she* becomes *they*, which the corpora seldom use for a named person."""
    words, lemmas, tags = list(parse.words), list(parse.lemmas), list(parse.tags)
    for token, word in enumerate(parse.lowered):
        if word not in _THEY:
            continue
        lemmas[token] = new = "their" if parse.deps[token] == "poss" else _THEY[word]
        words[token] = new.capitalize() if words[token][0].isupper() else new
        for verb in _finite_verbs(parse, token) if new == "they" else ():
            is_present, old = parse.tags[verb] == "VBZ", parse.lowered[verb]
            is_has = old == "'s" and _is_perfect(parse, verb)
            plural = (
                "'ve" if is_has else _PLURAL_VERBS.get(old, lemmas[verb] if is_present else old)
            )
            words[verb] = plural.capitalize() if words[verb].istitle() else plural
            tags[verb] = "VBP" if is_present else tags[verb]
    return replace(parse, words=words, lemmas=lemmas, tags=tags)


def _finite_verbs(parse: Parse, subject: int) -> list[int]:
    verbs = [parse.heads[subject]]
    for verb in verbs:  # grows
        conjuncts = parse.dependents(verb, "conj")
        verbs += [other for other in conjuncts if not parse.dependents(other, "nsubj", "nsubjpass")]
    return [min([verb, *parse.dependents(verb, "aux", "auxpass")]) for verb in verbs]


def _is_perfect(parse: Parse, auxiliary: int) -> bool:
    verb = parse.heads[auxiliary]
    is_active = parse.deps[auxiliary] == "aux" or parse.lowered[verb] in ("got", "been")
    return is_active and parse.tags[verb] != "VBG"
