"""The real accurate model, which `make test-accurate` fetches."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(
    not os.environ.get("KCOREF_TEST_ACCURATE"), reason="KCOREF_TEST_ACCURATE is not set"
)

ANSWERS = {
    "The ferry could not reach the pier because it had run out of fuel.": "The ferry",
    "The ferry could not reach the pier because it had collapsed in the storm.": "the pier",
    "The tailor rang the client because they had forgotten to pay.": "the client",
    "Ingrid, a keen sailor, bought a map. She studied the coast.": "Ingrid",
}


def resolve(*options, **variables):
    command = [Path(sys.executable).with_name("kcoref"), "resolve", "--model", "accurate", *options]
    lines = "".join(json.dumps({"text": text}) + "\n" for text in ANSWERS)
    done = subprocess.run(
        command,
        input=lines,
        env=os.environ | variables,
        text=True,
        stdout=subprocess.PIPE,
        check=True,
    )
    return list(map(json.loads, done.stdout.splitlines()))


def test_first_use_and_then_workers_without_a_hub(tmp_path):
    lines = resolve("--rewrite")
    found = [[a["text"] for a in line["pronouns"][0]["antecedents"]] for line in lines]
    assert found == [[answer] for answer in ANSWERS.values()]
    assert lines[-1]["rewritten"].endswith("Ingrid studied the coast.")
    offline = {"HF_HOME": str(tmp_path), "KCOREF_NO_DOWNLOAD": "1"}
    assert resolve("--rewrite", "--workers", "2", **offline) == lines
