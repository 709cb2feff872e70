"""The ways to measure how mixed a node is. To add one, write its functions and its record here.

Each has a formula, which measures a node, and a running form for the search: `update` adds one
row to a side of a split, and `total` gives that side's weight × impurity without going over its
rows again.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from explorer.cart.engine.compiling.jit import step
from explorer.cart.engine.medians import add_at_rank, below_median

# Two results that differ by less than this share are equal, so that rounding decides nothing.
TIE = 1e-11


class Row(NamedTuple):
    label: int  # its class
    y: float  # or its number, less the node's mean
    weight: float  # negative to take it out of a side
    size: float  # 1, or less for the part of a row that a missing value sent this way


class Side(NamedTuple):
    """The rows on one side of a split, summed up."""

    size: float  # how many rows
    weight: float  # their summed weight, which is the same number unless rows have weights
    tally: float  # the one number that the criterion keeps up to date
    counts: np.ndarray  # the weight of each class
    lookup: np.ndarray  # worked out beforehand: c log₂ c for whole c, or the node's sorted targets
    hook: int  # the address of a subclass's compiled `_impurity`


@step
def count_row(side: Side, row: Row) -> tuple[float, float]:
    """Add a row to its class's count. Return that count before and after."""
    before = side.counts[row.label]
    side.counts[row.label] = after = before + row.weight
    return before, after


@step
def commonest(counts: np.ndarray) -> float:
    """The class of greatest weight; on a tie, the first."""
    winner = 0
    for label in range(len(counts)):
        if counts[label] > counts[winner] * (1 + TIE):
            winner = label
    return float(winner)


@step
def sum_of(values: np.ndarray) -> float:
    total = 0.0
    for value in values:
        total += value
    return total


# Gini. The tally is Σ count².


@step
def gini(counts: np.ndarray) -> float:
    """1 − Σ p²: the chance that two rows drawn at random differ in class."""
    n, squares = sum_of(counts), 0.0
    for count in counts:
        squares += count * count
    return 1.0 - squares / (n * n)


@step
def update_gini(side: Side, row: Row) -> float:
    before, after = count_row(side, row)
    return side.tally + row.weight * (before + after)  # after² − before²


@step
def total_gini(side: Side) -> float:
    return max(side.weight - side.tally / side.weight, 0.0)  # rounding must not make it negative


# Entropy. The tally is Σ count log₂ count.


@step
def entropy(counts: np.ndarray) -> float:
    """−Σ p log₂ p: the bits needed to name a row's class."""
    n, bits = sum_of(counts), 0.0
    for count in counts:
        if count > 0:
            bits -= count / n * math.log2(count / n)
    return bits


@step
def update_entropy(side: Side, row: Row) -> float:
    before, after = count_row(side, row)
    return side.tally + (c_log_c(after, side.lookup) - c_log_c(before, side.lookup))


@step
def total_entropy(side: Side) -> float:
    return c_log_c(side.weight, side.lookup) - side.tally


@step
def c_log_c(count: float, lookup: np.ndarray) -> float:
    if len(lookup):
        return lookup[np.uint32(count)]
    return count * math.log2(count) if count > 0 else 0.0


# Misclassification. It keeps no tally.


@step
def misclassification(counts: np.ndarray) -> float:
    """1 − max p: the share of rows that the commonest class gets wrong."""
    return 1.0 - counts[int(commonest(counts))] / sum_of(counts)


@step
def update_counts(side: Side, row: Row) -> float:
    count_row(side, row)
    return 0.0


@step
def total_misclassified(side: Side) -> float:
    largest = 0.0
    for count in side.counts:
        largest = max(largest, count)
    return side.weight - largest


# Squared error. The tally is Σ y.


@step
def mean(y: np.ndarray, weights: np.ndarray) -> float:
    offset = 0.0  # from the first value, so that large targets lose no precision
    for i in range(len(y)):
        offset += weights[i] * (y[i] - y[0])
    return y[0] + offset / sum_of(weights)


@step
def variance(y: np.ndarray, weights: np.ndarray, mean: float) -> float:
    """The mean of (y − mean)²."""
    squares = 0.0
    for i in range(len(y)):
        squares += weights[i] * (y[i] - mean) ** 2
    return squares / sum_of(weights)


@step
def update_sum(side: Side, row: Row) -> float:
    return side.tally + row.weight * row.y


@step
def total_squared_error(side: Side) -> float:
    """Σy² − (Σy)²/n, less Σy². No split changes Σy², so it drops out of every gain."""
    return -side.tally * side.tally / side.weight


# Absolute error. The tally is Σ y. Rows come as ranks, and `counts` is a tree that finds medians.


@step
def median(y: np.ndarray, weights: np.ndarray) -> float:
    """The middle of y, which is sorted. If two values share the middle, halfway between them."""
    half, so_far = sum_of(weights) / 2, 0.0
    for i in range(len(y) - 1):
        so_far += weights[i]
        if so_far > half * (1 + TIE):
            return y[i]
        if so_far >= half * (1 - TIE):
            return (y[i] + y[i + 1]) / 2
    return y[-1]


@step
def mean_deviation(y: np.ndarray, weights: np.ndarray, median: float) -> float:
    """The mean of |y − median|."""
    distance = 0.0
    for i in range(len(y)):
        distance += weights[i] * abs(y[i] - median)
    return distance / sum_of(weights)


@step
def update_ranks(side: Side, row: Row) -> float:
    rank = int(row.y)
    weighted_y = row.weight * side.lookup[rank]
    add_at_rank(side.counts, rank, row.weight, weighted_y)
    return side.tally + weighted_y


@step
def total_absolute_error(side: Side) -> float:
    rank, weight_below, sum_below = below_median(side.counts, side.weight)
    middle = side.lookup[rank]
    weight_above, sum_above = side.weight - weight_below, side.tally - sum_below
    return (sum_above - weight_above * middle) + (weight_below * middle - sum_below)


class Latex(NamedTuple):
    """A formula, and `string.Template`s that write it out with one node's numbers."""

    formula: str
    worked: str  # may use $n, $value (what the node predicts) and $terms
    term: str = ""  # one class's part of $terms, from its share $p
    joiner: str = ""


@dataclass(frozen=True)
class Criterion:
    name: str
    title: str
    impurity_name: str
    sklearn_name: str  # its counterpart, or else what scikit-learn is given in its place
    regression: bool
    leaf_value: Callable[..., float]  # of (counts), or for regression of (y, weights)
    impurity: Callable[..., float]  # of (counts), or for regression of (y, weights, leaf value)
    update: Callable[[Side, Row], float]
    total: Callable[[Side], float]
    loss: Callable[[np.ndarray], np.ndarray]  # what each error (predicted − y) costs in pruning
    latex: Latex
    centre: str = "mean"  # for regression, the name of its leaf value
    by_ratio: bool = False  # features compete on gain ÷ split information
    by_rank: bool = False  # it needs the order of a node's targets, not only their sums
    hook: int = 0
    centred: bool = True  # adding the same number to every target leaves the impurity as it is


def is_mistake(error: np.ndarray) -> np.ndarray:
    return (error != 0) * 1.0


GINI = Criterion(
    name="gini",
    title="gini",
    impurity_name="Gini impurity",
    sklearn_name="gini",
    regression=False,
    leaf_value=commonest,
    impurity=gini,
    update=update_gini,
    total=total_gini,
    loss=is_mistake,
    latex=Latex(r"1 - \sum_k p_k^2", "1 - $terms", r"\left($p\right)^2", "-"),
)
ENTROPY = Criterion(
    name="entropy",
    title="entropy",
    impurity_name="entropy",
    sklearn_name="entropy",
    regression=False,
    leaf_value=commonest,
    impurity=entropy,
    update=update_entropy,
    total=total_entropy,
    loss=is_mistake,
    latex=Latex(r"-\sum_k p_k \log_2 p_k", "-$terms", r"$p \log_2 $p", "-"),
)
GAIN_RATIO = replace(ENTROPY, name="gain_ratio", title="gain ratio", by_ratio=True)
MISCLASSIFICATION = Criterion(
    name="misclassification",
    title="misclassification",
    impurity_name="misclassification rate",
    sklearn_name="gini",
    regression=False,
    leaf_value=commonest,
    impurity=misclassification,
    update=update_counts,
    total=total_misclassified,
    loss=is_mistake,
    latex=Latex(r"1 - \max_k p_k", r"1 - \max\left($terms\right)", "$p", ","),
)
SQUARED_ERROR = Criterion(
    name="squared_error",
    title="squared error",
    impurity_name="variance",
    sklearn_name="squared_error",
    regression=True,
    leaf_value=mean,
    impurity=variance,
    update=update_sum,
    total=total_squared_error,
    loss=np.square,
    latex=Latex(
        r"\tfrac{1}{n} \sum (y - \bar y)^2", r"\tfrac{1}{$n} \textstyle\sum (y - $value)^2"
    ),
)
ABSOLUTE_ERROR = Criterion(
    name="absolute_error",
    title="absolute error",
    impurity_name="mean absolute error",
    sklearn_name="absolute_error",
    regression=True,
    leaf_value=median,
    impurity=mean_deviation,
    update=update_ranks,
    total=total_absolute_error,
    loss=np.abs,
    latex=Latex(r"\tfrac{1}{n} \sum |y - \tilde y|", r"\tfrac{1}{$n} \textstyle\sum |y - $value|"),
    centre="median",
    by_rank=True,
)
CRITERIA = {
    criterion.name: criterion
    for criterion in (GINI, ENTROPY, GAIN_RATIO, MISCLASSIFICATION, SQUARED_ERROR, ABSOLUTE_ERROR)
}
