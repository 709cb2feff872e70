"""Set up a scan of one column's thresholds, so that its loop has nothing to check on the way."""

from typing import NamedTuple, cast

import numpy as np

from explorer.cart.criteria import ENTROPY, GINI, SQUARED_ERROR, Side
from explorer.cart.engine.compiling.jit import Function, by_number, step
from explorer.cart.engine.search import Candidate, Parent, Search, is_large
from explorer.cart.engine.sides import NUMBERED, number_of, total_impurity
from explorer.cart.engine.sorting import count_below_highest, count_known
from explorer.cart.engine.targets import RowValues, row_at
from explorer.cart.gain_ratio import information
from explorer.cart.missing import MAJORITY, majority_turns_at, start_with_missing
from explorer.cart.routing import EVERY_BRANCH, LEFT, RIGHT

# The right side's weight is found by subtraction, so below this share of the node's it is noise.
NOISE = 1e-13


class Scan(NamedTuple):
    rows: np.ndarray
    left: Side
    right: Side
    before: float  # the total impurity of the rows on both sides together
    first: int  # the positions in `rows` after which the rules allow a threshold
    last: int
    missing_branch: int
    values: RowValues
    curve: np.ndarray  # if not empty, receives the gain at each position


@step
def start_scan(column: np.ndarray, place: int, parent: Parent, search: Search) -> Scan:
    rules, targets, n_known = search.rules, search.targets, count_known(column)
    left, right = start_with_missing(column[n_known:], place, parent, search)
    before = total_impurity(targets.criterion, right) if place == EVERY_BRANCH else parent.total
    # With missing rows on the right, the scan's last threshold asks "is the value missing?"
    rows = column if place == RIGHT else column[:n_known]

    first, size, weight = -1, left.size, left.weight
    while first + 1 < len(rows) and (first < 0 or not is_large(size, weight, rules)):
        row = row_at(rows[first + 1], targets.rows)
        first, size, weight = first + 1, size + row.size, weight + row.weight
    last, size, weight = len(rows) - 1, 0.0, 0.0
    while last >= 0 and not (is_large(size, weight, rules) and weight > parent.weight * NOISE):
        row = row_at(rows[last], targets.rows)
        last, size, weight = last - 1, size + row.size, weight + row.weight
    last = min(last, count_below_highest(rows) - 1)

    if rules.missing == MAJORITY and n_known < len(column):
        turn = majority_turns_at(column[:n_known], targets)
        first, last = (max(first, turn), last) if place == LEFT else (first, min(last, turn - 1))
    return Scan(rows, left, right, before, first, last, place, targets.rows, search.scratch.curve)


@step
def split_after(
    position: int, gain: float, feature: int, scan: Scan, parent: Parent, search: Search
) -> Candidate:
    """The split that a scan found. Rows that go down every branch count as a group of their own."""
    bits = 0.0
    if search.rules.by_ratio:
        left, placed = scan.left.weight, scan.left.weight + scan.right.weight
        for entry in scan.rows[: position + 1]:
            left += row_at(entry, search.targets.rows).weight
        for weight in (left, placed - left, parent.weight - placed):
            bits += information(weight, parent.weight)
    return Candidate(gain, feature, position, 0, 2, scan.missing_branch, bits)


@step
def trace(gain: float, position: int, scan: Scan) -> None:
    """Note the gain for the Splits page, if it asked."""
    if len(scan.curve):
        scan.curve[position] = max(scan.curve[position], gain)


def copy_per_criterion(function: Function) -> Function:
    """Compile a copy of the scan for each criterion, so that its loop never asks which it is.

    The usual criteria get a second copy, in which the compiler can see that every weight is 1.
    """
    usual = tuple(map(number_of, (GINI, ENTROPY, SQUARED_ERROR)))
    any_copy = by_number(dict.fromkeys(NUMBERED, step(function)), pass_number=True)
    usual_copy = by_number(dict.fromkeys(usual, function), pass_number=True)

    @step
    def run_copy(criterion: int, scan: Scan, parent: Parent) -> tuple[float, int]:
        rows, left, right, before, first, last, place, values, curve = scan
        if len(values.weights) or len(curve) or len(left.lookup) < 1 or criterion not in usual:
            return any_copy(criterion, scan, parent)
        nothing = curve[:0]
        values = RowValues(values.labels, values.y, nothing, nothing)
        scan = Scan(rows, left, right, before, first, last, place, values, nothing)
        return usual_copy(criterion, scan, parent)

    return cast(Function, run_copy)
