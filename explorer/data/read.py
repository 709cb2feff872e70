"""From the bytes of a file to a typed table. Whatever is wrong with a file is a ValueError."""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data import limits
from explorer.data.cells import Cells, filled_columns, spread_sample, trimmed
from explorer.data.errors import AmbiguousDates, StrayWords
from explorer.data.formats.arff import is_arff, read_arff
from explorer.data.formats.delimited import read_delimited
from explorer.data.formats.parquet import read_parquet
from explorer.data.formats.text import to_utf8
from explorer.data.formats.workbook import is_workbook, list_sheets, read_workbook
from explorer.data.infer.columns import ColumnReader
from explorer.data.infer.numbers import decimal_mark
from explorer.data.infer.rows import only_records, without_totals
from explorer.data.kinds import column_kind
from explorer.data.options import ReadOptions
from explorer.text.phrases import counted, listed, quoted

__all__ = [
    "AmbiguousDates",
    "Reading",
    "StrayWords",
    "adjust",
    "column_kind",
    "read_bytes",
    "read_new_rows",
    "read_table",
    "sheet_names",
]

_DEFAULTS = ReadOptions()
_SAMPLE_ROWS = 200


@dataclass(frozen=True, eq=False)
class Reading:
    table: pd.DataFrame
    notes: list[str]  # all that was decided, in plain sentences
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None


def read_table(source: str | os.PathLike[str] | IO[bytes], **options: Any) -> pd.DataFrame:
    """Read a CSV, text, Excel, OpenDocument, Parquet or ARFF table from a path or binary file.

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
    cells, sheets, sheet = _cells(data, options, least_columns=2)
    cells, positions = _records(cells, options, options.typed_names)
    if len(positions) < 2:
        advice = " If it should have more, choose the separator." if cells.separator else ""
        raise ValueError(
            f"The table has only one column, {quoted(next(iter(positions), ''))}, but a tree "
            f"needs a target and a feature.{advice}"
        )
    return replace(
        _finished(*_typed(cells, positions, options), options), sheets=sheets, sheet=sheet
    )


def read_new_rows(
    data: bytes, options: ReadOptions, kinds: Mapping[str, str]
) -> tuple[Reading, pd.DataFrame]:
    """The features among rows to predict, typed as in training, and every cell as written."""
    named = replace(options, types=tuple(kinds.items()))  # these names prove a header
    cells, _, _ = _cells(data, named, least_columns=1)
    cells, positions = _records(cells, options, cells.names)
    # Numbers are not forced, as that would turn a mistyped one into a gap without asking.
    forced = [(name, kind) for name, kind in kinds.items() if kind != "number"]
    features = {name: at for name, at in positions.items() if name in kinds}
    table, notes = _typed(cells, features, replace(options, types=(*forced, *options.types)))
    as_written = pa.table({name: cells.columns[at] for name, at in positions.items()})
    return Reading(table, notes), as_written.to_pandas(integer_object_nulls=True)


def sheet_names(data: bytes) -> list[str]:
    """The sheets of a workbook. Any other file, and an unreadable one, has none."""
    try:
        return list_sheets(data) if is_workbook(data) else []
    except ValueError:
        return []


def adjust(table: pd.DataFrame, options: ReadOptions) -> Reading:
    """Apply `types` and `drop_duplicates` to a table that is typed already."""
    kinds = _chosen_kinds(options, list(table))
    changed = {
        name: pa.Table.from_pandas(table[[name]], preserve_index=False).column(0)
        for name, kind in kinds.items()
        if kind != column_kind(table[name])
    }
    reader = ColumnReader(ReadOptions(day_first=options.day_first), ".", Cells([], [], []).places)
    typed, notes = reader.read(changed, kinds)
    table = table.reset_index(drop=True)
    for name in typed:
        table[name] = typed[name]
    return _finished(table, notes, options)


def _cells(
    data: bytes, options: ReadOptions, least_columns: int
) -> tuple[Cells, list[str], str | None]:
    """The cells, and for a workbook its sheets and the one that was read."""
    limits.check_bytes(len(data))
    if is_workbook(data):
        return read_workbook(data, options, least_columns)
    if data.startswith(b"PAR1\x15") or (data.startswith(b"PAR1") and data.endswith(b"PAR1")):
        return read_parquet(data), [], None
    text, note = to_utf8(data, options.encoding)
    if is_arff(text):
        cells = read_arff(text.decode())
    else:
        cells = read_delimited(text, options, least_columns)
    cells.notes.insert(0, note)
    return cells, [], None


def _records(
    cells: Cells, options: ReadOptions, wanted: Collection[str]
) -> tuple[Cells, dict[str, int]]:
    """The rows that hold data, and the position of each column that is filled or `wanted`."""
    cells = only_records(cells)
    if not len(cells.columns[0]):
        raise ValueError("The file has a header but no rows of data.")
    mark = options.decimal or cells.mark or _file_decimal_mark(cells)
    if mark == ",":
        cells.notes.append("Numbers are read with a decimal comma.")
    cells = replace(without_totals(cells, mark), mark=mark)
    return cells, filled_columns(cells, {*wanted} - {""})


def _typed(
    cells: Cells, positions: dict[str, int], options: ReadOptions
) -> tuple[pd.DataFrame, list[str]]:
    columns = {name: cells.columns[at] for name, at in positions.items()}
    kinds = {name: cells.declared[at] for name, at in positions.items() if at in cells.declared}
    kinds |= _chosen_kinds(options, list(columns))
    table, notes = ColumnReader(options, cells.mark or ".", cells.places).read(columns, kinds)
    return table, cells.notes + notes


def _file_decimal_mark(cells: Cells) -> str:
    """The mark for values like 1.234, which fit both: the one that other values prove."""
    samples = [trimmed(spread_sample(column, _SAMPLE_ROWS)) for column in cells.columns]
    if mark := decimal_mark(samples):
        return mark
    either = pa.concat_arrays(samples)
    either = either.filter(pc.match_substring_regex(either, r"^-?[1-9]\d{0,2}[.,]\d{3}$"))
    if not len(either) or cells.separator == ",":
        return "."
    # Spreadsheets separate with semicolons where the comma is the decimal mark.
    example = either[0].as_py()
    mark = "," if cells.separator == ";" and "," in example else "."
    whole = re.sub("[.,]", "", example)
    meaning = "a decimal number" if mark in example else f"the whole number {whole}"
    cells.notes.append(f"{quoted(example)} is read as {meaning}. If wrong, set the decimal mark.")
    return mark


def _chosen_kinds(options: ReadOptions, names: list[str]) -> dict[str, str]:
    # A type may outlive its column when the user changes the sheet or the header.
    return {name: kind for name, kind in options.types if name in names}


def _finished(table: pd.DataFrame, notes: list[str], options: ReadOptions) -> Reading:
    for name, kind in dict(options.types).items():
        if name in table:
            notes.append(f"Column {quoted(name)} has the type {kind}, as chosen.")
    if absent := [quoted(name) for name, _ in options.types if name not in table]:
        notes.append(f"Ignored the type chosen for {listed(absent)}: there is no such column.")
    if options.drop_duplicates:
        unique = table.drop_duplicates(ignore_index=True)
        notes.append(f"Left out {counted(len(table) - len(unique), 'duplicate row')}.")
        table = unique
    return Reading(table, notes)
