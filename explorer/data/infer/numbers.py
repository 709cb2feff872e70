"""Numbers as people write them: 1,234.5 or 1.234,5, $12, 40%, (7), 3 kg."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.text.phrases import listed, quoted

OTHER_MARK = {".": ",", ",": "."}
MARK_NAMES = {".": "point", ",": "comma"}

_SIGN = r"(?:US|R|A|C)?\p{Sc}|%|EUR|USD|GBP|CHF"
# A unit needs a space before it unless it is well known: "11th" and "4B" are not amounts.
_UNIT = r"(?: +[\pL°][\pL\d/°]*|[kcm]?m|[km]?g|ml|lbs?|°[CF]?)$"


@dataclass(frozen=True)
class Numbers:
    values: np.ndarray  # NaN where the text is no number
    remarks: list[str]  # what was decided, each to follow "Column x: "


def parse_numbers(texts: pa.Array, mark: str, firm: bool = False) -> Numbers:
    """Read trimmed texts with the decimal `mark` or, unless `firm`, the other if more then fit."""
    bare, remarks = _undress(texts)
    fits = _fits(bare, mark)
    if not firm and fits.false_count:
        rival = _fits(bare, OTHER_MARK[mark])
        if rival.true_count > fits.true_count:
            fits, mark = rival, OTHER_MARK[mark]
            remarks.append(f"read with a decimal {MARK_NAMES[mark]}")
    numbers = pc.if_else(fits, bare, None)
    if pc.any(pc.match_substring(numbers, OTHER_MARK[mark])).as_py():
        remarks.append(f"a {MARK_NAMES[OTHER_MARK[mark]]} is read as a thousands mark")
    plain = pc.replace_substring(pc.replace_substring(numbers, OTHER_MARK[mark], ""), ",", ".")
    return Numbers(plain.cast(pa.float64()).to_numpy(zero_copy_only=False), remarks)


def decimal_mark(samples: Iterable[pa.Array]) -> str | None:
    """The mark that more columns prove. A column of values like 1.234 proves neither."""
    votes = 0
    for texts in samples:
        texts = texts.filter(pc.not_equal(texts, ""))
        bare, _ = _undress(texts)
        point, comma = _fits(bare, ".").true_count, _fits(bare, ",").true_count
        if 2 * max(point, comma) > len(texts):
            votes += np.sign(point - comma)
    return None if votes == 0 else "." if votes > 0 else ","


def _fits(bare: pa.Array, mark: str) -> pa.Array:
    decimal, thousands = re.escape(mark), re.escape(OTHER_MARK[mark])
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{thousands}\d{{3}})+"
    if mark == ".":
        whole += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # lakhs and crores
    number = rf"(?:(?:{whole})(?:{decimal}\d*)?|{decimal}\d+)(?:e[+-]?\d+)?"
    return pc.match_substring_regex(bare, rf"(?i)^[+-]?(?:{number}|inf|infinity)$").fill_null(False)


def _undress(texts: pa.Array) -> tuple[pa.Array, list[str]]:
    """Strip all but digits, marks and a leading sign."""
    if not pc.any(pc.match_substring_regex(texts, r"[^\d.,+-]|-$")).as_py():
        return texts, []
    remarks = []
    texts = pc.utf8_normalize(texts, "NFKC")  # full-width digits, no-break spaces
    signs = _found(texts, _SIGN)
    if signs:
        texts = pc.replace_substring_regex(texts, r"^\p{Sc} *-$|^- *\p{Sc}$", "0")  # Excel's zero
        texts = pc.replace_substring_regex(texts, f" *(?:{_SIGN}) *", "")
    elif len(units := _units(texts)) == 1:
        signs, texts = units, pc.replace_substring_regex(texts, _UNIT, "")
    if signs:
        remarks.append(f"read as numbers without {listed([quoted(sign) for sign in signs])}")
    for pattern, replacement in (
        (r"^[−–]", "-"),
        (r"^\(([\d.,' ]+)\)$", r"-\1"),  # accountants' negatives
        (r"^([\d.,' ]+)-$", r"-\1"),
    ):
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    spaced = pc.match_substring_regex(texts, r"^[+-]?[1-9]\d{0,2}(?:[ '’]\d{3})+(?:[.,]\d*)?$")
    if spaced.true_count:
        texts = pc.if_else(spaced, pc.replace_substring_regex(texts, "[ '’]", ""), texts)
    return texts, remarks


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
