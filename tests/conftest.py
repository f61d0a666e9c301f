import json
import os
import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "fixtures" / "sample"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests neither read nor fill the user's cache, apart from the fetched pipelines."""
    from kcoref.files import cache_folder

    folder = tmp_path_factory.mktemp("cache")
    (folder / "pipelines").symlink_to(cache_folder("pipelines"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KCOREF_CACHE", str(folder))
        yield folder


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("KCOREF_DATA"):
        pytest.skip("KCOREF_DATA is not set")
    return Path(os.environ["KCOREF_DATA"])


@pytest.fixture(scope="session")
def parse():
    from kcoref.document import Document
    from kcoref.syntax.parser import Parser

    return lambda text, **fields: Parser().parse(Document("", text, **fields))


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A folder with a random two-layer BERT that knows the sample corpus's commonest words."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizerFast

    folder = tmp_path_factory.mktemp("encoder")
    texts = [json.loads(line)["text"] for line in (SAMPLE / "train.jsonl").open(encoding="utf-8")]
    words = Counter(re.findall(r"\w+|\S", " ".join(texts).lower()))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *dict(words.most_common(400))]
    (folder / "vocab.txt").write_text("\n".join(pieces), encoding="utf-8")
    BertTokenizerFast(str(folder / "vocab.txt")).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 2}
    BertModel(BertConfig(len(pieces), num_hidden_layers=2, **sizes)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def train(tmp_path_factory):
    """train("pronoun", overrides) runs training_config/pronoun.jsonnet and gives its folder."""

    def run(config_name, overrides, folder=None, **arguments):
        from allennlp.commands.train import train_model_from_file

        import kcoref.plugin  # noqa: F401

        folder = folder or tmp_path_factory.mktemp("run")
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(ROOT)
            config = ROOT / "training_config" / f"{config_name}.jsonnet"
            train_model_from_file(config, folder, json.dumps(overrides, default=str), **arguments)
        return folder

    return run
