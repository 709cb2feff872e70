"""Decide what each column holds: numbers, dates or categories."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data.cells import spread_sample
from explorer.data.errors import AmbiguousDates, StrayWords
from explorer.data.infer import missing
from explorer.data.infer.arrow_casts import cast_dates, cast_numbers
from explorer.data.infer.dates import DATE_PATTERN, parse_dates
from explorer.data.infer.distinct import Distinct
from explorer.data.infer.numbers import parse_numbers
from explorer.data.options import ReadOptions
from explorer.text.phrases import counted, listed, quoted

_SAMPLE = 500  # values tried before the whole column is
_CELLS_NAMED = 3

Column = np.ndarray | Distinct  # finished numbers or dates, or text awaiting its missing words


class ColumnReader:
    """Types the columns of one table, and notes what it decides."""

    def __init__(
        self, options: ReadOptions, mark: str, places: Callable[[Sequence[int]], list[str]]
    ) -> None:
        self._options, self._mark, self._places = options, mark, places
        self._given_words = [word.strip() for word in options.missing_words or ()]
        self._words_among_numbers: set[str] = set()
        self._words_among_text: set[str] = set()
        self._remarks: dict[str, list[str]] = defaultdict(list)

    def read(
        self, columns: dict[str, pa.ChunkedArray], kinds: dict[str, str]
    ) -> tuple[pd.DataFrame, list[str]]:
        """The typed table and the notes. `kinds` holds the types that are not to be guessed."""
        with ThreadPoolExecutor(pa.cpu_count()) as pool:  # Arrow's kernels release the GIL
            read = pool.map(self._column, columns, columns.values(), map(kinds.get, columns))
            typed = dict(zip(columns, read, strict=True))
            # Only now is it known which words this file uses for a missing number.
            texts = {name: text for name, text in typed.items() if isinstance(text, Distinct)}
            categories = pool.map(self._categories, texts, texts.values())
            typed |= dict(zip(texts, categories, strict=True))
        return pd.DataFrame(typed, copy=False), self._notes(columns)

    def _notes(self, names: Iterable[str]) -> list[str]:
        notes = []
        if words := sorted((self._words_among_numbers | self._words_among_text) - {""}):
            notes.append(f"Read {listed([quoted(word) for word in words])} as missing.")
        named = defaultdict(list)
        for name in names:
            for remark in self._remarks[name]:
                named[remark].append(quoted(name))
        return notes + [
            f"{'Column' if len(names) == 1 else 'Columns'} {listed(names)}: {remark}."
            for remark, names in named.items()
        ]

    def _remark(self, name: str, *remarks: str) -> None:
        self._remarks[name] += remarks

    def _categories(self, name: str, column: Distinct) -> pd.api.extensions.ExtensionArray:
        if self._options.missing_words is None:
            gaps = column.among([*missing.ANYWHERE, *self._words_among_numbers])
        else:
            gaps = column.among(["", *self._given_words])
        self._words_among_text.update(column.used(gaps))
        doubtful = column.among(("na", "n/a", "none", "null"), any_case=True) & ~gaps
        for word in sorted(column.used(doubtful)):
            self._remark(name, f"{quoted(word)} is a category, not a missing value")
        values = column.to_pandas(gaps)
        if len(column.texts) <= _SAMPLE and (alike := _alike(values.categories)):
            self._remark(name, f"{listed(alike)} look alike, but are different categories")
        return values

    def _column(self, name: str, cells: pa.ChunkedArray, kind: str | None) -> Column:
        if kind in (None, "number") and (
            bare := cast_numbers(cells, self._mark, self._given_words)
        ):
            numbers, words = bare
            if not np.isnan(numbers).all():
                self._words_among_numbers.update(words)
                return _narrowed(numbers, cells)
        bare_allowed = kind in (None, "date") and not self._given_words
        if bare_allowed and (dates := cast_dates(cells)) is not None:
            self._remark(name, "read as dates")
            return dates

        column = Distinct.of(cells)
        if kind == "category":
            return column
        gaps = column.among(missing.AMONG_NUMBERS, any_case=True) | column.among(self._given_words)
        texts = pc.if_else(gaps, None, column.texts) if gaps.any() else column.texts
        values = None
        if kind != "date":
            values = self._numbers(name, column, texts, forced=kind == "number")
        if values is None:
            values = self._dates(name, column, texts, forced=kind == "date")
        if values is None:
            return column
        self._words_among_numbers.update(column.used(gaps))
        return _narrowed(values[column.codes], cells)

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


def _alike(categories: Iterable[str]) -> list[str]:
    """The first few that differ only in case, spaces, letter width or a closing full stop."""
    spellings = defaultdict(list)
    for category in categories:
        plain = "".join(unicodedata.normalize("NFKC", category).casefold().split())
        spellings[plain.removesuffix(".")].append(quoted(category))
    return next((group for group in spellings.values() if len(group) > 1), [])


def _sample(texts: pa.Array) -> pa.Array:
    return spread_sample(pa.chunked_array([texts.drop_null()]), _SAMPLE)


def _is_present(texts: pa.Array) -> np.ndarray:
    return texts.is_valid().to_numpy(zero_copy_only=False)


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
