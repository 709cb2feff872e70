"""Leave out the rows that hold no record, and name them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data.cells import Cells, is_blank, rows_text, spread_sample
from explorer.data.options import ReadOptions
from explorer.text.phrases import counted

RULE = r"\+?-{3,}\+[-+]*$"  # as database shells draw between rows
# How a comment, a footnote, a code fence, a database shell's count and "Source: ONS" start.
_REMARKS = (r"#+(?: |$)", r"\*+ ?\w", "```", r"\(\d+ \w+\)$", r"[^\W\d][\w ]*:(?: |$)", RULE)
_PROSE = r".*[^\W\d]{2} [^\W\d]{2}"
_NOUNS = {
    "summaries": "summary row",
    "remarks": "remark",
    "repeated_headers": "repeated header",
    "empty_rows": "empty row",
    "short_lines": "short line",
    "bad_lines": "bad line",
}


def remark_pattern(first_cells: Iterable[str]) -> re.Pattern[str]:
    """What shows a line with no other cells to be a remark, given how the records start."""
    cells = list(first_cells)
    shapes = [shape for shape in _REMARKS if not any(re.match(shape, cell) for cell in cells)]
    if cells and not any(re.search(r"[^\W\d]", cell) for cell in cells):
        shapes.append(_PROSE)
    return re.compile(f" *(?:{'|'.join(shapes) or '(?!)'})")


def only_records(cells: Cells, options: ReadOptions) -> Cells:
    if not (cells.separator or cells.from_workbook):
        return cells  # the other formats can hold nothing but records
    first = cells.columns[0]
    lone = _rows_where(cells, lambda at, column: is_blank(column) | (at == 0))
    empty = lone[is_blank(first.take(lone))]
    found = {kind: np.array(rows, int) for kind, rows in cells.ragged.items()}
    if 0 < len(lone) < len(first):
        others = first.take(np.delete(np.arange(len(first)), lone))
        remark = remark_pattern(spread_sample(others, 1000).to_pylist())
        remarks = lone[[bool(remark.match(text)) for text in first.take(lone).to_pylist()]]
        found["remarks"] = np.union1d(remarks, found.get("remarks", remarks))
    if any(map(str.isalpha, "".join(cells.names))):  # a record may be 0, 1, 2
        found["repeated_headers"] = _rows_where(
            cells, lambda at, column: pc.equal(column, cells.names[at]).to_numpy()
        )
    # Spreadsheets pad a table with empty rows. Only one between records could be a record.
    end, no_records = len(first), {*empty, *found.get("remarks", ())}
    while end - 1 in no_records:
        end -= 1
    found["empty_rows"] = empty[empty < end]
    return without_rows(cells, found, options, unnamed=empty[empty >= end])


def without_rows(
    cells: Cells, found: dict[str, np.ndarray], options: ReadOptions, unnamed: Iterable[int] = ()
) -> Cells:
    """Leave out each kind of rows that the user has not asked to keep."""
    found = {kind: rows for kind, rows in found.items() if len(rows) and kind not in options.keep}
    dropped = np.concatenate([np.fromiter(unnamed, int), *found.values()])
    if not dropped.size:
        return cells
    left_out = dict(cells.left_out)
    for kind, rows in found.items():
        which = "" if kind in ("empty_rows", "repeated_headers") else f": {rows_text(cells, rows)}"
        left_out[kind] = f"Left out {counted(len(rows), _NOUNS[kind])}{which}."
    kept = np.delete(np.arange(len(cells.columns[0])), dropped)
    return replace(
        cells,
        columns=[column.take(kept) for column in cells.columns],
        left_out=left_out,
        places=lambda rows: cells.places(kept[list(rows)].tolist()),
    )


def _rows_where(cells: Cells, test: Callable[[int, pa.ChunkedArray], np.ndarray]) -> np.ndarray:
    """The rows whose every cell passes. Only the last column is looked at in full."""
    *others, last = enumerate(cells.columns)
    rows = np.flatnonzero(test(*last))
    for position, column in others:
        if rows.size:
            rows = rows[test(position, column.take(rows))]
    return rows
