"""What the compiled search is given and gives back, and the memory that it works in."""

from typing import NamedTuple

import numpy as np

from explorer.cart.criteria import TIE, Side
from explorer.cart.engine.compiling.jit import Record, step
from explorer.cart.engine.matrix import Matrix
from explorer.cart.engine.sides import total_impurity
from explorer.cart.engine.targets import LABEL, Targets, as_one_side

NO_GAIN = -np.inf  # of a feature that cannot split the node


class Rules(NamedTuple):
    """The settings that growth obeys, as plain numbers."""

    max_depth: int
    min_samples_split: float
    min_samples_leaf: float
    min_weight_leaf: float
    min_total_decrease: float  # of weight × impurity
    max_features: int  # 0: every feature, in the order of the columns
    seed: int
    by_ratio: bool
    multiway: bool
    missing: int  # a position in `missing.MISSING_RULES`


class Job(NamedTuple):
    """The node whose turn it is."""

    node: int
    start: int
    rows: np.ndarray
    seed: int


class Parent(NamedTuple):
    """The node being split. Its rows are `start:stop` of every sorted column."""

    start: int
    stop: int
    rows: Side  # all of them, summed up
    weight: float
    impurity: float
    total: float  # weight × impurity, as the running form gives it
    tie: float  # gains closer than this are equal
    seed: int


class Candidate(NamedTuple):
    """One feature's best split of a node."""

    gain: float
    feature: int
    position: int  # on numbers: the last entry of the sorted column that goes left
    n_listed: int  # on categories: how many of them the feature's part of `Scratch.listed` holds
    n_children: int
    missing_branch: int
    split_information: float  # only under gain ratio


NO_SPLIT = Candidate(NO_GAIN, -1, 0, 0, 0, 0, 0.0)
CANDIDATE = np.dtype(list(Candidate.__annotations__.items()))


class Scratch(NamedTuple):
    """Arrays that every node reuses."""

    counts: np.ndarray  # memory for the left side, the right side, and both together
    candidates: np.ndarray  # each feature's best split, among which gain ratio chooses
    features: np.ndarray  # the order in which they are drawn
    listed: np.ndarray  # each feature's (category, branch) pairs, from `first_listed[feature]` on
    first_listed: np.ndarray
    curve: np.ndarray  # if not empty, receives the gain at each position of a sorted column


class Groups(NamedTuple):
    """A node's rows, grouped by category. See `groups.py`."""

    labels: np.ndarray  # with `y` and `row_weights`, each group's rows, from `first[group]` on
    y: np.ndarray
    row_weights: np.ndarray
    first: np.ndarray
    sizes: np.ndarray
    weights: np.ndarray
    keys: np.ndarray
    order: np.ndarray
    sides: np.ndarray
    best_sides: np.ndarray


class Search(NamedTuple):
    rules: Rules
    X: Matrix
    columns: np.ndarray  # sorted entries, one column a feature, and the target's if it is ranked
    n_categories: np.ndarray  # 0 for a column of numbers
    targets: Targets
    scratch: Scratch
    groups: Groups | None  # None without categories, and their search is then not even compiled


def make_scratch(n_categories: np.ndarray, targets: Targets, curve: np.ndarray | None) -> Scratch:
    ends = n_categories.cumsum()
    return Scratch(
        counts=np.empty((3, len(targets.counts))),
        candidates=np.empty(len(n_categories), CANDIDATE),
        features=np.empty(len(n_categories), np.int64),
        listed=np.empty((ends[-1], 2), np.int32),
        first_listed=ends - n_categories,
        curve=np.empty(0) if curve is None else curve,
    )


def make_groups(most_categories: int, targets: Targets) -> Groups | None:
    if not most_categories:
        return None
    n_groups = most_categories + 1  # missing values are one more
    n_rows = len(targets.rows.y)
    if not targets.hook:
        n_rows = min(n_rows, n_groups * len(targets.counts))
    labels, (y, row_weights) = np.zeros(n_rows, LABEL), np.zeros((2, n_rows))
    sizes, weights, keys = np.empty((3, n_groups))
    first, order, sides, best_sides = np.empty((4, 2 * n_groups), np.int64)
    return Groups(labels, y, row_weights, first, sizes, weights, keys, order, sides, best_sides)


@step
def parent_of(node: Record, stats: np.ndarray, job: Job, size: float, search: Search) -> Parent:
    side = as_one_side(node, stats, job.rows, search.targets)
    side = Side(size, side.weight, side.tally, side.counts, side.lookup, side.hook)
    impurity, tie = node["impurity"], TIE * abs(node["impurity"])
    stop, total = job.start + len(job.rows), total_impurity(search.targets.criterion, side)
    return Parent(job.start, stop, side, side.weight, impurity, total, tie, job.seed)


@step
def is_large(size: float, weight: float, rules: Rules) -> bool:
    """Whether a child of so many rows, of this weight, is allowed."""
    return size >= rules.min_samples_leaf and weight >= rules.min_weight_leaf


@step
def store(candidate: Candidate, record: Record) -> None:
    record["gain"], record["feature"] = candidate.gain, candidate.feature
    record["position"], record["n_listed"] = candidate.position, candidate.n_listed
    record["n_children"], record["missing_branch"] = candidate.n_children, candidate.missing_branch
    record["split_information"] = candidate.split_information


@step
def load(record: Record) -> Candidate:
    return Candidate(
        record["gain"],
        record["feature"],
        record["position"],
        record["n_listed"],
        record["n_children"],
        record["missing_branch"],
        record["split_information"],
    )
