"""The variants of a pronoun model's config, whatever knowledge sources it lists."""

from kcoref.knowledge.source import options_of
from kcoref.training.runs import Config

COMPLETE = "complete"


def ablations_of(complete: Config) -> dict[str, Config]:
    """For the shipped config, these equal the files in training_config/ablations."""

    def changed(**model: object) -> Config:
        return complete | {"model": complete["model"] | model}

    sources = complete["model"]["knowledge"]
    names = [options_of(source).get("type") for source in sources]
    without_one = {
        f"no_{left_out}": changed(
            knowledge=[s for s, name in zip(sources, names, strict=True) if name != left_out]
        )
        for left_out in names
    }
    return without_one | {
        "no_attention": changed(attention=False),
        "no_knowledge": changed(knowledge=[]),
        "feature_concatenation": changed(concatenate=True),
    }
