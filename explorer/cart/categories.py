"""Find a node's best split on a column of categories."""

import numpy as np

from explorer.cart.engine.compiling.jit import long_step, step
from explorer.cart.engine.groups import add_group, gather_groups, total_or_zero
from explorer.cart.engine.search import NO_SPLIT, Candidate, Groups, Parent, Search, is_large
from explorer.cart.engine.sides import empty_side
from explorer.cart.gain_ratio import information
from explorer.cart.missing import FRACTIONAL, LEARN, NONE_MET, heaviest
from explorer.cart.routing import BRANCH, EVERY_BRANCH, LEFT
from explorer.cart.subsets import Problem, best_subset, total_alone


@long_step
def best_on_categories(
    feature: int,
    column: np.ndarray,
    gain_to_beat: float,
    parent: Parent,
    search: Search,
    groups: Groups | None,
) -> Candidate:
    """Group the rows by category, with the missing ones last, and give each group a branch."""
    if groups is None:
        return NO_SPLIT
    rules, targets, memory = search.rules, search.targets, search.scratch.counts
    listed = search.scratch.listed[search.scratch.first_listed[feature] :]
    n_met, n_listed = gather_groups(column, parent, targets, groups, listed, memory[LEFT])
    n_groups = n_listed if rules.missing == FRACTIONAL else n_met  # those that the split scores
    n_free = n_met if rules.missing == LEARN else n_listed  # those that it may place as it likes
    if n_free < 2:
        return NO_SPLIT

    everything = empty_side(parent.rows, memory[-1])
    for group in range(n_groups):
        everything = add_group(targets.criterion, everything, group, 1.0, groups)
    before, tie = total_or_zero(targets.criterion, everything), parent.tie * parent.weight
    problem = Problem(targets.criterion, n_listed, n_groups, n_free, everything, memory, rules, tie)
    # Under gain ratio even a feature of lower gain may win, so each needs its own best split.
    to_beat = np.inf if rules.by_ratio else before - gain_to_beat * parent.weight
    if rules.multiway:
        after = branch_per_group(problem, groups)
    else:
        after = best_subset(to_beat, problem, parent, targets, groups)
    if not after < to_beat:
        return NO_SPLIT

    n_children = n_free if rules.multiway else 2
    for group in range(n_listed):
        listed[group, BRANCH] = groups.best_sides[group]
    missing_branch = NONE_MET
    if n_met > n_listed:
        missing_branch = groups.best_sides[n_listed] if n_groups == n_met else EVERY_BRANCH
    bits = split_information(n_groups, n_met, parent.weight, groups) if rules.by_ratio else 0.0
    gain = (before - after) / parent.weight
    return Candidate(gain, feature, 0, n_listed, n_children, missing_branch, bits)


@step
def branch_per_group(problem: Problem, groups: Groups) -> float:
    """ID3's split: the total impurity after it, or infinity if a branch is too small."""
    joined = heaviest(groups.weights[: problem.n_free]) if problem.n_free < problem.n_groups else -1
    after, empty = 0.0, empty_side(problem.everything, problem.memory[LEFT])
    for group in range(problem.n_free):
        groups.best_sides[group] = group
        if group == joined:
            continue
        if not is_large(groups.sizes[group], groups.weights[group], problem.rules):
            return np.inf
        after += total_alone(group, empty, problem, groups)
    if joined >= 0:  # by the missing rows
        groups.best_sides[problem.n_free] = joined
        for group in (joined, problem.n_free):
            empty = add_group(problem.criterion, empty, group, 1.0, groups)
        if not is_large(empty.size, empty.weight, problem.rules):
            return np.inf
        after += total_or_zero(problem.criterion, empty)
    return after


@step
def split_information(n_placed: int, n_groups: int, weight: float, groups: Groups) -> float:
    """The entropy of the branches' weights. A group that goes down every branch counts as one."""
    branch_weights, bits = groups.keys[:n_groups], 0.0
    for group in range(n_groups):
        branch_weights[group] = 0.0
    for group in range(n_groups):
        branch = groups.best_sides[group] if group < n_placed else group
        branch_weights[branch] += groups.weights[group]
    for branch_weight in branch_weights:
        bits += information(branch_weight, weight)
    return bits
