"""What the resolver's encoder is told about each word, beside its pieces."""

from collections.abc import Sequence

import numpy as np

from kcoref.document import Parse
from kcoref.syntax.quotes import Quote, paragraph_starts

# The labels of spaCy's English pipelines. Their order is part of the bundle format.
_TAGS = (  # noqa: SIM905
    "NN NNS NNP NNPS PRP PRP$ DT PDT CD JJ JJR JJS RB RBR RBS RP IN TO CC MD VB VBD VBG VBN VBP "
    "VBZ WDT WP WP$ WRB EX POS UH FW SYM HYPH , . : `` '' -LRB- -RRB- $"
).split()
_DEPS = (  # noqa: SIM905
    "ROOT nsubj nsubjpass csubj dobj pobj dative attr oprd poss appos conj compound nmod npadvmod "
    "amod nummod det predet case prep agent acl relcl advcl ccomp xcomp pcomp acomp advmod aux "
    "auxpass neg mark cc preconj prt expl intj parataxis quantmod punct"
).split()
_TAG_IDS = {tag: index for index, tag in enumerate(_TAGS, 1)}
_DEP_IDS = {dep: index for index, dep in enumerate(_DEPS, 1)}

# tag, dependency, letter case, place in the layout, quoted, speaker; 0 is "none" in each
WORD_FEATURE_SIZES = (len(_TAGS) + 1, len(_DEPS) + 1, 4, 3, 2, 3)


def word_features(parse: Parse, quotes: Sequence[Quote]) -> np.ndarray:
    """(words, features)"""
    features = np.zeros((len(parse), len(WORD_FEATURE_SIZES)), dtype=np.int64)
    features[:, 0] = [_TAG_IDS.get(tag, 0) for tag in parse.tags]
    features[:, 1] = [_DEP_IDS.get(dep, 0) for dep in parse.deps]
    features[:, 2] = [1 + word[0].isupper() + word[1:].isupper() for word in parse.words]
    features[[start for start, _ in parse.sentences], 3] = 1
    features[paragraph_starts(parse), 3] = 2
    for quote in quotes:
        features[slice(*quote.tokens), 4] = 1
    if parse.turns and len(parse):
        speakers = np.array(parse.speakers, dtype=object)
        changes = np.concatenate([[0], speakers[1:] != speakers[:-1]]).cumsum()
        features[:, 5] = 1 + changes % 2
    return features
