"""Grow a tree: split the root, then each child in turn, until a rule says stop.

A node's rows are one stretch of every sorted column. Splitting the node divides that stretch
among its children and keeps the order, so nothing is ever sorted twice.
"""

import numpy as np

from explorer.cart.compiled import Record, kernel, step
from explorer.cart.features import Sample
from explorer.cart.impurity import (
    CUSTOM,
    ENTROPY,
    SHORTCUTS,
    Impurity,
    compile_impurity,
    entropy_terms,
)
from explorer.cart.matrix import Matrix, as_matrix, read_only_cells, value_at
from explorer.cart.routing import BRANCH, CODE, NODE, branch_of, midpoint
from explorer.cart.sorting import MISSING, rank_of, row_of, sort_columns
from explorer.cart.split_search import find_best_split
from explorer.cart.tree import Tree
from explorer.cart.workspace import (
    TIE,
    Groups,
    Parent,
    Room,
    Rules,
    Target,
    add_row,
    make_room,
    purity,
)

DONE = -1


def grow(sample: Sample, impurity: Impurity, rules: Rules, curve: np.ndarray | None = None) -> Tree:
    """Sort the columns, then run the compiled loop, with more space whenever it runs out."""
    n_categories, n_rows = sample.n_categories(), len(sample.y)
    entries = sort_columns(sample.X, n_categories)
    shortcut = SHORTCUTS.get(impurity, CUSTOM)
    labels, numbers = ([], sample.y) if sample.classes is None else (sample.y, [])
    target = Target(
        np.array(labels, _smallest_type(sample.n_stats)),
        read_only_cells(np.asarray(numbers, np.float64)),
        shortcut,
        *entropy_terms(n_rows if shortcut == ENTROPY else 0),
    )
    curve = np.empty(0) if curve is None else curve
    room, groups = make_room(n_rows, n_categories, sample.n_stats, curve)
    X = as_matrix(sample.X)
    given = (X, entries, n_categories, target, compile_impurity(impurity), rules, room)
    branch_type = _smallest_type(len(groups.sizes) if rules.multiway else 2)
    spare = (np.empty(n_rows, branch_type), room.scores.view(np.int64))

    space = min(2 * n_rows + len(groups.sizes) + 2, 1024)
    nodes, stats = np.zeros(space, NODE), np.zeros((space, sample.n_stats))
    listed = np.zeros((space, 2), np.int32)
    nodes[0]["parent"], nodes[0]["n_samples"] = -1, n_rows
    state = (0, 0, 1, 0)
    while True:
        # Without categories, their search is not even compiled.
        state = grow_nodes(
            *given, groups if n_categories.any() else None, *spare, nodes, stats, listed, *state
        )
        index, start, n_nodes, n_listed = state
        for array, used in ((nodes, n_nodes), (stats, n_nodes), (listed, n_listed)):
            more = min(used // 4 + 1024, 2 * (n_rows - start)) + len(groups.sizes) + 2
            size = used if index == DONE else used + more
            array.resize((size, *array.shape[1:]), refcheck=False)
        if index == DONE:
            return Tree(nodes, stats, listed, sample.features, sample.classes)


def _smallest_type(n_values: int) -> np.dtype:
    """Arrays that are read in sorted order, not row order, had better fit in the cache."""
    return np.dtype(np.uint8 if n_values <= 256 else np.uint32)


@kernel
def grow_nodes(
    X: Matrix,
    entries: np.ndarray,
    n_categories: np.ndarray,
    target: Target,
    impurity: Impurity,
    rules: Rules,
    room: Room,
    groups: Groups | None,
    branches: np.ndarray,
    buffer: np.ndarray,
    nodes: np.ndarray,
    stats: np.ndarray,
    listed: np.ndarray,
    index: int,
    start: int,
    n_nodes: int,
    n_listed: int,
) -> tuple[int, int, int, int]:
    """Visit nodes depth first from `index`, whose rows begin at `start`. Return where it got to."""
    widest = 2 if groups is None else max(2, len(groups.sizes))
    while index != DONE and n_nodes + widest <= len(nodes) and n_listed + widest <= len(listed):
        node = nodes[index]
        stop = start + node["n_samples"]
        rows = entries[nodes[node["parent"]]["feature"] if index else 0][start:stop]
        parent, pure = summarise(rows, node, stats[index], target, impurity, room.sides[2])

        feature = -1
        if not pure and node["depth"] < rules.max_depth and parent.n >= rules.min_samples_split:
            feature = find_best_split(
                entries, start, n_categories, parent, target, impurity, rules, room, groups
            )
        least_gain = rules.min_impurity_decrease * len(branches) / parent.n
        if feature < 0 or (least_gain and room.rivals[feature]["gain"] + parent.tie < least_gain):
            index, start = next_unvisited(nodes, index), stop
            continue

        rows = entries[feature][start:stop]
        node["feature"], node["first_child"], node["first_listed"] = feature, n_nodes, n_listed
        write_split(node, room.rivals[feature], rows, X, room.listed, listed)
        largest = make_children(nodes, index, rows, room.rivals[feature], listed, branches)
        goes_on = node["depth"] + 1 < rules.max_depth and largest >= rules.min_samples_split
        for other in range(len(entries)):
            if goes_on or other == feature:  # one column is enough to count a leaf's rows
                divide(entries[other][start:stop], branches, node["n_children"], buffer)
        index = n_nodes
        n_nodes += node["n_children"]
        n_listed += node["n_listed"]
    return index, start, n_nodes, n_listed


@step
def summarise(
    rows: np.ndarray,
    node: Record,
    stats: np.ndarray,
    target: Target,
    impurity: Impurity,
    centred: np.ndarray,
) -> tuple[Parent, bool]:
    """Fill in the node's statistics, impurity and prediction, and say whether it is pure."""
    n, centre = len(rows), 0.0
    for i in range(n):
        add_row(stats, row_of(rows[i]), 1.0, target, 0.0)
    for k in range(len(stats)):
        centred[k] = stats[k]
    if len(target.labels):
        commonest = 0
        for k in range(len(stats)):
            if stats[k] > stats[commonest]:
                commonest = k
        node["value"], pure = commonest, stats[commonest] == n
    else:
        first, pure = target.numbers[row_of(rows[0])], True
        centre = 0.0 if target.shortcut == CUSTOM else stats[1] / n
        centred[0] = centred[1] = centred[2] = 0.0
        for i in range(n):
            add_row(centred, row_of(rows[i]), 1.0, target, centre)
            pure &= target.numbers[row_of(rows[i])] == first
        node["value"] = first if pure else centre + centred[1] / n
    node["impurity"] = 0.0 if pure and target.shortcut != CUSTOM else impurity(centred)
    before, tie = purity(centred, n, target, impurity), TIE * abs(node["impurity"])
    return Parent(centred, n, centre, node["impurity"], before, tie), pure


@step
def write_split(
    node: Record,
    rival: Record,
    rows: np.ndarray,
    X: Matrix,
    rivals_listed: np.ndarray,
    listed: np.ndarray,
) -> None:
    node["gain"], node["n_children"] = max(rival["gain"], 0.0), rival["n_children"]
    node["missing_branch"], node["n_listed"] = rival["missing_branch"], rival["n_listed"]
    for i in range(rival["n_listed"]):
        listed[node["first_listed"] + i, CODE] = rivals_listed[rival["first_listed"] + i, CODE]
        listed[node["first_listed"] + i, BRANCH] = rivals_listed[rival["first_listed"] + i, BRANCH]
    if rival["n_listed"] == 0:
        below, above = rows[rival["position"]], rows[rival["position"] + 1]
        node["low"] = value_at(X, row_of(below), node["feature"])
        node["high"] = value_at(X, row_of(above), node["feature"])
        is_missing = rank_of(above) == MISSING
        node["threshold"] = np.inf if is_missing else midpoint(node["low"], node["high"])


@step
def make_children(
    nodes: np.ndarray,
    index: int,
    rows: np.ndarray,
    rival: Record,
    listed: np.ndarray,
    branches: np.ndarray,
) -> int:
    """Send each row down its branch, as prediction does. Return the size of the largest child."""
    node = nodes[index]
    children = nodes[node["first_child"] : node["first_child"] + node["n_children"]]
    for i in range(len(rows)):
        # The nearest value on the row's side of the threshold stands in for its own.
        value = node["low"] if i <= rival["position"] else node["high"]
        if rank_of(rows[i]) == MISSING:
            value = np.nan
        elif node["n_listed"]:
            value = rank_of(rows[i])
        branches[row_of(rows[i])] = branch = branch_of(value, node, listed)
        children[branch]["n_samples"] += 1
    largest = 0
    for branch in range(len(children)):
        children[branch]["parent"], children[branch]["depth"] = index, node["depth"] + 1
        if children[branch]["n_samples"] >= children[largest]["n_samples"]:
            largest = branch
    if node["missing_branch"] < 0:
        node["missing_branch"] = largest
    node["unlisted_branch"] = node["missing_branch"]
    return children[largest]["n_samples"]


@step
def divide(column: np.ndarray, branches: np.ndarray, n_children: int, buffer: np.ndarray) -> None:
    """Gather each child's entries together, still in order. Two children take one pass."""
    if rank_of(column[0]) == rank_of(column[-1]):
        return  # no node below will split on this column
    bit = 1
    while bit < n_children:
        n_left = n_right = np.uint64(0)
        for i in range(len(column)):
            # Writing to both sides is quicker than an `if` that the processor cannot predict.
            column[n_left] = buffer[n_right] = entry = column[i]
            goes_right = np.uint64(branches[row_of(entry)] & bit != 0)
            n_left += np.uint64(1) - goes_right
            n_right += goes_right
        for moved in range(n_right):
            column[n_left + np.uint64(moved)] = buffer[moved]
        bit *= 2


@step
def next_unvisited(nodes: np.ndarray, index: int) -> int:
    """The node's next sibling, or else that of its nearest ancestor that has one."""
    while index > 0:
        parent = nodes[nodes[index]["parent"]]
        if index + 1 < parent["first_child"] + parent["n_children"]:
            return index + 1
        index = nodes[index]["parent"]
    return DONE
