"""Read a sheet of an Excel or OpenDocument workbook."""

import datetime
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice, product
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import pyarrow as pa

from explorer.data.cells import Cells, columns_from_rows, trimmed
from explorer.data.formats.workbook_size import check_workbook_size
from explorer.data.infer.header import HEAD_ROWS, find_layout, is_empty
from explorer.data.infer.numbers import decimal_mark
from explorer.data.limits import check_shape
from explorer.data.options import ReadOptions
from explorer.text.phrases import listed, quoted

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _XLS))


def list_sheets(data: bytes) -> list[str]:
    with _opened(data) as workbook:
        return _worksheets(workbook)


def read_workbook(
    data: bytes, options: ReadOptions, least_columns: int
) -> tuple[Cells, list[str], str]:
    """The cells of the chosen sheet, the names of all sheets, and the name of that one."""
    with _opened(data) as workbook:
        names = _worksheets(workbook)
        if options.sheet not in (None, *names):
            raise ValueError(
                f"The workbook has no sheet {quoted(options.sheet)}. "
                f"It has {listed([quoted(name) for name in names])}."
            )
        # A cover sheet has one column of text, so the first sheet with more is the table.
        choices = names if options.sheet is None else [options.sheet]
        for width, name in product(range(2, least_columns - 1, -1), choices):
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.height > 1 and sheet.width >= width:
                return _read_sheet(sheet, options), names, name
    where = "The workbook" if options.sheet is None else f"The sheet {quoted(options.sheet)}"
    raise ValueError(f"{where} has no table: it is empty, or has only one row or one column.")


@contextmanager
def _opened(data: bytes) -> Iterator[Any]:
    import python_calamine as calamine

    try:
        if data.startswith(_ZIP):
            archive = ZipFile(io.BytesIO(data))
            if not {"xl/workbook.xml", "content.xml"}.intersection(archive.namelist()):
                raise ValueError(
                    "The file is a ZIP archive, but no xlsx or ods workbook. "
                    "Unpack it, or save the table as xlsx or CSV."
                )
            check_workbook_size(archive)
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            yield workbook
    except calamine.PasswordError:
        raise ValueError("The workbook has a password. Save a copy without one.") from None
    except BaseException as error:
        damage = (calamine.CalamineError, BadZipFile, ParseError, zlib.error, OSError, EOFError)
        odd_archive = (LookupError, RuntimeError, OverflowError)
        # A panic in Calamine's Rust has no importable class, and is no Exception.
        if isinstance(error, damage + odd_archive) or type(error).__name__ == "PanicException":
            raise ValueError(f"The file is damaged or is no workbook: {error}") from None
        raise


def _worksheets(workbook: Any) -> list[str]:
    """Visible sheets first."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return [s.name for s in sorted(sheets, key=lambda s: s.visible != SheetVisibleEnum.Visible)]


def _read_sheet(sheet: Any, options: ReadOptions) -> Cells:
    check_shape(sheet.height - 1, sheet.width)
    mark = options.decimal or _typed_mark(sheet)
    rows = enumerate(
        [_as_text(cell, mark) for cell in row] for row in sheet.iter_rows(preserve_errors=True)
    )
    filled = ((number, row) for number, row in rows if not is_empty(row))
    head = list(islice(filled, HEAD_ROWS))
    layout = find_layout([row for _, row in head], options)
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
    )


def _typed_mark(sheet: Any) -> str:
    """The decimal mark of the numbers that are stored as text."""
    columns = zip(*islice(sheet.iter_rows(), HEAD_ROWS), strict=True)
    texts = ([cell for cell in column if isinstance(cell, str)] for column in columns)
    return decimal_mark(trimmed(pa.array(column, pa.string())) for column in texts) or "."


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
