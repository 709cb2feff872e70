"""Sort each column once. A sorted column is a list of entries: a rank and a row in one integer.

Equal values share a rank, so the search never needs the values themselves. A category's rank is
its code. Missing values come last.
"""

import numpy as np

from explorer.cart.engine.compiling.jit import kernel, step
from explorer.cart.engine.matrix import Matrix, as_matrix, value_at
from explorer.cart.features import Sample

MISSING = 2**31 - 1
_LARGEST = 2**63 - 1
_BLOCK = 512


@step
def rank_of(entry: int) -> int:
    return entry >> 32


@step
def row_of(entry: int) -> int:
    return entry & 0xFFFFFFFF


@step
def same_value(entry: int, other: int) -> bool:
    return rank_of(entry) == rank_of(other)


@step
def is_missing(entry: int) -> bool:
    return rank_of(entry) == MISSING


@step
def count_below_highest(column: np.ndarray) -> int:
    """How many entries come before the run of equal values that ends the column."""
    count = len(column)
    while count > 0 and same_value(column[count - 1], column[-1]):
        count -= 1
    return count


@step
def count_known(column: np.ndarray) -> int:
    return count_below_highest(column) if is_missing(column[-1]) else len(column)


def sort_sample(sample: Sample, with_target: bool) -> np.ndarray:
    """The sorted entries of every feature and, for a criterion that needs it, of the target."""
    columns = sort_columns(sample.X, sample.n_categories())
    if not with_target:
        return columns
    return np.vstack(
        [columns, sort_columns(sample.y[:, None].astype(float), np.zeros(1, np.int64))]
    )


def only_rows(columns: np.ndarray, is_kept: np.ndarray) -> np.ndarray:
    """A copy of the sorted columns with just some of the rows."""
    shape = len(columns), np.count_nonzero(is_kept)
    cells = np.empty(shape[0] * shape[1] + 1, np.int64)
    _copy_kept(columns.ravel(), is_kept, cells)
    return cells[:-1].reshape(shape)


@kernel
def _copy_kept(entries: np.ndarray, is_kept: np.ndarray, kept: np.ndarray) -> None:
    count = np.uint64(0)
    for i in range(len(entries)):
        kept[count] = entry = entries[i]
        count += np.uint64(is_kept[row_of(entry)])


def sort_columns(X: np.ndarray, n_categories: np.ndarray) -> np.ndarray:
    """The entries of every column, in rising order.

    NumPy sorts integers several times faster than it argsorts floats. So each value becomes an
    integer key whose last bits give way to the row number, and the keys are sorted.
    """
    matrix, row_mask = as_matrix(X), 2 ** len(X).bit_length() - 1
    entries, lost_bits = np.empty(X.shape[::-1], np.int64), np.zeros(X.shape[1], np.int64)
    _write_keys(matrix, row_mask, entries, lost_bits)
    entries.sort(axis=1)
    feature = 0
    while (feature := _rank(matrix, n_categories, row_mask, entries, lost_bits, feature)) >= 0:
        # Values that differ only in the bits that gave way are out of order. A stable sort mends
        # a nearly sorted column in linear time.
        keys = entries[feature]
        keys[:] = keys[np.argsort(X[keys & row_mask, feature], kind="stable")]
    return entries


@kernel
def _write_keys(X: Matrix, row_mask: int, keys: np.ndarray, lost_bits: np.ndarray) -> None:
    for start in range(0, keys.shape[1], _BLOCK):  # a block of rows stays in the processor's cache
        for feature in range(len(keys)):
            block, lost = keys[feature][start : start + _BLOCK], np.int64(0)
            for i in range(len(block)):
                value = value_at(X, start + i, feature) + 0.0  # makes −0.0 into 0.0
                bits = np.float64(value).view(np.int64)
                key = bits ^ _LARGEST if bits < 0 else bits  # negative floats count down
                block[i] = (_LARGEST if np.isnan(value) else key) & ~row_mask | start + i
                lost |= bits & row_mask
            lost_bits[feature] |= lost


@kernel
def _rank(
    X: Matrix,
    n_categories: np.ndarray,
    row_mask: int,
    keys: np.ndarray,
    lost_bits: np.ndarray,
    first: int,
) -> int:
    """Turn keys into entries, from column `first` on. Return one that is out of order, or −1."""
    for feature in range(first, len(keys)):
        column, exact = keys[feature], True  # whether equal keys always mean equal values
        for i in range(1, len(column) if lost_bits[feature] else 0):
            if column[i - 1] | row_mask == column[i] | row_mask:
                before = value_at(X, column[i - 1] & row_mask, feature)
                after = value_at(X, column[i] & row_mask, feature)
                if before > after:
                    return feature
                exact &= not before < after
        rank, previous = -1, ~column[0]
        for i in range(len(column)):
            key, row = column[i] | row_mask, column[i] & row_mask
            if key == _LARGEST:
                rank = MISSING
            elif n_categories[feature]:
                rank = int(value_at(X, row, feature))
            elif exact or key != previous:
                rank += key != previous
            else:
                rank += value_at(X, row, feature) > value_at(X, row_of(column[i - 1]), feature)
            column[i], previous = rank << 32 | row, key
    return -1
