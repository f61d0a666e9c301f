"""The objects of a JSON array, or indented ones, read without holding the whole file."""

import json
import re

from kcoref.errors import InputError
from kcoref.io.csv_rows import Fields, Lines
from kcoref.io.json_lines import json_object

_BETWEEN = re.compile(r"[\s,\ufeff]*")
_DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_float=str)  # it only finds ends


def json_items(lines: Lines, longest: int) -> Fields:
    """After a fault of syntax nothing can be told apart, so that is the last."""
    text, at, number, in_array, has_ended = "", 0, 0, False, False
    while True:
        start = at
        at = found.end() if (found := _BETWEEN.match(text, at)) else at
        number += _line_ends(text, start, at)
        if text[at : at + 1] == "[]"[in_array]:
            at, in_array = at + 1, not in_array
            continue
        try:
            end = _DECODER.raw_decode(text, at)[1]
        except RecursionError:
            yield number, "nested too deeply"
            return
        except json.JSONDecodeError as error:
            is_cut = not text[error.pos :].strip() or error.msg.startswith("Unterminated")
            if is_cut and not has_ended and len(text) - at < longest:
                more = _more(lines, len(text) - at + 1)  # doubling keeps the time linear
                has_ended, number = not more, number or (more[0][0] if more else 1)
                text, at = text[at:] + "".join(line for _, line in more), 0
                continue
            if in_array or text[at:].strip():
                cause = "it is cut short" if is_cut else error.msg.removesuffix(" at")
                line = number + _line_ends(text, at, min(error.pos, len(text.rstrip())))
                yield line, f"not valid JSON ({cause}); the rest of the file is not read"
            return
        try:
            yield number, json_object(text[at:end])
        except InputError as error:
            yield number, error.cause
        number, at = number + _line_ends(text, at, end), end


def _more(lines: Lines, size: int) -> list[tuple[int, str]]:
    taken = []
    for numbered in lines:
        taken.append(numbered)
        if (size := size - len(numbered[1])) <= 0:
            break
    return taken


def _line_ends(text: str, start: int, end: int) -> int:
    return text.count("\n", start, end) or text.count("\r", start, end)
