"""Everything that depends on the language."""

from collections.abc import Mapping
from dataclasses import dataclass

from kcoref.errors import InputError


@dataclass(frozen=True)
class PronounForm:
    person: int
    number: str  # singular, plural or either
    gender: str  # masculine, feminine, neuter, person or any
    role: str  # personal, possessive or reflexive


def _forms(person: int, number: str, gender: str, **roles: str) -> dict[str, PronounForm]:
    return {
        word: PronounForm(person, number, gender, role)
        for role, words in roles.items()
        for word in words.split()
    }


@dataclass(frozen=True)
class Language:
    code: str
    pipeline: str
    pronouns: Mapping[str, PronounForm]
    pointers: frozenset[str]  # demonstratives and relatives, which name nothing either
    name_parts: frozenset[str]  # dependencies that join the words of one name or compound
    head_is_last: bool  # else a span's head is its highest word in the parse
    straight_quotes: bool  # what its pipeline was trained on
    longest_word: int  # a longer run of characters is cut before the tokeniser sees it


ENGLISH = Language(
    code="en",
    pipeline="en_core_web_sm",
    pronouns={
        **_forms(
            1, "singular", "person", personal="i me", possessive="my mine", reflexive="myself"
        ),
        **_forms(
            1, "plural", "person", personal="we us", possessive="our ours", reflexive="ourselves"
        ),
        **_forms(
            2,
            "either",
            "person",
            personal="you thou thee ye",
            possessive="your yours thy thine",
            reflexive="yourself yourselves thyself",
        ),
        **_forms(
            3, "singular", "masculine", personal="he him", possessive="his", reflexive="himself"
        ),
        # The pronoun paper counts every "her" as personal.
        **_forms(
            3, "singular", "feminine", personal="she her", possessive="hers", reflexive="herself"
        ),
        **_forms(3, "singular", "neuter", personal="it", possessive="its", reflexive="itself"),
        **_forms(
            3,
            "plural",
            "any",
            personal="they them",
            possessive="their theirs",
            reflexive="themselves themself",
        ),
    },
    pointers=frozenset({"this", "that", "these", "those", "who", "whom", "whose", "which"}),
    name_parts=frozenset({"compound"}),
    head_is_last=False,
    straight_quotes=True,
    longest_word=100,
)

CHINESE = Language(
    code="zh",
    pipeline="zh_core_web_sm",
    pronouns={
        **_forms(1, "singular", "person", personal="我 咱 俺", reflexive="我自己"),
        **_forms(1, "plural", "person", personal="我们 咱们 我們 咱們"),
        **_forms(2, "singular", "person", personal="你 您 妳", reflexive="你自己"),
        **_forms(2, "plural", "person", personal="你们 你們"),
        **_forms(3, "singular", "masculine", personal="他", reflexive="他自己"),
        **_forms(3, "singular", "feminine", personal="她", reflexive="她自己"),
        **_forms(3, "singular", "neuter", personal="它 牠"),
        **_forms(3, "singular", "person", personal="对方 對方"),
        **_forms(3, "plural", "any", personal="他们 她们 它们 他們 她們 它們"),
        **_forms(3, "either", "any", possessive="其", reflexive="自己"),
    },
    pointers=frozenset({"这", "那", "这些", "那些", "這", "這些"}),
    name_parts=frozenset({"compound:nn", "name"}),
    head_is_last=True,
    straight_quotes=False,
    longest_word=4000,
)

LANGUAGES = {language.code: language for language in (ENGLISH, CHINESE)}


def language_of(code: str) -> Language:
    if code not in LANGUAGES:
        raise InputError(f"unknown language {code!r}; choose from {', '.join(LANGUAGES)}")
    return LANGUAGES[code]
