"""One line of JSON -> its fields and its id, for every reader of such lines."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from kcoref.errors import InputError
from kcoref.io.files import numbered_lines

DEEPEST_NESTING = 100
_TOO_DEEP = f"nested deeper than the limit of {DEEPEST_NESTING} levels"
_WHOLE_FILE_JSON = re.compile(r"\[\s*\{|[\[{]$")


def bare(line: str) -> str:
    return line.lstrip("\ufeff").strip()  # files joined by `cat` keep their byte-order marks


def json_objects(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """With their line numbers. The first bad line raises."""
    for number, line in numbered_lines(path):
        try:
            if content := bare(line):
                yield number, json_object(content)
        except InputError as error:
            raise InputError(error.cause, path, number) from None


def given_id(fields: Mapping[str, Any], key: str, default: str) -> str | int | float:
    name = fields.get(key)
    if isinstance(name, bool) or not isinstance(name, str | int | float | None):
        raise InputError(f'"{key}" must be a string or a number')
    if isinstance(name, float) and math.isinf(name):  # 1e999
        raise InputError(f'"{key}" is too large a number')
    return default if name is None else name


def _finite(number: str) -> float | None:
    """JSON has no NaN, but Python writes it for a missing value."""
    return value if math.isfinite(value := float(number)) else None


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite, strict=False)


def json_object(line: str) -> dict[str, Any]:
    if _WHOLE_FILE_JSON.match(line):
        raise InputError("expected one object a line; `jq -c` converts an array or indented JSON")
    try:
        fields = _DECODER.decode(line)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at column {error.pos + 1}"
        raise InputError(f"not valid JSON ({cause}); expected one object a line") from None
    except ValueError:
        raise InputError("holds a number with too many digits") from None
    if not isinstance(fields, dict):
        raise InputError('expected one object a line, such as {"text": "..."}')
    level: list[Any] = [fields]
    for _ in range(DEEPEST_NESTING):
        inner = chain.from_iterable(x.values() if isinstance(x, dict) else x for x in level)
        if not (level := [value for value in inner if isinstance(value, dict | list)]):
            return fields
    raise InputError(_TOO_DEEP)
