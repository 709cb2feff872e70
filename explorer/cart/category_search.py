"""Find the best split of one node on a column of categories."""

import numpy as np

from explorer.cart.compiled import Record, long_step, step
from explorer.cart.impurity import Impurity
from explorer.cart.routing import BRANCH, CODE
from explorer.cart.sorting import MISSING, rank_of, row_of
from explorer.cart.subsets import add_group, try_every_subset, try_runs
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
    purity,
)


@long_step
def search_categories(
    column: np.ndarray,
    parent: Parent,
    target: Target,
    impurity: Impurity,
    rules: Rules,
    room: Room,
    groups: Groups,
    rival: Record,
    to_beat: float,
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
        gain, unsure = try_runs(
            n_listed, n_groups, parent, target, impurity, rules, groups, to_beat
        )
        if unsure:
            gain = try_every_subset(gain, n_free, n_groups, parent, target, impurity, rules, groups)
    if gain <= to_beat:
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
