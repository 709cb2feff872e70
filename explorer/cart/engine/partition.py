"""Share a node's rows among its children, keeping every column sorted.

A node's rows are one stretch of every sorted column. A split divides that stretch, in order, into
one for each child, so nothing is ever sorted twice. Rows that go down every branch gather in a last
stretch, and are merged into each child's when its turn comes.
"""

import numpy as np

from explorer.cart.engine.compiling.jit import Record, long_step, step
from explorer.cart.engine.matrix import value_at
from explorer.cart.engine.search import Candidate, Job, Parent, Search
from explorer.cart.engine.sorting import MISSING, is_missing, rank_of, row_of, same_value
from explorer.cart.engine.storage import Storage
from explorer.cart.engine.targets import Targets, row_at, set_fraction
from explorer.cart.feature_order import scrambled
from explorer.cart.missing import branch_for_missing
from explorer.cart.routing import BRANCH, CODE, EVERY_BRANCH, LEFT, branch_of, midpoint


@step
def next_node(search: Search, storage: Storage) -> Job:
    """Take the latest waiting node off the stack, and gather its rows."""
    used, columns = storage.used[0], search.columns
    used["waiting"] -= 1
    job = storage.waiting[used["waiting"]]
    first, last = job["shared_start"], job["shared_stop"]
    if last > first:
        for position in range(first, last):
            fraction = storage.shared_fractions[position] * job["share"]
            set_fraction(row_of(columns[-1][position]), fraction, search.targets)
        job["start"] -= last - first
        for feature in range(len(columns)):
            merge(columns[feature][job["start"] : job["stop"]], columns[feature][first:last])
    used["entries"] += (job["stop"] - job["start"] + 16) * len(columns)
    return Job(job["node"], job["start"], columns[-1][job["start"] : job["stop"]], job["seed"])


@long_step
def merge(column: np.ndarray, others: np.ndarray) -> None:
    """Merge `others` into a column that begins with just enough free space for them."""
    own, written = len(others), 0
    for entry in others:
        while own < len(column) and column[own] < entry:
            column[written] = column[own]
            own, written = own + 1, written + 1
        column[written] = entry
        written += 1


@step
def add_children(
    index: int, split: Candidate, parent: Parent, search: Search, storage: Storage
) -> None:
    """Write the split into the node, divide its rows, and make each child wait its turn."""
    node, used, columns = storage.nodes[index], storage.used[0], search.columns
    column = columns[split.feature][parent.start : parent.stop]
    node["first_child"], node["first_listed"] = used["nodes"], used["listed"]
    write_split(node, split, column, search, storage.listed)
    children = storage.nodes[used["nodes"] : used["nodes"] + split.n_children]
    used["nodes"] += split.n_children
    used["listed"] += split.n_listed

    n_shared, known = send_down(column, split, node, children, search.targets, storage)
    node["known"] = known / node["weight"] if n_shared else 1.0
    missing_branch = branch_for_missing(split.missing_branch, children["weight"], search.rules)
    node["missing_branch"] = node["unlisted_branch"] = missing_branch

    n_stretches = split.n_children + (n_shared > 0)
    is_last_level = node["depth"] + 1 >= search.rules.max_depth
    divide_columns(n_stretches, is_last_level, split, parent, columns, storage)

    stop = shared_start = parent.stop - n_shared
    for position in range(shared_start, parent.stop):
        storage.shared_fractions[position] = search.targets.rows.fractions[
            row_of(columns[-1][position])
        ]
    for branch in range(len(children) - 1, -1, -1):  # the first child ends on top of the stack
        child, job = children[branch], storage.waiting[used["waiting"]]
        child["parent"], child["depth"] = index, node["depth"] + 1
        job["node"], job["seed"] = node["first_child"] + branch, scrambled(~parent.seed - branch)
        job["start"], job["stop"] = stop - child["n_samples"], stop
        job["shared_start"], job["shared_stop"] = shared_start, parent.stop
        job["share"] = child["weight"] / known
        stop = job["start"]
        used["waiting"] += 1


@step
def write_split(
    node: Record, split: Candidate, column: np.ndarray, search: Search, listed: np.ndarray
) -> None:
    node["feature"], node["gain"] = split.feature, max(split.gain, 0.0)
    node["n_children"], node["n_listed"] = split.n_children, split.n_listed
    node["missing_branch"] = split.missing_branch
    pairs = search.scratch.listed[search.scratch.first_listed[split.feature] :]
    for i in range(split.n_listed):
        listed[node["first_listed"] + i, CODE] = pairs[i, CODE]
        listed[node["first_listed"] + i, BRANCH] = pairs[i, BRANCH]
    if split.n_listed == 0:
        below, above = column[split.position], column[split.position + 1]
        node["low"] = value_at(search.X, row_of(below), split.feature)
        node["high"] = value_at(search.X, row_of(above), split.feature)
        node["threshold"] = np.inf if is_missing(above) else midpoint(node["low"], node["high"])


@step
def send_down(
    column: np.ndarray,
    split: Candidate,
    node: Record,
    children: np.ndarray,
    targets: Targets,
    storage: Storage,
) -> tuple[int, float]:
    """Note each row's branch, by the rule that prediction uses, and weigh the children.

    Return how many rows go down every branch, and the weight of the others.
    """
    n_shared, known, first = 0, 0.0, 0
    while first < len(column):
        # A run of rows that go the same way, and a value that stands for them all.
        lowest = highest = rank_of(column[first])
        if is_missing(column[first]):
            value = np.nan
        elif split.n_listed:
            value = float(lowest)
        elif first <= split.position:
            value, highest = node["low"], rank_of(column[split.position])
        else:
            value, highest = node["high"], MISSING - 1
        branch = branch_of(value, node, storage.listed)
        stretch = len(children) if branch == EVERY_BRANCH else branch
        count, weight = 0, 0.0
        for entry in column[first:]:
            if rank_of(entry) > highest:
                break
            storage.branches[row_of(entry)] = stretch
            storage.goes_right[row_of(entry)] = stretch & 1
            count, weight = count + 1, weight + row_at(entry, targets.rows).weight
        first += count
        if branch == EVERY_BRANCH:
            n_shared += count
        else:
            children[branch]["n_samples"] += count
            children[branch]["weight"] += weight
            known += weight
    return n_shared, known


@step
def divide_columns(
    n_stretches: int,
    is_last_level: bool,
    split: Candidate,
    parent: Parent,
    columns: np.ndarray,
    storage: Storage,
) -> None:
    """Gather each child's entries together: one pass for each binary digit of their branches."""
    rows, digit = columns[-1][parent.start : parent.stop], 0
    while 1 << digit < n_stretches:
        for entry in rows[: len(rows) if digit else 0]:  # `send_down` noted the first digit
            storage.goes_right[row_of(entry)] = storage.branches[row_of(entry)] >> digit & 1
        for feature in range(len(columns)):
            column = columns[feature][parent.start : parent.stop]
            if feature == split.feature and not split.n_listed and split.missing_branch != LEFT:
                continue  # it is in order already
            # After the first pass, a column's two ends no longer show whether it has one value.
            is_searched = not is_last_level and (digit > 0 or not same_value(column[0], column[-1]))
            if is_searched or feature == len(columns) - 1:  # where a node finds its rows
                divide(column, storage.goes_right, storage.buffer)
        digit += 1


@step
def divide(column: np.ndarray, goes_right: np.ndarray, buffer: np.ndarray) -> None:
    """Move the entries that go right after the others, keeping both in order."""
    n_left = n_right = np.uint64(0)
    for i in range(len(column)):
        # Writing to both sides is quicker than an `if` that the processor cannot predict.
        column[n_left] = buffer[n_right] = entry = column[i]
        n_right += np.uint64(goes_right[row_of(entry)])
        n_left = np.uint64(i + 1) - n_right
    for moved in range(n_right):
        column[n_left + np.uint64(moved)] = buffer[moved]
