"""Read a column as dates, if that is what it holds, and settle its order and its century."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data import one_cell
from explorer.data.column_format import FIRST_YEAR, ColumnFormat
from explorer.data.infer.column import SAMPLE, Column
from explorer.data.infer.distinct import each_of

_PATTERN = one_cell.DATE.pattern
_LATEST_MIDDLE = 2034  # of a run of two-digit years: 25 to 40 lies ahead, and 30 to 60 behind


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
    column.format = ColumnFormat(
        "date", examples=column.examples(), first_year=_century_of(column.values)
    )
    column.remarks.append("read as dates")
    return True


def read_dates(column: Column) -> bool:
    if not column.kind and not pc.match_substring_regex(column.sample, _PATTERN).true_count:
        return False
    remarks = ["read as dates"]
    try:
        values = column.texts.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False)
        day_first, first_year, ambiguous = None, None, None
    except pa.ArrowInvalid:  # not all ISO 8601
        parts = pc.extract_regex(column.texts, _PATTERN)
        days = pc.struct_field(parts, "day").drop_null().unique().to_pylist()
        first_year = _first_year(column, days, remarks)
        day_first, ambiguous = _order(column, days, remarks)
        values = _moments(parts, bool(day_first), first_year or FIRST_YEAR)
        if pc.any(pc.not_equal(pc.struct_field(parts, "zone"), "")).as_py():
            remarks.append("times are changed to UTC")
    read = ~np.isnat(values)
    stray, counts = column.unread(read), column.distinct.counts
    if stray.any() and not column.kind:
        if counts[read].sum() >= counts[stray].sum():
            cells = column.name_cells(stray)
            column.remarks.append(f"read as categories, since it holds dates except for {cells}")
        return False
    column.accept(read, "date")
    column.remarks += remarks
    column.values, column.ambiguous_date = values[column.distinct.codes], ambiguous
    first_year = first_year or _century_of(values)
    column.format = ColumnFormat(
        "date", examples=column.examples(), day_first=day_first, first_year=first_year
    )
    return True


def _moments(parts: pa.StructArray, day_first: bool, first_year: int) -> np.ndarray:
    """Days and times are read apart, as each repeats far more often than the two together."""
    microseconds = np.zeros(len(parts))
    for part, before in (("day", ""), ("time", "1970-01-01")):
        coded = pc.struct_field(parts, part).fill_null("").dictionary_encode()
        texts = pc.binary_join_element_wise(before, coded.dictionary, "")
        seconds = each_of(texts, one_cell.seconds_in, day_first, first_year)
        microseconds += np.round(seconds * 1e6)[coded.indices.to_numpy()]
    return microseconds.astype("datetime64[us]")


def _order(column: Column, days: list[str], remarks: list[str]) -> tuple[bool | None, str | None]:
    """Whether the day comes first, if that matters. And a day that reads both ways, if in doubt."""
    lead, two_way = 0, None
    for day in days:
        by_day, by_month = (one_cell.day_in(day, order, FIRST_YEAR) for order in (True, False))
        lead += (by_month is None) - (by_day is None)
        if by_day and by_month and by_day != by_month:
            two_way = two_way or day
    if not lead and not two_way:
        return None, None
    shown, chosen = lead > 0 if lead else None, column.options.day_first
    if column.trained is None:  # one answer serves the whole file, but its columns may differ
        day_first = chosen if shown is None else shown
    elif chosen is None:  # a slip in new rows must not turn the others round
        orders = {shown, column.trained.day_first} - {None}
        day_first = orders.pop() if len(orders) == 1 else None if two_way else shown
    else:
        day_first = chosen
    if day_first is None:
        return shown, two_way
    remarks.append("the day comes first" if day_first else "the month comes first")
    return day_first, None


def _first_year(column: Column, days: list[str], remarks: list[str]) -> int | None:
    """Two-digit years are one run, which starts after the widest stretch that has none."""
    written = {one_cell.parts_of_day(day, True)["year"][0] for day in days}
    years = np.array(sorted(int(year) for year in written if len(year) == 2))
    if not len(years):
        return None
    unused = (years - np.roll(years, 1) - 1) % 100  # before each year
    # Where several stretches are as wide, as in a century of births, the newest year is recent.
    widest = min(np.flatnonzero(unused == unused.max()), key=lambda at: abs(years[at] - 30))
    middle = int(years[widest] + (99 - unused[widest]) // 2)
    first_year = _LATEST_MIDDLE - (_LATEST_MIDDLE - middle) % 100 - 49
    first_year = column.trained.first_year if column.trained else first_year
    full = first_year + (years - first_year) % 100
    remarks.append(f"two-digit years are read as {full.min()} to {full.max()}")
    return first_year


def _century_of(dates: np.ndarray) -> int:
    """The first of the hundred years around these dates, for two-digit years in new rows."""
    known = dates[~np.isnat(dates)][:SAMPLE]
    years = known.astype("datetime64[Y]").astype(int) + 1970
    return int(np.median(years)) - 49 if len(years) else FIRST_YEAR
