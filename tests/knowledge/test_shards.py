import random
from collections import Counter

import pytest

from kcoref.knowledge.builders.shards import merged, write_shard


@pytest.mark.parametrize("most_open", [2, 3, 200])
def test_merging_in_any_number_of_rounds_sums_the_shards(tmp_path, most_open):
    draw, total, paths = random.Random(0), Counter(), []
    for index in range(11):
        words = (draw.choices(["a", "ab", "é", "z"], k=2) for _ in range(index))
        counts = Counter(("subject", *pair, draw.random() < 0.5) for pair in words)
        write_shard(sorted(counts.items()), tmp_path / f"{index}.tsv.gz")
        paths += [tmp_path / f"{index}.tsv.gz"] * 2  # a text may occur twice
        total += counts + counts
    assert list(merged(paths, most_open)) == sorted(total.items())
    assert all(path.exists() for path in paths)
