"""Read a column as numbers, if that is what it holds."""

from dataclasses import replace
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data import one_cell
from explorer.data.cells import trimmed
from explorer.data.column_format import ColumnFormat
from explorer.data.infer.column import SAMPLE, Column
from explorer.data.infer.distinct import each_of
from explorer.data.infer.numbers import CODE, Numbers, cast_numbers, parse_numbers
from explorer.text.phrases import listed, quoted

_POWERS_OF_TEN = 10.0 ** np.arange(16)
_CURRENCY_SIGNS = {"EUR": "€", "USD": "$", "US$": "$", "GBP": "£", "kr.": "kr"}


def read_plain_numbers(column: Column) -> bool:
    """The quick way, for digits with no unit or thousands mark: most of a large file."""
    cast = cast_numbers(column.cells, _mark(column) or ".", column.missing_words)
    if cast is None:
        return False
    values, gap_words = cast
    if np.isnan(values).all() or (not column.kind and _may_be_codes(column.cells, values)):
        return False
    column.gap_words.update(gap_words)
    _finish(column, values, _mark(column), ())
    return True


def read_numbers(column: Column) -> bool:
    mark, holds_times = _mark(column) or ".", _holds_times(column)
    if holds_times:
        hours = _hours(column)
        numbers = Numbers(hours, mark, (), ["times are read as numbers, so 9:30 is 9.5"])
    elif not column.kind and np.isnan(parse_numbers(column.sample, mark).values).all():
        return False
    else:
        fractions = column.trained is not None and column.trained.holds_fractions
        numbers = parse_numbers(column.texts, mark, column.options.decimal is not None, fractions)
    if not column.kind and _are_categories(column, numbers.values):
        return False
    read = np.isfinite(numbers.values)
    column.accept(read, "number")
    if column.strays and np.isinf(numbers.values[column.unread(read)]).all():
        column.strays = f"has an infinite value: {column.name_cells(column.unread(read))}"
    column.remarks += numbers.remarks
    values = np.where(read, numbers.values, np.nan)[column.distinct.codes]
    _finish(column, values, _mark(column) if numbers.mark == mark else numbers.mark, numbers.units)
    column.format = replace(column.format, examples=column.examples(), holds_times=holds_times)
    return True


def holds_fractions(values: np.ndarray) -> bool:
    """A spreadsheet stores 25% as 0.25, so in a column of fractions that is what "25%" means."""
    sample = values[:: 1 + len(values) // SAMPLE]
    return bool((np.abs(sample) <= 1.5).sum() > 4 * (np.abs(sample) > 1.5).sum())


def _holds_times(column: Column) -> bool:
    """Not if only some have seconds: 59:10 beside 1:02:03 may be minutes or hours."""
    if column.trained:
        return column.trained.holds_times
    times = pc.match_substring_regex(column.sample, one_cell.TIME.pattern)
    if 2 * times.true_count <= len(times):
        return False
    colons = pc.count_substring(column.texts.filter(column.distinct.matching(r"\d:\d")), ":")
    return column.kind is not None or len(colons.drop_null().unique()) == 1


def _hours(column: Column) -> np.ndarray:
    """A new 45:10 beside a trained 1:02:03, or the reverse, may be minutes or hours."""
    hours = each_of(column.texts, one_cell.hours_in)
    examples = column.trained.examples if column.trained else ()
    has_seconds = column.distinct.matching(":.*:")
    if examples and all(each.count(":") > 1 for each in examples):
        hours[~has_seconds & (hours > 24)] = np.nan
    elif any(one_cell.hours_in(each) > 24 for each in examples):
        hours[has_seconds] = np.nan
    return hours


def _mark(column: Column) -> str | None:
    return column.file.mark or (column.trained.decimal if column.trained else None)


def _may_be_codes(cells: pa.ChunkedArray, values: np.ndarray) -> bool:
    if not pa.types.is_string(cells.type) or (values[:SAMPLE] % 1 > 0).any():
        return False
    # Only a cell that is longer than its number can have a leading zero.
    lengths = pc.binary_length(cells).to_numpy()
    padded = (lengths > 1) & (values >= 0) & (values < _POWERS_OF_TEN[np.minimum(lengths, 16) - 1])
    return np.nanmax(values) >= 1e15 or _has_codes(trimmed(cells.filter(padded).unique()))


def _has_codes(texts: pa.Array) -> bool:
    return pc.match_substring_regex(texts, CODE).true_count > 0


def _are_categories(column: Column, values: np.ndarray) -> bool:
    """Whether a column with numbers in it is one of codes: "00184", or "B" and "3+" among them."""
    read = np.isfinite(values)
    if _has_codes(column.texts) and column.distinct.matching(r"^\d+$")[read].all():
        column.remarks.append("read as codes, with their digits kept as typed")
        return True
    stray, counts = column.unread(read), column.distinct.counts
    if np.isinf(values[stray]).all() or _are_slips(counts[read], counts[stray]):
        return False
    if counts[read].sum() >= counts[stray].sum():
        example = quoted(column.texts[int(stray.argmax())])
        column.remarks.append(f"read as categories, since codes like {example} are no numbers")
    return True


def _are_slips(number_counts: np.ndarray, word_counts: np.ndarray) -> bool:
    """Whether the words are rare, or are a few words such as "unknown" among many numbers."""
    numbers, words = number_counts.sum(), word_counts.sum()
    if len(number_counts) > 10:
        return bool(words <= 0.1 * numbers or (len(word_counts) <= 3 and words <= 4 * numbers))
    return bool(numbers > words and words <= max(2, 0.01 * numbers))


def _finish(column: Column, values: np.ndarray, mark: str | None, units: tuple[str, ...]) -> None:
    missing_numbers = list(column.trained.missing_numbers if column.trained else ())
    for word in column.given_words:
        number = parse_numbers(pa.array([word]), mark or ".").values[0]
        if np.isfinite(number):
            missing_numbers.append(float(number))
            column.gap_words.update([word] if number in values else [])
    if missing_numbers:
        values = np.where(np.isin(values, missing_numbers), np.nan, values)
    if column.trained:
        values = _in_trained_units(column, column.trained, values, units)
    column.values = _narrowed(values, column.cells)
    # A file that stores numbers as numbers does not show how its owner writes them.
    is_written = column.file.separator or column.options.decimal or mark == ","
    column.format = ColumnFormat(
        "number",
        missing_numbers=tuple(missing_numbers),
        decimal=mark if is_written else None,
        units=units,
        holds_fractions=not units and holds_fractions(values),
    )


def _in_trained_units(
    column: Column, trained: ColumnFormat, values: np.ndarray, units: tuple[str, ...]
) -> np.ndarray:
    new, known = ({_CURRENCY_SIGNS.get(u, u) for u in each} for each in (units, trained.units))
    if known and not new <= known:
        raise ValueError(
            f"Column {quoted(column.name)} is in {listed(list(map(quoted, units)))}, but the tree "
            f"learned it in {listed(list(map(quoted, trained.units)))}. Convert the values."
        )
    if "%" in new and trained.holds_fractions:
        column.remarks.append("25% is read as 0.25, since the training table holds fractions")
    if known == {"%"} and not new and column.file.from_workbook and holds_fractions(values):
        column.remarks.append("0.25 is read as 25%, since the training table holds percentages")
        distinct, positions = np.unique(values, return_inverse=True)
        # 0.07 * 100 is a little over 7, and may cross a threshold.
        return np.array([float(Decimal(repr(v)).scaleb(2)) for v in distinct.tolist()])[positions]
    return values


def _narrowed(values: np.ndarray, cells: pa.ChunkedArray) -> np.ndarray:
    """Whole numbers with no gaps become integers, however they were written."""
    if not np.array_equal(values, np.rint(values)):
        return values
    if np.abs(values).max() < 2**53:
        return values.astype(np.int64)
    try:
        return cells.cast(pa.int64()).to_numpy()  # a float would lose their last digits
    except pa.ArrowException:
        return values
