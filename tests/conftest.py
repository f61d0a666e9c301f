import json
import os
import re
import shutil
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
    from kcoref.io.files import cache_folder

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
    from kcoref.text.parser import Parser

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


@pytest.fixture(scope="session")
def few_documents(tmp_path_factory):
    """Overrides that train on forty sample texts for one epoch."""
    path = tmp_path_factory.mktemp("data") / "few.jsonl"
    lines = (SAMPLE / "train.jsonl").read_text("utf-8").splitlines(keepends=True)
    path.write_text("".join(lines[::27]), "utf-8")
    return {"train_data_path": path, "validation_data_path": path, "trainer.num_epochs": 1}


@pytest.fixture(scope="session")
def tiny_pronoun(tiny_encoder, few_documents):
    sizes = {"model.lstm_size": 8, "model.hidden": [12, 12], "model.feature_size": 4}
    return few_documents | sizes | {"model.word_vectors.model_name": tiny_encoder}


@pytest.fixture(scope="session")
def pronoun_run(train, tiny_pronoun, tmp_path_factory):
    """Trained from a copy of the encoder that is then deleted, as if the hub were out of reach."""
    encoder = tmp_path_factory.mktemp("hub") / "encoder"
    shutil.copytree(tiny_pronoun["model.word_vectors.model_name"], encoder)
    faster = {
        "trainer.num_epochs": 3,
        "data_loader.batch_sampler.words": 40,
        "trainer.optimizer.lr": 0.01,
    }
    folder = train("pronoun", tiny_pronoun | faster | {"model.word_vectors.model_name": encoder})
    shutil.rmtree(encoder)
    return folder


@pytest.fixture(scope="session")
def resolver_run(train, tiny_encoder, few_documents):
    sizes = {"model.encoder": tiny_encoder, "model.mention_size": 16, "model.hidden": [12]}
    faster = {
        "trainer.num_epochs": 3,
        "data_loader.batch_sampler.words": 40,
        "trainer.optimizer.lr": 0.01,
    }
    return train("resolver", few_documents | sizes | faster)


@pytest.fixture(scope="session")
def adapter_run(train, tiny_encoder, few_documents):
    sizes = {"encoder": tiny_encoder, "mention_size": 16, "hidden": [12], "layers": 2}
    sizes |= {"adapter.first_layer": 1, "adapter.rank": 2, "precision": "float32", "window": 128}
    faster = {
        "trainer.num_epochs": 2,
        "data_loader.batch_sampler.words": 40,
        "trainer.optimizer.lr": 0.01,
    }
    return train("accurate", few_documents | faster | {f"model.{k}": v for k, v in sizes.items()})


@pytest.fixture(scope="session")
def adapter_bundle(adapter_run, tmp_path_factory):
    from kcoref.cli.export import Precision, export

    folder = tmp_path_factory.mktemp("exported") / "tiny"
    export(adapter_run / "model.tar.gz", folder, Precision.INT8)
    return folder


@pytest.fixture(scope="session")
def predictor():
    from functools import cache

    from allennlp.predictors import Predictor

    return cache(lambda run: Predictor.from_path(run / "model.tar.gz"))


@pytest.fixture(scope="session")
def bundled():
    import kcoref

    return kcoref.load()
