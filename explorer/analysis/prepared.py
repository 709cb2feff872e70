"""A table made ready for learning, and a model together with its results on that table."""

import math
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from explorer.analysis.log_target import unlogged
from explorer.cart.engine.compiling.background import is_compiling
from explorer.cart.engine.search import Rules
from explorer.cart.features import Feature, Sample, describe_and_encode, encode_target
from explorer.cart.grow import Pause
from explorer.cart.learn import (
    VALIDATION_SHARE,
    Settings,
    class_weights,
    learn,
    set_aside,
    weighted,
)
from explorer.cart.routing import Stop
from explorer.cart.tree import Node, Path, Tree
from explorer.data.hold_out import HoldOut, Units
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
    hold_out: HoldOut = field(default_factory=HoldOut)
    is_given: bool = False  # the tree learned elsewhere, and all these rows serve for everything
    units: Units | None = None  # which rows go together, if any do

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
        units = self.units and self.units.of(self.train)
        if units and units.count > 1:
            growing, held = units.parted(VALIDATION_SHARE)
        else:
            growing, held = set_aside(len(self.train))
        return replace(self, train=self.train[growing], validation=self.train[held])

    def independent(self, rows: np.ndarray) -> np.ndarray | None:
        """Numbers the sets of these rows whose luck is their own. None if each row's is."""
        return self.units.of(rows).independent() if self.units else None

    def for_the_learner(self, sample: Sample) -> Sample:
        return replace(sample, y=np.log(sample.y)) if self.recipe.log else sample

    def in_own_units(self, tree: Tree) -> Tree:
        """For a tree that was grown on rows `for_the_learner`."""
        return unlogged(tree) if self.recipe.log else tree

    def grow(self, settings: Settings, pause: Pause | None = None) -> Tree:
        """Call it on the result of `split_for`."""
        held = self.for_the_learner(self.sample.take(self.validation))
        tree = learn(self.for_the_learner(self.training), settings, pause, validation=held)
        return self.in_own_units(tree)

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


class Model(ABC):
    """What scores and pictures ask of a tree or an ensemble. A threshold is already in it."""

    prepared: PreparedTable
    settings: Settings

    @property
    @abstractmethod
    def trees(self) -> list[Tree]: ...

    @abstractmethod
    def predict(self, X: np.ndarray) -> np.ndarray:
        """Class numbers, or numbers."""

    @abstractmethod
    def rates(self, X: np.ndarray) -> np.ndarray:
        """Each class's probability for each row, with no class weighing more than another."""

    @cached_property
    def predicted(self) -> np.ndarray:
        """For every row of the table."""
        return self.predict(self.prepared.sample.X).astype(float)

    @property
    def train_score(self) -> float | None:
        return self._plain_score(self.prepared.train)

    @property
    def test_score(self) -> float | None:
        return self._plain_score(self.prepared.test)

    def _plain_score(self, rows: np.ndarray) -> float | None:
        """Accuracy or R²."""
        if len(rows) == 0:
            return None
        y, said = self.prepared.sample.y[rows], self.predicted[rows]
        return float(1 - plain_losses(y, said, self.prepared.regression).mean())


@dataclass(frozen=True, eq=False)
class Fit(Model):
    """One tree: grown, cut, built by hand or scikit-learn's."""

    prepared: PreparedTable
    settings: Settings
    tree: Tree
    seconds: float = 0.0
    by_hand: frozenset[Path] = frozenset()  # the nodes that the user split or made leaves

    @property
    def trees(self) -> list[Tree]:
        return [self.tree]

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.tree.predict(X)

    def rates(self, X: np.ndarray) -> np.ndarray:
        return self.tree.rates(self.tree.proba(X))

    @cached_property
    def leaves(self) -> np.ndarray:
        """Each row's leaf, or the one that gets the largest part of it."""
        return self.tree.apply(self.prepared.sample.X)

    @cached_property
    def predicted(self) -> np.ndarray:
        """From `leaves` where it can be, so that a large table is routed only once."""
        return super().predicted if self.tree.fractional else self.tree.nodes["value"][self.leaves]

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
        rows = self.prepared.sample.take(self.training_rows(node))
        sample = self._weighted(self.prepared.for_the_learner(rows))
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
    training = prepared.training
    two_rows = replace(training.take(np.arange(2) % len(training.y)), weights=None)
    learn(two_rows, Settings(criterion=settings.criterion))  # compiling is not fitting
    is_timed, started = not is_compiling(), time.perf_counter()  # nor is plain Python, meanwhile
    tree = prepared.grow(settings, pause)
    return Fit(prepared, settings, tree, time.perf_counter() - started if is_timed else 0.0)


def decode(value: float, feature: Feature) -> Any:
    """An encoded value as the table had it. None if it is missing."""
    if math.isnan(value):
        return None
    if feature.kind == "date":
        return pd.Timestamp(round(value * 1e6), unit="us")
    return feature.categories[int(value)] if feature.kind == "category" else value


def plain_losses(y: np.ndarray, said: np.ndarray | float, regression: bool) -> np.ndarray:
    """Row by row, what accuracy or R² falls short of 1. Every other measure builds on this."""
    if not regression:
        return (y != said) * 1.0
    # As in scikit-learn, where y is constant R² is 1 if all is right and else 0.
    errors = (y - said) ** 2
    return errors / y.var() if np.ptp(y) else np.full(len(y), float(errors.any()))
