"""A pronoun's answer in a sentence or two. It is read off the decision, and adds no cause."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import exp

from kcoref.decode.constraints import DECISIVE
from kcoref.result import Candidate

CLASH = "clash"  # the value of the rule that keeps two people apart
LONGEST_REASON = 300  # characters
_LONGEST_NAME = 40
_CLOSE = 0.1  # of the winner's weight, from which a rival counts as close


def quoted(text: str) -> str:
    line = " ".join(text.split())
    return f"“{line if len(line) <= _LONGEST_NAME else line[: _LONGEST_NAME - 1] + '…'}”"


@dataclass(frozen=True)
class Contender:
    """An entity, with those of its mentions that were weighed. Without any, it is no antecedent."""

    name: str
    candidates: Sequence[Candidate] = ()

    def weight(self, score: Callable[[Candidate], float], pool: bool) -> float:
        weights = [exp(min(score(candidate), 50.0)) for candidate in self.candidates]
        return (sum if pool else max)(weights or [1.0])

    @property
    def is_pruned(self) -> bool:
        return bool(self.candidates) and all(candidate.pruned for candidate in self.candidates)


NOTHING = Contender("having no antecedent")


def reason(verdict: str, winner: Contender, others: Sequence[Contender], *, pool: bool) -> str:
    """`verdict` is the first sentence. The second says what has put the winner above the rest."""
    if not others:
        return shortened(f"{verdict} Nothing else is mentioned that it could stand for.")
    everyone = [winner, *others, *([NOTHING] if winner.candidates else [])]
    favourite = max(everyone, key=lambda own: own.weight(lambda c: c.context_score, pool))
    if favourite is not winner and (cause := _what_overruled(winner, favourite)):
        return shortened(f"{verdict} The context favoured {favourite.name}, but {cause}.")
    rival = nearest_rival(others, pool)
    own, other = (contender.weight(lambda c: c.score, pool) for contender in (winner, rival))
    gap = "was close" if other > _CLOSE * own and not rival.is_pruned else "was far behind"
    decider = (
        "The context alone" if favourite is winner else "What is known of each, taken together,"
    )
    return shortened(f"{verdict} {decider} decided; the nearest rival, {rival.name}, {gap}.")


def by_rule(verdict: str, cause: str, others: Sequence[Contender], *, pool: bool) -> str:
    rival = f" The nearest rival was {nearest_rival(others, pool).name}." if others else ""
    return shortened(f"{verdict.removesuffix('.')}: {cause}.{rival}")


def nearest_rival(others: Sequence[Contender], pool: bool) -> Contender:
    return max(others, key=lambda own: (not own.is_pruned, own.weight(lambda c: c.score, pool)))


def shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= LONGEST_REASON else line[: LONGEST_REASON - 1] + "…"


def _what_overruled(winner: Contender, loser: Contender) -> str:
    """The fact of the source that has done most for the winner against the loser."""
    own, other = (
        max(contender.candidates, key=lambda c: (not c.pruned, c.context_score)).knowledge
        if contender.candidates
        else {}
        for contender in (winner, loser)
    )
    if "rule" in other and other["rule"].value == CLASH:
        return other["rule"].fact
    gains = []
    for source in own | other:
        good, bad = own.get(source), other.get(source)
        if bad and (bad.score <= -DECISIVE or bad.value == "ruled out"):
            return f"your list rules that out: {bad.fact}"
        if not (good and bad and good.value == bad.value):
            gain, loss = good.score if good else 0.0, -bad.score if bad else 0.0
            evidence = good if good and (gain >= loss or not bad) else bad
            gains.append((gain + loss, evidence.fact if evidence else ""))
    lead, fact = max(gains, default=(0.0, ""))
    return fact if lead > 0 else ""
