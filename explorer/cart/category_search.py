"""Find the best split of one node on a column of categories."""

import numpy as np

from explorer.cart.compiled import Record, step
from explorer.cart.impurity import CUSTOM, VARIANCE, Impurity
from explorer.cart.routing import BRANCH, CODE
from explorer.cart.sorting import MISSING, rank_of, row_of
from explorer.cart.workspace import (
    NO_SPLIT,
    TIE,
    Groups,
    Parent,
    Room,
    Rules,
    Target,
    add_row,
    gain_of,
    information,
    purity,
)

MOST_ENUMERATED = 12
# Moving groups across in this order visits every subset once (a Gray code): 0 1 0 2 0 1 0 3 ...
EVERY_SUBSET = np.array([(i & -i).bit_length() - 1 for i in range(1, 2**MOST_ENUMERATED)])


@step
def search_categories(
    column: np.ndarray,
    parent: Parent,
    target: Target,
    impurity: Impurity,
    rules: Rules,
    room: Room,
    groups: Groups,
    rival: Record,
) -> None:
    """Group the rows by category, with the missing ones last, and give each group a branch."""
    listed = room.listed[rival["first_listed"] :]
    n_groups, n_listed, code = 0, 0, -1
    for i in range(len(column)):
        if rank_of(column[i]) != code:
            code = rank_of(column[i])
            for k in range(len(parent.stats)):
                groups.stats[n_groups, k] = 0.0
            groups.sizes[n_groups] = 0
            n_groups += 1
            if code != MISSING:
                listed[n_listed, CODE] = code
                n_listed += 1
        add_row(groups.stats[n_groups - 1], row_of(column[i]), 1.0, target, parent.centre)
        groups.sizes[n_groups - 1] += 1

    n_free = n_listed if rules.missing_to_majority else n_groups  # groups the search may place
    if n_free < 2:
        return
    if rules.multiway:
        gain = branch_per_group(n_free, n_groups, parent, target, impurity, rules, groups)
    else:
        gain = best_subset(n_listed, n_groups, parent, target, impurity, rules, room, groups)
    if gain == NO_SPLIT:
        return

    rival["gain"], rival["n_listed"] = gain, n_listed
    rival["n_children"] = n_free if rules.multiway else 2
    rival["missing_branch"] = groups.best_sides[n_listed] if n_groups > n_listed else -1
    for group in range(n_listed):
        listed[group, BRANCH] = groups.best_sides[group]
    rival["split_information"] = 0.0
    if rules.gain_ratio:
        branch_sizes = groups.sides
        for group in range(n_groups):
            branch_sizes[group] = 0
        for group in range(n_groups):
            branch_sizes[groups.best_sides[group]] += groups.sizes[group]
        for branch in range(rival["n_children"]):
            rival["split_information"] += information(branch_sizes[branch], parent.n)


@step
def branch_per_group(
    n_free: int,
    n_groups: int,
    parent: Parent,
    target: Target,
    impurity: Impurity,
    rules: Rules,
    groups: Groups,
) -> float:
    """The gain of ID3's split. Missing values have their own branch, or join the largest."""
    largest = 0
    for group in range(n_free):
        groups.best_sides[group] = group
        if groups.sizes[group] >= groups.sizes[largest]:
            largest = group
    if n_free < n_groups:
        groups.best_sides[n_free] = largest
        add_group(groups.stats[largest], groups.stats[n_free], 1)
    after = 0.0
    for group in range(n_free):
        size = groups.sizes[group]
        if n_free < n_groups and group == largest:
            size += groups.sizes[n_free]
        if size < rules.min_samples_leaf:
            return NO_SPLIT
        after += purity(groups.stats[group], size, target, impurity)
    return gain_of(after, parent)


@step
def best_subset(
    n_listed: int,
    n_groups: int,
    parent: Parent,
    target: Target,
    impurity: Impurity,
    rules: Rules,
    room: Room,
    groups: Groups,
) -> float:
    """The gain of the best two-way split, which is left in `groups.best_sides`.

    With two classes or a numeric target, the best subset is a run of the groups in order of one
    class's share, or of their mean (Breiman's theorem). Otherwise every subset is tried, or,
    above 12 categories, the runs in each class's order and each group alone.
    """
    n_free = n_listed if rules.missing_to_majority else n_groups
    regression = len(target.labels) == 0
    n_classes = 0
    for k in range(len(parent.stats)):
        n_classes += parent.stats[k] > 0
    theorem_holds = (regression or n_classes == 2) and target.shortcut != CUSTOM
    theorem_holds &= n_free == n_groups
    few = n_listed <= MOST_ENUMERATED

    best_gain, moves = NO_SPLIT, groups.moves
    for k in range(len(parent.stats) + 1):
        if k < len(parent.stats):
            if (few and not theorem_holds) or (k != 1 if regression else parent.stats[k] == 0):
                continue
            for group in range(n_free):
                key = groups.stats[group, k] / groups.sizes[group]
                if target.shortcut == VARIANCE:  # rounding must not order equal means
                    key = np.rint(key / (TIE * np.sqrt(parent.impurity)))
                groups.keys[group] = key
            order_by(groups.keys, moves[:n_free])
            n_moves = n_free - 1
        else:
            n_moves = 2 ** (n_free - 1) - 1 if few else 2 * n_free
            for i in range(n_moves):
                moves[i] = EVERY_SUBSET[i] if few else i // 2
        best_gain, blocked = try_moves(
            n_moves, best_gain, n_free, n_groups, parent, target, impurity, rules, room, groups
        )
        if theorem_holds and not blocked:
            break
        theorem_holds = False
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
    room: Room,
    groups: Groups,
) -> tuple[float, bool]:
    """Move groups across one at a time, and keep any split that beats `best_gain`.

    Return the best gain, and whether `min_samples_leaf` ruled out a better one.
    """
    there, here, sides = room.sides[0], room.sides[1], groups.sides
    for k in range(len(here)):
        there[k], here[k] = 0.0, parent.stats[k]
    for group in range(n_groups):
        sides[group] = 0
    n_there, best_move, best_follows, blocked_gain = 0, -1, 0, NO_SPLIT
    for move in range(n_moves):
        group = groups.moves[move]
        for turn in range(1 + n_groups - n_free):
            if turn == 1:  # the missing rows follow the majority; on a tie they go right
                group = n_free
                present_there = n_there - sides[group] * groups.sizes[group]
                lead = 2 * present_there - (parent.n - groups.sizes[group])
                if sides[group] == (lead > 0 or (lead == 0 and sides[0] == 0)):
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
        for group in range(n_groups):
            groups.best_sides[group] = sides[group] ^ sides[0]  # the first category goes left
    return best_gain, blocked_gain > best_gain + parent.tie


@step
def add_group(stats: np.ndarray, group: np.ndarray, sign: int) -> None:
    for k in range(len(stats)):
        stats[k] += sign * group[k]


@step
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
