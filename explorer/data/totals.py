"""Leave out the row of totals that a spreadsheet often ends with."""

import re
from dataclasses import replace

import numpy as np

from explorer.data.cells import Cells
from explorer.data.distinct import Distinct
from explorer.data.numbers import parse_numbers

_LABEL = re.compile(r"\s*(grand )?(totals?|totale|totaal|sum|summe|suma|gesamt)\s*:?\s*", re.I)


def without_totals(cells: Cells, mark: str) -> Cells:
    """The last row goes only if it is labelled as a total and really is a column's sum."""
    if len(cells.columns[0]) < 3 or not any(_LABEL.fullmatch(str(c[-1])) for c in cells.columns):
        return cells
    for column in map(Distinct.of, cells.columns):
        numbers = parse_numbers(column.texts, mark).values[column.codes]
        if 0 < abs(numbers[-1]) < np.inf and np.isclose(np.nansum(numbers[:-1]), numbers[-1], 1e-3):
            return replace(
                cells,
                columns=[column[:-1] for column in cells.columns],
                notes=[*cells.notes, "Left out the last row, which holds the totals."],
            )
    return cells
