"""Leave out the rows that hold no record: empty ones, remarks, repeated headers and totals."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data.cells import Cells, is_blank
from explorer.data.infer.distinct import Distinct
from explorer.data.infer.numbers import parse_numbers
from explorer.text.phrases import counted, quoted

RULE = r"\+?-{3,}\+[-+]*$"  # as database shells draw between rows
# How a line starts that is a footnote, a comment, a code fence or a database shell's count.
REMARK = rf"(?i)^ *(?:(?:sources?|notes?|quelle|fuente) ?:|#+(?: |$)|```|\(\d+ rows?\)|{RULE})"
_TOTAL = re.compile(r"\s*(grand )?(totals?|totale|totaal|sum|summe|suma|gesamt)\s*:?\s*", re.I)
_AVERAGE = re.compile(r"\s*(averages?|avg|mean|mittelwert|moyenne|promedio)\s*:?\s*", re.I)
_SUMMARIES = (("totals", _TOTAL, np.sum, 0.001), ("averages", _AVERAGE, np.mean, 0.01))


def only_records(cells: Cells) -> Cells:
    first = cells.columns[0]
    first_cell_only = _rows_where(cells, lambda at, column: is_blank(column) | (at == 0))
    remarks = headers = first_cell_only[:0]
    if cells.is_text:
        remarks = first_cell_only[
            pc.match_substring_regex(first.take(first_cell_only), REMARK).to_numpy()
        ]
        if any(map(str.isalpha, "".join(cells.names))):  # a record may equal the names 0, 1, 2
            headers = _rows_where(cells, lambda at, c: pc.equal(c, cells.names[at]).to_numpy())
    left_out = {
        "empty row": first_cell_only[is_blank(first.take(first_cell_only))],
        "remark": remarks,
        "repeated header row": headers,
    }
    notes = []
    for what, rows in left_out.items():
        if rows.size:
            example = f", such as {quoted(first[int(rows[0])])}" if rows is remarks else ""
            notes.append(f"Left out {counted(rows.size, what)}{example}.")
    if not notes:
        return cells
    kept = np.delete(np.arange(len(first)), np.concatenate(list(left_out.values())))
    return replace(
        cells,
        columns=[column.take(kept) for column in cells.columns],
        notes=cells.notes + notes,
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


def without_totals(cells: Cells, mark: str, most: int = 2) -> Cells:
    """A last row goes only if it is labelled as a total or average, and really is a column's."""
    for what, label, summary, tolerance in _SUMMARIES:
        if len(cells.columns[0]) < 3 or not any(label.fullmatch(str(c[-1])) for c in cells.columns):
            continue
        above = replace(cells, columns=[column[:-1] for column in cells.columns])
        if most > 1:  # a sheet may end with both
            above = without_totals(above, mark, most - 1)
        for column in map(Distinct.of, cells.columns):
            numbers = parse_numbers(column.texts, mark).values[column.codes]
            records = numbers[: len(above.columns[0])]
            records, last = records[np.isfinite(records)], numbers[-1]
            if records.size and last and np.isclose(summary(records), last, tolerance):
                note = f"Left out a last row, which holds the {what}."
                return replace(above, notes=[*above.notes, note])
    return cells
