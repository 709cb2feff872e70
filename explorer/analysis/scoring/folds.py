"""Cross-validation of one tree's settings: its score, and the thresholds that would serve best."""

from typing import NamedTuple

import numpy as np

from explorer.analysis.prepared import PreparedTable
from explorer.analysis.scoring.decision import ROUNDING, Goal, likeliest_other, unweighted
from explorer.analysis.scoring.measures import prices, score_tree
from explorer.analysis.scoring.validation import FOLDS, fold_numbers
from explorer.cart.features import Sample
from explorer.cart.grow import Pause
from explorer.cart.learn import Settings, learn
from explorer.cart.tree import Tree


class Fold(NamedTuple):
    tree: Tree
    held: Sample  # the training rows that this tree has not seen


def grow_folds(
    prepared: PreparedTable, settings: Settings, pause: Pause | None = None
) -> tuple[Fold, ...]:
    training = prepared.training
    numbers = fold_numbers(training)
    return tuple(
        Fold(
            learn(training.take(np.flatnonzero(numbers != fold)), settings, pause),
            training.take(np.flatnonzero(numbers == fold)),
        )
        for fold in range(FOLDS)
    )


def fold_scores(folds: tuple[Fold, ...], measure: str, goal: Goal) -> np.ndarray:
    return np.array([score_tree(tree, held, measure, goal) for tree, held in folds])


def threshold_stops(prepared: PreparedTable, positive: int) -> list[float]:
    """Whole percents, and tenths of one at the low end for a very rare class."""
    per_one = 1000 if (prepared.training.y == positive).mean() < 0.02 else 100
    return [step / per_one for step in range(1, per_one)]


def suggested_thresholds(
    folds: tuple[Fold, ...], goal: Goal, stops: list[float]
) -> dict[str, float]:
    """By measure, the stop that does best on the held rows; of equal ones, the middle."""
    y = np.concatenate([held.y for _, held in folds])
    passed, others = [], []
    for tree, held in folds:
        shares = tree.proba(held.X)
        rate = unweighted(tree, shares)[:, goal.positive]
        passed.append(np.searchsorted(stops, rate + ROUNDING, "right"))
        others.append(likeliest_other(shares, goal.positive))

    def among_called(values: np.ndarray) -> np.ndarray:
        """At each stop, the sum over the rows that reach it."""
        return np.bincount(np.concatenate(passed), values, len(stops) + 1)[::-1].cumsum()[::-1][1:]

    measure, matters = (
        "cost" if goal.weighing == "costs" else "balanced_accuracy",
        y == goal.positive,
    )
    gained = prices(measure, goal, np.bincount(y))[y] * (
        matters * 1.0 - (y == np.concatenate(others))
    )
    f1 = 2 * among_called(matters) / (among_called(np.ones(len(y))) + matters.sum())
    best = {measure: among_called(gained), "f1": f1}
    tied = {name: np.flatnonzero(np.isclose(each, each.max())) for name, each in best.items()}
    return {name: stops[at[len(at) // 2]] for name, at in tied.items()}
