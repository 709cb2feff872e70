"""Whether a tree is any good, in plain words."""

import math

import numpy as np

from explorer.analysis.log_target import LogTree
from explorer.analysis.prepared import Fit
from explorer.analysis.scoring.decision import Goal, threshold_of, vote_threshold
from explorer.analysis.scoring.measures import MEASURES, R2
from explorer.analysis.scoring.pinned import Record
from explorer.analysis.scoring.scores import Contest, Scores
from explorer.analysis.scoring.standing import Remedy, Standing
from explorer.cart.tree import Node, Tree
from explorer.text import words
from explorer.text.phrases import counted, listed, number, percent, quoted

TITLES = MEASURES | {R2: "R²", "rmse": "RMSE", "mae": "MAE"}
MEANINGS = {
    "accuracy": "answers that are right",
    "balanced_accuracy": "the average of the classes' recalls",
    "auc": "how well it ranks {positive} above the rest",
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
    if standing.is_better and not standing.beats_repeating:
        doubt = "Not clearly" if standing.score > (standing.repeating_score or 0) else "No"
        return f"{doubt} better than repeating the last value.", yardstick
    if standing.ignored:
        lead = f"It ignores {_names(fit, standing.ignored)}."
        if not standing.is_better:
            lead = "No better than guessing."
        return lead, f"{yardstick} {_finds(fit, standing, standing.ignored[0])}"
    if standing.is_overfitted:
        trained = measure_text(standing.measure, standing.train_score)
        doubt = "not clearly" if standing.is_better else "no"
        lead = (
            "Overfitted"
            + f", and {doubt} better than guessing" * (not standing.is_clearly_better)
            + "."
        )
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
        size = counted(
            standing.n_groups or standing.n_rows, "group" if standing.n_groups else "row"
        )
        sentence += f" On {size}, so small a lead may be luck."
    return lead, sentence


def rate_text(rate: float, regression: bool) -> str:
    if np.isnan(rate):
        return "–"
    return number(rate) if regression else percent(rate)


def _against_guessing(fit: Fit, standing: Standing) -> str:
    measure = standing.measure
    ours, guessed = (measure_text(measure, s) for s in (standing.score, standing.guess_score))
    guess = "the mean" if measure == R2 else _names(fit, [int(standing.guess)])
    rows = "On these rows," if standing.rows in ("new", "given") else standing.rows.title()
    text = f"{rows} {TITLES[measure]} {ours}; always saying {guess}: {guessed}"
    if standing.repeating_score is not None:
        text += f"; repeating the last value: {measure_text(measure, standing.repeating_score)}"
    return f"{text}."


def _finds(fit: Fit, standing: Standing, label: int) -> str:
    rows = counted(int(standing.class_rows[label]), f"{_names(fit, [label])} row")
    return f"It finds {standing.found[label]:,} of {rows}."


def _names(fit: Fit, labels: list[int]) -> str:
    return listed([f"“{words.answer(fit.tree, label)}”" for label in labels], most=3)


def cross_validated(measure: str, scores: np.ndarray) -> str:
    mean, low, high = (
        measure_text(measure, s) for s in (scores.mean(), scores.min(), scores.max())
    )
    low, high = (high, low) if measure == "cost" else (low, high)
    return (
        f"Cross-validated {TITLES[measure]}: {mean}, from {low} to {high}. These settings were "
        f"tried {len(scores)} times, each scored on training rows kept from it."
    )


def leaf_note(tree: Tree) -> str:
    """What every picture and export must say if a leaf may not give its commonest class."""
    if isinstance(tree, LogTree):
        return f"It was grown on logs, so a leaf says the {tree.centre} of its rows."
    if threshold := threshold_of(tree):
        return _says_if(tree, threshold.label, "at least", threshold.rate)
    if tree.class_weights is None or not np.ptp(tree.class_weights):
        return ""
    if len(tree.class_weights) > 2:
        return "Classes are weighted, so a leaf may not say its commonest."
    heavier = int(tree.class_weights.argmax())
    return _says_if(tree, heavier, "more than", vote_threshold(tree, heavier))


def how_leaves_answer(tree: Tree, goal: Goal) -> str:
    if goal.threshold is not None:
        return leaf_note(tree)
    if tree.stats.shape[1] > 2:
        name = f"“{words.answer(tree, goal.positive)}”"
        vote = "commonest class" if tree.class_weights is None else "class of greatest weight"
        return f"No threshold is set, so a leaf says its {vote}. The slider sets one for {name}."
    return _says_if(tree, goal.positive, "more than", vote_threshold(tree, goal.positive))


def _says_if(tree: Tree, label: int, relation: str, rate: float) -> str:
    name = f"“{words.answer(tree, label)}”"
    return f"A leaf says {name} if {relation} {percent(rate)} of its rows are {name}."


def why_this_answer(leaf: Node) -> str:
    """Empty where the answer is simply the leaf's commonest class."""
    tree, answer = leaf.tree, words.answer(leaf.tree, leaf.value)
    if threshold := threshold_of(tree):
        rate, name = percent(leaf.rates[threshold.label]), words.answer(tree, threshold.label)
        side = "reaches" if leaf.value == threshold.label else "is below"
        return f"Its {rate} {name} {side} the threshold of {percent(threshold.rate)}."
    commonest = int(leaf.counts.argmax())
    if tree.class_weights is None or commonest == leaf.value:
        return ""
    ratio = tree.class_weights[int(leaf.value)] / tree.class_weights[commonest]
    other = words.answer(tree, commonest)
    return f"Each {answer} counts {number(ratio, 3)} times as much as one {other}, so they win."


def about_leaves(fit: Fit, positive: int) -> str:
    what = "mean" if fit.prepared.regression else f"share of {_names(fit, [positive])}"
    text = f"Each leaf's {what} on its training rows. Lift is that over all training rows'."
    text += " A leaf with few rows comes last, as its figure may be luck."
    if len(fit.prepared.test):
        text += " Under the figure for test rows: their number, and its 95% interval."
    if fit.tree.fractional:
        text += " A test row with a gap counts in the leaf that gets most of it."
    return text


def why_not_comparable(mismatch: str, pinned: Record, now: Record) -> str:
    then, today = (
        f"{quoted(name)} as {'a number' if is_number else 'classes'}"
        for name, is_number in (pinned.target, now.target)
    )
    reasons = {
        "table": "the pinned tree was grown on another table",
        "target": f"the pinned tree predicts {then}, and this one {today}",
        "rows": "the two trees are scored on different rows",
    }
    return f"These scores cannot be compared: {reasons[mismatch]}."


def which_is_better(both: Contest) -> tuple[str, str]:
    """Of the pinned tree and the current one: a sentence, and its lead."""
    measure, (pinned, now) = both.measure, (each[both.measure] for each in both.scores)
    text = f"Its {TITLES[measure]} is {{}}, against {{}}."
    scores = [measure_text(measure, each) for each in (max(pinned, now), min(pinned, now))]
    better = "The pinned tree" if pinned > now else "The current tree"
    if both.lead:
        return f"{text.format(*scores)} That is more than luck.", f"{better} is better."
    if abs(pinned - now) < 1e-12:
        return f"Each has {TITLES[measure]} {scores[0]}.", "The two score the same."
    return (
        f"{better} is ahead. {text.format(*scores)} That may be luck.",
        "Neither is clearly better.",
    )
