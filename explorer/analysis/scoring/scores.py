"""All of a model's scores on some rows, each beside that of always guessing."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn import metrics

from explorer.analysis.prepared import Model, PreparedTable
from explorer.analysis.scoring.decision import Goal
from explorer.analysis.scoring.measures import R2, best_guess, lead, losses, measure_for, score
from explorer.analysis.scoring.standing import Standing, guessed_from, scored_rows, standing_on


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


class Answers(NamedTuple):
    """What a model says of the rows on which it is scored."""

    said: np.ndarray
    rates: np.ndarray | None  # of each class

    @classmethod
    def of(cls, model: Model) -> "Answers":
        rows, prepared = scored_rows(model)[0], model.prepared
        rates = None if prepared.regression else model.rates(prepared.sample.X[rows])
        return cls(model.predicted[rows], rates)


class Contest(NamedTuple):
    """Two models on the same rows."""

    measure: str
    scores: tuple[dict[str, float], dict[str, float]]  # by measure
    lead: int  # 1 if the first is better by more than luck, -1 if the second is, and else 0


def contest(prepared: PreparedTable, goal: Goal, one: Answers, other: Answers) -> Contest:
    rows, measure = (
        prepared.test if len(prepared.test) else prepared.train,
        measure_for(prepared, goal),
    )
    y = prepared.sample.y[rows]
    lost = [losses(measure, goal, y, each.said) for each in (one, other)]
    scores = figures_of(goal, y, one), figures_of(goal, y, other)
    return Contest(measure, scores, lead(lost[0], lost[1], prepared.independent(rows)))


def figures_of(goal: Goal, y: np.ndarray, answers: Answers) -> dict[str, float]:
    """By measure, the goal's first."""
    if answers.rates is None:
        return {
            R2: score(R2, goal, y, answers.said),
            "rmse": float(metrics.root_mean_squared_error(y, answers.said)),
            "mae": float(metrics.mean_absolute_error(y, answers.said)),
        }
    measures = [
        goal.measure,
        "accuracy",
        "balanced_accuracy",
        *["cost"] * (goal.weighing == "costs"),
    ]
    found = {measure: score(measure, goal, y, answers.said) for measure in measures}
    curves = _curves(y == goal.positive, answers.rates[:, goal.positive])
    return found | ({"auc": curves.auc} if curves else {})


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
    rates = None if classes is None else model.rates(X)
    ours = figures_of(goal, y, Answers(said, rates))
    if classes is None or rates is None:
        guessing = figures_of(goal, y, Answers(np.full(len(y), standing.guess), None))
        return Scores(standing, {name: Result(ours[name], guessing[name]) for name in ours})

    def by_guessing(measure: str) -> float:
        if measure == "auc":
            return 0.5
        return score(
            measure, goal, y, best_guess(measure, goal, guessed_from(model.prepared, y, rows))
        )

    results = {measure: Result(own, by_guessing(measure)) for measure, own in ours.items()}
    curves = _curves(y == goal.positive, rates[:, goal.positive])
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
