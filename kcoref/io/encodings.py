"""How a file's bytes are text, or what they are instead."""

import lzma
import re
import zlib
from contextlib import suppress
from typing import Any

from kcoref.errors import InputError

_BLOCK, _MOST_BLOCKS = 2**20, 32
_NOT_TEXT = {
    rb"%PDF-\d": "a PDF; convert it to text, as with pdftotext",
    rb"PK\x03\x04.*word/": "a Word document; save it as text or HTML",
    rb"PK\x03\x04.*xl/": "an Excel workbook; save it as CSV",
    rb"PK\x03\x04": "a zip archive, or a Word or Excel file; unpack it, or save it as text or CSV",
    rb"\xd0\xcf\x11\xe0": "an old Word or Excel file; save it as text or CSV",
    rb"\{\\rtf1": "an RTF document; save it as text or HTML",
    rb"PAR1[\x00-\x1f]": "a Parquet file; convert it to JSON lines or CSV",
    rb".{257}ustar[\0 ]{2}|.{257}ustar\x0000": "a tar archive; unpack it, and give the folder",
    rb"\x1f\x8b\x08|BZh\d1AY|\xfd7zXZ": "compressed; unpack it, or name it *.gz, *.bz2 or *.xz",
    rb"(?i)(?:From \S+@|[\w-]+: ).{0,20000}?\nContent-Transfer-Encoding: *(?:quoted|base64)": (
        "an encoded mail message; save it as text or HTML"
    ),
    rb"(?:[^\0]\0){8}|(?:\0[^\0]){8}": "UTF-16 without a byte-order mark; save it as UTF-8",
}


def detected_encoding(file: Any) -> str:
    """UTF-8, UTF-16 or Windows-1252. `file` is buffered, and is left at its start."""
    sample = file.peek(_BLOCK)
    for pattern, kind in _NOT_TEXT.items():
        if re.match(pattern, sample, re.DOTALL):
            raise InputError(f"this is {kind}")
    if len(sample) >= 4096:  # it may end inside a character
        sample = _first_telling_block(file) if file.seekable() else sample
        sample = sample[: (max(map(sample.rfind, b"\n ")) + 1 or len(sample)) // 2 * 2]
    as_utf8 = sample.decode(errors="replace")
    stray = as_utf8.count("\ufffd") - sample.count("\ufffd".encode())
    if 2 * stray <= len(as_utf8) - len(as_utf8.encode("ascii", "ignore")):
        return "utf-8-sig"  # never left to a guess; a stray byte spoils only its own line
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    return best.encoding if best and best.encoding != "utf_8" else "utf-8-sig"


def _first_telling_block(file: Any) -> bytes:
    """ASCII fits any encoding."""
    start, block = file.tell(), b""
    with suppress(EOFError, OSError, zlib.error, lzma.LZMAError):  # told where the records end
        for _ in range(_MOST_BLOCKS):
            if not (block := file.read(_BLOCK) + file.readline(_BLOCK)) or not block.isascii():
                break
    file.seek(start)
    return block + b"  " * (len(block) < _BLOCK)
