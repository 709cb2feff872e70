"""Share a node's groups of rows, one for each category, between two sides.

Each search looks for the least total impurity `after` the split, and leaves the best split that it
finds in `groups.best_sides`.
"""

from typing import NamedTuple

import numpy as np

from explorer.cart.criteria import Side
from explorer.cart.engine.compiling.jit import long_step, step
from explorer.cart.engine.groups import (
    add_group,
    mean_of,
    median_of,
    order_by,
    rounded,
    share_of,
    total_or_zero,
)
from explorer.cart.engine.search import Groups, Parent, Rules, is_large
from explorer.cart.engine.sides import copy_of, empty_side
from explorer.cart.engine.targets import Targets
from explorer.cart.missing import majority_side
from explorer.cart.routing import LEFT, RIGHT

MOST_ENUMERATED = 12  # categories in a node, for a search of every subset
UNPLACED = -1


class Problem(NamedTuple):
    criterion: int
    n_categories: int
    n_groups: int  # one more if missing values are a group
    n_free: int  # one fewer if the last group, of missing values, must join the majority
    everything: Side  # all the groups together
    memory: np.ndarray  # for the counts of two sides
    rules: Rules
    tie: float  # totals closer than this are equal


@step
def best_subset(
    to_beat: float, problem: Problem, parent: Parent, targets: Targets, groups: Groups
) -> float:
    """Order the groups by their mean, or by one class's share, and cut the order at each place.

    With two classes, or squared error, the best subset is among those cuts (Breiman's theorem).
    Otherwise a few groups are searched in full. For many, we make do with the cuts of each class's
    order, and then with each group alone.
    """
    best, n_free, moves, counts = to_beat, problem.n_free, groups.order, problem.everything.counts
    n_orders = 1 if targets.regression else len(counts)
    is_exact = theorem_holds(problem, targets)
    for label in range(n_orders + 1):
        if not is_exact and problem.n_categories <= MOST_ENUMERATED:
            return try_every_subset(best, problem, groups)
        if label == n_orders:
            n_moves = 2 * n_free
            for i in range(n_moves):
                moves[i] = i // 2  # across and back again
        elif targets.regression or counts[label] > 0:
            order_groups(label, problem, parent, targets, groups)
            n_moves = n_free - 1
        else:
            continue
        best, was_blocked = try_moves(moves[:n_moves], best, problem, groups)
        if is_exact and not was_blocked:
            break
        is_exact = False
    return best


@step
def theorem_holds(problem: Problem, targets: Targets) -> bool:
    if targets.hook or targets.by_rank or problem.n_free < problem.n_groups:
        return False
    n_classes = 0
    for count in problem.everything.counts:
        n_classes += count > 0
    return targets.regression or n_classes == 2


@step
def order_groups(
    label: int, problem: Problem, parent: Parent, targets: Targets, groups: Groups
) -> None:
    """Sort the groups into `groups.order`: by median, by mean, or by their share of one class."""
    empty = empty_side(problem.everything, problem.memory[LEFT])
    for group in range(problem.n_free):
        if targets.by_rank:
            groups.keys[group] = median_of(group, problem.criterion, empty, groups)
        elif targets.regression:
            spread = 1.0 if targets.hook else np.sqrt(parent.impurity)
            groups.keys[group] = rounded(mean_of(group, groups), spread)
        else:
            groups.keys[group] = rounded(share_of(label, group, groups), 1.0)
    order_by(groups.keys, groups.order[: problem.n_free])


@step
def try_moves(
    moves: np.ndarray, best: float, problem: Problem, groups: Groups
) -> tuple[float, bool]:
    """Move groups across one at a time, and keep any split that beats `best`.

    Return the best, and whether `min_samples_leaf` ruled out a better one.
    """
    criterion, sides, last = problem.criterion, groups.sides, problem.n_groups - 1
    left = copy_of(problem.everything, problem.memory[LEFT])
    right = empty_side(left, problem.memory[RIGHT])
    for group in range(problem.n_groups):
        sides[group] = LEFT
    best_move, best_last_side, best_blocked = -1, LEFT, np.inf
    for move in range(len(moves)):
        group = moves[move]
        while True:
            sign = 1.0 if sides[group] == LEFT else -1.0
            left = add_group(criterion, left, group, -sign, groups)
            right = add_group(criterion, right, group, sign, groups)
            sides[group] ^= 1
            if group == problem.n_free or missing_is_in_place(left, right, problem, groups):
                break
            group = last  # the missing rows follow the majority
        if right.size < 1e-9:
            continue
        after = total_or_zero(criterion, left) + total_or_zero(criterion, right)
        if not are_large(left, right, problem.rules):
            best_blocked = min(best_blocked, after)
        elif after < best - problem.tie:
            best, best_move, best_last_side = after, move, sides[last]

    if best_move >= 0:
        for group in moves[best_move + 1 :]:  # undo the moves after the best
            sides[group] ^= 1
        sides[last] = best_last_side
        keep_sides(problem, groups)
    return best, best_blocked < best - problem.tie


@long_step
def try_every_subset(best: float, problem: Problem, groups: Groups) -> float:
    """Place the groups one by one on either side, and backtrack (branch and bound).

    Mixing groups never makes them purer. So if a placement cannot win even with each remaining
    group in a child of its own, no way to finish it can. A subclass's impurity has no such bound.
    """
    criterion, n_groups = problem.criterion, problem.n_groups
    order, sides, at_least = groups.order, groups.sides, groups.keys
    left = empty_side(problem.everything, problem.memory[LEFT])
    right = empty_side(problem.everything, problem.memory[RIGHT])
    for group in range(n_groups):
        sides[group] = UNPLACED
        groups.keys[group] = -rounded(groups.weights[group], problem.everything.weight)
    order_by(groups.keys, order[:n_groups])  # large groups first: they rule out the most
    remaining = -np.inf if left.hook else 0.0
    for level in range(n_groups - 1, -1, -1):
        at_least[level] = remaining
        remaining += total_alone(order[level], left, problem, groups)

    level = 0
    while level >= 0:
        group = order[level]
        was = sides[group]
        # Each group goes left, then right, then out. The first stays left: right is its mirror.
        sides[group] = now = UNPLACED if was == min(level, RIGHT) else was + 1
        if was != RIGHT:
            left = add_group(criterion, left, group, 1.0 if now == LEFT else -1.0, groups)
        if was == RIGHT or now == RIGHT:
            right = add_group(criterion, right, group, 1.0 if now == RIGHT else -1.0, groups)
        if now == UNPLACED:
            level -= 1
            continue
        after = total_or_zero(criterion, left) + total_or_zero(criterion, right)
        if level < n_groups - 1:
            level += after + at_least[level] < best - problem.tie
        elif (
            after < best - problem.tie
            and are_large(left, right, problem.rules)
            and missing_is_in_place(left, right, problem, groups)
        ):
            best = after
            keep_sides(problem, groups)
    return best


@step
def total_alone(group: int, empty: Side, problem: Problem, groups: Groups) -> float:
    """The total impurity of a child that holds just this group. It leaves `empty` empty."""
    side = add_group(problem.criterion, empty, group, 1.0, groups)
    total = total_or_zero(problem.criterion, side)
    add_group(problem.criterion, side, group, -1.0, groups)
    return total


@step
def are_large(left: Side, right: Side, rules: Rules) -> bool:
    return is_large(min(left.size, right.size), min(left.weight, right.weight), rules)


@step
def missing_is_in_place(left: Side, right: Side, problem: Problem, groups: Groups) -> bool:
    """False only if the missing group must be with the majority and is not."""
    if problem.n_free == problem.n_groups:
        return True
    side, weight = groups.sides[problem.n_free], groups.weights[problem.n_free]
    known = left.weight - weight * (side == LEFT), right.weight - weight * (side == RIGHT)
    mirrored = groups.sides[0]  # `keep_sides` will put the first group on the left
    return side ^ mirrored == majority_side(known[mirrored], known[1 - mirrored])


@step
def keep_sides(problem: Problem, groups: Groups) -> None:
    for group in range(problem.n_groups):
        groups.best_sides[group] = groups.sides[group] ^ groups.sides[0]  # the first goes left
