"""After "Bob and Ann", a *they* is the two of them, and not Bob. After "Marks & Spencer", so is
an *it*."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from kcoref.knowledge.roster import third_person
from kcoref.models.shared.scores import Scores
from kcoref.text.mentions import may_be_a_firm

_RULED_OUT = -30.0  # finite, since explanations give it in JSON


def with_whole_coordinations(scores: Scores) -> Scores:
    """A model that knows singular *they* is tempted by one conjunct, whose vector is much like its
    coordination's. So a singular conjunct's F_c goes to the coordination."""
    parse, mentions, candidates = scores.parse, scores.mentions, scores.candidates
    lists = {
        mention.head: index for index, mention in enumerate(mentions) if mention.kind == "list"
    }
    if not lists:
        return scores
    wholes: dict[str, np.ndarray] = defaultdict(lambda: np.full(len(mentions), -1))  # by pronoun
    for index, mention in enumerate(mentions):
        first = mention.head
        while first not in lists and parse.deps[first] == "conj" and parse.heads[first] < first:
            first = parse.heads[first]
        if first in lists and mention.kind != "list":
            if parse.tags[mention.head] in ("NN", "NNP"):
                wholes["they"][index] = lists[first]
            if may_be_a_firm(parse, mentions[lists[first]]):
                wholes["it"][index] = lists[first]
    context, ends = scores.context.copy(), candidates.mask.sum(1).cumsum()
    for row, anaphor in enumerate(candidates.anaphors.tolist()):
        mention = mentions[anaphor]
        whole = wholes.get(third_person(parse, mention.head)) if mention.kind == "pronoun" else None
        if whole is not None:
            others = candidates.table[row][candidates.mask[row]]
            own = context[ends[row] - len(others) : ends[row]]
            for part, group in zip(*np.nonzero(whole[others][:, None] == others), strict=True):
                if mentions[others[group]].end <= mention.start:
                    own[group], own[part] = np.logaddexp(own[group], own[part]), _RULED_OUT
    return replace(scores, context=context)
