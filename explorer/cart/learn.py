"""From settings to a finished tree: weigh the rows, grow, then cut."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from explorer.cart import prune
from explorer.cart.criteria import CRITERIA, Criterion
from explorer.cart.engine.search import Rules
from explorer.cart.features import Sample
from explorer.cart.grow import Pause, grow
from explorer.cart.missing import MISSING_RULES
from explorer.cart.tree import Tree

CLASS_CRITERIA = tuple(name for name, criterion in CRITERIA.items() if not criterion.regression)
NUMBER_CRITERIA = tuple(name for name, criterion in CRITERIA.items() if criterion.regression)
CATEGORICAL_SPLITS = ("binary", "multiway")
FEATURE_COUNTS = {"sqrt": math.sqrt, "log2": math.log2}
UNLIMITED = 2**31 - 1
VALIDATION_SHARE = 1 / 3
SLACK = 1e-9  # limits give way by this share, so that three thirds of a row count as a row
WEIGHT_RANGE = 1e50  # beyond it, squares of weights would overflow or vanish

ClassWeight = None | str | tuple[tuple[Any, float], ...]  # "balanced", or (class, weight) pairs


@dataclass(frozen=True)
class Settings:
    """Everything but the rows that decides a tree. docs/python.md says what each means."""

    max_depth: int | None = None
    min_samples_split: float = 2
    criterion: str = "gini"
    min_samples_leaf: float = 1
    max_leaf_nodes: int | None = None
    min_impurity_decrease: float = 0.0
    ccp_alpha: float = 0.0
    categorical_splits: str = "binary"
    missing: str = "learn"
    reduced_error: bool = False
    pruning_confidence: float | None = None  # this and `class_weight` apply to classes only
    class_weight: ClassWeight = None
    min_weight_fraction_leaf: float = 0.0
    max_features: float | str | None = None
    random_state: int = 0  # draws the features for `max_features`

    def check(self, criteria: tuple[str, ...]) -> None:
        """Raise a ValueError that names a bad parameter and its allowed values."""

        def require(name: str, valid: bool, allowed: str) -> None:
            if not valid:
                raise ValueError(f"{name} must be {allowed}; got {getattr(self, name)!r}.")

        for name, options in (
            ("criterion", criteria),
            ("categorical_splits", CATEGORICAL_SPLITS),
            ("missing", MISSING_RULES),
            ("reduced_error", (False, True)),
        ):
            require(name, getattr(self, name) in options, " or ".join(map(repr, options)))
        for name, least in (("max_depth", 1), ("max_leaf_nodes", 2)):
            value = getattr(self, name)
            valid = value is None or is_count(value, least)
            require(name, valid, f"None or an integer of at least {least}")
        valid = is_count(self.min_samples_split, 2) or is_fraction(self.min_samples_split)
        require("min_samples_split", valid, "an integer of at least 2 or a fraction in (0, 1]")
        value = self.min_samples_leaf
        valid = is_count(value, 1) or (is_fraction(value) and value < 1)
        require("min_samples_leaf", valid, "an integer of at least 1 or a fraction in (0, 1)")
        for name in ("min_impurity_decrease", "ccp_alpha"):
            value = getattr(self, name)
            require(name, isinstance(value, Real) and float(value) >= 0, "a number of at least 0")
        value = self.min_weight_fraction_leaf
        valid = isinstance(value, Real) and 0 <= float(value) <= 0.5
        require("min_weight_fraction_leaf", valid, "a number from 0 to 0.5")
        value = self.pruning_confidence
        valid = value is None or (is_fraction(value) and value <= 0.5)
        require("pruning_confidence", valid, "None or a fraction in (0, 0.5]")
        value = self.max_features
        valid = value in (None, *FEATURE_COUNTS) or is_count(value, 1) or is_fraction(value)
        require("max_features", valid, "None, 'sqrt', 'log2', a count or a fraction in (0, 1]")
        value = self.class_weight
        valid = isinstance(value, tuple) and all(map(_is_class_and_weight, value))
        valid |= value is None or (isinstance(value, str) and value == "balanced")
        allowed = f"None, 'balanced' or a dict of weights from 0 to {WEIGHT_RANGE:g}"
        require("class_weight", valid, allowed)

    @property
    def measure(self) -> Criterion:
        """The record of the criterion."""
        return CRITERIA[self.criterion]

    @property
    def is_pruned(self) -> bool:
        """Whether splits are cut after growth. If not, the tree is the top of any deeper one."""
        cuts = self.max_leaf_nodes, self.ccp_alpha, self.pruning_confidence, self.reduced_error
        return any(cuts)

    def features_per_split(self, n_features: int) -> int:
        limit = self.max_features or n_features
        if isinstance(limit, str):
            return max(1, int(FEATURE_COUNTS[limit](n_features)))
        return max(1, int(limit * n_features if is_fraction(limit) else min(limit, n_features)))

    def rules(self, sample: Sample) -> Rules:
        """The limits on growth, with fractions turned into rows and weights of this sample."""
        n_rows, n_features = sample.X.shape
        weight = float(sample.row_weights.sum())
        # A tree with k leaves is less than k deep, so growing any deeper would be wasted.
        depth = min(self.max_depth or UNLIMITED, self.max_leaf_nodes or UNLIMITED, UNLIMITED)
        return Rules(
            max_depth=int(depth),
            min_samples_split=max(2, as_rows(self.min_samples_split, n_rows)) * (1 - SLACK),
            min_samples_leaf=as_rows(self.min_samples_leaf, n_rows) * (1 - SLACK),
            min_weight_leaf=float(self.min_weight_fraction_leaf) * weight * (1 - SLACK),
            min_total_decrease=float(self.min_impurity_decrease) * weight,
            max_features=self.features_per_split(n_features) if self.max_features else 0,
            seed=int(self.random_state) % 2**32,
            by_ratio=self.measure.by_ratio,
            multiway=self.categorical_splits == "multiway",
            missing=MISSING_RULES.index(self.missing),
        )


def learn(
    sample: Sample,
    settings: Settings,
    pause: Pause | None = None,
    *,
    validation: Sample | None = None,
    criterion: Criterion | None = None,
    sorted_columns: np.ndarray | None = None,
) -> Tree:
    """Grow a tree on the sample, then cut it back in each way that the settings ask for.

    `pause` is called now and then, and may raise to give up. Reduced-error pruning sets its own
    rows aside, unless they are given as `validation`. A subclass's `criterion` takes the place of
    the one that the settings name.
    """
    criterion = criterion or settings.measure
    if settings.reduced_error and validation is None:
        counted = np.flatnonzero(sample.row_weights)
        growing, held = (counted[part] for part in set_aside(len(counted)))
        sample, validation, sorted_columns = sample.take(growing), sample.take(held), None
    per_class = class_weights(sample, settings.class_weight)
    sample = weighted(sample, per_class)
    tree = grow(sample, criterion, settings.rules(sample), pause, sorted_columns)
    return pruned(replace(tree, class_weights=per_class), settings, validation, criterion.loss)


def pruned(
    tree: Tree,
    settings: Settings,
    validation: Sample | None,
    loss: prune.Loss,
    forced: Sequence[int] = (),
) -> Tree:
    """Cut a grown tree back in each way that the settings ask for.

    The `forced` splits stay. They and their children must be the tree's first nodes.
    """

    def cut(keep_split: np.ndarray) -> Tree:
        keep_split[list(forced)] = True
        return tree.cut(keep_split)

    if settings.max_leaf_nodes and settings.max_leaf_nodes < tree.n_leaves:
        tree = cut(prune.only(tree, prune.best_first(tree, settings.max_leaf_nodes, forced)))
    if settings.ccp_alpha:
        tree = cut(prune.stronger_than(prune.pruning_alphas(tree, forced), settings.ccp_alpha))
    if settings.pruning_confidence and tree.classes is not None:
        tree = cut(prune.pessimistic(tree, settings.pruning_confidence))
    if settings.reduced_error and validation is not None:
        tree = cut(prune.reduced_error(tree, weighted(validation, tree.class_weights), loss))
    return tree


def class_weights(
    sample: Sample, class_weight: ClassWeight, row_weights: np.ndarray | None = None
) -> np.ndarray | None:
    """One weight for each class. "balanced" evens out the classes' rows, or their `row_weights`."""
    if class_weight is None or sample.classes is None:
        return None
    if isinstance(class_weight, str):
        counts = np.bincount(sample.y, row_weights, len(sample.classes))
        n_present = int(np.count_nonzero(counts)) or 1
        return counts.sum() / n_present / np.where(counts > 0, counts, 1)
    given, classes = dict(class_weight), sample.classes.tolist()
    # A fold of cross-validation may lack a class. A misspelt one also leaves a class unnamed.
    if (unknown := given.keys() - classes) and set(classes) - given.keys():
        raise ValueError(f"class_weight names {unknown.pop()!r}, which is not a class of y.")
    return np.array([given.get(label, 1.0) for label in classes], float)


def weighted(sample: Sample, per_class: np.ndarray | None) -> Sample:
    """The sample with each row's weight multiplied by its class's."""
    if per_class is None:
        return sample
    weights = per_class[sample.y]
    return replace(sample, weights=weights if sample.weights is None else weights * sample.weights)


def set_aside(n_rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows to grow on, and the third that reduced-error pruning keeps for itself."""
    rows, count = shuffled(n_rows), min(max(1, int(n_rows * VALIDATION_SHARE)), n_rows - 1)
    return np.sort(rows[count:]), np.sort(rows[:count])


def shuffled(count: int) -> np.ndarray:
    """A fixed shuffle. RandomState's stream never changes, so a saved link shows the same rows."""
    return np.random.RandomState(0).permutation(count)


def as_rows(limit: float, n_rows: int) -> int:
    return min(math.ceil(limit * n_rows) if is_fraction(limit) else int(limit), UNLIMITED)


def is_count(value: Any, least: int) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least


def is_fraction(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, Integral) and 0 < float(value) <= 1


def _is_class_and_weight(pair: Any) -> bool:
    is_pair = isinstance(pair, tuple) and len(pair) == 2
    return is_pair and isinstance(pair[1], Real) and 0 <= float(pair[1]) <= WEIGHT_RANGE
