"""Tables to download. Text stays text when a spreadsheet opens them."""

import io
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.text.escape import for_spreadsheet

MOST_EXCEL_CELLS = 500_000  # writing more takes longer than people will wait
CSV_PIECE = 2**20  # about so many bytes are written at a time
_PLAIN_NUMBER, _EXCEL_DIGITS = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?", 15


def to_csv(table: pd.DataFrame, separator: str = ",", decimal: str = ".") -> bytes:
    ends = np.cumsum(sum(written_bytes(cells) for _, cells in table.items()))
    file = io.BytesIO(bytes(int(ends.max(initial=0))))  # a buffer that grows may be copied
    # The byte-order mark tells Excel that this is UTF-8.
    table[:0].rename(columns=_guard).to_csv(file, sep=separator, index=False, encoding="utf-8-sig")
    starts = np.flatnonzero(np.diff(ends // CSV_PIECE, prepend=-1))
    for start, end in pairwise([*starts, len(table)]):
        piece = pd.concat([_guarded(cells) for _, cells in table[start:end].items()], axis=1)
        piece.to_csv(file, sep=separator, decimal=decimal, index=False, header=False)
    file.truncate()
    return file.getvalue()


def to_excel(table: pd.DataFrame) -> bytes:
    options = {"in_memory": True}
    workbook = io.BytesIO()
    table = table.astype(dict.fromkeys(table.select_dtypes("datetimetz"), "string"))  # no zones
    with pd.ExcelWriter(workbook, engine="xlsxwriter", engine_kwargs={"options": options}) as excel:
        sheet = excel.book.add_worksheet("Predictions")
        sheet.add_write_handler(str, _write_text)  # never as a formula or a link
        table.apply(_numbers_if_all).to_excel(excel, sheet_name="Predictions", index=False)
    return workbook.getvalue()


def written_bytes(cells: pd.Series) -> np.ndarray:
    """About what each cell takes in a CSV file. A category is measured once."""
    if cells.dtype == "category":
        return np.append(written_bytes(cells.cat.categories.to_series()), 3)[cells.cat.codes]
    if not pd.api.types.is_string_dtype(cells):
        return np.full(len(cells), 20 if cells.dtype.kind in "biuf" else 32)
    texts = pa.array(cells, pa.large_string()).fill_null("")
    return np.asarray(pc.binary_length(texts)) + np.asarray(pc.count_substring(texts, '"')) + 4


def _guard(cell: object) -> object:
    return for_spreadsheet(cell) if isinstance(cell, str) else cell


def _guarded(cells: pd.Series) -> pd.Series:
    if cells.dtype.kind != "O":
        return cells
    return pd.Series(map(_guard, cells.to_numpy(object)), cells.index, object)


def _numbers_if_all(cells: pd.Series) -> pd.Series:
    """A text file's cells arrive as text. They become numbers if that changes none of them."""
    if cells.dtype.kind != "O":
        return cells
    filled = cells.drop_duplicates().astype("str").replace("", None).dropna()
    are_numbers = filled.str.fullmatch(_PLAIN_NUMBER) & (filled.str.len() <= _EXCEL_DIGITS)
    if are_numbers.all():
        return cells.astype("str").replace("", None).astype(float)
    # As objects, the rows of a category share one text.
    return cells.astype(object) if cells.dtype == "category" else cells


def _write_text(sheet: Any, row: int, column: int, text: str, *style: object) -> int:
    return sheet.write_string(row, column, text, *style) if text else 0
