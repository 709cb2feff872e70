"""Estimate, before reading a file, the most memory that reading it will take.

The factors are the largest that `python -m benchmarks.reading_memory` shows, with some room.
"""

import re

from explorer.data import limits
from explorer.data.formats.archive import is_zip
from explorer.data.formats.json_records import is_json
from explorer.data.formats.parquet import is_parquet, measure_parquet
from explorer.data.formats.text import count_lines
from explorer.data.formats.workbook import is_workbook
from explorer.data.formats.workbook_size import measure_workbook

_FIXED = 16 * limits.MEGABYTE
_PER_TEXT_BYTE = 13
_PER_CELL = 24
_PER_JSON_PART = 120  # a Python object for each key, value and record
_HEAD_BYTES = 2**16
_UNICODE_PADDING = b"\0\xef\xbb\xbf\xfe\xff"  # of byte order marks and UTF-16
_SEPARATOR = re.compile(rb"[,;|\t]")


def peak_bytes(data: bytes) -> int:
    """For a file that is no archive. ValueError names a limit that the file is past."""
    if is_workbook(data):
        size = measure_workbook(data)
        per_cell = 36 if is_zip(data) else 70  # Calamine holds an xls sheet's rectangle twice
        peak = _FIXED + per_cell * size.cells + 80 * size.filled + 12 * size.text + 3 * len(data)
    elif is_parquet(data):
        cells, text, numbers = measure_parquet(data)
        if text is None:  # then it is checked against this limit as it is read
            return limits.LIMITS.reading_megabytes * limits.MEGABYTE
        peak = _FIXED + 32 * cells + 24 * text + 3 * numbers
    else:
        peak = _text_peak(data)
    limits.check_memory(_FIXED + peak)
    return _FIXED + peak


def row_bound(data: bytes) -> int:
    """No fewer than the rows of a file that is no archive."""
    if is_workbook(data):
        return measure_workbook(data).cells
    return measure_parquet(data)[0] if is_parquet(data) else _json_parts(data) or count_lines(data)


def _json_parts(data: bytes) -> int:
    """0 for other text."""
    if not is_json(data[:_HEAD_BYTES].translate(None, _UNICODE_PADDING)):
        return 0
    return sum(map(data.count, (b",", b":", b"{", b"[")))


def _text_peak(data: bytes) -> int:
    head = data[:_HEAD_BYTES]
    if parts := _json_parts(data):
        return 8 * len(data) + _PER_JSON_PART * parts
    # Short lines are padded and sparse ones are filled, so cells may far outnumber bytes.
    lines = count_lines(data)
    if b"@attribute" in head.lower():
        width = data.count(b"@")
    else:
        width = max((len(_SEPARATOR.findall(line)) + 1 for line in head.splitlines()), default=0)
    return max(_PER_TEXT_BYTE * len(data), _PER_CELL * min(lines * width, limits.LIMITS.cells))
