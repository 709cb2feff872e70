"""The folds of cross-validation, a tree's score on them, and the thresholds that serve best."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.analysis.prepared import PreparedTable
from explorer.analysis.scoring.decision import ROUNDING, Goal, likeliest_other
from explorer.analysis.scoring.measures import prices, score_tree
from explorer.cart.features import Sample
from explorer.cart.grow import Pause
from explorer.cart.learn import Settings, shuffled
from explorer.cart.tree import Tree

FOLDS = 5


class Fold(NamedTuple):
    tree: Tree
    held: Sample  # the training rows that this tree has not seen


def fold_numbers(sample: Sample) -> np.ndarray:
    """Deal the shuffled rows into folds, class by class."""
    order = shuffled(len(sample.y))
    if sample.classes is not None:
        order = order[np.argsort(sample.y[order], kind="stable")]
    folds = np.empty(len(order), int)
    folds[order] = np.arange(len(order)) % FOLDS
    return folds


def has_folds(prepared: PreparedTable) -> bool:
    units = prepared.units
    return (
        not prepared.is_given
        and len(prepared.train) >= 2 * FOLDS
        and not (units and units.of(prepared.train).count < 3)
    )


def each_fold(prepared: PreparedTable, settings: Settings, pause: Pause | None) -> Iterator[Fold]:
    """One at a time, as a whole tree of a large table takes much memory."""
    train = prepared.train
    if prepared.units:
        folds = list(prepared.units.of(train).folds(FOLDS))
    else:
        numbers = fold_numbers(prepared.training)
        folds = [
            (np.flatnonzero(numbers != k), np.flatnonzero(numbers == k)) for k in np.unique(numbers)
        ]
    for growing, held in folds:
        tree = replace(prepared, train=train[growing]).split_for(settings).grow(settings, pause)
        yield Fold(tree, prepared.training.take(held))


def grow_folds(
    prepared: PreparedTable, settings: Settings, pause: Pause | None = None
) -> tuple[Fold, ...]:
    return tuple(each_fold(prepared, settings, pause))


def fold_scores(folds: tuple[Fold, ...], measure: str, goal: Goal) -> np.ndarray:
    return np.array([score_tree(tree, held, measure, goal) for tree, held in folds])


def threshold_stops(prepared: PreparedTable, positive: int) -> list[float]:
    """Whole percents, and tenths of one at the low end for a very rare class."""
    per_one = 1000 if (prepared.training.y == positive).mean() < 0.02 else 100
    return [step / per_one for step in range(1, per_one)]


def suggested_threshold(folds: tuple[Fold, ...], goal: Goal, stops: list[float]) -> float:
    """The stop that does best on the held rows; of equal ones, the middle."""
    y = np.concatenate([held.y for _, held in folds])
    passed, others = [], []
    for tree, held in folds:
        shares = tree.proba(held.X)
        rate = tree.rates(shares)[:, goal.positive]
        passed.append(np.searchsorted(stops, rate + ROUNDING, "right"))
        others.append(likeliest_other(shares, goal.positive))

    def among_called(values: np.ndarray) -> np.ndarray:
        """At each stop, the sum over the rows that reach it."""
        return np.bincount(np.concatenate(passed), values, len(stops) + 1)[::-1].cumsum()[::-1][1:]

    saved = (y == goal.positive) * 1.0 - (y == np.concatenate(others))
    gained = among_called(prices(goal.measure, goal, np.bincount(y))[y] * saved)
    tied = np.flatnonzero(np.isclose(gained, gained.max()))
    return stops[tied[len(tied) // 2]]
