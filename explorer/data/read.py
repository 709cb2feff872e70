"""From the bytes of a file to a typed table. Whatever is wrong with a file is a ValueError."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

import pandas as pd
import pyarrow as pa

from explorer.data import limits
from explorer.data.cells import Cells, filled_columns
from explorer.data.column_format import ColumnFormat, Formats
from explorer.data.errors import ChoiceNeeded
from explorer.data.formats.any_format import read_cells, reading_bytes, sheet_names
from explorer.data.infer.categories import category_format
from explorer.data.infer.decimal_mark import find_mark, trained_mark
from explorer.data.infer.number_column import holds_fractions
from explorer.data.infer.rows import only_records, without_rows
from explorer.data.infer.summaries import summary_rows
from explorer.data.infer.table import type_columns
from explorer.data.kinds import column_kind
from explorer.data.one_cell import tidy_name
from explorer.data.options import ReadOptions
from explorer.text.phrases import counted, listed, quoted

__all__ = [
    "ChoiceNeeded",
    "Reading",
    "adjust",
    "read_bytes",
    "read_new_rows",
    "read_table",
    "reading_bytes",
    "sheet_names",
]

_DEFAULTS = ReadOptions()


@dataclass(frozen=True, eq=False)
class Reading:
    table: pd.DataFrame
    notes: list[str]  # all that was decided, in plain sentences
    formats: Formats = field(default_factory=dict)
    sheets: list[str] = field(default_factory=list)  # of a workbook, or the tables in a ZIP
    sheet: str | None = None
    target: str | None = None  # if the file declares one
    excluded: dict[str, str] = field(default_factory=dict)  # by the file, each with its reason
    encoding: str | None = None  # of text that is not Unicode
    encoding_assumed: bool = False
    sample_words: list[str] = field(default_factory=list)  # as read in that encoding
    left_out: dict[str, str] = field(default_factory=dict)  # a sentence for each kind of rows
    separator: str | None = None  # of a text file
    decimal: str | None = None  # if the file settled it


def read_table(source: str | os.PathLike[str] | IO[bytes], **options: Any) -> pd.DataFrame:
    """Read a CSV, Excel, ODS, Parquet, JSON, ARFF or zipped table from a path or file.

    The keyword options are the fields of `ReadOptions`. ValueError names what is wrong.
    """
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).open("rb") as file:
                return read_table(file, **options)
        except OSError as error:
            raise ValueError(f"Cannot read {source}: {error.strerror}.") from None
    if source.seekable():
        source.seek(0)  # an upload may have been read before
    data = source.read(limits.LIMITS.megabytes * limits.MEGABYTE + 1)
    if not isinstance(data, bytes):
        raise ValueError('Open the file in binary mode, with "rb", or give its path.')
    return read_bytes(data, ReadOptions(**options)).table


def read_bytes(data: bytes, options: ReadOptions = _DEFAULTS) -> Reading:
    """Read a table whose format is told from its content."""
    cells = _records(read_cells(data, options, {}), options, {})
    positions = filled_columns(cells, options.typed_names)
    if len(positions) < 2:
        advice = " If it should have more, choose the separator." if cells.separator else ""
        raise ValueError(
            f"The table has only one column, {quoted(next(iter(positions), ''))}, but a tree "
            f"needs a target and a feature.{advice}"
        )
    reading = _finished(_typed(cells, positions, options, {}), options)
    del cells
    pa.default_memory_pool().release_unused()  # Arrow would keep many times the table's size
    return reading


def read_new_rows(
    data: bytes,
    options: ReadOptions,
    training: Reading,
    names: Collection[str],
    target: str | None = None,
) -> tuple[Reading, pd.DataFrame]:
    """Those of `names` and `target` that the file has, read as in training, and all as written."""
    # As text, the columns that the tree does not use have no say in the decimal mark.
    trained = {
        name: column if name in names else replace(column, kind="category")
        for name, column in training.formats.items()
    }
    options = replace(options, assumed_encoding=training.encoding or options.assumed_encoding)
    cells = read_cells(data, options, trained)
    absent = {
        tidy_name(written).casefold(): name
        for name, column in trained.items()
        for written in (name, column.heading or name)
        if name not in cells.names
    }
    cells.names = [n if n in trained else absent.get(n.casefold(), n) for n in cells.names]
    cells = _records(cells, options, trained)
    positions = filled_columns(cells, {*cells.names} - {""})
    wanted = {name: at for name, at in positions.items() if name in (*names, target)}
    as_written = pa.table({name: cells.columns[at] for name, at in positions.items()})
    reading = _typed(cells, wanted, options, training.formats)
    return reading, as_written.to_pandas(integer_object_nulls=True)


def adjust(table: pd.DataFrame, options: ReadOptions = _DEFAULTS) -> Reading:
    """The reading of a table that is typed already, with `types` and `drop_duplicates` applied."""
    table = table.reset_index(drop=True)
    names = [n for n, kind in options.types if n in table and kind != column_kind(table[n])]
    cells = Cells(names, pa.Table.from_pandas(table[names], preserve_index=False).columns, [])
    chosen = ReadOptions(day_first=options.day_first, types=options.types)
    retyped = _typed(cells, {name: at for at, name in enumerate(names)}, chosen, {})
    for name in names:
        table[name] = retyped.table[name]
    formats = {name: retyped.formats.get(name) or _format_of(table[name]) for name in table}
    return _finished(Reading(table, retyped.notes, formats), options)


def _format_of(column: pd.Series) -> ColumnFormat:
    kind = column_kind(column)
    if kind == "category":
        return category_format(column.astype("category").cat.categories.astype("str"))
    if kind == "number":
        return ColumnFormat(kind, holds_fractions=holds_fractions(column.to_numpy(float)))
    return ColumnFormat(kind)


def _records(cells: Cells, options: ReadOptions, trained: Formats) -> Cells:
    """The rows that hold data, with the decimal mark settled."""
    cells = only_records(cells, options)
    if not len(cells.columns[0]):
        raise ValueError("The file has a header but no rows of data.")
    cells.mark = (
        cells.mark
        or options.decimal
        or find_mark(cells.names, cells.columns, cells.separator, options, trained)
    )
    mark = cells.mark or trained_mark(trained) or "."
    if mark == ",":
        cells.notes.append("Numbers are read with a decimal comma.")
    return without_rows(cells, {"summaries": summary_rows(cells, mark, options)}, options)


def _typed(
    cells: Cells, positions: dict[str, int], options: ReadOptions, trained: Formats
) -> Reading:
    table, formats, notes = type_columns(cells, positions, options, trained)
    roles = {name: cells.roles[at] for name, at in positions.items() if at in cells.roles}
    target = next((name for name, role in roles.items() if role == "target"), None)
    return Reading(
        table,
        [*cells.notes, *cells.left_out.values(), *notes],
        formats,
        cells.sheets,
        cells.sheet,
        target,
        excluded={
            name: f"marked as {role} in the file" for name, role in roles.items() if name != target
        },
        encoding=cells.encoding,
        encoding_assumed=cells.encoding is not None and options.encoding is None,
        sample_words=cells.sample_words,
        left_out=cells.left_out,
        separator=cells.separator,
        decimal=cells.mark,
    )


def _finished(reading: Reading, options: ReadOptions) -> Reading:
    table, notes = reading.table, reading.notes
    for name, kind in dict(options.types).items():
        if name in table:
            notes.append(f"Column {quoted(name)} has the type {kind}, as chosen.")
    if absent := [quoted(name) for name, _ in options.types if name not in table]:
        notes.append(f"Ignored the type chosen for {listed(absent)}: there is no such column.")
    if options.drop_duplicates:
        unique = table.drop_duplicates(ignore_index=True)
        notes.append(f"Left out {counted(len(table) - len(unique), 'duplicate row')}.")
        table = unique
    return replace(reading, table=table)
