"""All of a model's scores on some rows, each beside that of always guessing."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn import metrics

from explorer.analysis.prepared import Model
from explorer.analysis.scoring.decision import Goal
from explorer.analysis.scoring.measures import best_guess, score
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


def score_fit(model: Model, goal: Goal) -> Scores:
    """On the test rows, or on the training rows if there are none."""
    rows, which = scored_rows(model)
    sample = model.prepared.sample.take(rows)
    return _scores(model, goal, sample.X, sample.y, model.predicted[rows], which)


def score_rows(model: Model, goal: Goal, X: np.ndarray, y: np.ndarray) -> Scores:
    """On at least one new row, encoded as the training rows are."""
    y = y if model.prepared.regression else y.astype(np.intp)
    return _scores(model, goal, X, y, model.predict(X), "new")


def _scores(
    model: Model, goal: Goal, X: np.ndarray, y: np.ndarray, said: np.ndarray, rows: str
) -> Scores:
    standing, classes = standing_on(model, goal, y, said, rows), model.prepared.sample.classes
    results = {standing.measure: Result(standing.score, standing.guess_score)}
    if classes is None:
        answers = said, np.full(len(y), standing.guess)
        errors = {"rmse": metrics.root_mean_squared_error, "mae": metrics.mean_absolute_error}
        for name, error in errors.items():
            results[name] = Result(*(float(error(y, each)) for each in answers))
        return Scores(standing, results)

    for measure in ("accuracy", "balanced_accuracy"):
        guess = best_guess(measure, goal, model.prepared.training.y)
        results[measure] = Result(*(score(measure, goal, y, each) for each in (said, guess)))
    curves = _curves(y == goal.positive, model.rates(X)[:, goal.positive])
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
