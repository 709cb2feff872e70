"""Where rows with a missing value go. In a sorted column they come last.

learn        Try them on each side, and keep the better.
majority     They join the branch that is heaviest without them.
fractional   Score the split on the other rows, then send a part of each down every branch.
"""

import numpy as np

from explorer.cart.criteria import TIE, Side
from explorer.cart.engine.compiling.jit import step
from explorer.cart.engine.search import Parent, Rules, Search
from explorer.cart.engine.sides import add, copy_of, empty_side, remove
from explorer.cart.engine.sorting import is_missing
from explorer.cart.engine.targets import Targets, row_at
from explorer.cart.routing import EVERY_BRANCH, LEFT, RIGHT

MISSING_RULES = ("learn", "majority", "fractional")
LEARN, MAJORITY, FRACTIONAL = range(3)
NONE_MET = -2  # in place of a branch: the node has no missing values in this feature


@step
def heaviest(weights: np.ndarray) -> int:
    """The branch with the most weight. If several are equal, the last."""
    winner = 0
    for branch in range(len(weights)):
        if majority_side(weights[winner], weights[branch]) == RIGHT:
            winner = branch
    return winner


@step
def majority_side(left_weight: float, right_weight: float) -> int:
    return LEFT if left_weight > right_weight * (1 + TIE) else RIGHT


@step
def places_for_missing(column: np.ndarray, rules: Rules) -> range:
    if not is_missing(column[-1]):
        return range(NONE_MET, NONE_MET + 1)
    if rules.missing == FRACTIONAL:
        return range(EVERY_BRANCH, EVERY_BRANCH + 1)
    return range(LEFT, RIGHT + 1)


@step
def start_with_missing(
    missing: np.ndarray, place: int, parent: Parent, search: Search
) -> tuple[Side, Side]:
    """The left and right side before a scan: the missing rows in place, and all others right."""
    criterion = search.targets.criterion
    left = empty_side(parent.rows, search.scratch.counts[LEFT])
    right = copy_of(parent.rows, search.scratch.counts[RIGHT])
    for i in range(0 if place == RIGHT else len(missing)):
        row = row_at(missing[i], search.targets.rows)
        right = remove(criterion, right, row)
        if place == LEFT:
            left = add(criterion, left, row)
    return left, right


@step
def majority_turns_at(known: np.ndarray, targets: Targets) -> int:
    """The first position in the sorted column after which the left side is the majority."""
    left = total = 0.0
    for entry in known:
        total += row_at(entry, targets.rows).weight
    for position in range(len(known)):
        left += row_at(known[position], targets.rows).weight
        if majority_side(left, total - left) == LEFT:
            break
    return position


@step
def branch_for_missing(learnt: int, branch_weights: np.ndarray, rules: Rules) -> int:
    """What a finished split does with missing values, even if training showed it none."""
    if rules.missing == FRACTIONAL:
        return EVERY_BRANCH
    return heaviest(branch_weights) if learnt == NONE_MET else learnt
