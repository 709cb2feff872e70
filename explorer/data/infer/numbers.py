"""Numbers as people write them: 1,234.5 or 1.234,5, $12, 40%, (7), 3 kg."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.text.phrases import listed, quoted

OTHER_MARK = {".": ",", ",": "."}
MARK_NAMES = {".": "point", ",": "comma"}
CODE = r"^(?:0\d+|\d{16,})$"  # as a number it would lose its first or its last digits

_TRIAL_ROWS = 500  # a failing cast is slow, so the first rows are tried alone
_USUAL_GAPS = ("", "?", "NA", "N/A", "NaN", "nan", "null", "NULL", "#N/A")
_SWAP_MARKS = bytes.maketrans(b",.", b".,")
_SIGN = r"(?:US|R|A|C)?\p{Sc}|%|EUR|USD|GBP|CHF"
# A unit needs a space before it unless it is well known: "11th" and "4B" are not amounts.
_UNIT = r"(?: +[\pL°][\pL\d/°]*|[kcm]?m|[km]?g|ml|lbs?|°[CF]?)$"


@dataclass(frozen=True)
class Numbers:
    values: np.ndarray  # NaN where the text is no number
    mark: str
    units: list[str]  # the signs or the unit that were taken off
    remarks: list[str]  # what was decided, each to follow "Column x: "


def parse_numbers(texts: pa.Array, mark: str, firm: bool = False) -> Numbers:
    """Read trimmed texts with the decimal `mark` or, unless `firm`, the other if more then fit."""
    digits, units = without_units(texts)
    remarks = [f"read as numbers without {listed(list(map(quoted, units)))}"] if units else []
    fits = fit_mark(digits, mark)
    if not firm and fits.false_count:
        rival = fit_mark(digits, OTHER_MARK[mark])
        if rival.true_count > fits.true_count:
            fits, mark = rival, OTHER_MARK[mark]
            remarks.append(f"read with a decimal {MARK_NAMES[mark]}")
    numbers = pc.if_else(fits, digits, None)
    if pc.any(pc.match_substring(numbers, OTHER_MARK[mark])).as_py():
        remarks.append(f"a {MARK_NAMES[OTHER_MARK[mark]]} is read as a thousands mark")
    plain = pc.replace_substring(pc.replace_substring(numbers, OTHER_MARK[mark], ""), ",", ".")
    return Numbers(plain.cast(pa.float64()).to_numpy(zero_copy_only=False), mark, units, remarks)


def fit_mark(digits: pa.Array, mark: str) -> pa.Array:
    """Which texts are numbers if `mark` is the decimal mark."""
    decimal, thousands = re.escape(mark), re.escape(OTHER_MARK[mark])
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{thousands}\d{{3}})+"
    if mark == ".":
        whole += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # lakhs and crores
    number = rf"(?:(?:{whole})(?:{decimal}\d*)?|{decimal}\d+)(?:e[+-]?\d+)?"
    return pc.match_substring_regex(digits, rf"(?i)^[+-]?(?:{number}|inf|infinity)$").fill_null(
        False
    )


def without_units(texts: pa.Array) -> tuple[pa.Array, list[str]]:
    """The digits, marks and leading sign of each text, and the signs or the unit taken off."""
    if not pc.any(pc.match_substring_regex(texts, r"[^\d.,+-]|-$")).as_py():
        return texts, []
    texts = pc.utf8_normalize(texts, "NFKC")  # full-width digits, no-break spaces
    signs = _found(texts, _SIGN)
    if signs:
        texts = pc.replace_substring_regex(texts, r"^\p{Sc} *-$|^- *\p{Sc}$", "0")  # Excel's zero
        texts = pc.replace_substring_regex(texts, f" *(?:{_SIGN}) *", "")
    elif len(units := _units(texts)) == 1:
        signs, texts = units, pc.replace_substring_regex(texts, _UNIT, "")
    for pattern, replacement in (
        (r"^[−–]", "-"),
        (r"^\(([\d.,' ]+)\)$", r"-\1"),  # accountants' negatives
        (r"^([\d.,' ]+)-$", r"-\1"),
    ):
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    spaced = pc.match_substring_regex(texts, r"^[+-]?[1-9]\d{0,2}(?:[ '’]\d{3})+(?:[.,]\d*)?$")
    if spaced.true_count:
        texts = pc.if_else(spaced, pc.replace_substring_regex(texts, "[ '’]", ""), texts)
    return texts, signs


def _units(texts: pa.Array) -> list[str]:
    """The units, if most texts end in one."""
    # The second pattern is slow to compile, and most columns fail the first.
    for pattern in (r"^\W*\d.*[^\d\s.,:-]", rf"\d{_UNIT}"):
        if 2 * pc.match_substring_regex(texts, pattern).true_count <= len(texts) - texts.null_count:
            return []
    return _found(texts, _UNIT)


def _found(texts: pa.Array, pattern: str) -> list[str]:
    matches = pc.struct_field(pc.extract_regex(texts, f"(?P<found>{pattern})"), "found")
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
