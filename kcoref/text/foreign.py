"""Paragraphs that are not English."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from kcoref.document import Span
from kcoref.text.layout import paragraph_spans

# Common in English, and in no other language.
_ENGLISH = frozenset(
    "the and that with she they them their his him you your this these those from have has had "  # noqa: SIM905
    "were would could should which what when who there been are not but its our it said does "
    "did because about into than then very can after again always any asked back before being "
    "came each every first found gave give going gone good great here how knew know little made "
    "makes many might much must never new night now old only other own people right say says "
    "shall since some such take thank think thought through told too took two until upon way went "
    "where while why without year years yes yet".split()
)
_OFTEN_ENGLISH = re.compile(r"is|was|of|to|for|at|by|be|her|my|or|as|in|one|[a-z]{2,}(ed|ing|ly)")
# Of the languages that also have "her", "is", "at" or "for".
_NEIGHBOURS = frozenset(
    "og er jeg ikke det hun han til på som der das ist und nicht sie ich ein eine wir auf "  # noqa: SIM905
    "het een niet zijn ik hij zij voor naar ook maar dat".split()
)
_CONTRACTION = re.compile(r"[a-z]n['’]t\b")
_WORD = re.compile(r"[^\W\d_]+")
_FEWEST_LETTERS = 12
_ODDS = 8  # of another language against English


def foreign_paragraphs(text: str) -> Iterator[Span]:
    return (span for span in paragraph_spans(text) if _is_foreign(text[slice(*span)][:2000]))


def _is_foreign(paragraph: str) -> bool:
    words = _WORD.findall(paragraph)
    lowered = list(map(str.lower, words))
    signs = 12 * sum(word in _ENGLISH for word in lowered)
    if _NEIGHBOURS.isdisjoint(lowered):
        signs += 4 * sum(map(bool, map(_OFTEN_ENGLISH.fullmatch, lowered))) + 8 * lowered.count(
            "her"
        )
    # This spares most texts the loading of the identifier, which takes 80 MB.
    if signs + 12 * len(_CONTRACTION.findall(paragraph)) >= len(words):
        return False
    # Names are foreign in English too.
    plain = " ".join(word for word in words if not word.istitle()).lower()
    if len(plain) < _FEWEST_LETTERS or (plain.isascii() and len(set(plain.split())) < 3):
        return False
    return all(_is_another_language(sample) for sample in (plain, paragraph.lower()))


def _is_another_language(text: str) -> bool:
    chances = dict(_identifier().rank(text))
    chances.pop("zxx", None)  # no language at all, as in a list of codes
    return bool(max(chances.values()) > _ODDS * chances["en"])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
