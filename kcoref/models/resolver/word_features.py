"""What the resolver's encoder is told about each word, beside its pieces. 0 is "none"."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from kcoref.document import Parse
from kcoref.text.quotes import Quote, paragraph_starts

# The labels of spaCy's English pipelines. Their order is part of each feature set.
_TAGS = (  # noqa: SIM905
    "NN NNS NNP NNPS PRP PRP$ DT PDT CD JJ JJR JJS RB RBR RBS RP IN TO CC MD VB VBD VBG VBN VBP "
    "VBZ WDT WP WP$ WRB EX POS UH FW SYM HYPH , . : `` '' -LRB- -RRB- $"
).split()
_DEPS = (  # noqa: SIM905
    "ROOT nsubj nsubjpass csubj dobj pobj dative attr oprd poss appos conj compound nmod npadvmod "
    "amod nummod det predet case prep agent acl relcl advcl ccomp xcomp pcomp acomp advmod aux "
    "auxpass neg mark cc preconj prt expl intj parataxis quantmod punct"
).split()
TAG_COUNT, DEPENDENCY_COUNT = len(_TAGS) + 1, len(_DEPS) + 1
_TAG_IDS = {tag: index for index, tag in enumerate(_TAGS, 1)}
_DEP_IDS = {dep: index for index, dep in enumerate(_DEPS, 1)}


def tags(parse: Parse, _: Sequence[Quote]) -> ArrayLike:
    return [_TAG_IDS.get(tag, 0) for tag in parse.tags]


def dependencies(parse: Parse, _: Sequence[Quote]) -> ArrayLike:
    return [_DEP_IDS.get(dep, 0) for dep in parse.deps]


def letter_case(parse: Parse, _: Sequence[Quote]) -> ArrayLike:
    return [1 + word[0].isupper() + word[1:].isupper() for word in parse.words]


def layout(parse: Parse, _: Sequence[Quote]) -> ArrayLike:
    """Whether a word opens a sentence, or a paragraph."""
    values = np.zeros(len(parse))
    values[[start for start, _ in parse.sentences]] = 1
    values[paragraph_starts(parse)] = 2
    return values


def quoted(parse: Parse, quotes: Sequence[Quote]) -> ArrayLike:
    values = np.zeros(len(parse))
    for quote in quotes:
        values[slice(*quote.tokens)] = 1
    return values


def turn(parse: Parse, _: Sequence[Quote]) -> ArrayLike:
    """Alternates as the speaker changes."""
    if not (parse.turns and len(parse)):
        return np.zeros(len(parse))
    speakers = np.array(parse.speakers, dtype=object)
    return 1 + np.concatenate([[0], speakers[1:] != speakers[:-1]]).cumsum() % 2
