"""Find the best split of one node.

gain = impurity(parent) − Σ (child's share of the rows) × impurity(child)
"""

import numpy as np

from explorer.cart.category_search import search_categories
from explorer.cart.compiled import Record, long_step, step
from explorer.cart.impurity import CUSTOM, VARIANCE, Impurity
from explorer.cart.scans import is_gap, scan_any, scan_classes, scan_numbers
from explorer.cart.sorting import MISSING, rank_of, row_of
from explorer.cart.workspace import (
    NO_SPLIT,
    Groups,
    Parent,
    Room,
    Rules,
    Target,
    add_row,
    gain_of,
    information,
)


@long_step
def find_best_split(
    entries: np.ndarray,
    start: int,
    n_categories: np.ndarray,
    parent: Parent,
    target: Target,
    impurity: Impurity,
    rules: Rules,
    room: Room,
    groups: Groups | None,
) -> int:
    """Put each feature's best split in `room.rivals`. Return the winning feature, or −1."""
    winner, best_gain = -1, NO_SPLIT
    can_stop_early = not rules.gain_ratio and target.shortcut != CUSTOM
    for feature in range(len(entries)):
        column = entries[feature][start : start + parent.n]
        rival = room.rivals[feature]
        rival["gain"] = NO_SPLIT
        if rank_of(column[0]) == rank_of(column[-1]):
            continue  # one value: nothing to split
        to_beat = NO_SPLIT if rules.gain_ratio else best_gain
        if n_categories[feature] == 0:
            search_thresholds(column, parent, target, impurity, rules, room, rival, to_beat)
        elif groups is not None:
            search_categories(column, parent, target, impurity, rules, room, groups, rival, to_beat)
        if rival["gain"] > best_gain + parent.tie:  # a tie stays with the earlier column
            winner, best_gain = feature, rival["gain"]
            if can_stop_early and best_gain >= parent.impurity - parent.tie:
                break  # pure children cannot be beaten
    if rules.gain_ratio and winner >= 0:
        return highest_gain_ratio(room.rivals, parent.tie)
    return winner


@step
def search_thresholds(
    column: np.ndarray,
    parent: Parent,
    target: Target,
    impurity: Impurity,
    rules: Rules,
    room: Room,
    rival: Record,
    to_beat: float,
) -> None:
    """Score every gap between two neighbouring values, and keep the lowest of the best."""
    n, left, scores = parent.n, room.sides[0], room.scores
    n_present = n
    while rank_of(column[n_present - 1]) == MISSING:
        n_present -= 1

    # Missing rows end the column, so they stay right. A second scan starts with them on the left.
    for scan in range(1 if n_present == n else 2):
        n_ahead = scan * (n - n_present)
        first, last = allowed_gaps(n, n_present, n_ahead, rules)
        while first <= last and not is_gap(column, last):
            last -= 1  # nothing to score among the highest value's rows
        if first > last:
            continue
        for k in range(len(left)):
            left[k] = 0.0
        for i in range(-n_ahead, first):
            add_row(left, row_of(column[i]), 1.0, target, parent.centre)

        rows, n_left = column[first : last + 2], n_ahead + first
        if target.shortcut == CUSTOM:
            best = scan_any(rows, n_left, left, room.sides[1], parent, target, impurity, scores)
        elif target.shortcut == VARIANCE:
            best = scan_numbers(rows, n_left, left[1], parent, target, scores)
        else:
            best = scan_classes(rows, n_left, left, room.counts, parent, target, scores)
        if len(room.curve):
            for i in range(last + 1 - first):
                room.curve[first + i] = max(room.curve[first + i], gain_of(scores[i], parent))

        gain = gain_of(best, parent)
        if gain <= to_beat or gain < rival["gain"] - parent.tie:
            continue
        gap = 0
        while scores[gap] < best - parent.tie * n:
            gap += 1
        if gain > rival["gain"] + parent.tie or first + gap < rival["position"]:
            rival["gain"], rival["position"], rival["n_children"] = gain, first + gap, 2
            rival["missing_branch"] = -1 if n_present == n else 1 - scan
            if rules.gain_ratio:
                size = n_left + gap + 1
                rival["split_information"] = information(size, n) + information(n - size, n)


@step
def allowed_gaps(n: int, n_present: int, n_ahead: int, rules: Rules) -> tuple[int, int]:
    """The first and last entry that may end the left child, which has `n_ahead` missing rows."""
    first = max(0, rules.min_samples_leaf - n_ahead - 1)
    last = min(n_present, n - rules.min_samples_leaf - n_ahead) - 1
    if rules.missing_to_majority and n_present < n:
        half = n_present // 2
        return (max(first, half), last) if n_ahead else (first, min(last, half - 1))
    return first, last


@long_step
def highest_gain_ratio(rivals: np.ndarray, tie: float) -> int:
    """C4.5's choice: of the features with at least average gain, the best gain ÷ information."""
    total, count = 0.0, 0
    for feature in range(len(rivals)):
        if rivals[feature]["gain"] > NO_SPLIT:
            total += rivals[feature]["gain"]
            count += 1
    winner, best_ratio = -1, NO_SPLIT
    for feature in range(len(rivals)):
        gain, bits = rivals[feature]["gain"], rivals[feature]["split_information"]
        if gain >= total / count - tie and (gain - tie) / bits > best_ratio:
            winner, best_ratio = feature, gain / bits
    return winner
