"""What AllenNLP 2.10 needs in order to run on current libraries. All patches are here."""

from typing import Any

from allennlp.common import cached_transformers

_get_tokenizer = cached_transformers.get_tokenizer


def _without_special_tokens_argument(model_name: str, **arguments: Any) -> Any:
    arguments.pop("add_special_tokens", None)  # transformers now has a method of that name
    return _get_tokenizer(model_name, **arguments)


cached_transformers.get_tokenizer = _without_special_tokens_argument
