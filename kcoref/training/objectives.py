"""The objectives, as components that a config can name."""

from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError
from torch import Tensor

from kcoref.models.objectives.classification import all_pairs_loss, top_pairs_loss
from kcoref.models.objectives.likelihood import likelihood_loss
from kcoref.models.objectives.margin import max_margin_loss
from kcoref.models.objectives.options import ErrorCosts
from kcoref.models.objectives.reinforcement import reinforce_loss, reward_rescaling_loss
from kcoref.models.shared.labels import Labels


class Objective(Registrable):
    def __call__(self, scores: Tensor, labels: Labels) -> Tensor:
        """`scores` is (anaphors, 1 + candidates): no antecedent first, and -inf for no option.
        The loss is summed over the anaphors."""
        raise NotImplementedError


@Objective.register("likelihood")
class Likelihood(Objective):
    def __call__(self, scores: Tensor, labels: Labels) -> Tensor:
        return likelihood_loss(scores, labels)


@Objective.register("all_pairs")
class AllPairs(Objective):
    def __call__(self, scores: Tensor, labels: Labels) -> Tensor:
        return all_pairs_loss(scores, labels)


@Objective.register("top_pairs")
class TopPairs(Objective):
    def __call__(self, scores: Tensor, labels: Labels) -> Tensor:
        return top_pairs_loss(scores, labels)


@Objective.register("heuristic")
class Heuristic(Objective):
    def __init__(
        self,
        false_new: float = ErrorCosts.false_new,
        false_anaphor: float = ErrorCosts.false_anaphor,
        wrong_link: float = ErrorCosts.wrong_link,
        margin: float = 1.0,
    ) -> None:
        if min(false_new, false_anaphor, wrong_link) <= 0:
            raise ConfigurationError("the cost of each kind of error must be above 0")
        self._costs, self._margin = ErrorCosts(false_new, false_anaphor, wrong_link), margin

    def __call__(self, scores: Tensor, labels: Labels) -> Tensor:
        return max_margin_loss(scores, self._costs.of(scores, labels), margin=self._margin)


@Objective.register("reward_rescaling")
class RewardRescaling(Objective):
    def __init__(self, margin: float = 1.0) -> None:
        self._margin = margin

    def __call__(self, scores: Tensor, labels: Labels) -> Tensor:
        return reward_rescaling_loss(scores, labels, margin=self._margin)


@Objective.register("reinforce")
class Reinforce(Objective):
    def __call__(self, scores: Tensor, labels: Labels) -> Tensor:
        return reinforce_loss(scores, labels)
