"""Which mentions the resolver weighs as antecedents of which."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from kcoref.document import Parse
from kcoref.models.shared.candidates import Candidates
from kcoref.text.mentions import Mention
from kcoref.text.pronouns import pronoun_form

NEAR_FOR_PRONOUNS, NEAR_FOR_NOUNS, LATER_NOUNS, SAME_WORD = 50, 24, 10, 12


def chain_candidates(parse: Parse, mentions: Sequence[Mention]) -> Candidates:
    """Recent mentions, the latest ones that share a word however far back they
    are, and for a pronoun the later nouns of its sentence."""
    seen: dict[object, list[int]] = defaultdict(list)
    rows = []
    for index, mention in enumerate(mentions):
        is_pronoun = mention.kind == "pronoun"
        nearest = max(0, index - (NEAR_FOR_PRONOUNS if is_pronoun else NEAR_FOR_NOUNS))
        far: set[int] = set()
        for key in _match_keys(parse, mention):
            far.update(other for other in seen[key][-SAME_WORD:] if other < nearest)
            seen[key].append(index)
        row = [*range(index - 1, nearest - 1, -1), *sorted(far, reverse=True)[:SAME_WORD]]
        if is_pronoun:
            end = parse.sentences[parse.sentence_of[mention.head]][1]
            later = range(index + 1, min(len(mentions), index + 1 + LATER_NOUNS))
            row += [i for i in later if mentions[i].head < end and mentions[i].kind != "pronoun"]
        rows.append(np.array(row, dtype=np.int32))
    return Candidates.from_rows(range(len(mentions)), rows)  # type: ignore[arg-type]


def _match_keys(parse: Parse, mention: Mention) -> set[object]:
    head = mention.head
    if form := pronoun_form(parse, head):
        return {(form.person, form.number, form.gender)}
    names = [t for t in parse.dependents(head, "compound", "appos") if parse.pos[t] == "PROPN"]
    return {parse.lemmas[token] for token in (head, *names[-3:])}
