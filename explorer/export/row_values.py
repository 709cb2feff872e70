"""What exported Python does with a row's values, whether they are text or were loaded as numbers.

An export holds a copy of the functions that it calls, so they use only the standard library.
"""

import math
from collections.abc import Callable
from typing import Any

from explorer.data.one_cell import (
    GAP_WORDS,
    category_key,
    hours_in,
    number_in,
    seconds_in,
    tidy,
    tidy_name,
)


def cell(row: Any, *names: str) -> Any:
    """A column's value, even if its heading has stray spaces or is in another case."""
    for name in names:
        if name in row:
            return row[name]
    for heading in dict(row):
        if tidy_name(str(heading)).casefold() in (tidy_name(name).casefold() for name in names):
            return row[heading]
    raise KeyError(names[0])


def cells(table: Any, *names: str) -> list[Any]:
    """Among the categories of `read_table`, NaN is always a real gap."""
    values = cell(table, *names)
    is_read = str(getattr(values, "dtype", "")) == "category"
    return [None if is_read and value != value else value for value in values]


def unmerged(value: Any) -> Any:
    if value is not None and str(value) in ("", "nan", "NaT", "<NA>"):
        raise ValueError(
            "A blank may be part of a merged cell. Fill it in, or pass None for a gap."
        )
    return value


def number(
    value: Any,
    gaps: tuple = (),
    decimal: str = ".",
    units: tuple[str, ...] = ("%",),
    fractions: bool = False,
    is_misread: Callable[[float], bool] | None = None,
    remedy: str = "",
) -> float:
    """NaN for a gap. A number that is loaded already no longer shows how it was written."""
    text = tidy(str(value))
    if text.lower() in GAP_WORDS or text in gaps:
        return math.nan
    read = number_in(text, decimal, units, fractions) if isinstance(value, str) else float(value)
    if not math.isfinite(read):
        raise ValueError(f"{value!r} is no number as the training table wrote them.")
    if read in gaps:
        return math.nan
    if is_misread and not isinstance(value, str) and is_misread(read):
        raise ValueError(f"{value} looks misread. {remedy}")
    return read


def hours(value: Any, gaps: tuple = ()) -> float:
    """A time of day or a duration, as hours."""
    text = tidy(str(value))
    return number(value if text in gaps or math.isnan(read := hours_in(text)) else read, gaps)


def seconds(value: Any, first_year: int, gaps: tuple = (), day_first: bool | None = None) -> float:
    """A date as seconds since 1970. NaN for a gap."""
    text = tidy(str(value))
    if text.lower() in GAP_WORDS or text in gaps:
        return math.nan
    if math.isnan(read := seconds_in(text, day_first, first_year)):
        raise ValueError(f"{value!r} is no date, or could be two. Write it like 2024-01-31.")
    return read


def category(
    value: Any,
    matching: str,
    gaps: tuple = (),
    spellings: dict[str, str] | None = None,
    only_text: bool = False,
    nan_may_be: tuple[str, ...] = ("",),
) -> str | None:
    """None for a gap. `nan_may_be` holds the cells that pandas loads as NaN."""
    if not isinstance(value, str):
        if str(value) in ("None", "<NA>", "NaT"):
            return None
        if value != value and len(nan_may_be) > 1:
            raise ValueError(
                f"NaN could be any of {nan_may_be}. Use read_csv(path, keep_default_na=False), "
                "or pass None for a gap."
            )
        if value != value:
            value = nan_may_be[0]
        elif only_text or (isinstance(value, float) and abs(value) >= 2**53):
            raise ValueError(f"{value} has lost its spelling. Use read_csv(path, dtype=str).")
    text = tidy(str(value))
    if text in ("", *gaps) or text.removesuffix(".0") in gaps:
        return None
    key = category_key(text, matching)
    return (spellings or {}).get(key, key)
