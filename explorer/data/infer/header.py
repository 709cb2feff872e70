"""Find, in the first rows of a file, the title, the column names and the start of the data."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data.cells import PADDING
from explorer.data.infer import missing
from explorer.data.infer.dates import DATE_PATTERN
from explorer.data.infer.distinct import Distinct
from explorer.data.infer.numbers import parse_numbers
from explorer.data.limits import check_shape
from explorer.data.options import ReadOptions
from explorer.text.phrases import counted, quoted

HEAD_ROWS = 100  # how many non-empty rows the layout is judged from
_MOST_TITLE_ROWS = 50


@dataclass(frozen=True)
class Layout:
    names: list[str]  # one for each field of a data row; blank where the file gives none
    first_data_row: int
    notes: list[str]


def is_empty(row: Sequence[str]) -> bool:
    return not any(cell.strip(PADDING) for cell in row)


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    """The commonest number of fields; of equally common ones, the first that is not a title's."""
    counts = Counter(len(row) for row in rows if len(row) > 1)
    return max(counts, key=counts.__getitem__, default=1)


def find_layout(
    rows: Sequence[Sequence[str]], options: ReadOptions, trained: Collection[str]
) -> Layout:
    """`trained` holds the training table's column names, if these are new rows."""
    if not rows:
        raise ValueError("The file is empty.")
    check_shape(0, max(map(len, rows)))
    head = _Head(rows)
    start = head.count_title_rows()
    notes = []
    if start:
        title = quoted(next(cell for cell in head.texts[0] if cell))
        notes.append(f"Skipped {counted(start, 'line')} above the table, starting with {title}.")
    header = options.header
    if header is None:
        is_named = not options.typed_names.union(trained).isdisjoint(head.texts[start])
        numbered = trained and all(re.fullmatch(r"column \d+", name) for name in trained)
        header = is_named or (not numbered and head.is_header(start))
    if not header:
        notes.append("There is no header row, so the columns are numbered.")
        return Layout([""] * usual_width(rows[start:]), start, notes)

    names = list(head.texts[start, : len(rows[start])])
    start += 1
    if start < len(rows) and all(re.fullmatch(r"(:?[-=]+:?)?", c) for c in head.texts[start]):
        start += 1  # the rule under a typed header
    elif head.is_units_row(start):
        units = [cell.strip("()[]").removesuffix("-") for cell in head.texts[start]]
        names = [f"{n} ({u})" if n and u else n or u for n, u in zip(names, units, strict=False)]
        notes.append("The row under the header holds no data, so it is joined to the names.")
        start += 1
    names = [unicodedata.normalize("NFC", " ".join(name.split())) for name in names]
    fitted = _fit_names(names, rows[start:])
    if fitted == ["", *names]:
        notes.append("Each row has one cell more than the header, so the first is a row name.")
    return Layout(fitted, start, notes)


def _fit_names(names: list[str], body: Sequence[Sequence[str]]) -> list[str]:
    """Add or drop a blank name if every row has more or fewer fields than the header."""
    width = usual_width(body)
    if width == len(names) + 1 and all(len(row) == width for row in body):
        if is_empty([row[-1] for row in body]):
            return [*names, ""]
        if len({row[0] for row in body}) == len(body) > 1:
            return ["", *names]  # R's write.table gives the row names no heading
    return names[:width] if 1 < width < len(names) and is_empty(names[width:]) else names


class _Head:
    """The first rows as a grid that knows which cells are values: numbers or dates."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        self.lengths = np.array([len(row) for row in rows])
        self.width = usual_width(rows)
        self.texts = np.full((len(rows), self.lengths.max()), "", dtype=object)
        for padded, row in zip(self.texts, rows, strict=True):
            padded[: len(row)] = [cell.strip(PADDING) for cell in row]
        self.filled = self.texts != ""

        flat = pa.array(self.texts.ravel(), pa.string())
        # "3 kg" is a value too.
        amounts = pc.replace_substring_regex(flat, r"(\d) \pL{1,3}$", r"\1")
        is_value = pc.match_substring_regex(flat, DATE_PATTERN).to_numpy(zero_copy_only=False)
        for mark in ".,":
            is_value = is_value | ~np.isnan(parse_numbers(amounts, mark, firm=True).values)
        is_gap = missing.among_numbers(Distinct(flat, np.arange(len(flat))))
        self.values = is_value.reshape(self.texts.shape)
        self.words = ~self.values & ~is_gap.reshape(self.texts.shape)

    def count_title_rows(self) -> int:
        counts = self.filled.sum(axis=1)
        last = min(_MOST_TITLE_ROWS, len(counts) - 1)
        start = 0
        while start < last and counts[start:].max() > 1 and self._is_remark(start):
            start += 1
        # A title may fill several cells. The header is then a later row that fills more.
        fullest = counts[start:].max()
        for row in range(start + 1, last):
            if counts[start:row].max() >= fullest:
                break
            if counts[row] > counts[start:row].max() and counts[row] >= fullest - 1:
                if self._heads_values(row) and not self._heads_all_values(start, below=row):
                    return row
                if self.lengths[start:row].max() < self.width - 1:
                    return row
        return start

    def is_header(self, row: int) -> bool:
        if row == len(self.texts) - 1 or self.lengths[row] == self.width - 1:
            return bool(self.words[row].any())
        columns = self._value_columns(row)
        # Among text, a name does not come again in its own column, but a category does.
        recurs = (self.texts[row + 1 :] == self.texts[row]).any(axis=0)
        if words := self.words[row, columns].sum():
            is_slip = words < self.values[row, columns].sum() and (recurs & self.words[row]).any()
            return not is_slip
        if self.filled[row, columns].any():
            return self._is_numbered_header(row, columns)
        return bool(recurs[self.filled[row]].mean() <= 0.5)

    def is_units_row(self, row: int) -> bool:
        if row >= len(self.texts) - 1 or self.values[row].any():
            return False
        columns = self._value_columns(row) & ~self.words[row + 1 :].any(axis=0)
        units = self.texts[row, columns & self.words[row]]
        # One word across the row, such as "unknown", is more likely a record with gaps.
        marked = len(units) > 0 and all(unit[0] in "([$€£%°" for unit in units)
        return marked or (len(set(units)) > 1 and 2 * len(units) > columns.sum())

    def _is_remark(self, row: int) -> bool:
        first, count = self.texts[row, 0], self.filled[row].sum()
        if count == 1 and self.lengths[row] == 1:
            return True
        if first.startswith("#") and self.lengths[row] != self.width:
            return True
        if first.endswith(":") and count == 2 and not self._heads_all_values(row, below=row):
            return True
        used = self.filled[row:].any(axis=0)
        alone = count == 1 and self.words[row].any()
        # In a table of two columns, a lone word may be a header with one name blank.
        return bool(alone and (used.sum() > 2 or self._heads_values(row + 1)))

    def _value_columns(self, row: int) -> np.ndarray:
        return self.values[row + 1 :].sum(axis=0) > self.words[row + 1 :].sum(axis=0)

    def _heads_values(self, row: int) -> bool:
        columns = self._value_columns(row)
        return bool(2 * self.words[row, columns].sum() > columns.sum())

    def _heads_all_values(self, row: int, below: int) -> bool:
        columns = self._value_columns(below)
        return bool(columns.sum() > 1 and self.words[row, columns].all())

    def _is_numbered_header(self, row: int, columns: np.ndarray) -> bool:
        """Whether the names are pandas' 0, 1, 2 or a run of years."""

        def counts_columns(texts: np.ndarray) -> bool:
            cells = [cell for cell in texts[columns] if cell]
            if len(cells) < 2 or not all(re.fullmatch("[0-9]{1,4}", cell) for cell in cells):
                return False
            numbers = [int(cell) for cell in cells]
            years = all(1900 <= a < b <= 2100 for a, b in pairwise(numbers))
            named = [cell for cell in texts if cell]
            return years or (len(named) > 2 and named == [str(n) for n in range(len(named))])

        return counts_columns(self.texts[row]) and not counts_columns(self.texts[row + 1])
