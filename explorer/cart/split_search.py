"""Find a node's best split: for each feature, for each threshold, keep the highest gain.

This is the code that runs. `@step` and `@copy_per_criterion` only have it compiled.
"""

import numpy as np

from explorer.cart.categories import best_grouping
from explorer.cart.engine.compiled import step
from explorer.cart.engine.scans import Scan, copy_per_criterion, split_after, start_scan, trace
from explorer.cart.engine.search import (
    NO_GAIN,
    NO_SPLIT,
    Candidate,
    Parent,
    Search,
    feature_to_try,
    has_tried_enough,
    store,
)
from explorer.cart.engine.sides import add, remove, total_impurity
from explorer.cart.engine.sorting import same_value
from explorer.cart.engine.targets import row_at
from explorer.cart.gain_ratio import highest_gain_ratio
from explorer.cart.missing import places_for_missing


@step
def best_split(parent: Parent, search: Search) -> Candidate:
    """Try each feature. A tie stays with the earlier one."""
    best, tried = NO_SPLIT, search.scratch.candidates
    for turn in range(len(tried)):
        feature = feature_to_try(turn, parent, search.rules, search.scratch.features)
        column = search.columns[feature][parent.start : parent.stop]  # the node's rows, sorted
        if same_value(column[0], column[-1]):
            candidate = NO_SPLIT
        elif search.n_categories[feature]:
            candidate = best_grouping(feature, column, best.gain, parent, search, search.groups)
        else:
            candidate = best_on_numbers(feature, column, parent, search)

        store(candidate, tried[turn])
        if candidate.gain > best.gain + parent.tie:
            best = candidate
        if has_tried_enough(turn + 1, best, parent, search):
            break
    return highest_gain_ratio(tried[: turn + 1], parent.tie) if search.rules.by_ratio else best


@step
def best_on_numbers(feature: int, column: np.ndarray, parent: Parent, search: Search) -> Candidate:
    """Scan the column once, or once for each place that its missing values might go."""
    best = NO_SPLIT
    for place in places_for_missing(column, search.rules):
        scan = start_scan(column, place, parent, search)
        gain, position = best_threshold(search.targets.criterion, scan, parent)
        is_tied_and_no_higher = gain >= best.gain - parent.tie and position <= best.position
        if gain > best.gain + parent.tie or (gain > NO_GAIN and is_tied_and_no_higher):
            best = split_after(position, gain, feature, scan, parent, search)
    return best


@copy_per_criterion
def best_threshold(criterion: int, scan: Scan, parent: Parent) -> tuple[float, int]:
    """Start with every row on the right. Move them left one at a time, lowest value first."""
    rows, left, right = scan.rows, scan.left, scan.right
    best_gain, best_position = NO_GAIN, 0
    for i in range(scan.last + 1):
        row = row_at(rows[i], scan.values)
        left, right = add(criterion, left, row), remove(criterion, right, row)
        if i < scan.first or same_value(rows[i], rows[i + 1]):
            continue  # the left side is too small, or no threshold can part two equal values

        # A side's total impurity is its number of rows × its impurity.
        after = total_impurity(criterion, left) + total_impurity(criterion, right)
        gain = (scan.before - after) / parent.weight
        trace(gain, i, scan)
        if gain > best_gain + parent.tie:
            best_gain, best_position = gain, i
    return best_gain, best_position
