"""Tables to download. Text stays text when a spreadsheet opens them."""

import io
import re
from typing import Any

import pandas as pd

from explorer.text.escape import for_spreadsheet

MOST_EXCEL_CELLS = 500_000  # writing more takes longer than people will wait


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
        table.to_excel(excel, sheet_name="Predictions", index=False)
    return workbook.getvalue()


def _write_text(sheet: Any, row: int, column: int, text: str, *style: object) -> int:
    """Cells of a text file arrive as text. Those that a number holds unchanged become numbers."""
    if len(text) <= 15 and re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?", text):
        return sheet.write_number(row, column, float(text), *style)
    return sheet.write_string(row, column, text, *style) if text else 0
