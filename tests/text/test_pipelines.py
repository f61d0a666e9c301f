import hashlib
import zipfile

import pytest

from kcoref import ModelError
from kcoref.text import pipelines


@pytest.fixture
def releases(tmp_path, monkeypatch):
    """A local folder in GitHub's place, and a PATH with no conda."""
    monkeypatch.setenv("KCOREF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("KCOREF_NO_DOWNLOAD", raising=False)
    monkeypatch.setattr(pipelines, "RELEASES", tmp_path.as_uri())
    monkeypatch.setitem(pipelines.CHECKSUMS, "xx_toy", hashlib.sha256().hexdigest())
    return tmp_path


def test_first_use_fetches_the_pipeline_and_says_so_once(releases, capsys):
    (releases / "xx_toy-3.8.0").mkdir()
    with zipfile.ZipFile(releases / "xx_toy-3.8.0/xx_toy-3.8.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("xx_toy/xx_toy-3.8.0/meta.json", "{}")
    paths = {pipelines.pipeline_path("xx_toy") for _ in range(2)}
    assert [(path / "meta.json").read_text() for path in paths] == ["{}"]
    assert capsys.readouterr().err.count("fetching") == 1


def test_conda_is_the_second_route(releases):
    conda = releases / "micromamba"
    conda.write_text('#!/bin/sh\n/bin/mkdir -p "$5/lib/site-packages/xx_toy/xx_toy-3.8.0"\n')
    conda.chmod(0o755)
    assert pipelines.pipeline_path("xx_toy").name == "xx_toy-3.8.0"


def test_with_no_route_the_error_says_what_to_do(releases):
    with pytest.raises(ModelError, match="No such file.*spacy download xx_toy"):
        pipelines.pipeline_path("xx_toy")


def test_other_weights_are_refused(releases):
    (releases / "xx_toy-3.8.0").mkdir()
    with zipfile.ZipFile(releases / "xx_toy-3.8.0/xx_toy-3.8.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("xx_toy/xx_toy-3.8.0/parser/model", "other")
    with pytest.raises(ModelError, match="checksum is wrong"):
        pipelines.pipeline_path("xx_toy")


def test_a_route_that_hangs_is_given_up(releases, monkeypatch):
    monkeypatch.setattr(pipelines, "PATIENCE", 0)
    with pytest.raises(ModelError, match="no end after"):
        pipelines.pipeline_path("xx_toy")


def test_fetching_can_be_switched_off(releases, monkeypatch):
    monkeypatch.setenv("KCOREF_NO_DOWNLOAD", "1")
    with pytest.raises(ModelError, match="KCOREF_NO_DOWNLOAD"):
        pipelines.pipeline_path("xx_toy")
