"""Type the columns of a table, note what was decided, and ask what the file leaves open."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import repeat

import pandas as pd

from explorer.data.cells import Cells
from explorer.data.column_format import ColumnFormat, Formats
from explorer.data.errors import ChoiceNeeded
from explorer.data.infer.categories import read_categories
from explorer.data.infer.column import Column
from explorer.data.infer.dates import read_dates, read_iso_dates
from explorer.data.infer.number_column import read_numbers, read_plain_numbers
from explorer.data.one_cell import tidy_name
from explorer.data.options import ReadOptions
from explorer.text.phrases import listed, quoted

_THREADS = 2  # each one more holds the working copies of one more column
# Tried in turn until one fits. A column that none fits holds categories.
_READERS = (
    ("number", read_plain_numbers),
    ("date", read_iso_dates),
    ("number", read_numbers),
    ("date", read_dates),
)


def type_columns(
    cells: Cells, positions: dict[str, int], options: ReadOptions, trained: Formats
) -> tuple[pd.DataFrame, dict[str, ColumnFormat], list[str]]:
    """The typed table, each column's format, and notes."""
    columns = [
        Column(name, cells, at, options, trained.get(name)) for name, at in positions.items()
    ]
    with ThreadPoolExecutor(_THREADS) as pool:  # Arrow's kernels release the GIL
        list(pool.map(_read_numbers_or_dates, columns))
        _ask_about_strays(columns, options, is_training=not trained)
        _ask_about_dates(columns, options)
        # Only now is it known which words this file uses for a missing number.
        words = {word for column in columns for word in column.gap_words}
        list(pool.map(read_categories, [c for c in columns if c.values is None], repeat(words)))
    table = pd.DataFrame({column.name: column.values for column in columns}, copy=False)
    formats = {
        c.name: replace(
            c.format,
            heading=_heading(cells, positions[c.name], c.name),
            has_merged_cells=positions[c.name] in cells.merged,
            missing_words=tuple(sorted({*c.gap_words, *c.missing_words} - {""})),
        )
        for c in columns
    }
    return table, formats, _notes(columns)


def _heading(cells: Cells, at: int, name: str) -> str | None:
    """What other programs call the column, if not `name`. They tell repeated ones apart in
    their own ways."""
    heading = cells.headings[at] if at < len(cells.headings) else name
    is_tidied = tidy_name(heading) == tidy_name(name)
    is_joined = name.startswith(f"{tidy_name(heading)} (") and "second_header" in cells.left_out
    is_joined = is_joined and list(cells.headings).count(heading) == 1
    return heading if heading != name and (is_tidied or is_joined) else None


def _read_numbers_or_dates(column: Column) -> None:
    for kind, read in _READERS:
        if column.kind in (None, kind) and read(column):
            return


def _ask_about_strays(columns: list[Column], options: ReadOptions, is_training: bool) -> None:
    doubtful = [column for column in columns if column.strays]
    if not doubtful:
        return
    message = " ".join(f"Column {quoted(c.name)} {c.strays}." for c in doubtful[:3])
    if more := [quoted(column.name) for column in doubtful[3:]]:
        message += f" The same goes for {listed(more)}."
    kinds: dict[str, str] = {column.name: column.format.kind for column in doubtful}
    answers = {"Treat those cells as missing": options.with_types(kinds)}
    advice = "Correct those cells, or treat them as missing."
    if is_training:
        which = "the column" if len(doubtful) == 1 else "those columns"
        answers[f"Read {which} as categories"] = options.with_types(
            dict.fromkeys(kinds, "category")
        )
        advice = f"Treat those cells as missing, or read {which} as categories."
    raise ChoiceNeeded(f"{message} {advice}", answers)


def _ask_about_dates(columns: list[Column], options: ReadOptions) -> None:
    for column in columns:
        if column.ambiguous_date:
            raise ChoiceNeeded(
                f"In column {quoted(column.name)}, dates such as {quoted(column.ambiguous_date)} "
                "could have the day or the month first. Say which.",
                {
                    "Day first": replace(options, day_first=True),
                    "Month first": replace(options, day_first=False),
                },
            )


def _notes(columns: list[Column]) -> list[str]:
    notes = []
    if words := sorted({word for column in columns for word in column.gap_words} - {""}):
        notes.append(f"Read {listed([quoted(word) for word in words])} as missing.")
    named = defaultdict(list)
    for column in columns:
        for remark in column.remarks:
            named[remark].append(quoted(column.name))
    return notes + [
        f"{'Column' if len(names) == 1 else 'Columns'} {listed(names)}: {remark}."
        for remark, names in named.items()
    ]
