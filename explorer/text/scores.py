"""Whether a tree is any good, in plain words."""

import math

import numpy as np

from explorer.analysis.measures import MEASURES, R2
from explorer.analysis.prepared import Fit
from explorer.analysis.scores import Scores
from explorer.analysis.standing import Remedy, Standing
from explorer.text import words
from explorer.text.phrases import counted, listed, number, percent

TITLES = MEASURES | {R2: "R²", "rmse": "RMSE", "mae": "MAE"}
MEANINGS = {
    "accuracy": "answers that are right",
    "balanced_accuracy": "the same, with classes counting alike",
    "auc": "how well it ranks the rows",
    "cost": "of its mistakes; lower is better",
    R2: "the share of the variation explained",
    "rmse": "the typical error; large ones count more",
    "mae": "the average error",
}
REMEDIES = {
    Remedy.PRUNE: "Prune it",
    Remedy.BALANCE: "Balance the classes",
    Remedy.DEEPEN: "Grow it deeper",
    Remedy.DROP_THRESHOLD: "Drop the threshold",
}


def measure_text(measure: str, score: float) -> str:
    if math.isnan(score):
        return "–"
    if measure in ("accuracy", "balanced_accuracy"):
        return percent(score)
    if measure in ("auc", R2):
        return f"{round(score, 3) + 0.0:.3f}"
    return number(abs(score), 3 if measure == "cost" else 4)


def headline(fit: Fit, standing: Standing) -> tuple[str, str]:
    """A lead and one short sentence: the worst that can be said of the tree, with its yardstick."""
    yardstick = _against_guessing(fit, standing)
    if standing.ignored:
        lead = f"It ignores {_names(fit, standing.ignored)}."
        if not standing.is_better:
            lead = "No better than guessing."
        return lead, f"{yardstick} {_finds(fit, standing, standing.ignored[0])}"
    if standing.is_overfitted:
        trained = measure_text(standing.measure, standing.train_score)
        lead = "Overfitted." if standing.is_better else "Overfitted, and no better than guessing."
        return lead, f"{yardstick} On training rows: {trained}."
    if not standing.is_better:
        return "No better than guessing.", yardstick
    if standing.rows == "training":
        return "Not tested: no rows are held out.", yardstick
    if not standing.is_clearly_better:
        return "Not clearly better than guessing.", yardstick
    return "Better than guessing.", yardstick


def summary(fit: Fit, scores: Scores) -> tuple[str, str]:
    """The headline, and what the tree's answers mean in practice."""
    standing = scores.standing
    lead, sentence = headline(fit, standing)
    if scores.confusion is None:
        off, guess_off = (number(error, 3) for error in scores.results["mae"])
        sentence += f" On average it is off by {off}, and that guess by {guess_off}."
    elif not standing.ignored and standing.class_rows[positive := standing.goal.positive]:
        alarms = scores.confusion[:, positive].sum() - standing.found[positive]
        finds = _finds(fit, standing, positive).removesuffix(".")
        sentence += f" {finds}, with {counted(int(alarms), 'false alarm')}."
    if standing.rows == "training":
        sentence += " A tree does better on the rows that it learned from than on new ones."
    elif standing.is_overfitted:
        sentence += " It has learned quirks of the training rows that other rows do not share."
    elif standing.is_better and not standing.is_clearly_better:
        sentence += f" On {counted(standing.n_rows, 'row')}, so small a lead may be luck."
    return lead, sentence


def rate_text(rate: float, regression: bool) -> str:
    if np.isnan(rate):
        return "–"
    return number(rate) if regression else percent(rate)


def _against_guessing(fit: Fit, standing: Standing) -> str:
    measure = standing.measure
    ours, guessed = (measure_text(measure, s) for s in (standing.score, standing.guess_score))
    guess = "the mean" if measure == R2 else _names(fit, [int(standing.guess)])
    return f"{standing.rows.title()} {TITLES[measure]} {ours}; always saying {guess}: {guessed}."


def _finds(fit: Fit, standing: Standing, label: int) -> str:
    rows = counted(int(standing.class_rows[label]), f"{_names(fit, [label])} row")
    return f"It finds {standing.found[label]:,} of {rows}."


def _names(fit: Fit, labels: list[int]) -> str:
    return listed([f"“{words.answer(fit.tree, label)}”" for label in labels], most=3)
