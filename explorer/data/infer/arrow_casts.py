"""The quick way through a column of bare numbers or ISO dates, which is most of a large file."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_TRIAL_ROWS = 500  # a failing cast is slow, so the first rows are tried alone
_USUAL_GAPS = ("", "?", "NA", "N/A", "NaN", "nan", "null", "NULL", "#N/A")
_SWAP_MARKS = bytes.maketrans(b",.", b".,")
_DATE = pa.timestamp("us")


def cast_numbers(
    cells: pa.ChunkedArray, mark: str, missing_words: Sequence[str]
) -> tuple[np.ndarray, list[str]] | None:
    """The numbers and the missing words among them, or None if the column needs a closer look."""
    if not pa.types.is_string(cells.type):
        if missing_words or not _is_numeric(cells.type):
            return None
        numbers = cells.cast(pa.float64(), safe=False).to_numpy()
        return None if np.isinf(numbers).any() else (numbers, [])

    gap_words = pa.array([*_USUAL_GAPS, *missing_words])
    trial = cells[:_TRIAL_ROWS]
    if _gapped_floats(pc.ascii_trim_whitespace(trial), mark, gap_words) is None:
        return None
    if not missing_words and _floats(trial, mark) is not None:
        plain = _floats(cells, mark)
        if plain is not None:
            return plain, []
    unpadded = _gapped_floats(trial, mark, gap_words) and _gapped_floats(cells, mark, gap_words)
    return unpadded or _gapped_floats(pc.ascii_trim_whitespace(cells), mark, gap_words)


def cast_dates(cells: pa.ChunkedArray) -> np.ndarray | None:
    if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        return cells.cast(_DATE, safe=False).to_numpy()
    if not pa.types.is_string(cells.type):
        return None
    try:
        cells[:_TRIAL_ROWS].cast(_DATE)
        return cells.cast(_DATE).to_numpy()
    except pa.ArrowInvalid:
        return None


def _gapped_floats(
    cells: pa.ChunkedArray, mark: str, gap_words: pa.Array
) -> tuple[np.ndarray, list[str]] | None:
    gaps = pc.is_in(cells, gap_words)
    numbers = _floats(pc.if_else(gaps, None, cells), mark)
    return None if numbers is None else (numbers, cells.filter(gaps).unique().to_pylist())


def _floats(texts: pa.ChunkedArray, mark: str) -> np.ndarray | None:
    """None unless every text that is not null is a finite number."""
    if mark == ",":
        texts = pa.chunked_array(map(_with_marks_swapped, texts.chunks), pa.string())
    try:
        numbers = texts.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    return (
        numbers if np.count_nonzero(np.isfinite(numbers)) + texts.null_count == len(texts) else None
    )


def _with_marks_swapped(texts: pa.Array) -> pa.Array:
    """Commas become points and points commas, far quicker in the raw bytes than cell by cell."""
    validity, offsets, characters = texts.buffers()
    swapped = pa.py_buffer(characters.to_pybytes().translate(_SWAP_MARKS))
    return pa.Array.from_buffers(
        texts.type, len(texts), [validity, offsets, swapped], offset=texts.offset
    )


def _is_numeric(kind: pa.DataType) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)
