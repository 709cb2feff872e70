"""Grow a tree: split the root, then each child in turn, until a rule says stop.

The textbook's recursion is a stack of waiting nodes here, so that no tree is too deep to grow.
"""

from collections.abc import Callable

import numpy as np

from explorer.cart.criteria import Criterion
from explorer.cart.engine.compiling.jit import Record, kernel, step
from explorer.cart.engine.partition import add_children, next_node
from explorer.cart.engine.search import NO_GAIN, Candidate, Parent, Rules, Search, parent_of
from explorer.cart.engine.sorting import count_known, same_value
from explorer.cart.engine.storage import (
    Storage,
    can_go_on,
    finished_arrays,
    is_finished,
    make_space,
    prepare,
)
from explorer.cart.engine.targets import measure
from explorer.cart.features import Sample
from explorer.cart.missing import FRACTIONAL, LEARN
from explorer.cart.routing import Stop
from explorer.cart.split_search import best_split
from explorer.cart.tree import Tree

Pause = Callable[[], object]


@kernel
def grow_nodes(search: Search, storage: Storage) -> None:
    """Measure each waiting node. Unless a rule says stop, split it, and its children wait."""
    while can_go_on(storage):
        job = next_node(search, storage)
        node, stats = storage.nodes[job.node], storage.stats[job.node]

        size, is_pure = measure(node, stats, job.rows, search.targets)
        node["stop"] = reason_not_to_search(node, size, is_pure, search.rules)
        if node["stop"]:
            continue

        parent = parent_of(node, stats, job, size, search)
        split = best_split(parent, search)
        node["stop"] = reason_not_to_split(split, parent, search)
        if node["stop"]:
            continue

        add_children(job.node, split, parent, search, storage)


@step
def reason_not_to_search(node: Record, size: float, is_pure: bool, rules: Rules) -> Stop:
    if is_pure:
        return Stop.PURE
    if node["depth"] >= rules.max_depth:
        return Stop.MAX_DEPTH
    if size < rules.min_samples_split:
        return Stop.MIN_SAMPLES_SPLIT
    return Stop.NONE


@step
def reason_not_to_split(split: Candidate, parent: Parent, search: Search) -> Stop:
    if split.gain == NO_GAIN:
        return Stop.MIN_SAMPLES_LEAF if rows_differ(parent, search) else Stop.SAME_VALUES
    if (max(split.gain, 0.0) + parent.tie) * parent.weight < search.rules.min_total_decrease:
        return Stop.MIN_IMPURITY_DECREASE
    return Stop.NONE


@step
def rows_differ(parent: Parent, search: Search) -> bool:
    """Whether some feature could tell the node's rows apart, if a child could be of any size."""
    for feature in range(len(search.n_categories)):
        column = search.columns[feature][parent.start : parent.stop]
        if search.rules.missing != LEARN:  # only "learn" may ask whether a value is missing
            column = column[: count_known(column)]
        if len(column) and not same_value(column[0], column[-1]):
            return True
    return False


def grow(
    sample: Sample,
    criterion: Criterion,
    rules: Rules,
    pause: Pause | None = None,
    sorted_columns: np.ndarray | None = None,
    curve: np.ndarray | None = None,
) -> Tree:
    """Run `grow_nodes` in short stretches. `pause` is called before each, and may raise."""
    search, storage = prepare(sample, criterion, rules, sorted_columns, curve)
    while not is_finished(storage):
        if pause:
            pause()
        grow_nodes(search, storage)
        search, storage = make_space(search, storage)
    fractional = rules.missing == FRACTIONAL
    arrays = finished_arrays(storage)
    return Tree(*arrays, sample.features, sample.classes, fractional, criterion.centre)
