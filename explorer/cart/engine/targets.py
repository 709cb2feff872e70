"""The target and weight of each row, and how a node's rows are measured."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from explorer.cart.criteria import ENTROPY, Criterion, Row, Side, sum_of
from explorer.cart.engine.compiling.hooks import call_hook
from explorer.cart.engine.compiling.jit import Record, by_number, kernel, step
from explorer.cart.engine.medians import cells_for
from explorer.cart.engine.sides import NUMBERED, add, empty_side, number_of
from explorer.cart.engine.sorting import row_of
from explorer.cart.features import Sample

_CLASSES = {number: c for number, c in NUMBERED.items() if not c.regression}
_NUMBERS = {number: c for number, c in NUMBERED.items() if c.regression}
class_value = by_number({number: c.leaf_value for number, c in _CLASSES.items()})
class_impurity = by_number({number: c.impurity for number, c in _CLASSES.items()})
number_value = by_number({number: c.leaf_value for number, c in _NUMBERS.items()})
number_impurity = by_number({number: c.impurity for number, c in _NUMBERS.items()})


LABEL: Any = (
    np.uint16
)  # rows are read in each column's order, so their labels had better fit the cache


class RowValues(NamedTuple):
    """Each row as the search sees it, in the node in hand."""

    labels: np.ndarray
    y: np.ndarray  # less the node's mean, or else its rank in the node
    weights: np.ndarray  # empty if they are all 1
    fractions: np.ndarray  # empty unless rows can be shared among branches


class Targets(NamedTuple):
    rows: RowValues
    y: np.ndarray
    whole_weights: np.ndarray  # before rows are shared among branches
    node_y: np.ndarray  # with `node_weights`, the rows of the node in hand, for regression
    node_weights: np.ndarray
    counts: np.ndarray  # memory for the node in hand as a `Side`
    lookup: np.ndarray
    criterion: int
    regression: bool
    by_rank: bool
    centred: bool
    hook: int


def make_targets(sample: Sample, criterion: Criterion, fractional: bool) -> Targets:
    if sample.n_stats > np.iinfo(LABEL).max:
        raise ValueError(f"The target has {sample.n_stats:,} classes. A tree takes up to 65,535.")
    n_rows, nothing = len(sample.y), np.empty(0)
    labels = np.zeros(n_rows, LABEL) if criterion.regression else sample.y.astype(LABEL)
    y = sample.y.astype(float) if criterion.regression else nothing
    fractions = np.ones(n_rows * fractional) if sample.fractions is None else sample.fractions + 0.0
    is_weighted = sample.weights is not None or len(fractions) > 0
    weights = sample.row_weights.astype(float) if is_weighted else nothing
    whole_weights = replace(sample, fractions=None).row_weights + 0.0 if len(fractions) else nothing
    node_y, node_weights = np.empty((2, n_rows * criterion.regression))
    lookup = node_y if criterion.by_rank else np.zeros(1)
    if criterion.update is ENTROPY.update:
        total = weights.sum() if is_weighted else n_rows
        lookup = nothing if len(fractions) else _entropy_terms(weights, total, n_rows)
    return Targets(
        RowValues(labels, np.zeros(n_rows), weights, fractions),
        y,
        whole_weights,
        node_y,
        node_weights,
        np.empty(cells_for(n_rows) if criterion.by_rank else sample.n_stats),
        lookup,
        number_of(criterion),
        criterion.regression,
        criterion.by_rank,
        criterion.centred,
        criterion.hook,
    )


def _entropy_terms(weights: np.ndarray, total: float, n_rows: int) -> np.ndarray:
    """c log₂ c for every count that can occur. Nothing unless those are small whole numbers."""
    if total > 8 * n_rows or (weights != np.rint(weights)).any():
        return np.empty(0)
    terms = np.arange(total + 1.0)
    terms[1:] *= np.log2(terms[1:])
    return terms


@step
def row_at(entry: int, values: RowValues) -> Row:
    row = row_of(entry)
    weight = values.weights[row] if len(values.weights) else 1.0
    size = values.fractions[row] if len(values.fractions) else 1.0
    return Row(values.labels[row], values.y[row], weight, size)


@step
def set_fraction(row: Any, fraction: Any, targets: Targets) -> None:
    """Say how much of a row is in the node in hand. From Python, also of an array of rows."""
    targets.rows.fractions[row] = fraction
    targets.rows.weights[row] = targets.whole_weights[row] * fraction


@step
def measure(
    node: Record, stats: np.ndarray, rows: np.ndarray, targets: Targets
) -> tuple[float, bool]:
    """Fill in a node's weight, statistics, prediction and impurity. Return its size and purity.

    The rows must come in the order of their targets if the criterion works by rank.
    """
    size, criterion, y, weights = 0.0, targets.criterion, targets.node_y, targets.node_weights
    for k in range(len(stats)):
        stats[k] = 0.0
    for i in range(len(rows)):
        row = row_at(rows[i], targets.rows)
        size += row.size
        if targets.regression:
            y[i], weights[i] = targets.y[row_of(rows[i])], row.weight
        else:
            stats[row.label] += row.weight
    node["n_samples"] = len(rows)

    if targets.regression:
        y, weights = y[: len(rows)], weights[: len(rows)]
        is_pure = _moments(y, weights, 0.0, stats)
        node["weight"], node["value"] = stats[0], number_value(criterion, y, weights)
        node["impurity"] = number_impurity(criterion, y, weights, node["value"])
        if targets.hook:
            stats = targets.counts
            _moments(y, weights, centre_of(node, targets), stats)
    else:
        node["weight"], node["value"] = sum_of(stats), class_value(criterion, stats)
        n_present = 0
        for count in stats:
            n_present += count > 0
        is_pure = n_present == 1
        node["impurity"] = 0.0 if is_pure else class_impurity(criterion, stats)
    if targets.hook:
        node["impurity"] = call_hook(targets.hook, stats)
    return size, is_pure


@kernel
def measure_node(nodes: np.ndarray, stats: np.ndarray, rows: np.ndarray, targets: Targets) -> None:
    measure(nodes[0], stats, rows, targets)


@step
def _moments(y: np.ndarray, weights: np.ndarray, centre: float, moments: np.ndarray) -> bool:
    """Write (n, Σy, Σy²) about the centre. Return whether every y is the same."""
    n, total, squares, all_same = 0.0, 0.0, 0.0, True
    for i in range(len(y)):
        n += weights[i]
        total += weights[i] * (y[i] - centre)
        squares += weights[i] * (y[i] - centre) ** 2
        all_same &= y[i] == y[0]
    moments[0], moments[1], moments[2] = n, total, squares
    return all_same


@step
def centre_of(node: Record, targets: Targets) -> float:
    """What the search takes from every y, so that large targets lose no precision."""
    return node["value"] if targets.regression and targets.centred else 0.0


@step
def as_one_side(node: Record, stats: np.ndarray, rows: np.ndarray, targets: Targets) -> Side:
    """The node that was just measured, as a side. This also readies `targets.rows.y` for it."""
    centre, criterion = centre_of(node, targets), targets.criterion
    counts = targets.counts[: cells_for(len(rows)) if targets.by_rank else len(stats)]
    side = empty_side(Side(0.0, 0.0, 0.0, counts, targets.lookup, targets.hook), counts)
    for i in range(len(rows) if targets.regression else len(stats)):
        if targets.regression:
            targets.node_y[i] -= centre
            targets.rows.y[row_of(rows[i])] = y = float(i) if targets.by_rank else targets.node_y[i]
            row = Row(LABEL(0), y, targets.node_weights[i], 0.0)
        else:
            row = Row(LABEL(i), 0.0, stats[i], 0.0)
        side = add(criterion, side, row)
    return side
