"""How to notice that a file's numbers were misread before exported code got them."""

from typing import NamedTuple

import numpy as np

from explorer.data.column_format import ColumnFormat


class Misreading(NamedTuple):
    test: str  # on the number {0}, in words that Python and SQL share
    remedy: str


def misreading_of(values: np.ndarray, column: ColumnFormat) -> Misreading | None:
    """`values` are the column's in the training table. None of them passes the test."""
    sizes = np.abs(values[~np.isnan(values)])
    is_whole = not (sizes % 1).any()
    if is_whole and column.decimal == "," and any("." in each for each in column.examples):
        return Misreading("{0} != round({0})", "Its point marks thousands: load it as text.")
    if not is_whole and column.holds_fractions and sizes.max() <= 1:
        return Misreading("abs({0}) > 1.5", "The tree learned fractions: give 25% as 0.25.")
    if column.units == ("%",) and not ((sizes > 0) & (sizes < 1)).any():
        test = "abs({0}) > 0 and abs({0}) < 1"
        return Misreading(test, "The tree learned percentages: give 25% as 25.")
    return None
