"""All of a tree's scores on some rows, each beside that of always guessing."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn import metrics

from explorer.analysis.prepared import Fit
from explorer.analysis.scoring.decision import Goal, rates
from explorer.analysis.scoring.measures import best_guess, losses, score_of
from explorer.analysis.scoring.standing import Standing, scored_rows, standing_on


class Result(NamedTuple):
    tree: float
    guessing: float


class Curves(NamedTuple):
    """The class that matters against all others, at every threshold."""

    false_alarm_rates: np.ndarray
    roc_recalls: np.ndarray
    recalls: np.ndarray
    precisions: np.ndarray
    auc: float
    average_precision: float


@dataclass(frozen=True, eq=False)
class Scores:
    standing: Standing
    results: dict[str, Result]  # by measure, the standing's first
    classes: np.ndarray | None = None  # for regression, this and the rest are None
    confusion: np.ndarray | None = None  # true classes down, answers across
    recall: np.ndarray | None = None  # NaN for a class with no rows
    precision: np.ndarray | None = None  # NaN for an answer never given
    curves: Curves | None = None  # None unless the rows have that class and another


def score_fit(fit: Fit, goal: Goal) -> Scores:
    """On the test rows, or on the training rows if there are none."""
    rows, which = scored_rows(fit)
    sample = fit.prepared.sample.take(rows)
    return _scores(fit, goal, sample.X, sample.y, fit.predicted[rows], which)


def score_rows(fit: Fit, goal: Goal, X: np.ndarray, y: np.ndarray) -> Scores:
    """On at least one new row, encoded as the training rows are."""
    y = y if fit.prepared.regression else y.astype(np.intp)
    return _scores(fit, goal, X, y, fit.tree.predict(X), "new")


def _scores(
    fit: Fit, goal: Goal, X: np.ndarray, y: np.ndarray, said: np.ndarray, rows: str
) -> Scores:
    standing, classes = standing_on(fit, goal, y, said, rows), fit.tree.classes
    results = {standing.measure: Result(standing.score, standing.guess_score)}
    if classes is None:
        answers = said, np.full(len(y), standing.guess)
        errors = {"rmse": metrics.root_mean_squared_error, "mae": metrics.mean_absolute_error}
        for name, error in errors.items():
            results[name] = Result(*(float(error(y, each)) for each in answers))
        return Scores(standing, results)

    for measure in ("accuracy", "balanced_accuracy"):
        guess = best_guess(measure, goal, fit.prepared.training.y)
        lost = (losses(measure, goal, y, each).mean() for each in (said, guess))
        results[measure] = Result(*(score_of(measure, each) for each in lost))
    curves = _curves(y == goal.positive, rates(fit.tree, X)[:, goal.positive])
    if curves:
        results["auc"] = Result(curves.auc, 0.5)
    confusion = metrics.confusion_matrix(y, said.astype(np.intp), labels=np.arange(len(classes)))
    with np.errstate(invalid="ignore"):
        recall, precision = (confusion.diagonal() / confusion.sum(axis) for axis in (1, 0))
    return Scores(standing, results, classes, confusion, recall, precision, curves)


def _curves(matters: np.ndarray, rate: np.ndarray) -> Curves | None:
    if matters.all() or not matters.any():
        return None
    # Rows of one leaf are alike, so each kind is given once, with their number as its weight.
    distinct, group = np.unique(rate.round(12), return_inverse=True)
    weights = np.bincount(group * 2 + matters, minlength=2 * len(distinct))
    kinds = np.flatnonzero(weights)
    given = kinds % 2, distinct[kinds // 2]
    false_alarm_rates, roc_recalls, _ = metrics.roc_curve(*given, sample_weight=weights[kinds])
    precisions, recalls, _ = metrics.precision_recall_curve(*given, sample_weight=weights[kinds])
    return Curves(
        false_alarm_rates,
        roc_recalls,
        recalls,
        precisions,
        float(metrics.auc(false_alarm_rates, roc_recalls)),
        float(metrics.average_precision_score(*given, sample_weight=weights[kinds])),
    )
