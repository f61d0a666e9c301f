"""Copies of parsed text with other genders, for training. Token positions, and so labels, hold."""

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
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._names = {
            gender: [name for name, kind in lexicon.common_names.items() if kind == gender]
            for gender in _OPPOSITE
        }

    def swapped(self, parse: Parse, random: Random) -> Parse:
        renamed: dict[str, str] = {}
        for token, word in enumerate(parse.lowered):
            gender = self._lexicon.first_names.get(word)
            if gender in _OPPOSITE and parse.pos[token] == "PROPN" and word not in renamed:
                renamed[word] = random.choice(self._names[_OPPOSITE[gender]])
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


def with_singular_they(parse: Parse) -> Parse:
    """Every *he* and *she* becomes *they*, which the corpora seldom use for a named person."""
    words, lemmas, tags = list(parse.words), list(parse.lemmas), list(parse.tags)
    for token, word in enumerate(parse.lowered):
        if word not in _THEY:
            continue
        lemmas[token] = new = "their" if parse.deps[token] == "poss" else _THEY[word]
        words[token] = new.capitalize() if words[token][0].isupper() else new
        if new == "they":
            verb = min(
                [parse.heads[token], *parse.dependents(parse.heads[token], "aux", "auxpass")]
            )
            present = parse.tags[verb] == "VBZ"
            words[verb] = _PLURAL_VERBS.get(words[verb], lemmas[verb] if present else words[verb])
            tags[verb] = "VBP" if present else tags[verb]
    return replace(parse, words=words, lemmas=lemmas, tags=tags)
