"""A table made ready for learning, and a tree together with its results on that table."""

import math
import time
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from explorer.analysis.table_feature import TableFeature
from explorer.cart import prune
from explorer.cart.features import Feature, Sample, describe_and_encode, encode_target
from explorer.cart.learn import Settings, learn
from explorer.cart.tree import Node, Tree

VALIDATION_SHARE, GLIMPSE = 1 / 3, 2000


@dataclass(frozen=True, eq=False)
class PreparedTable:
    sample: Sample  # every row that has a target
    target: str
    row_numbers: np.ndarray  # in the user's table, from 1
    train: np.ndarray  # positions in `sample`
    test: np.ndarray
    validation: np.ndarray = field(default_factory=lambda: np.empty(0, np.intp))

    @classmethod
    def of(
        cls, X: pd.DataFrame, y: pd.Series, regression: bool, train: np.ndarray, test: np.ndarray
    ) -> "PreparedTable":
        features, encoded = describe_and_encode(X)
        features = tuple(map(TableFeature.of, features, encoded.T))
        targets, classes = encode_target(y, regression)
        sample = Sample(encoded, targets, features, classes)
        return cls(sample, str(y.name), X.index.to_numpy() + 1, train, test)

    @property
    def features(self) -> tuple[Feature, ...]:
        return self.sample.features

    @property
    def regression(self) -> bool:
        return self.sample.classes is None

    @property
    def has_categories(self) -> bool:
        return any(feature.kind == "category" for feature in self.features)

    @cached_property
    def training(self) -> Sample:
        return self.sample.take(self.train)

    @cached_property
    def with_validation(self) -> "PreparedTable":
        """The same prepared table with a third of the training rows set aside for pruning."""
        rows = self.train[shuffled(len(self.train))]
        count = max(1, int(len(rows) * VALIDATION_SHARE))
        return replace(self, train=np.sort(rows[count:]), validation=np.sort(rows[:count]))

    @cached_property
    def glimpse(self) -> np.ndarray:
        """At most a few thousand training rows, evenly spread, for choosing defaults."""
        return self.train[:: 1 + len(self.train) // GLIMPSE]

    @cached_property
    def typical(self) -> np.ndarray:
        """A row of medians and commonest categories."""
        return np.array([self.typical_of(i, self.glimpse) for i in range(len(self.features))])

    def typical_of(self, feature: int, rows: np.ndarray) -> float:
        values = self.sample.X[rows, feature]
        values = values[~np.isnan(values)]
        if len(values) == 0:
            return np.nan
        if self.features[feature].kind == "category":
            return float(np.bincount(values.astype(np.intp)).argmax())
        return float(np.sort(values)[(len(values) - 1) // 2])

    def position_of(self, row_number: str) -> int:
        """ValueError if the table has no such row, or it has no target."""
        (position,) = np.flatnonzero(self.row_numbers == int(row_number))
        return int(position)

    def score(self, predicted: np.ndarray, rows: np.ndarray) -> float | None:
        """Accuracy or R² on some rows, given a prediction for every row."""
        if len(rows) == 0:
            return None
        y, predicted = self.sample.y[rows], predicted[rows]
        loss = ((y - predicted) ** 2 if self.regression else y != predicted).sum()
        return float(score_from_loss(loss, y, self.regression))


@dataclass(frozen=True, eq=False)
class Fit:
    prepared: PreparedTable
    settings: Settings
    tree: Tree
    seconds: float = 0.0
    own_predictions: np.ndarray | None = None  # another library's answers for its own tree

    @cached_property
    def leaves(self) -> np.ndarray:
        return self.tree.apply(self.prepared.sample.X)

    @cached_property
    def predicted(self) -> np.ndarray:
        if self.own_predictions is not None:
            return self.own_predictions
        return self.tree.nodes["value"][self.leaves]

    @cached_property
    def train_score(self) -> float | None:
        return self.prepared.score(self.predicted, self.prepared.train)

    @cached_property
    def test_score(self) -> float | None:
        return self.prepared.score(self.predicted, self.prepared.test)

    def training_rows(self, node: Node) -> np.ndarray:
        return self.prepared.train[node.holds(self.leaves[self.prepared.train])]

    def cut(self, keep_split: np.ndarray) -> "Fit":
        return Fit(self.prepared, self.settings, self.tree.cut(keep_split))

    def cut_to_depth(self, depth: int) -> "Fit":
        tree = self.tree.cut(self.tree.nodes["depth"] < depth)
        return Fit(self.prepared, replace(self.settings, max_depth=depth), tree)

    def kept_by_validation(self) -> np.ndarray:
        held = self.prepared.sample.take(self.prepared.validation)
        return prune.reduced_error(self.tree, held.X, held.y)


def fit_tree(prepared: PreparedTable, settings: Settings) -> Fit:
    """Learn from the training rows, then prune on the validation rows if there are any."""
    training = prepared.training
    learn(training.take(np.arange(2) % len(training.y)), settings)  # compiling is not fitting
    started = time.perf_counter()
    fit = Fit(prepared, settings, learn(training, settings))
    if len(prepared.validation):
        fit = fit.cut(fit.kept_by_validation())
    return replace(fit, seconds=time.perf_counter() - started)


def decode(value: float, feature: Feature) -> Any:
    """An encoded value as the table had it. None if it is missing."""
    if math.isnan(value):
        return None
    if feature.kind == "date":
        return pd.Timestamp(round(value * 1e6), unit="us")
    return feature.categories[int(value)] if feature.kind == "category" else value


def score_from_loss(loss: np.ndarray, y: np.ndarray, regression: bool) -> np.ndarray:
    """Accuracy from a count of mistakes, or R² from a sum of squared errors."""
    baseline = len(y) * (y.var() if regression else 1)
    return 1 - loss / baseline if baseline else (loss == 0) * 1.0


def shuffled(count: int) -> np.ndarray:
    """A fixed shuffle. RandomState's stream never changes, so a saved link shows the same rows."""
    return np.random.RandomState(0).permutation(count)
