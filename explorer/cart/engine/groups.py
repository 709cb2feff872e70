"""Group a node's rows by category, and move whole groups into and out of a side.

A group is kept as a short list of stand-in rows, so that moving it takes little time: one row for
each class, with that class's weight, or for squared error one row at the group's mean.
"""

import numpy as np

from explorer.cart.criteria import TIE, Row, Side
from explorer.cart.engine.compiling.jit import long_step, step
from explorer.cart.engine.medians import below_median
from explorer.cart.engine.search import Groups, Parent
from explorer.cart.engine.sides import add, total_impurity
from explorer.cart.engine.sorting import MISSING, rank_of
from explorer.cart.engine.targets import Targets, row_at
from explorer.cart.routing import CODE


@step
def gather_groups(
    column: np.ndarray,
    parent: Parent,
    targets: Targets,
    groups: Groups,
    listed: np.ndarray,
    counts: np.ndarray,
) -> tuple[int, int]:
    """Return how many groups there are, and how many without the last, of missing values."""
    keeps_rows = targets.regression and (targets.by_rank or targets.hook != 0)
    counts = counts[: 0 if targets.regression else len(parent.rows.counts)]
    for label in range(len(counts)):
        counts[label] = 0.0
    i = n_groups = n_listed = n_kept = 0
    while i < len(column):
        code, size, weight, total = rank_of(column[i]), 0.0, 0.0, 0.0
        groups.first[n_groups] = n_kept
        while i < len(column) and rank_of(column[i]) == code:
            row = row_at(column[i], targets.rows)
            i, size, weight = i + 1, size + row.size, weight + row.weight
            if not targets.regression:
                counts[row.label] += row.weight
            elif keeps_rows:
                groups.y[n_kept], groups.row_weights[n_kept] = row.y, row.weight
                n_kept += 1
            else:
                total += row.weight * row.y
        for label in range(len(counts)):
            if counts[label] > 0:
                groups.labels[n_kept], groups.row_weights[n_kept] = label, counts[label]
                n_kept, counts[label] = n_kept + 1, 0.0
        if targets.regression and not keeps_rows:
            groups.y[n_kept], groups.row_weights[n_kept] = total / weight, weight
            n_kept += 1
        groups.sizes[n_groups], groups.weights[n_groups] = size, weight
        n_groups += 1
        if code != MISSING:
            listed[n_listed, CODE] = code
            n_listed += 1
    groups.first[n_groups] = n_kept
    return n_groups, n_listed


@step
def add_group(criterion: int, side: Side, group: int, sign: float, groups: Groups) -> Side:
    """The side with the group added or, for a sign of −1, taken out."""
    at = np.uint64(group)
    for i in range(np.uint64(groups.first[at]), np.uint64(groups.first[at + np.uint64(1)])):
        row = Row(groups.labels[i], groups.y[i], sign * groups.row_weights[i], 0.0)
        side = add(criterion, side, row)
    size = side.size + sign * groups.sizes[at]
    return Side(size, side.weight, side.tally, side.counts, side.lookup, side.hook)


@step
def total_or_zero(criterion: int, side: Side) -> float:
    """The total impurity of a side that may be empty."""
    return total_impurity(criterion, side) if side.size > 1e-9 and side.weight > 0 else 0.0


@step
def mean_of(group: int, groups: Groups) -> float:
    total = 0.0
    for i in range(groups.first[group], groups.first[group + 1]):
        total += groups.row_weights[i] * groups.y[i]
    return total / groups.weights[group]


@step
def share_of(label: int, group: int, groups: Groups) -> float:
    for i in range(groups.first[group], groups.first[group + 1]):
        if groups.labels[i] == label:
            return groups.row_weights[i] / groups.weights[group]
    return 0.0


@long_step
def median_of(group: int, criterion: int, empty: Side, groups: Groups) -> float:
    """For a criterion that works by rank. It leaves `empty` empty."""
    side = add_group(criterion, empty, group, 1.0, groups)
    rank, _, _ = below_median(side.counts, side.weight * (1 - TIE))
    add_group(criterion, side, group, -1.0, groups)
    return side.lookup[rank]


@step
def rounded(value: float, scale: float) -> float:
    """A key for sorting, by which values that differ only through rounding errors are equal."""
    return np.rint(value / (TIE * scale))


@long_step
def order_by(keys: np.ndarray, order: np.ndarray) -> None:
    """Shell sort, because `np.argsort` allocates and kernels may not."""
    for i in range(len(order)):
        order[i] = i
    gap = len(order)
    while gap > 1:
        gap = (gap + 1) // 3
        for i in range(gap, len(order)):
            while i >= gap and keys[order[i - gap]] > keys[order[i]]:
                order[i - gap], order[i] = order[i], order[i - gap]
                i -= gap
