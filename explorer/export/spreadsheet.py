"""Tables to download. Text stays text when a spreadsheet opens them."""

import io
from typing import Any

import pandas as pd

from explorer.text.escape import for_spreadsheet

MOST_EXCEL_CELLS = 500_000  # writing more takes longer than people will wait
_PLAIN_NUMBER, _EXCEL_DIGITS = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?", 15


def to_csv(table: pd.DataFrame) -> bytes:
    def guard(cell: object) -> object:
        return for_spreadsheet(cell) if isinstance(cell, str) else cell

    guarded = table.apply(lambda cells: cells.map(guard) if cells.dtype.kind == "O" else cells)
    # The byte-order mark tells Excel that this is UTF-8.
    return guarded.rename(columns=guard).to_csv(index=False).encode("utf-8-sig")


def to_excel(table: pd.DataFrame) -> bytes:
    options = {"in_memory": True}
    workbook = io.BytesIO()
    table = table.astype(dict.fromkeys(table.select_dtypes("datetimetz"), "string"))  # no zones
    with pd.ExcelWriter(workbook, engine="xlsxwriter", engine_kwargs={"options": options}) as excel:
        sheet = excel.book.add_worksheet("Predictions")
        sheet.add_write_handler(str, _write_text)  # never as a formula or a link
        table.apply(_numbers_if_all).to_excel(excel, sheet_name="Predictions", index=False)
    return workbook.getvalue()


def _numbers_if_all(cells: pd.Series) -> pd.Series:
    """A text file's cells arrive as text. They become numbers if that changes none of them."""
    if cells.dtype.kind != "O":
        return cells
    texts = cells.astype("str").replace("", None)
    filled = texts.dropna()
    are_numbers = filled.str.fullmatch(_PLAIN_NUMBER) & (filled.str.len() <= _EXCEL_DIGITS)
    return texts.astype(float) if are_numbers.all() else cells


def _write_text(sheet: Any, row: int, column: int, text: str, *style: object) -> int:
    return sheet.write_string(row, column, text, *style) if text else 0
