"""Share a node's groups of rows, one for each category, between two sides.

Each search leaves its best split in `groups.best_sides`.
"""

import numpy as np

from explorer.cart.compiled import long_step, step
from explorer.cart.impurity import CUSTOM, VARIANCE, Impurity
from explorer.cart.workspace import (
    MOST_ENUMERATED,
    NO_SPLIT,
    TIE,
    Groups,
    Parent,
    Rules,
    Target,
    gain_of,
    purity,
)

UNPLACED = -1
EMPTY = MOST_ENUMERATED + 1  # the row of `Groups.side_stats` that stands for a side with no groups


@step
def try_runs(
    n_listed: int,
    n_groups: int,
    parent: Parent,
    target: Target,
    impurity: Impurity,
    rules: Rules,
    groups: Groups,
    to_beat: float,
) -> tuple[float, bool]:
    """Order the groups by one class's share, or by their mean, and cut the order at each place.

    With two classes or a numeric target this finds the best subset (Breiman's theorem). Otherwise
    it is a heuristic for more than 12 categories, run for each class and then on each group alone.
    Return the best gain, at least `to_beat`, and whether every subset must still be tried.
    """
    n_free = n_listed if rules.missing_to_majority else n_groups
    regression = len(target.labels) == 0
    n_classes = 0
    for k in range(len(parent.stats)):
        n_classes += parent.stats[k] > 0
    theorem_holds = (regression or n_classes == 2) and target.shortcut != CUSTOM
    theorem_holds &= n_free == n_groups
    few = n_listed <= MOST_ENUMERATED

    best_gain, moves = to_beat, groups.moves
    for k in range(len(parent.stats) + 1):
        if few and not theorem_holds:
            break
        if k < len(parent.stats):
            if k != 1 if regression else parent.stats[k] == 0:
                continue
            for group in range(n_free):
                key = groups.stats[group, k] / groups.sizes[group]
                if target.shortcut == VARIANCE:  # rounding must not order equal means
                    key = np.rint(key / (TIE * np.sqrt(parent.impurity)))
                groups.keys[group] = key
            order_by(groups.keys, moves[:n_free])
            n_moves = n_free - 1
        else:
            n_moves = 2 * n_free
            for i in range(n_moves):
                moves[i] = i // 2  # across and back again
        best_gain, blocked = try_moves(
            n_moves, best_gain, n_free, n_groups, parent, target, impurity, rules, groups
        )
        if theorem_holds and not blocked:
            return best_gain, False
        theorem_holds = False
    return best_gain, few


@step
def try_every_subset(
    best_gain: float,
    n_free: int,
    n_groups: int,
    parent: Parent,
    target: Target,
    impurity: Impurity,
    rules: Rules,
    groups: Groups,
) -> float:
    """Place the groups one by one on either side, and backtrack (branch and bound).

    Mixing groups never makes them purer. So if a placement cannot win even with each remaining
    group in a child of its own, no way to finish it can. A subclass's impurity has no such bound.
    """
    order, sides, apart = groups.moves, groups.sides, groups.keys
    for group in range(n_groups):
        sides[group], groups.keys[group] = UNPLACED, -groups.sizes[group]
    order_by(groups.keys, order[:n_groups])  # large groups first: they rule out the most
    remaining = 0.0
    for level in range(n_groups - 1, -1, -1):
        apart[level], group = remaining, order[level]
        remaining += purity(groups.stats[group], groups.sizes[group], target, impurity)

    # Row `level` of these describes the side that the level's group has just joined.
    stats, sizes, purities = groups.side_stats, groups.side_sizes, groups.side_purities
    latest = groups.latest  # for each level, the row that described each side before it
    latest[0, 0] = latest[0, 1] = EMPTY
    level, needed = 0, parent.purity + (best_gain + parent.tie) * parent.n
    while level >= 0:
        group = order[level]
        side = sides[group] = sides[group] + 1
        if side > min(level, 1):  # the first group tries one side only: the other is its mirror
            sides[group], level = UNPLACED, level - 1
            continue
        joined, other = latest[level, side], latest[level, 1 - side]
        for k in range(len(parent.stats)):
            stats[level, k] = stats[joined, k] + groups.stats[group, k]
        sizes[level] = sizes[joined] + groups.sizes[group]
        purities[level] = purity(stats[level], sizes[level], target, impurity)
        after = purities[level] + purities[other]
        if level < n_groups - 1:
            if after + apart[level] > needed or target.shortcut == CUSTOM:
                latest[level + 1, side], latest[level + 1, 1 - side] = level, other
                level += 1
        elif after > needed and min(sizes[level], sizes[other]) >= rules.min_samples_leaf:
            n_on_side_1 = sizes[level] if side else sizes[other]
            if n_free == n_groups or not in_minority(n_free, n_on_side_1, parent, groups):
                best_gain, needed = gain_of(after, parent), after + parent.tie * parent.n
                keep_sides(n_groups, groups)
    return best_gain


@step
def try_moves(
    n_moves: int,
    best_gain: float,
    n_free: int,
    n_groups: int,
    parent: Parent,
    target: Target,
    impurity: Impurity,
    rules: Rules,
    groups: Groups,
) -> tuple[float, bool]:
    """Move groups across one at a time, and keep any split that beats `best_gain`.

    Return the best gain, and whether `min_samples_leaf` ruled out a better one.
    """
    here, there, sides = groups.side_stats[0], groups.side_stats[1], groups.sides
    for k in range(len(here)):
        there[k], here[k] = 0.0, parent.stats[k]
    for group in range(n_groups):
        sides[group] = 0
    n_there, best_move, best_follows, blocked_gain = 0, -1, 0, NO_SPLIT
    for move in range(n_moves):
        group = groups.moves[move]
        for turn in range(1 + n_groups - n_free):
            if turn == 1:  # the missing rows follow the majority
                group = n_free
                if not in_minority(group, n_there, parent, groups):
                    break
            sign = 1 - 2 * sides[group]
            sides[group] += sign
            n_there += sign * groups.sizes[group]
            add_group(there, groups.stats[group], sign)
            add_group(here, groups.stats[group], -sign)
        if n_there == 0:
            continue
        after = purity(there, n_there, target, impurity)
        after += purity(here, parent.n - n_there, target, impurity)
        gain = gain_of(after, parent)
        if min(n_there, parent.n - n_there) < rules.min_samples_leaf:
            blocked_gain = max(blocked_gain, gain)
        elif gain > best_gain + parent.tie:
            best_gain, best_move, best_follows = gain, move, sides[n_groups - 1]

    if best_move >= 0:
        for move in range(best_move + 1, n_moves):  # undo the moves after the best
            sides[groups.moves[move]] ^= 1
        sides[n_groups - 1] = best_follows
        keep_sides(n_groups, groups)
    return best_gain, blocked_gain > best_gain + parent.tie


@step
def in_minority(missing: int, n_on_side_1: int, parent: Parent, groups: Groups) -> bool:
    """Whether the missing group is on the side with fewer other rows. A tie sends it right."""
    side, size = groups.sides[missing], groups.sizes[missing]
    lead = 2 * (n_on_side_1 - side * size) - (parent.n - size)
    return side != (lead > 0 or (lead == 0 and groups.sides[0] == 0))


@step
def keep_sides(n_groups: int, groups: Groups) -> None:
    for group in range(n_groups):
        groups.best_sides[group] = groups.sides[group] ^ groups.sides[0]  # the first goes left


@step
def add_group(stats: np.ndarray, group: np.ndarray, sign: int) -> None:
    for k in range(len(stats)):
        stats[k] += sign * group[k]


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
