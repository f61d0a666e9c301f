import os
import subprocess

import pytest
from typer.testing import CliRunner

from kcoref.cli.app import build_app
from kcoref.corpora.download import GAP, GUM, LITBANK, LITBANK_SPLITS, WINOBIAS
from kcoref.errors import KcorefError

SPLITS = """# Splits
## dev
  * GUM_fiction_a
  * GUM_reddit_b
## test
  * GUM_news_c
## test2
  * GENTLE_poetry_d
## train
  * GUM_bio_e
  * GUM_whow_f
  * GUM_conversation_g
"""
TEXTS = [
    "GUM_fiction_a",
    "GUM_reddit_b",
    "GUM_news_c",
    "GUM_bio_e",
    "GUM_whow_f",
    "GUM_conversation_g",
]
NOVELS = {"train": "1_a_brat", "dev": "2_b_brat", "test": "3_c_brat"}
UPSTREAM = {
    GUM: {"splits.md": SPLITS, "LICENSE.txt": "terms"}
    | {f"coref/ontogum/conllu/{name}.conllu": "onto" for name in TEXTS}
    | {f"dep/{name}.conllu": "own" for name in TEXTS},
    LITBANK: {f"coref/conll/{name}.conll": "novel" for name in NOVELS.values()}
    | {"original/1_a.txt": "book", "original/2_b.txt": "held out"},
    LITBANK_SPLITS: {
        f"data/litbank_tenfold_splits/0/{split}.ids": f"{name}.tsv\n"
        for split, name in NOVELS.items()
    },
    GAP: {"gap-test.tsv": "pinned", "LICENSE": "terms", "scorer.py": ""},
    WINOBIAS: {"WinoBias/wino/data/conll_format/dev.v4_auto_conll": "jobs"},
}
EXPECTED = {
    "ontogum/LICENSE.txt": "terms",
    "ontogum/dev/GUM_fiction_a.conllu": "onto",
    "ontogum/test/GUM_news_c.conllu": "onto",
    "ontogum/train/GUM_bio_e.conllu": "onto",
    "ontogum/train-noncommercial/GUM_whow_f.conllu": "onto",
    "ontogum/train-noderivatives/GUM_conversation_g.conllu": "onto",
    "gum/test/GUM_news_c.conllu": "own",
    "gum/LICENSE.txt": "terms",
    "gum/dev/GUM_fiction_a.conllu": "own",
    "gum/train/GUM_bio_e.conllu": "own",
    **{f"litbank/{split}/{name}.conll": "novel" for split, name in NOVELS.items()},
    "text/novels/1_a.txt": "book",
    "gap/LICENSE": "terms",
    "gap/gap-test.tsv": "pinned",
    "winobias/dev.v4_auto_conll": "jobs",
}


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Makes local repositories stand in for GitHub's, with a tag named as the pinned commit."""
    config = tmp_path / "gitconfig"
    config.write_text(
        f'[url "{tmp_path.as_uri()}/"]\ninsteadOf = https://github.com/\n'
        "[user]\nname = test\nemail = test@example.invalid\n[uploadpack]\nallowFilter = true\n"
    )
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(config))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")

    def publish(repository, files):
        root = tmp_path / f"{repository.name}.git"
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(content)
        steps = ["init", "add .", "commit -m pinned", f"tag {repository.commit}"]
        for step in [*steps, "rm -r .", "commit -m later"]:
            subprocess.run(["git", *step.split()], cwd=root, check=True, capture_output=True)

    return publish


def fetch(folder):
    return CliRunner().invoke(build_app("data"), ["data", str(folder)], catch_exceptions=False)


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_a_failed_fetch_keeps_whole_corpora_and_the_next_one_resumes(publish, tmp_path):
    folder = tmp_path / "my data"
    publish(GUM, UPSTREAM[GUM])
    with pytest.raises(KcorefError, match="could not fetch .*litbank"):
        fetch(folder)
    assert sorted(path.name for path in folder.iterdir()) == ["gum", "ontogum"]

    (folder / ".fetching-killed").mkdir()
    (folder / ".fetching-killed" / "half").write_text("")
    for repository in (LITBANK, LITBANK_SPLITS, GAP, WINOBIAS):
        publish(repository, UPSTREAM[repository])
    assert "ontogum: already there" in fetch(folder).output
    assert contents(folder) == EXPECTED


def test_a_corpus_that_lacks_a_listed_document_is_not_kept(publish, tmp_path):
    publish(GUM, UPSTREAM[GUM] | {"splits.md": SPLITS + "  * GUM_bio_lost\n"})
    with pytest.raises(KcorefError, match="amir-zeldes/gum has no file .*GUM_bio_lost"):
        fetch(tmp_path / "data")
    assert not list((tmp_path / "data").iterdir())
