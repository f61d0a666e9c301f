"""What a knowledge source is, and how a config names one."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from kcoref.document import Parse
from kcoref.errors import ModelError
from kcoref.text.mentions import Mention

Spec = str | Mapping[str, Any]  # a registered name, or {"type": name, option: value, ...}
SourceClass = TypeVar("SourceClass", bound=type["KnowledgeSource"])
_REGISTERED: dict[str, type["KnowledgeSource"]] = {}


class KnowledgeSource:
    """Sorts each (pronoun, candidate) into one of `values`. The model learns what each is worth."""

    name: ClassVar[str]
    values: Sequence[str]
    # The options that are files, with their defaults. Archives and bundles hold them.
    files: ClassVar[Mapping[str, Path | None]] = {}

    def value(self, parse: Parse, pronoun: Mention, candidate: Mention) -> str:
        raise NotImplementedError

    def fact(self, parse: Parse, pronoun: Mention, candidate: Mention) -> str:
        """The grounds for the value, for explanations."""
        return ""

    @staticmethod
    def register(name: str) -> Callable[[SourceClass], SourceClass]:
        def add(source: SourceClass) -> SourceClass:
            source.name = name
            _REGISTERED[name] = source
            return source

        return add


def source_class(name: str) -> type[KnowledgeSource]:
    if name not in _REGISTERED:
        raise ModelError(
            f"no knowledge source is registered as {name!r} (known: {', '.join(_REGISTERED)}); "
            "import the module that defines it first"
        )
    return _REGISTERED[name]


def options_of(spec: Spec) -> dict[str, Any]:
    return {"type": spec} if isinstance(spec, str) else dict(spec)


def build_source(spec: Spec, folder: Path = Path()) -> KnowledgeSource:
    """File options are relative to `folder`."""
    options = options_of(spec)
    source = source_class(options.pop("type", ""))
    for option, default in source.files.items():
        options[option] = folder / options[option] if options.get(option) else default
    return source(**options)
