"""Read a sheet of an Excel or OpenDocument workbook."""

import datetime
import io
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import pyarrow as pa

from explorer.data.cells import Cells, columns_from_rows
from explorer.data.column_format import Formats
from explorer.data.formats.archive import is_archive, is_zip
from explorer.data.formats.workbook_size import HAS_PASSWORD
from explorer.data.infer.decimal_mark import find_mark, trained_mark
from explorer.data.infer.header import HEAD_ROWS, find_layout, is_empty
from explorer.data.limits import check_shape, check_unpacked_bytes
from explorer.data.options import ReadOptions
from explorer.text.phrases import listed, quoted

_XLS = b"\xd0\xcf\x11\xe0"
_MOST_COVER_ROWS = 100

_Merges = list[tuple[tuple[int, int], tuple[int, int]]]  # the first and last row and column


def is_workbook(data: bytes) -> bool:
    return data.startswith(_XLS) or (is_zip(data) and not is_archive(data))


def list_sheets(data: bytes) -> list[str]:
    with _opened(data) as workbook:
        return _worksheets(workbook)


def read_workbook(data: bytes, name: str | None, options: ReadOptions, trained: Formats) -> Cells:
    with _opened(data) as workbook:
        names = _worksheets(workbook)
        if name not in (None, *names):
            raise ValueError(
                f"The workbook has no sheet {quoted(name)}. "
                f"It has {listed(list(map(quoted, names)))}."
            )
        has_merges = not is_zip(data) or b"xl/workbook.xml" in data  # Calamine gives none for ODS
        load = partial(workbook.get_sheet_by_name, load_merged_cells=has_merges)
        choices = names if name is None else [name]
        sheet = _likeliest_sheet(load, choices, _hidden(workbook), trained)
        if sheet is not None:
            merges = sheet.merged_cell_ranges if has_merges else []
            cells = _read_sheet(sheet, merges, options, trained)
            return replace(cells, sheets=names, sheet=sheet.name)
    where = "The workbook" if name is None else f"The sheet {quoted(name)}"
    raise ValueError(f"{where} has no table: it is empty, or has only one row or one column.")


def _likeliest_sheet(
    load: Callable[[str], Any], names: list[str], hidden: set[str], trained: Formats
) -> Any:
    """The first sheet with a table, passing over covers and lists of variables, which are small.

    For new rows it is the first that has the most of the training table's columns.
    """
    sizes: dict[str, int] = {}
    known_columns, sheet = {}, None
    for name in names:
        if sizes and name in hidden:
            break
        del sheet  # one sheet in memory at a time
        sheet = load(name)
        if sheet.height > 1 and sheet.width > (0 if trained else 1):
            sizes[name] = sheet.height * sheet.width
            head = sheet.to_python(nrows=HEAD_ROWS) if trained else [[]]
            known_columns[name] = max(len(trained.keys() & set(map(str, row))) for row in head)
            if sheet.height > _MOST_COVER_ROWS and not trained:
                break
    if sheet is None or not sizes:
        return None
    large = [name for name in sizes if trained or 4 * sizes[name] > max(sizes.values())]
    chosen = max(large, key=known_columns.__getitem__)
    if chosen == sheet.name:
        return sheet
    del sheet
    return load(chosen)


@contextmanager
def _opened(data: bytes) -> Iterator[Any]:
    import python_calamine as calamine

    try:
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            yield workbook
    except calamine.PasswordError:
        raise ValueError(HAS_PASSWORD) from None
    except BaseException as error:
        damage = (calamine.CalamineError, OSError, OverflowError)
        # A panic in Calamine's Rust has no importable class, and is no Exception.
        if isinstance(error, damage) or type(error).__name__ == "PanicException":
            raise ValueError(f"The file is damaged or is no workbook: {error}") from None
        raise


def _worksheets(workbook: Any) -> list[str]:
    """Visible sheets first."""
    from python_calamine import SheetTypeEnum

    names = [s.name for s in workbook.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    return sorted(names, key=_hidden(workbook).__contains__)


def _hidden(workbook: Any) -> set[str]:
    from python_calamine import SheetVisibleEnum

    return {s.name for s in workbook.sheets_metadata if s.visible != SheetVisibleEnum.Visible}


def _read_sheet(sheet: Any, merges: _Merges, options: ReadOptions, trained: Formats) -> Cells:
    check_shape(sheet.height - 1, sheet.width)
    texts = ([_as_text(cell, ".") for cell in row] for row in _rows(sheet, merges))
    head = list(islice((each for each in enumerate(texts) if not is_empty(each[1])), HEAD_ROWS))
    layout = find_layout([row for _, row in head], options, trained)
    start = head[layout.first_data_row][0] if head[layout.first_data_row :] else head[-1][0] + 1
    # Only numbers that are stored as text have a decimal mark.
    columns = zip(*islice(_rows(sheet, merges), start, start + HEAD_ROWS), strict=True)
    typed = [
        pa.chunked_array([[c for c in each if isinstance(c, str)]], "string") for each in columns
    ]
    mark = options.decimal or find_mark(layout.names, typed, None, options, trained)
    mark = mark or trained_mark(trained) or "."
    body = ([_as_text(cell, mark) for cell in row] for row in _rows(sheet, merges))
    return Cells(
        layout.names,
        columns_from_rows(islice(body, start, None), len(layout.names)),
        [f"Read the sheet {quoted(sheet.name)}.", *layout.notes],
        lambda rows: [f"row {start + row + 1:,}" for row in rows],
        headings=head[layout.header_row][1],
        mark=mark,
        from_workbook=True,
        merged={
            left - sheet.start[1] for (top, left), (bottom, _) in merges if bottom > max(top, start)
        },
        left_out=layout.left_out,
    )


def _rows(sheet: Any, merges: _Merges) -> Iterator[list[Any]]:
    """A cell that is merged over several rows is in each of them that has a cell of its own."""
    last_rows = defaultdict(list)
    for (top, left), (bottom, _) in merges:
        if 0 <= left - sheet.start[1] < sheet.width:
            last_rows[top].append((left - sheet.start[1], bottom))
    merged: dict[int, tuple[Any, int]] = {}
    copied = 0
    for number, row in enumerate(sheet.iter_rows(preserve_errors=True)):
        merged = {at: each for at, each in merged.items() if number <= each[1]}
        for at, (cell, _) in merged.items() if any(cell != "" for cell in row) else ():
            row[at] = cell
            copied += len(str(cell))
            check_unpacked_bytes(copied)
        merged |= {at: (row[at], bottom) for at, bottom in last_rows.get(number, ())}
        yield row


def _as_text(cell: Any, mark: str) -> str:
    """Cells become text, so that a sheet is read by the same rules as its CSV export."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", mark)
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, int | datetime.date | datetime.time):
        return str(cell)
    if isinstance(cell, datetime.timedelta):
        hours, rest = divmod(abs(cell), datetime.timedelta(hours=1))
        return f"{'-' * (cell.days < 0)}{hours}{str(rest)[1:]}"  # `rest` is written 0:MM:SS
    return cell.value  # an error, such as #DIV/0!
