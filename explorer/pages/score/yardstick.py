"""What a black box would gain: a forest with good settings of its own, on the same rows."""

from typing import NamedTuple

import numpy as np

from explorer.analysis.forest import members_of
from explorer.analysis.prepared import Fit, PreparedTable
from explorer.analysis.scoring.decision import Goal, with_threshold
from explorer.analysis.scoring.measures import R2
from explorer.analysis.scoring.scores import Answers, Contest, contest
from explorer.analysis.scoring.validation import Progress
from explorer.cart.forest import vote
from explorer.cart.grow import Pause
from explorer.cart.learn import Settings, class_weights
from explorer.text.scores import TITLES, measure_text
from explorer.visit.context import Context
from explorer.work import costs, jobs

FEWEST_TREES, MOST_TREES, CELLS_IN_ALL = 20, 100, 20_000_000
QUICK_CELLS = 5_000


class Votes(NamedTuple):
    n_trees: int
    on_test: np.ndarray  # class shares, or numbers


def against_a_forest(context: Context) -> tuple[Contest | None, str]:
    """The tree comes first in the contest. The sentence says what it gives up, or why not."""
    prepared = context.prepared
    if prepared.is_given or not len(prepared.test):
        return None, ""
    votes = jobs.slow_result(
        context.source.cache,
        _votes,
        prepared,
        meanwhile="Growing a forest to compare with…",
        needs=costs.growing(prepared, _settings(prepared)) + prepared.sample.X.nbytes,
        is_quick=prepared.sample.X.size <= QUICK_CELLS,
    )
    if isinstance(votes, str):
        return None, votes
    both = _contest(context.fit, context.goal, votes)
    return both, _in_words(both, votes.n_trees)


def _settings(prepared: PreparedTable) -> Settings:
    if prepared.regression:
        return Settings(criterion="squared_error", min_samples_leaf=2, max_features=0.5)
    return Settings(min_samples_leaf=2, max_features=max(2, round(len(prepared.features) ** 0.5)))


def _votes(prepared: PreparedTable, progress: Progress = bool, pause: Pause | None = None) -> Votes:
    """No tree is kept, so a large table needs no more memory than for one."""
    n_trees = int(np.clip(CELLS_IN_ALL // prepared.sample.X.size, FEWEST_TREES, MOST_TREES))
    X, total = prepared.sample.X[prepared.test], np.zeros(())
    for done, member in enumerate(members_of(prepared, _settings(prepared), n_trees, pause), 1):
        total = total + vote(member.tree, X)
        progress(done / n_trees)
    return Votes(n_trees, total / n_trees)


def _contest(fit: Fit, goal: Goal, votes: Votes) -> Contest:
    """The forest answers by the tree's threshold or weights, so that the gap is not just those."""
    prepared, shares = fit.prepared, votes.on_test
    if prepared.regression:
        return contest(prepared, goal, Answers.of(fit), Answers(shares, None))
    weights = class_weights(prepared.training, fit.settings.class_weight)
    weighted = shares if weights is None else shares * weights
    said = with_threshold(fit.tree, goal).answers(weighted / weighted.sum(axis=1, keepdims=True))
    return contest(prepared, goal, Answers.of(fit), Answers(said, shares))


def _in_words(both: Contest, n_trees: int) -> str:
    measure, (ours, theirs) = both.measure, both.scores
    tree, forest = (measure_text(measure, each[measure]) for each in both.scores)
    ranks_better = theirs.get("auc", 0) > ours.get("auc", 0) + 0.02
    but = ", though the forest ranks the rows better (AUC)" * ranks_better
    lead = f"Beside a forest of {n_trees} deep trees, this tree gives up"
    if (gap := theirs[measure] - ours[measure]) <= 0 or tree == forest:
        return f"{lead} no {TITLES[measure]}{but}."
    amount = measure_text(measure, gap) if measure in (R2, "cost") else f"{100 * gap:.1f} points"
    luck = "which is more than luck" if both.lead else "which may be luck"
    return f"{lead} {amount} of {TITLES[measure]}, {luck}."
