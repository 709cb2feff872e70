"""Bring text into UTF-8, and name the files that hold no table as text."""

import codecs
import math
import re

import charset_normalizer

# Longer lists misread Western files, so any other code page is the user's choice.
_ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}

_OTHER_FORMATS = {
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a": "a compressed archive",
    rb"(?i)\s*<(?:!doctype|html|\?xml|table)": "a web page or XML",
    rb'\s*(?:\[\s*)?\{\s*"': "JSON",
    rb"\{\\rtf": "rich text",
    rb"SQLite format": "an SQLite database",
    rb"\$FL[23]": "an SPSS file",
    rb"<stata_dta>": "a Stata file",
    rb"version https://git-lfs": "a Git LFS pointer to a file kept elsewhere",
}


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8, as Arrow reads it, and a note that names the encoding it had."""
    for start, what in _OTHER_FORMATS.items():
        if re.match(start, data[:1000]):
            raise ValueError(
                f"The file is {what}. Give the table as CSV, Excel, ODS, Parquet or ARFF."
            )
    text, encoding = _recoded(data, encoding) if encoding else _recognised(data)
    return text.removeprefix(codecs.BOM_UTF8), f"The text is read as {encoding}."


def _recognised(data: bytes) -> tuple[bytes, str]:
    # A table is no prose: it may look messy in its right encoding, and tidier in a wrong one.
    matches = charset_normalizer.from_bytes(data, cp_isolation=list(_ENCODINGS), threshold=math.inf)
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None or "\0" in str(match)[:4]:  # NULs are UTF-32, or UTF-16 with no mark
        raise ValueError(
            "The file is not text in UTF-8, UTF-16 or Windows-1252. "
            "If it is a table, choose its encoding."
        )
    text = data if match.encoding == "utf_8" else str(match).encode()
    return text, _ENCODINGS.get(match.encoding, match.encoding)


def _recoded(data: bytes, encoding: str) -> tuple[bytes, str]:
    try:
        return data.decode(encoding).encode(), encoding
    except LookupError:
        raise ValueError(f'There is no text encoding called "{encoding}".') from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"Line {line:,} is not {encoding}. Choose another encoding.") from None
