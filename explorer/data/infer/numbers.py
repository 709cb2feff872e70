"""Whole columns of numbers as people write them: 1,234.5 or 1.234,5, $12, 40%, (7), 3 kg."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data import one_cell
from explorer.data.infer.distinct import each_of
from explorer.text.phrases import listed, quoted

OTHER_MARK = {".": ",", ",": "."}
MARK_NAMES = {".": "point", ",": "comma"}
CODE = r"^(?:0\d+|\d{16,})$"  # as a number it would lose its first or its last digits

_TRIAL_ROWS = 500  # a failing cast is slow, so the first rows are tried alone
_USUAL_GAPS = ("", "?", "NA", "N/A", "NaN", "nan", "null", "NULL", "#N/A")
_SWAP_MARKS = bytes.maketrans(b",.", b".,")
_MONEY = r"(?:US|R|A|C)?\p{Sc}|EUR|USD|GBP|CHF|SEK|NOK|DKK|PLN|INR|[kK]r\.?|Rs\.?|zł|Kč"
_SIGN = rf"(?:^|\PL)(?P<found>%|{_MONEY})(?:\PL|$)"
# A unit needs a space before it unless it is well known: "11th" and "4B" are not amounts.
_KNOWN_UNITS = r"[kcm]?m2?|[km]?g|ml|lbs?|°[CF]?|[kKMGT]B|[kMG]?Hz|k?Wh?|mAh|cc|hp|min"
_UNIT = rf"\d(?P<found> +[\pL°][\pL\d/°]*\.?|{_KNOWN_UNITS})$"


@dataclass(frozen=True)
class Numbers:
    values: np.ndarray  # NaN where the text is no number
    mark: str
    units: tuple[str, ...]  # the signs or the unit that were taken off
    remarks: list[str]  # what was decided, each to follow "Column x: "


def parse_numbers(
    texts: pa.Array, mark: str, firm: bool = False, fractions: bool = False
) -> Numbers:
    """Read trimmed texts with the decimal `mark` or, unless `firm`, the other if more then fit."""
    units = units_of(texts)
    remarks = [f"read as numbers without {listed(list(map(quoted, units)))}"] if units else []
    values = each_of(texts, one_cell.number_in, mark, units, fractions)
    if not firm and (unread := np.isnan(values).sum()) > texts.null_count:
        rival = each_of(texts, one_cell.number_in, OTHER_MARK[mark], units, fractions)
        if np.isnan(rival).sum() < unread:
            values, mark = rival, OTHER_MARK[mark]
            remarks.append(f"read with a decimal {MARK_NAMES[mark]}")
    grouped = pc.match_substring_regex(
        texts.filter(~np.isnan(values)), rf"\d[{OTHER_MARK[mark]}]\d"
    )
    if grouped.true_count:
        remarks.append(f"a {MARK_NAMES[OTHER_MARK[mark]]} is read as a thousands mark")
    return Numbers(values, mark, units, remarks)


def fit_mark(digits: pa.Array, mark: str) -> pa.Array:
    """Which texts are numbers if `mark` is the decimal mark."""
    return pc.match_substring_regex(digits, one_cell.NUMBER[mark].pattern).fill_null(False)


def without_units(texts: pa.Array) -> tuple[pa.Array, tuple[str, ...]]:
    """The digits, marks and leading sign of each text, and the signs or the unit taken off."""
    if not pc.match_substring_regex(texts, r"[^\d.,+-]|-$").true_count:
        return texts, ()
    units = units_of(texts)
    digits = (text and one_cell.digits_in(text, units) for text in texts.to_pylist())
    return pa.array(digits, pa.string()), units


def units_of(texts: pa.Array) -> tuple[str, ...]:
    """The signs of money or percent, or else the one unit that most texts end in."""
    # The other patterns are slow to compile, and most columns fail this one.
    if not pc.match_substring_regex(texts, r"\d.*[^\d\s.,:+-]|[^\d\s.,:+-].*\d").true_count:
        return ()
    texts = pc.utf8_normalize(texts, "NFKC")
    units = _found(texts, _SIGN)
    if not units and 2 * pc.match_substring_regex(texts, _UNIT).true_count > len(texts.drop_null()):
        units = found if len(found := _found(texts, _UNIT)) == 1 else []
    return tuple(sorted(units, key=len, reverse=True))  # "US$" before "$"


def _found(texts: pa.Array, pattern: str) -> list[str]:
    matches = pc.struct_field(pc.extract_regex(texts, pattern), "found")
    return pc.unique(pc.utf8_trim_whitespace(matches.drop_null())).to_pylist()


def cast_numbers(
    cells: pa.ChunkedArray, mark: str, missing_words: Sequence[str]
) -> tuple[np.ndarray, list[str]] | None:
    """The numbers and the missing words among them, if Arrow can read them all as they are."""
    if not pa.types.is_string(cells.type):
        if not _is_numeric(cells.type):
            return None
        numbers = cells.cast(pa.float64(), safe=False).to_numpy()
        return None if np.isinf(numbers).any() else (numbers, [])

    gap_words = pa.array([*_USUAL_GAPS, *missing_words])
    trial = cells[:_TRIAL_ROWS]
    if _gapped_floats(pc.ascii_trim_whitespace(trial), mark, gap_words) is None:
        return None
    if _floats(trial, mark) is not None and (plain := _floats(cells, mark)) is not None:
        return plain, []
    unpadded = _gapped_floats(trial, mark, gap_words) and _gapped_floats(cells, mark, gap_words)
    return unpadded or _gapped_floats(pc.ascii_trim_whitespace(cells), mark, gap_words)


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
