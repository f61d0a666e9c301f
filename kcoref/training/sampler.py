"""Batches of about equal work from documents of very unequal length."""

import random
from collections.abc import Iterator, Sequence

from allennlp.data import BatchSampler, Instance


@BatchSampler.register("word_budget")
class WordBudgetSampler(BatchSampler):
    """A document of `words` words or more is a batch of its own; shorter ones share one."""

    def __init__(self, words: int) -> None:
        self._words = words

    def get_batch_indices(self, instances: Sequence[Instance]) -> Iterator[list[int]]:
        order = random.sample(range(len(instances)), len(instances))
        long = [[index] for index in order if _length(instances[index]) >= self._words]
        short = [index for index in order if _length(instances[index]) < self._words]
        count = self.get_num_batches(instances) - len(long)
        shared = [short[first::count] for first in range(count)]
        return iter(random.sample(long + shared, len(long) + len(shared)))

    def get_num_batches(self, instances: Sequence[Instance]) -> int:
        """The same in every epoch, as learning-rate schedules assume."""
        short = [max(1, n) for n in map(_length, instances) if n < self._words]
        return len(instances) - len(short) + -(-sum(short) // self._words)


def _length(instance: Instance) -> int:
    return len(instance["examples"].metadata.parse)
