"""What the compiled search is given: the rows, the rules and room to work."""

from typing import NamedTuple

import numpy as np

from explorer.cart.compiled import step
from explorer.cart.impurity import CUSTOM, ENTROPY, VARIANCE, Impurity

# Gains closer than this share of the node's impurity are tied, so rounding never picks a split.
TIE = 1e-11
NO_SPLIT = -np.inf
MOST_ENUMERATED = 12  # categories in a node, for a search of every subset

# One feature's best split of the node in hand.
RIVAL = np.dtype(
    [
        ("gain", "f8"),
        ("split_information", "f8"),
        ("position", "i8"),  # numbers: the last entry of the sorted column that goes left
        ("first_listed", "i8"),  # categories: this feature's part of `Room.listed`
        ("n_listed", "i8"),
        ("n_children", "i8"),
        ("missing_branch", "i8"),  # −1: the node has no missing values in this feature
    ]
)


class Target(NamedTuple):
    """The target column, and how to score a group of its rows."""

    labels: np.ndarray  # class numbers; empty for regression
    numbers: np.ndarray  # empty for classes
    shortcut: int
    terms: np.ndarray  # with `unit`, from `entropy_terms`
    unit: float


class Rules(NamedTuple):
    max_depth: int
    min_samples_split: int
    min_samples_leaf: int
    min_impurity_decrease: float
    gain_ratio: bool
    multiway: bool
    missing_to_majority: bool


class Parent(NamedTuple):
    """The node being split."""

    stats: np.ndarray
    n: int
    centre: float  # taken from every y, so that large targets lose no precision
    impurity: float
    purity: float
    tie: float


class Groups(NamedTuple):
    """A node's rows, grouped by category."""

    stats: np.ndarray
    sizes: np.ndarray
    keys: np.ndarray
    moves: np.ndarray
    sides: np.ndarray
    best_sides: np.ndarray
    side_stats: np.ndarray
    side_sizes: np.ndarray
    side_purities: np.ndarray
    latest: np.ndarray


class Room(NamedTuple):
    """Arrays that every node reuses."""

    rivals: np.ndarray
    sides: np.ndarray  # statistics of the left side, the right side and the parent
    counts: np.ndarray  # class counts of the left and right side, as integers
    scores: np.ndarray  # the children's purity at each gap of the column in hand
    listed: np.ndarray
    curve: np.ndarray  # if not empty, receives the gain at each position of a sorted column


def make_room(
    n_rows: int, n_categories: np.ndarray, n_stats: int, curve: np.ndarray
) -> tuple[Room, Groups]:
    rivals = np.zeros(len(n_categories), RIVAL)
    rivals["first_listed"] = n_categories.cumsum() - n_categories
    listed = np.empty((n_categories.sum(), 2), np.int32)
    most = n_categories.max() + 1  # missing values are one more group
    levels = MOST_ENUMERATED + 2
    groups = Groups(
        stats=np.empty((most, n_stats)),
        sizes=np.empty(most, np.int64),
        keys=np.empty(most),
        moves=np.empty(2 * most, np.int64),
        sides=np.empty(most, np.int64),
        best_sides=np.empty(most, np.int64),
        side_stats=np.zeros((levels, n_stats)),
        side_sizes=np.zeros(levels, np.int64),
        side_purities=np.zeros(levels),
        latest=np.empty((levels, 2), np.uint64),
    )
    counts = np.empty((2, n_stats), np.uint64)
    return Room(rivals, np.empty((3, n_stats)), counts, np.empty(n_rows), listed, curve), groups


@step
def add_row(stats: np.ndarray, row: int, sign: float, target: Target, centre: float) -> None:
    """Add a row to summed statistics, or with sign −1 take it out."""
    if len(target.labels):
        stats[target.labels[row]] += sign
    else:
        y = target.numbers[row] - centre
        stats[0] += sign
        stats[1] += sign * y
        stats[2] += sign * y * y


@step
def purity(stats: np.ndarray, n: int, target: Target, impurity: Impurity) -> float:
    """−n × impurity, but for a part that is the same before and after any split.

    Gini:      n × impurity = n − tally/n          tally = Σ count²
    variance:  n × impurity = Σy² − tally/n        tally = (Σy)²
    entropy:   n × impurity = n log₂ n − tally     tally = Σ count log₂ count
    """
    if target.shortcut == CUSTOM:
        return -n * impurity(stats)
    if target.shortcut == VARIANCE:
        return stats[1] * stats[1] / n
    tally = 0
    for k in range(len(stats)):
        tally += term(np.uint64(np.int64(stats[k])), target.shortcut, target.terms)
    return (tally - target.terms[n]) * target.unit if target.shortcut == ENTROPY else tally / n


@step
def term(count: np.uint64, shortcut: int, terms: np.ndarray) -> int:
    """What a class of this many rows adds to the tally."""
    return terms[count] if shortcut == ENTROPY else int(np.int64(count * count))


@step
def gain_of(children_purity: float, parent: Parent) -> float:
    return (children_purity - parent.purity) / parent.n


@step
def information(size: int, n: int) -> float:
    """One branch's part of the split information, −Σ share × log₂ share."""
    return -size / n * np.log2(size / n)
