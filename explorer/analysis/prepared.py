"""A table made ready for learning, and a tree together with its results on that table."""

import math
import time
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from explorer.cart import prune
from explorer.cart.criteria import is_mistake
from explorer.cart.engine.compiling.background import is_compiling
from explorer.cart.engine.search import Rules
from explorer.cart.features import Feature, Sample, describe_and_encode, encode_target
from explorer.cart.grow import Pause
from explorer.cart.learn import Settings, class_weights, learn, set_aside, weighted
from explorer.cart.routing import Stop
from explorer.cart.tree import Node, Path, Tree
from explorer.data.target import Target

GLIMPSE = 2000


@dataclass(frozen=True, eq=False)
class PreparedTable:
    sample: Sample  # every row that has a target
    target: str
    row_numbers: np.ndarray  # in the user's table, from 1
    train: np.ndarray  # positions in `sample`
    test: np.ndarray
    validation: np.ndarray = field(default_factory=lambda: np.empty(0, np.intp))
    made_from: Target | None = None  # if the target is a column cut or logged

    @classmethod
    def of(
        cls, X: pd.DataFrame, y: pd.Series, regression: bool, train: np.ndarray, test: np.ndarray
    ) -> "PreparedTable":
        features, encoded = describe_and_encode(X)
        targets, classes = encode_target(y, regression)
        sample = Sample(encoded, targets, features, classes)
        return cls(sample, str(y.name), X.index.to_numpy() + 1, train, test)

    @property
    def recipe(self) -> Target:
        return self.made_from or Target(self.target)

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

    def split_for(self, settings: Settings) -> "PreparedTable":
        """With validation rows set aside, if these settings need them. Once aside, they stay so."""
        return (
            self._with_validation if settings.reduced_error and not len(self.validation) else self
        )

    @cached_property
    def _with_validation(self) -> "PreparedTable":
        growing, held = set_aside(len(self.train))
        return replace(self, train=self.train[growing], validation=self.train[held])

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

    def score(self, predicted: np.ndarray, rows: np.ndarray) -> float | None:
        """Accuracy or R² on some rows, given a prediction for every row."""
        if len(rows) == 0:
            return None
        y, weights = self.sample.y[rows], self.sample.row_weights[rows]
        loss = weights @ score_loss(self.regression)(predicted[rows] - y)
        return float(score_from_loss(loss, y, weights, self.regression))


@dataclass(frozen=True, eq=False)
class Fit:
    prepared: PreparedTable
    settings: Settings
    tree: Tree
    seconds: float = 0.0
    own_predictions: np.ndarray | None = None  # another library's answers for its own tree
    by_hand: frozenset[Path] = frozenset()  # the nodes that the user split or made leaves

    @cached_property
    def leaves(self) -> np.ndarray:
        """Each row's leaf, or the one that gets the largest part of it."""
        return self.tree.apply(self.prepared.sample.X)

    @cached_property
    def predicted(self) -> np.ndarray:
        if self.own_predictions is not None:
            return self.own_predictions
        if self.tree.fractional:
            return self.tree.predict(self.prepared.sample.X).astype(float)
        return self.tree.nodes["value"][self.leaves]

    @cached_property
    def train_score(self) -> float | None:
        return self.prepared.score(self.predicted, self.prepared.train)

    @cached_property
    def test_score(self) -> float | None:
        return self.prepared.score(self.predicted, self.prepared.test)

    def training_rows(self, node: Node) -> np.ndarray:
        """The rows that reach the node, wholly or in part."""
        train = self.prepared.train
        if self.tree.fractional:
            return train[node.fractions(self.prepared.training.X) > 0]
        return train[node.holds(self.leaves[train])]

    @property
    def rules(self) -> Rules:
        return self.settings.rules(self._weighted(self.prepared.training))

    def sample_at(self, node: Node) -> Sample:
        """Those rows as the search met them: with their class's weight, and only their part."""
        sample = self._weighted(self.prepared.sample.take(self.training_rows(node)))
        return (
            replace(sample, fractions=node.fractions(sample.X)) if self.tree.fractional else sample
        )

    def cut(self, keep_split: np.ndarray) -> "Fit":
        return Fit(self.prepared, self.settings, self.tree.cut(keep_split))

    def cut_to_depth(self, depth: int) -> "Fit":
        tree = self.tree.cut(self.tree.nodes["depth"] < depth, Stop.MAX_DEPTH)
        return Fit(self.prepared, replace(self.settings, max_depth=depth), tree)

    def _weighted(self, sample: Sample) -> Sample:
        return weighted(sample, class_weights(self.prepared.training, self.settings.class_weight))


def fit_tree(prepared: PreparedTable, settings: Settings, pause: Pause | None = None) -> Fit:
    """Our tree for this table. `pause` is called now and then, and may raise to give up."""
    prepared = prepared.split_for(settings)
    training, held = prepared.training, prepared.sample.take(prepared.validation)
    two_rows = replace(training.take(np.arange(2) % len(training.y)), weights=None)
    learn(two_rows, Settings(criterion=settings.criterion))  # compiling is not fitting
    is_timed, started = not is_compiling(), time.perf_counter()  # nor is plain Python, meanwhile
    tree = learn(training, settings, pause, validation=held)
    return Fit(prepared, settings, tree, time.perf_counter() - started if is_timed else 0.0)


def decode(value: float, feature: Feature) -> Any:
    """An encoded value as the table had it. None if it is missing."""
    if math.isnan(value):
        return None
    if feature.kind == "date":
        return pd.Timestamp(round(value * 1e6), unit="us")
    return feature.categories[int(value)] if feature.kind == "category" else value


def score_loss(regression: bool) -> prune.Loss:
    """What an error costs in a score, whichever criterion grew the tree."""
    return np.square if regression else is_mistake


def score_from_loss(loss: Any, y: np.ndarray, weights: np.ndarray, regression: bool) -> np.ndarray:
    """Accuracy from the weight of the mistakes, or R² from the weighted squared errors."""
    baseline = weights.sum()
    if regression and baseline:
        baseline = weights @ (y - y[0] - np.average(y - y[0], weights=weights)) ** 2
    return 1 - loss / baseline if baseline else (loss == 0) * 1.0
