"""How an ensemble's error changes as trees join: the MSE, or what the measure falls short by."""

import numpy as np

from explorer.analysis.boosting import Booster
from explorer.analysis.forest import Forest, members_of
from explorer.analysis.prepared import PreparedTable
from explorer.analysis.scoring.decision import Goal
from explorer.analysis.scoring.measures import losses
from explorer.analysis.scoring.validation import Progress
from explorer.cart.forest import vote
from explorer.cart.grow import Pause
from explorer.cart.learn import Settings


def error(prepared: PreparedTable, goal: Goal, rows: np.ndarray, said: np.ndarray) -> float:
    y = prepared.sample.y[rows]
    if not len(y):
        return np.nan
    lost = (y - said) ** 2 if prepared.regression else losses(goal.measure, goal, y, said)
    return float(lost.mean())


def of_rounds(booster: Booster, pause: Pause = bool) -> tuple[np.ndarray, np.ndarray]:
    """On training rows and on test rows, after each round that has been grown."""
    prepared, errors = booster.prepared, []
    for votes in booster.staged_votes(prepared.sample.X):
        pause()
        said, both = booster.answers(votes), (prepared.train, prepared.test)
        errors.append([error(prepared, booster.goal, rows, said[rows]) for rows in both])
    on_training, on_test = np.transpose(errors)
    return on_training, on_test


def of_members(
    prepared: PreparedTable,
    settings: Settings,
    goal: Goal,
    n_trees: int,
    progress: Progress = bool,
    pause: Pause | None = None,
) -> np.ndarray:
    """On test rows, as each member joins a forest. No tree is kept."""
    X, total, errors = prepared.sample.X[prepared.test], np.zeros(()), []
    for count, member in enumerate(members_of(prepared, settings, n_trees, pause), 1):
        total = total + vote(member.tree, X)
        said = Forest(prepared, settings, 1, (member,), goal).answers(total / count)
        errors.append(error(prepared, goal, prepared.test, said))
        progress(count / n_trees)
    return np.array(errors)
