"""The objectives, as components that a config can name."""

from allennlp.common import Registrable
from torch import Tensor

from kcoref.features.labels import Labels
from kcoref.nn.objectives.likelihood import likelihood_loss


class Objective(Registrable):
    def __call__(self, scores: Tensor, labels: Labels) -> Tensor:
        """`scores` is (anaphors, 1 + candidates): no antecedent first, and -inf for no option.
        The loss is summed over the anaphors."""
        raise NotImplementedError


@Objective.register("likelihood")
class Likelihood(Objective):
    def __call__(self, scores: Tensor, labels: Labels) -> Tensor:
        return likelihood_loss(scores, labels)
