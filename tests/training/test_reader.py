import json

import pytest

from kcoref.plugin import CorpusReader


@pytest.mark.parametrize(
    ("settings", "ids"), [({"every": 3}, "03"), ({"least_pronoun_share": 0.15}, "012")]
)
def test_a_reader_can_keep_part_of_a_corpus(tmp_path, settings, ids):
    records = [
        {"id": n, "text": "Ida said she sang" + " well" * n, "clusters": [[[0, 3], [9, 12]]]}
        for n in range(5)
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    read = CorpusReader(**settings).read(str(tmp_path / "in.jsonl"))
    assert "".join(instance["examples"].metadata.document.id for instance in read) == ids
