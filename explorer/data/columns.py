"""Decide what each column holds: numbers, dates or categories."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data import missing
from explorer.data.dates import DATE_PATTERN, parse_dates
from explorer.data.distinct import Distinct
from explorer.data.numbers import parse_numbers, plain_numbers
from explorer.data.options import ReadOptions
from explorer.data.questions import AmbiguousDates, StrayWords
from explorer.data.wording import counted, listed, quoted

_SAMPLE = 500  # values tried before the whole column is
_CELLS_NAMED = 3
_USUAL_GAPS = ("", "?", "NA", "N/A", "NaN", "nan", "null", "NULL", "#N/A")

Column = np.ndarray | Distinct  # finished numbers or dates, or text awaiting its missing words


class ColumnReader:
    """Types the columns of one table, and notes what it decides."""

    def __init__(
        self, options: ReadOptions, mark: str, places: Callable[[Sequence[int]], list[str]]
    ) -> None:
        self._options, self._mark, self._places = options, mark, places
        self._given_words = [word.strip() for word in options.missing_words or ()]
        self._words_among_numbers: set[str] = set()
        self._remarks: dict[str, list[str]] = {}

    def read(
        self, columns: dict[str, pa.ChunkedArray], kinds: dict[str, str]
    ) -> tuple[pd.DataFrame, list[str]]:
        """The typed table and the notes. `kinds` holds the types that are not to be guessed."""
        typed = {
            name: self._column(name, cells, kinds.get(name)) for name, cells in columns.items()
        }

        # Only now is it known which words this file uses for a missing number.
        if self._options.missing_words is None:
            words = {*missing.ANYWHERE, *self._words_among_numbers}
        else:
            words = {"", *self._given_words}
        found = set(self._words_among_numbers)
        for name, column in typed.items():
            if isinstance(column, Distinct):
                found |= column.used(column.among(words))
                for word in sorted(column.used(column.among(("na", "n/a", "none", "null"), True))):
                    if word not in words:
                        self._remark(name, f"{quoted(word)} is a category, not a missing value")
                typed[name] = column.to_categorical(words)

        notes = [
            f"{'Column' if len(names) == 1 else 'Columns'} {listed(names)}: {remark}."
            for remark, names in self._remarks.items()
        ]
        if found := found - {""}:
            notes.insert(0, f"Read {listed([quoted(word) for word in sorted(found)])} as missing.")
        return pd.DataFrame(typed, copy=False), notes

    def _remark(self, name: str, *remarks: str) -> None:
        for remark in remarks:
            self._remarks.setdefault(remark, []).append(quoted(name))

    def _column(self, name: str, cells: pa.ChunkedArray, kind: str | None) -> Column:
        if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
            cells = cells.cast(pa.timestamp("us"), safe=False)
            if kind in (None, "date"):
                return cells.to_numpy()
        if kind in (None, "number") and (numbers := self._quick_numbers(cells)) is not None:
            return _narrowed(numbers, cells)

        column = Distinct.of(cells)
        if kind == "category":
            return column
        gaps = column.among(missing.AMONG_NUMBERS, any_case=True) | column.among(self._given_words)
        texts = pc.if_else(gaps, None, column.texts)
        values = None
        if kind != "date":
            values = self._numbers(name, column, texts, forced=kind == "number")
        if values is None:
            values = self._dates(name, column, texts, forced=kind == "date")
        if values is None:
            return column
        self._words_among_numbers |= column.used(gaps)
        return _narrowed(values[column.codes], cells)

    def _quick_numbers(self, cells: pa.ChunkedArray) -> np.ndarray | None:
        """Most columns of numbers are bare, and too varied to gain from `Distinct`."""
        words = []
        if pa.types.is_string(cells.type):
            usual = pa.array([*_USUAL_GAPS, *self._given_words])
            for part in (cells[:_SAMPLE], cells):
                part = pc.ascii_trim_whitespace(part)
                gaps = pc.is_in(part, usual)
                words = part.filter(gaps).unique().to_pylist()
                plain = plain_numbers(pc.if_else(gaps, None, part) if words else part, self._mark)
                if plain is None:
                    return None
                numbers = plain
        elif _is_numeric(cells.type) and not self._given_words:
            numbers = cells.cast(pa.float64(), safe=False).to_numpy()
        else:
            return None
        if np.isinf(numbers).any() or np.isnan(numbers).all():
            return None
        self._words_among_numbers.update(words)
        return numbers

    def _numbers(
        self, name: str, column: Distinct, texts: pa.Array, forced: bool
    ) -> np.ndarray | None:
        firm = self._options.decimal is not None
        if not forced and np.isnan(parse_numbers(_sample(texts), self._mark).values).all():
            return None
        numbers = parse_numbers(texts, self._mark, firm)
        read = np.isfinite(numbers.values)
        stray = _is_present(texts) & ~read & (column.counts > 0)
        if stray.any() and not forced:
            cells = self._name_cells
            if np.isinf(numbers.values[stray]).all():
                raise StrayWords(
                    f"Column {quoted(name)} has an infinite value: {cells(column, stray)}. "
                    "Correct it, or read the column as numbers to count it as missing.",
                    name,
                )
            if _are_strays(column.counts[read], column.counts[stray]):
                raise StrayWords(
                    f"Column {quoted(name)} holds numbers, except for {cells(column, stray)}. "
                    "Read it as numbers, with those cells missing, or as categories.",
                    name,
                )
            if column.counts[read].sum() >= column.counts[stray].sum():
                example = quoted(texts[int(stray.argmax())])
                self._remark(name, f"read as categories, since codes like {example} are no numbers")
            return None
        self._accept(name, column, read, stray, "number")
        self._remark(name, *numbers.remarks)
        return np.where(read, numbers.values, np.nan)

    def _dates(
        self, name: str, column: Distinct, texts: pa.Array, forced: bool
    ) -> np.ndarray | None:
        if not forced and not pc.match_substring_regex(_sample(texts), DATE_PATTERN).true_count:
            return None
        dates = parse_dates(texts, self._options.day_first)
        read = ~np.isnat(dates.values)
        stray = _is_present(texts) & ~read & (column.counts > 0)
        if stray.any() and not forced:
            if column.counts[read].sum() >= column.counts[stray].sum():
                cells = self._name_cells(column, stray)
                self._remark(name, f"read as categories, since it holds dates except for {cells}")
            return None
        if dates.ambiguous:
            raise AmbiguousDates(
                f"In column {quoted(name)}, dates such as {quoted(dates.ambiguous)} could have "
                "the day or the month first. Say which."
            )
        self._accept(name, column, read, stray, "date")
        self._remark(name, "read as dates", *dates.remarks)
        return dates.values

    def _accept(
        self, name: str, column: Distinct, read: np.ndarray, stray: np.ndarray, kind: str
    ) -> None:
        """Where the user chose the type, cells of another type become missing."""
        if not stray.any():
            return
        cells = self._name_cells(column, stray)
        if not read.any():
            raise ValueError(f"Column {quoted(name)} holds no {kind}s. It has {cells}.")
        count = counted(column.counts[stray].sum(), "cell")
        self._remark(name, f"{count} with no {kind} counted as missing: {cells}")

    def _name_cells(self, column: Distinct, chosen: np.ndarray) -> str:
        rows = np.flatnonzero(chosen[column.codes])
        first = rows[:_CELLS_NAMED].tolist()
        named = [
            f"{quoted(column.texts[int(column.codes[row])])} ({place})"
            for row, place in zip(first, self._places(first), strict=True)
        ]
        return listed(named, len(rows))


def _are_strays(number_counts: np.ndarray, word_counts: np.ndarray) -> bool:
    """Whether words among numbers look like slips, not like codes ("B", "13 15") or "3+"."""
    numbers, words = number_counts.sum(), word_counts.sum()
    if len(number_counts) > 10:
        return bool(words <= 0.1 * numbers or (len(word_counts) <= 3 and words <= 4 * numbers))
    return bool(numbers > words and words <= max(2, 0.01 * numbers))


def _sample(texts: pa.Array) -> pa.Array:
    present = texts.drop_null()
    return present.take(np.arange(0, len(present), 1 + len(present) // _SAMPLE))


def _is_present(texts: pa.Array) -> np.ndarray:
    return texts.is_valid().to_numpy(zero_copy_only=False)


def _is_numeric(kind: pa.DataType) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)


def _narrowed(values: np.ndarray, cells: pa.ChunkedArray) -> np.ndarray:
    """Whole numbers with no gaps become integers, however they were written."""
    if values.dtype.kind != "f" or not np.array_equal(values, np.rint(values)):
        return values
    if np.abs(values).max() < 2**53:
        return values.astype(np.int64)
    try:
        return cells.cast(pa.int64()).to_numpy()  # long identifiers keep their last digits
    except pa.ArrowException:
        return values
