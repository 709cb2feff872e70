"""Bring text into UTF-8, and name the files that hold no table as text."""

import codecs
import re
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa

from explorer.data.encodings import ENCODINGS, WESTERN
from explorer.data.errors import ChoiceNeeded
from explorer.data.options import ReadOptions

_OTHER_FORMATS = {
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a": "a compressed archive, but no ZIP",
    rb"(?i)\s*<(?:!doctype|html|\?xml|table)": "a web page or XML",
    rb"\{\\rtf": "rich text",
    rb"SQLite format": "an SQLite database",
    rb"\$FL[23]": "an SPSS file",
    rb"<stata_dta>": "a Stata file",
    rb"version https://git-lfs": "a Git LFS pointer to a file kept elsewhere",
}
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_NON_ASCII_WORD = re.compile(rb"[A-Za-z]{0,15}+[\x80-\xff][A-Za-z\x80-\xff]{0,30}")
_WORDS_SHOWN = 5


def to_utf8(data: bytes, options: ReadOptions) -> tuple[bytes, str]:
    """The text in UTF-8, as Arrow reads it, and the encoding that it had."""
    for start, what in _OTHER_FORMATS.items():
        if re.match(start, data[:1000]):
            raise ValueError(
                f"The file is {what}. Give the table as CSV, Excel, ODS, Parquet, JSON or ARFF."
            )
    is_utf8 = not options.encoding and _is_utf8(data)
    marked = next((name for mark, name in _BYTE_ORDER_MARKS.items() if data.startswith(mark)), None)
    encoding = "utf-8" if is_utf8 else options.encoding or marked or options.assumed_encoding
    try:
        text = data if is_utf8 else data.decode(encoding).encode()
    except LookupError:
        raise ValueError(f'There is no text encoding called "{encoding}".') from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        western = {f"Read it as {ENCODINGS[WESTERN]}": replace(options, encoding=WESTERN)}
        raise ChoiceNeeded(
            f"Line {line:,} is not text in {ENCODINGS.get(encoding, encoding)}. "
            "If the file is a table, choose its encoding.",
            {} if encoding == WESTERN or options.encoding else western,
        ) from None
    if b"\0" in text[:4]:
        raise ValueError("The file is not text. If it is a table, choose its encoding.")
    return text.removeprefix(codecs.BOM_UTF8), encoding


def non_ascii_words(text: bytes) -> list[str]:
    """The first few words that would look wrong in the wrong encoding."""
    start = next(re.finditer(rb"[\x80-\xff]|\Z", text)).start()
    matches = islice(_NON_ASCII_WORD.finditer(text, max(0, start - 15), start + 2**20), 200)
    words = dict.fromkeys(match[0].decode(errors="ignore").strip() for match in matches)
    return [word for word in words if word][:_WORDS_SHOWN]


def count_lines(text: bytes, offset: int = 0) -> int:
    """NumPy counts several times as fast as `bytes.count`. Pieces spare a mask of the whole."""
    pieces = np.array_split(np.frombuffer(text, np.uint8)[offset:], 1 + len(text) // 2**18)
    ends = sum(int(np.count_nonzero(piece == ord("\n"))) for piece in pieces)
    return ends or text.count(b"\r", offset)


def as_one_cell(text: bytes, offset: int = 0) -> pa.Array:
    """For Arrow's kernels, without a copy."""
    ends = pa.array([offset, len(text)], pa.int64()).buffers()[1]
    return pa.Array.from_buffers(pa.large_binary(), 1, [None, ends, pa.py_buffer(text)])


def _is_utf8(data: bytes) -> bool:
    try:
        as_one_cell(data).cast(pa.large_string())
    except pa.ArrowInvalid:
        return False
    return True
