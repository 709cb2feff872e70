"""The ways to sum up a model's answers in one score. Higher is always better."""

from collections.abc import Iterable

import numpy as np
from scipy import special

from explorer.analysis.prepared import Model, PreparedTable, plain_losses
from explorer.analysis.scoring.decision import Goal, rates, with_threshold
from explorer.cart import prune
from explorer.cart.features import Sample
from explorer.cart.tree import Tree

MEASURES = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "auc": "AUC",
    "cost": "cost per row",
}
R2 = "r2"  # the one measure of regression
STANDARD_ERRORS = 2  # a smaller difference may be luck


def measure_for(prepared: PreparedTable, goal: Goal) -> str:
    return R2 if prepared.regression else goal.measure


def prices(measure: str, goal: Goal, class_counts: np.ndarray) -> np.ndarray:
    """What a wrong answer costs for a row of each class, among rows with these counts."""
    if measure == "cost":
        matters = np.arange(len(class_counts)) == goal.positive
        return np.where(matters, goal.miss_cost, goal.alarm_cost)
    if measure == "balanced_accuracy":
        return class_counts.sum() / np.count_nonzero(class_counts) / class_counts.clip(1)
    return np.ones(len(class_counts))


def losses(measure: str, goal: Goal, y: np.ndarray, said: np.ndarray | float) -> np.ndarray:
    """What each answer takes off the score. Row by row, two models can be told apart from luck."""
    lost = plain_losses(y, said, measure == R2)
    return lost if measure == R2 else prices(measure, goal, np.bincount(y))[y] * lost


def luck(values: np.ndarray, units: np.ndarray | None = None) -> float:
    """How far their mean could be off by the draw of the rows, or of the numbered `units`."""
    apart = values - values.mean()
    if units is not None:
        apart = np.bincount(units, apart)[np.unique(units)]
    if (n := len(apart)) < 2:
        return np.inf
    # The units may be few, and then Student's t asks for more than two standard errors.
    errors = STANDARD_ERRORS if units is None else special.stdtrit(n - 1, special.ndtr(2))
    return float(errors * np.sqrt((apart**2).sum() * n / (n - 1)) / len(values))


def lead(ahead: np.ndarray, behind: np.ndarray, units: np.ndarray | None) -> int:
    """From two models' losses on the same rows: 1 or -1 for a gap beyond luck, and else 0."""
    gaps = behind - ahead
    return int(np.sign(gaps.mean())) * bool(abs(gaps.mean()) > luck(gaps, units) + 1e-12)


def score_of(measure: str, mean_loss: float) -> float:
    return float(-mean_loss if measure == "cost" else 1 - mean_loss)


def score(measure: str, goal: Goal, y: np.ndarray, said: np.ndarray | float) -> float:
    """NaN if there are no rows."""
    return score_of(measure, losses(measure, goal, y, said).mean()) if len(y) else np.nan


def score_on(model: Model, goal: Goal, rows: np.ndarray) -> float:
    prepared = model.prepared
    return score(measure_for(prepared, goal), goal, prepared.sample.y[rows], model.predicted[rows])


def best_guess(measure: str, goal: Goal, y: np.ndarray) -> float:
    """The one answer that does best on all these rows. Of equal ones, the commonest class."""
    if measure == R2:
        return float(y.mean())
    counts = np.bincount(y)
    saved = prices(measure, goal, counts) * counts
    return int(np.argmax(counts * np.isclose(saved, saved.max())))


def score_tree(tree: Tree, sample: Sample, measure: str, goal: Goal) -> float:
    if measure == "auc":
        matters = sample.y == goal.positive
        return _auc(rates(tree, sample.X)[:, goal.positive], matters * 1.0, ~matters * 1.0)
    return score(measure, goal, sample.y, with_threshold(tree, goal).predict(sample.X))


def score_cuts(
    tree: Tree, cuts: Iterable[np.ndarray], sample: Sample, measure: str, goal: Goal
) -> np.ndarray:
    """The score of each `tree.cut(keep_split)` on these rows, which are routed only once."""
    # With gaps shared out, a row's answer is no single leaf's. A constant has no R² to add up.
    is_mixed = tree.fractional and (np.isnan(sample.X).any() or len(tree.listed))
    if is_mixed or (measure == R2 and not np.ptp(sample.y)):
        return np.array([score_tree(tree.cut(keep), sample, measure, goal) for keep in cuts])
    if measure == R2:
        lost = prune.losses_as_leaf(tree, sample, np.square) / sample.y.var() / len(sample.y)
        saved = (lost - np.bincount(tree.nodes["parent"][1:], lost[1:], len(lost))) * tree.is_inner
        return np.array([score_of(R2, lost[0] - saved.sum(where=keep)) for keep in cuts])
    counts = np.zeros(tree.stats.shape)
    np.add.at(counts, (tree.apply(sample.X), sample.y), 1)
    counts = tree.summed_up(counts)
    rate, found = tree.rates(tree.stats)[:, goal.positive], counts[:, goal.positive]
    others = counts.sum(axis=1) - found
    at_stake = counts * prices(measure, goal, counts[0])
    answers = with_threshold(tree, goal).nodes["value"].astype(np.intp)
    lost = at_stake.sum(axis=1) - at_stake[np.arange(len(answers)), answers]

    def score_cut(keep_split: np.ndarray) -> float:
        leaves = tree.survivors(keep_split) & ~(keep_split & tree.is_inner)
        if measure == "auc":
            return _auc(rate[leaves], found[leaves], others[leaves])
        return score_of(measure, lost[leaves].sum() / len(sample.y))

    return np.array([score_cut(keep_split) for keep_split in cuts])


def _auc(rate: np.ndarray, positives: np.ndarray, others: np.ndarray) -> float:
    """From groups of rows that share a rate. Without both kinds of row, it is that of guessing."""
    ranks = np.unique(rate.round(12), return_inverse=True)[1]
    positives, others = np.bincount(ranks, positives), np.bincount(ranks, others)
    pairs = positives.sum() * others.sum()
    return float(positives @ (others.cumsum() - others / 2) / pairs) if pairs else 0.5
