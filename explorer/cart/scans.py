"""The innermost loop: move sorted rows one by one from the right child to the left.

After each move, a scan writes the two children's purity into `scores`, and it returns the highest.
`scan_any` is the textbook version. The other two give the same gains in constant time a row.
"""

import numpy as np

from explorer.cart.compiled import step
from explorer.cart.impurity import ENTROPY, Impurity
from explorer.cart.sorting import rank_of, row_of
from explorer.cart.workspace import NO_SPLIT, Parent, Target, add_row, term

ONE = np.uint64(1)  # unsigned indices spare Numba its check for negative ones


@step
def scan_any(
    rows: np.ndarray,
    n_left: int,
    left: np.ndarray,
    right: np.ndarray,
    parent: Parent,
    target: Target,
    impurity: Impurity,
    scores: np.ndarray,
) -> float:
    best = NO_SPLIT
    for k in range(len(right)):
        right[k] = parent.stats[k] - left[k]
    for i in range(len(rows) - 1):
        add_row(left, row_of(rows[i]), 1.0, target, parent.centre)
        add_row(right, row_of(rows[i]), -1.0, target, parent.centre)
        n_left += 1
        score = NO_SPLIT
        if is_gap(rows, i):
            score = -n_left * impurity(left) - (parent.n - n_left) * impurity(right)
        scores[i], best = score, max(best, score)
    return best


@step
def scan_classes(
    rows: np.ndarray,
    n_left: int,
    left_stats: np.ndarray,
    counts: np.ndarray,
    parent: Parent,
    target: Target,
    scores: np.ndarray,
) -> float:
    """A move changes one class's count on each side, so only that term of each tally changes."""
    best, left, right = NO_SPLIT, counts[0], counts[1]
    labels, _, shortcut, terms, unit = target
    size_left, size_right = float(n_left), float(parent.n - n_left)
    tally_left = tally_right = 0
    for k in range(len(left)):
        left[k], right[k] = np.int64(left_stats[k]), np.int64(parent.stats[k] - left_stats[k])
        tally_left += term(left[k], shortcut, terms)
        tally_right += term(right[k], shortcut, terms)
    for i in range(len(rows) - 1):
        label = labels[row_of(rows[i])]
        on_left, on_right = left[label], right[label]
        left[label], right[label] = on_left + ONE, on_right - ONE
        size_left, size_right = size_left + 1.0, size_right - 1.0
        tally_left += term(on_left + ONE, shortcut, terms) - term(on_left, shortcut, terms)
        tally_right += term(on_right - ONE, shortcut, terms) - term(on_right, shortcut, terms)
        if not is_gap(rows, i):
            score = NO_SPLIT
        elif shortcut == ENTROPY:
            sizes = terms[np.uint64(n_left + i + 1)] + terms[np.uint64(parent.n - n_left - i - 1)]
            score = (tally_left + tally_right - sizes) * unit
        else:
            score = sum_of_ratios(float(tally_left), size_left, float(tally_right), size_right)
        scores[i], best = score, max(best, score)
    return best


@step
def scan_numbers(
    rows: np.ndarray,
    n_left: int,
    sum_left: float,
    parent: Parent,
    target: Target,
    scores: np.ndarray,
) -> float:
    """Σy² is the same before and after a split, so Σy on each side is all that matters."""
    best, total, numbers = NO_SPLIT, parent.stats[1], target.numbers
    size_left, size_right = float(n_left), float(parent.n - n_left)
    for i in range(len(rows) - 1):
        sum_left += numbers[row_of(rows[i])] - parent.centre
        sum_right = total - sum_left
        size_left, size_right = size_left + 1.0, size_right - 1.0
        score = NO_SPLIT
        if is_gap(rows, i):
            score = sum_of_ratios(sum_left * sum_left, size_left, sum_right * sum_right, size_right)
        scores[i], best = score, max(best, score)
    return best


@step
def sum_of_ratios(a: float, m: float, b: float, n: float) -> float:
    """a/m + b/n with one division, which is the slowest operation of a scan."""
    return (a * n + b * m) / (m * n)


@step
def is_gap(rows: np.ndarray, i: int) -> bool:
    """No threshold can part two equal values."""
    return rank_of(rows[i]) != rank_of(rows[i + 1])
