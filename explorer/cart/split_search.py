"""Find a node's best split: for each feature, for each threshold, keep the highest gain.

This is the code that runs. The lines that begin with @ only have it compiled.
"""

import numpy as np

from explorer.cart.categories import best_on_categories
from explorer.cart.engine.compiling.jit import step
from explorer.cart.engine.scans import Scan, copy_per_criterion, split_after, start_scan, trace
from explorer.cart.engine.search import NO_GAIN, NO_SPLIT, Candidate, Parent, Search, store
from explorer.cart.engine.sides import add, remove, total_impurity
from explorer.cart.engine.sorting import same_value
from explorer.cart.engine.targets import row_at
from explorer.cart.feature_order import feature_to_try, has_tried_enough
from explorer.cart.gain_ratio import highest_gain_ratio
from explorer.cart.missing import places_for_missing


@step
def best_split(parent: Parent, search: Search) -> Candidate:
    """Find each feature's best split, and keep the best of those. The earlier wins a tie."""
    best, tried = NO_SPLIT, search.scratch.candidates
    for turn in range(len(tried)):
        feature = feature_to_try(turn, parent, search)
        rows = search.columns[feature][parent.start : parent.stop]  # sorted by this feature
        if same_value(rows[0], rows[-1]):
            candidate = NO_SPLIT
        elif search.n_categories[feature]:
            candidate = best_on_categories(feature, rows, best.gain, parent, search, search.groups)
        else:
            candidate = best_on_numbers(feature, rows, parent, search)

        if candidate.gain > best.gain + parent.tie:
            best = candidate
        store(candidate, tried[turn])
        if has_tried_enough(turn + 1, best, parent, search):
            break
    return highest_gain_ratio(tried[: turn + 1], parent.tie) if search.rules.by_ratio else best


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

        # A total impurity is rows × impurity, so this is
        # gain = impurity(parent) − Σ (child's share of the rows) × impurity(child).
        after = total_impurity(criterion, left) + total_impurity(criterion, right)
        gain = (scan.before - after) / parent.weight

        if gain > best_gain + parent.tie:
            best_gain, best_position = gain, i
        trace(gain, i, scan)  # for the gain curve on the Splits page
    return best_gain, best_position


@step
def best_on_numbers(feature: int, rows: np.ndarray, parent: Parent, search: Search) -> Candidate:
    """Scan the thresholds once, or once for each place that missing values might go."""
    best = NO_SPLIT
    for place in places_for_missing(rows, search.rules):
        scan = start_scan(rows, place, parent, search)
        gain, position = best_threshold(search.targets.criterion, scan, parent)
        wins_tie = gain > best.gain - parent.tie and position <= best.position
        if gain > best.gain + parent.tie or wins_tie:
            best = split_after(position, gain, feature, scan, parent, search)
    return best
