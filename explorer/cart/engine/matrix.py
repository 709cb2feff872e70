"""X as the compiled loops see it: read in place, whether it is stored by row or by column."""

from typing import NamedTuple

import numpy as np

from explorer.cart.engine.compiling.jit import step


class Matrix(NamedTuple):
    """One type for every array, because Numba compiles afresh for each layout it meets."""

    cells: np.ndarray
    row_step: int
    column_step: int


def as_matrix(X: np.ndarray) -> Matrix:
    by_column = X.flags.f_contiguous
    cells = read_only_cells(X.T if by_column else X)
    return Matrix(cells, 1, len(X)) if by_column else Matrix(cells, X.shape[1], 1)


def read_only_cells(array: np.ndarray) -> np.ndarray:
    """The array in one line, copied only if it has to be."""
    cells = array.ravel()
    cells.flags.writeable = False
    return cells


@step
def value_at(X: Matrix, row: int, feature: int) -> float:
    return X.cells[np.uint64(np.int64(row) * X.row_step + np.int64(feature) * X.column_step)]
