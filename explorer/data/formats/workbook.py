"""Read a sheet of an Excel or OpenDocument workbook."""

import datetime
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from explorer.data.cells import Cells, columns_from_rows
from explorer.data.column_format import Formats
from explorer.data.formats.archive import is_archive, is_zip
from explorer.data.formats.workbook_size import HAS_PASSWORD
from explorer.data.infer.decimal_mark import find_mark, trained_mark
from explorer.data.infer.header import HEAD_ROWS, find_layout, is_empty
from explorer.data.limits import check_shape
from explorer.data.options import ReadOptions
from explorer.text.phrases import listed, quoted

_XLS = b"\xd0\xcf\x11\xe0"
_MOST_COVER_ROWS = 100


def is_workbook(data: bytes) -> bool:
    return data.startswith(_XLS) or (is_zip(data) and not is_archive(data))


def list_sheets(data: bytes) -> list[str]:
    with _opened(data) as workbook:
        return _worksheets(workbook)


def read_workbook(data: bytes, options: ReadOptions, trained: Formats) -> Cells:
    with _opened(data) as workbook:
        names = _worksheets(workbook)
        if options.sheet not in (None, *names):
            raise ValueError(
                f"The workbook has no sheet {quoted(options.sheet)}. "
                f"It has {listed([quoted(name) for name in names])}."
            )
        choices = names if options.sheet is None else [options.sheet]
        sheet = _likeliest_sheet(workbook, choices, trained)
        if sheet is not None:
            return replace(_read_sheet(sheet, options, trained), sheets=names, sheet=sheet.name)
    where = "The workbook" if options.sheet is None else f"The sheet {quoted(options.sheet)}"
    raise ValueError(f"{where} has no table: it is empty, or has only one row or one column.")


def _likeliest_sheet(workbook: Any, names: list[str], trained: Formats) -> Any:
    """The first sheet with a table, passing over covers and lists of variables, which are small.

    For new rows it is the first that has the most of the training table's columns.
    """
    hidden = _hidden(workbook)
    sizes: dict[str, int] = {}
    known_columns, sheet = {}, None
    for name in names:
        if sizes and name in hidden:
            break
        del sheet  # one sheet in memory at a time
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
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
    return workbook.get_sheet_by_name(chosen, load_merged_cells=False)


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


def _read_sheet(sheet: Any, options: ReadOptions, trained: Formats) -> Cells:
    check_shape(sheet.height - 1, sheet.width)
    mark = options.decimal or _mark_of_text_cells(sheet, options, trained)
    rows = enumerate(
        [_as_text(cell, mark) for cell in row] for row in sheet.iter_rows(preserve_errors=True)
    )
    filled = ((number, row) for number, row in rows if not is_empty(row))
    head = list(islice(filled, HEAD_ROWS))
    layout = find_layout([row for _, row in head], options, trained)
    numbers = []

    def body() -> Iterator[list[str]]:
        for number, row in chain(head[layout.first_data_row :], filled):
            numbers.append(number + 1)
            yield row

    return Cells(
        layout.names,
        columns_from_rows(body(), len(layout.names)),
        [f"Read the sheet {quoted(sheet.name)}.", *layout.notes],
        lambda rows: [f"row {numbers[row]:,}" for row in rows],
        mark=mark,
        from_workbook=True,
    )


def _mark_of_text_cells(sheet: Any, options: ReadOptions, trained: Formats) -> str:
    """The decimal mark of the numbers that are stored as text."""
    columns = zip(*islice(sheet.iter_rows(), HEAD_ROWS), strict=True)
    texts = ([cell for cell in column if isinstance(cell, str)] for column in columns)
    arrays = [pa.chunked_array([column], pa.string()) for column in texts]
    return find_mark(arrays, None, options, trained) or trained_mark(trained) or "."


def _as_text(cell: Any, mark: str) -> str:
    """Cells become text, so that a sheet is read by the same rules as its CSV export."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", mark)
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, int | datetime.date | datetime.time | datetime.timedelta):
        return str(cell)
    return cell.value  # an error, such as #DIV/0!
