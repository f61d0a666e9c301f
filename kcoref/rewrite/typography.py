"""Capitals, apostrophes and quotations: what changes when words move to another place."""

import re
from functools import cached_property
from itertools import chain

from kcoref.document import Parse
from kcoref.knowledge.lexicon import load_lexicon

# Adjectives keep no other sign that their capital is their own.
_PROPER_ADJECTIVES = re.compile(
    r"(afric|americ|mexic|germ|rom|europe|kore|cub|keny|chile|morocc|republic|tex|tibet)ans?"
    r"|(as|austral|austr|belg|brazil|canad|christ|egypt|ethiop|hungar|ind|indones|iran|ital|niger"
    r"|norweg|palestin|pers|russ|syr|ukrain|victor)ians?"
    r"|(brit|dan|engl|finn|ir|jew|kurd|pol|scott|span|swed|turk)ish"
    r"|(chin|japan|leban|portugu|taiwan|vietnam)ese|(bangladesh|iraq|israel|pakistan|saud|tha)is?"
    r"|(arab|buddhist|catholic|czech|greek|hindu|muslim|protestant|soviet)s?"
    r"|arabic|dutch|french|islamic|latin|swiss|welsh"
)
_TERM = '["“]([A-Z][a-z]+)["”]'
_DEFINITION = re.compile(rf"\((?:the |each an? )?{_TERM}\)|{_TERM} (?:means|shall mean|refers)")
_PARTIES = ("person", "group")
_UNCOUNTED = frozenset(
    "society management government industry business staff youth humanity mankind police "  # noqa: SIM905
    "someone somebody everyone anyone".split()
)
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_VOWEL_SOUND = re.compile(
    r"[AEFHILMNORSX][A-Z]{0,2}\b|(?i:(?!eu|one\b|uni(?![mn])|u[rst][aeiou]|u[a-z]?\b)[aeiou]|h(?:our|eir|onou?r|onest))"
)


class Typography:
    """How one document writes its words."""

    def __init__(self, parse: Parse) -> None:
        self._parse = parse

    @cached_property
    def apostrophe(self) -> str:
        text = self._parse.text
        return "’" if text.count("’") + ("“" in text) > text.count("'") else "'"

    def written(self, token: int) -> str:
        return self._parse.text[slice(*self._parse.offsets[token])]

    def gap_before(self, token: int) -> str:
        offsets = self._parse.offsets
        return self._parse.text[offsets[token - 1][1] if token else 0 : offsets[token][0]]

    def opens_sentence(self, token: int) -> bool:
        """Whether a capital here could be owed to the position alone."""
        parse = self._parse
        if token == parse.sentences[parse.sentence_of[token]][0]:
            return True
        before = parse.words[token - 1]
        is_mark = not any(map(str.isalnum, before)) and before not in (",", ";", "-", "&")
        return is_mark or "\n" in self.gap_before(token)

    def mid_sentence(self, token: int, *, is_name: bool) -> str:
        """The word as it would be written in the middle of an ordinary sentence."""
        parse, word = self._parse, self.written(token)
        lowered = parse.lowered[token]
        shouted = word.isupper() and self._shouted[parse.sentence_of[token]]
        if not shouted and not (word[1:] == word[1:].lower() and self.opens_sentence(token)):
            return word
        if lowered == "i" or word.islower():
            return word
        if lowered in ("the", "a", "an") or parse.tags[token] == "PRP$":
            return word.lower()
        if not shouted and parse.pos[token : token + 2] == ["PROPN", "PROPN"]:  # "Captain Hook"
            return word
        pair = parse.words[token + 1 : token + 3]
        if not shouted and pair[:1] == ["-"] and pair[-1].istitle():  # "Guillain-Barré"
            return word
        if not shouted and self._is_defined_term(token):
            return word
        usual = self._usual_forms.get(lowered)
        if usual and not (is_name and usual.islower()):
            return usual
        keeps = is_name or parse.pos[token] == "PROPN" or _PROPER_ADJECTIVES.fullmatch(lowered)
        return word if keeps or self._is_unknown_noun(token) else word.lower()

    def same_voice(self, token: int, other: int) -> bool:
        """Whether "I" and "you" mean the same people at both tokens."""
        speakers = self._parse.speakers
        quotations = self._quotations
        return quotations[token] == quotations[other] and speakers[token] == speakers[other]

    def _is_unknown_noun(self, token: int) -> bool:
        """The tagger takes many a rare name for a common noun."""
        parse, word = self._parse, self._parse.lowered[token]
        is_alone = parse.tags[token] == "NN" and not parse.children[token]
        is_unknown = word not in load_lexicon().nouns and not word.endswith("ing")
        return is_alone and is_unknown and parse.deps[token] != "compound"

    def _is_defined_term(self, token: int) -> bool:
        """As contracts have them: defined in quotation marks, or a party without its article."""
        parse = self._parse
        is_bare = parse.tags[token] == "NN" and not parse.dependents(token, "det", "poss")
        is_party = parse.deps[token] != "compound" and parse.lowered[token] not in _UNCOUNTED
        kind = load_lexicon().nouns.get(parse.lowered[token])
        return self.written(token) in self._defined or (is_bare and is_party and kind in _PARTIES)

    @cached_property
    def _defined(self) -> frozenset[str]:
        return frozenset(filter(None, chain.from_iterable(_DEFINITION.findall(self._parse.text))))

    @cached_property
    def _shouted(self) -> list[bool]:
        sentences = (list(map(self.written, range(*span))) for span in self._parse.sentences)
        return [
            "".join(words).isupper() and sum(map(str.isalpha, words)) > 1 for words in sentences
        ]

    @cached_property
    def _usual_forms(self) -> dict[str, str]:
        """Each word as it stands inside sentences; in lower case if it ever is."""
        parse = self._parse
        forms: dict[str, str] = {}
        for token, word in enumerate(map(self.written, range(len(parse)))):
            if word.islower():
                forms[word] = word
            elif not self._shouted[parse.sentence_of[token]] and not self.opens_sentence(token):
                forms.setdefault(parse.lowered[token], self.written(token))
        return forms

    @cached_property
    def _quotations(self) -> list[int]:
        """For each token, the position that follows the opening of its quotation, or 0."""
        parse = self._parse
        found, opened, mark = [], 0, ""
        for token, word in enumerate(parse.words):
            if opened and _PARAGRAPH_BREAK.search(self.gap_before(token)):
                opened = 0
            if word in ('"', "'", "``", "''"):
                kind, written = "'" if word == "'" else '"', self.written(token)
                if opened and kind == mark and written not in "“‘``":
                    opened = opened if parse.tags[token] == "POS" else 0
                elif not opened and written not in "”’" and parse.tags[token] != "POS":
                    opened, mark = token + 1, kind
            found.append(opened)
        return found


def capitalised(name: str) -> str:
    """With a capital first, unless the first word has its own pattern, like "iPhone" or a URL."""
    first = name.split(" ", 1)[0]
    is_address = re.search(r"://|\w[@.]\w\w", first)
    return name[:1].title() + name[1:] if first == first.lower() and not is_address else name


def with_indefinite_article(noun: str) -> str:
    return f"{'an' if _VOWEL_SOUND.match(noun) else 'a'} {noun}"
