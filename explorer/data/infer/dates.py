"""Dates as people write them, with or without a time of day."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data.column_format import ColumnFormat
from explorer.data.infer.column import SAMPLE, Column

_DAY = "|".join(
    (
        r"\d{4}[-/.]\d\d?[-/.]\d\d?",
        r"\d{4}-\d\d",
        r"\d\d?[-/.]\d\d?[-/.]\d{4}",
        r"\d\d?[-/]\d\d?[-/]\d\d",
        r"\d\d\.\d\d\.\d\d",  # two digits each, so that version 1.2.10 is no date
        r"\d\d?(?:\.|st|nd|rd|th)?[-/ ]?[a-z]{3,9}\.?[-/ ,]*(?:\d{4}|\d\d)",
        r"[a-z]{3,9}\.?[- ](?:\d\d?(?:st|nd|rd|th)?,? )?\d{4}",
        r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)-\d\d",  # Excel's month and year
    )
)
_TIME = (
    r"(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|(?P<zone>[+-]\d\d):?(?P<zone_minute>\d\d)?)?"
)
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "
DATE_PATTERN = rf"(?i)^(?:{_WEEKDAY})?(?P<day>{_DAY})(?:(?:t|,? +){_TIME})?$"

# Layouts of a day's words and numbers, once the marks between them are spaces.
_CERTAIN = ("%Y %m %d", "%Y %m", "%d %b %Y", "%d %b %y", "%b %d %Y", "%b %Y", "%b %y")
_DAY_FIRST = ("%d %m %Y", "%d %m %y")
_MONTH_FIRST = ("%m %d %Y", "%m %d %y")

_MICROSECONDS = "datetime64[us]"


@dataclass(frozen=True)
class Dates:
    values: np.ndarray  # NaT where the text is no date
    remarks: list[str]
    day_first: bool | None = None  # None if the order makes no difference
    ambiguous: str | None = None  # a value that reads both ways, if nothing settles the order


def read_iso_dates(column: Column) -> bool:
    """The quick way, for dates that are stored as dates or are all in ISO 8601."""
    cells, date = column.cells, pa.timestamp("us")
    is_stored = pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type)
    if column.missing_words or not (is_stored or pa.types.is_string(cells.type)):
        return False
    try:
        cells[:SAMPLE].cast(date, safe=False)  # a failing cast is slow
        column.values = cells.cast(date, safe=False).to_numpy()
    except pa.ArrowInvalid:
        return False
    column.format = ColumnFormat("date")
    column.remarks.append("read as dates")
    return True


def read_dates(column: Column) -> bool:
    if not column.kind and not pc.match_substring_regex(column.sample, DATE_PATTERN).true_count:
        return False
    day_first = column.options.day_first
    if day_first is None and column.trained:
        day_first = column.trained.day_first
    dates = parse_dates(column.texts, day_first)
    read = ~np.isnat(dates.values)
    stray, counts = column.unread(read), column.distinct.counts
    if stray.any() and not column.kind:
        if counts[read].sum() >= counts[stray].sum():
            cells = column.name_cells(stray)
            column.remarks.append(f"read as categories, since it holds dates except for {cells}")
        return False
    column.accept(read, "date")
    column.remarks += ["read as dates", *dates.remarks]
    column.values, column.ambiguous_date = dates.values[column.distinct.codes], dates.ambiguous
    column.format = ColumnFormat("date", day_first=dates.day_first)
    return True


def parse_dates(texts: pa.Array, day_first: bool | None) -> Dates:
    """Read trimmed texts. `day_first` decides only where both orders fit equally well."""
    try:
        return Dates(texts.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False), [])
    except pa.ArrowInvalid:
        parts = pc.extract_regex(texts, DATE_PATTERN)  # not all ISO 8601

    days = pc.struct_field(parts, "day").fill_null("").dictionary_encode()
    codes = days.indices.to_numpy()
    by_day, by_month = (_days(days.dictionary, order) for order in (_DAY_FIRST, _MONTH_FIRST))
    differ = (by_day.view("int64") != by_month.view("int64"))[codes]
    lead = int(np.isnat(by_month).sum() - np.isnat(by_day).sum())
    ambiguous = None
    remarks = []
    if differ.any():
        if lead:
            day_first = lead > 0
        elif day_first is None and not np.isnat(by_day[codes][differ]).any():
            ambiguous = texts[int(differ.argmax())].as_py()
        remarks.append("the day comes first" if day_first else "the month comes first")
    if pc.match_substring_regex(days.dictionary, r"^(?:\d{0,2}\D+)+\d\d$").true_count:
        remarks.append("two-digit years are read as 1969 to 2068")
    if pc.any(pc.not_equal(pc.struct_field(parts, "zone"), "")).as_py():
        remarks.append("times are changed to UTC")
    values = (by_day if day_first else by_month)[codes] + _times(parts)
    return Dates(values, remarks, bool(day_first) if differ.any() else None, ambiguous)


def _days(texts: pa.Array, order: tuple[str, ...]) -> np.ndarray:
    for pattern, replacement in (
        (r"(?i)(\d)(?:st|nd|rd|th)", r"\1"),
        (r"(\pL{3})\pL*", r" \1 "),
        (r"[-/., ]+", " "),
        ("^ ", ""),
    ):
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    words = texts.to_numpy(zero_copy_only=False)
    days = np.full(len(words), "NaT", dtype=_MICROSECONDS)
    for layout in (*order, *_CERTAIN):
        unread = np.isnat(days)
        days[unread] = pd.to_datetime(words[unread], format=layout, errors="coerce")
    return days


def _times(parts: pa.StructArray) -> np.ndarray:
    def number(name: str) -> np.ndarray:
        texts = pc.struct_field(parts, name).fill_null("")
        return pc.if_else(pc.equal(texts, ""), "0", texts).cast(pa.float64()).to_numpy()

    half = pc.utf8_lower(pc.struct_field(parts, "half").fill_null(""))
    am, pm = (pc.equal(half, word).to_numpy(zero_copy_only=False) for word in ("am", "pm"))
    hour, zone = number("hour"), number("zone")
    hour = np.where(am | pm, hour % 12 + 12 * pm, hour) - zone
    minute = number("minute") - np.copysign(number("zone_minute"), zone)
    seconds = 3600 * hour + 60 * minute + number("second")
    return np.round(seconds * 1e6).astype("int64").astype("timedelta64[us]")
