"""Sort each column once. A sorted column is a list of entries: a rank and a row in one integer.

Equal values share a rank, so the search never needs the values themselves. A category's rank is
its code. Missing values come last.
"""

import numpy as np

from explorer.cart.compiled import kernel, step

MISSING = 2**31 - 1
_LARGEST = 2**63 - 1


@step
def rank_of(entry: int) -> int:
    return entry >> 32


@step
def row_of(entry: int) -> int:
    return entry & 0xFFFFFFFF


def sort_columns(columns: np.ndarray, n_categories: np.ndarray) -> np.ndarray:
    """The entries of every column, in rising order.

    NumPy sorts integers several times faster than it argsorts floats. So each value becomes an
    integer key whose last bits give way to the row number, and the keys are sorted.
    """
    row_mask = 2 ** columns.shape[1].bit_length() - 1
    entries = np.empty(columns.shape, np.int64)
    _write_keys(columns, row_mask, entries)
    entries.sort(axis=1)
    feature = 0
    while (feature := _keys_to_entries(columns, n_categories, row_mask, entries, feature)) >= 0:
        # Values that differ only in the bits that gave way are out of order. A stable sort mends
        # a nearly sorted column in linear time.
        keys = entries[feature]
        keys[:] = keys[np.argsort(columns[feature, keys & row_mask], kind="stable")]
    return entries


@kernel
def _write_keys(columns: np.ndarray, row_mask: int, keys: np.ndarray) -> None:
    for feature in range(len(columns)):
        for row in range(columns.shape[1]):
            value = columns[feature, row] + 0.0  # makes −0.0 into 0.0
            bits = np.float64(value).view(np.int64)
            key = bits ^ _LARGEST if bits < 0 else bits  # negative floats count down
            keys[feature, row] = (_LARGEST if np.isnan(value) else key) & ~row_mask | row


@kernel
def _keys_to_entries(
    columns: np.ndarray, n_categories: np.ndarray, row_mask: int, keys: np.ndarray, first: int
) -> int:
    """Rank the columns from `first` on. Stop at one that is out of order, and return it, or −1."""
    for feature in range(first, len(columns)):
        values, column = columns[feature], keys[feature]
        exact = True  # whether equal keys always mean equal values
        for i in range(1, len(column)):
            if column[i - 1] | row_mask == column[i] | row_mask:
                before, after = values[column[i - 1] & row_mask], values[column[i] & row_mask]
                if before > after:
                    return feature
                exact &= not before < after
        rank, previous = -1, ~column[0]
        for i in range(len(column)):
            key, row = column[i] | row_mask, column[i] & row_mask
            if key == _LARGEST:
                rank = MISSING
            elif n_categories[feature]:
                rank = int(values[row])
            elif exact or key != previous:
                rank += key != previous
            else:
                rank += values[row] > values[row_of(column[i - 1])]
            column[i], previous = rank << 32 | row, key
    return -1
