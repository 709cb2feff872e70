"""scikit-learn's forest beside ours. Forests differ by chance, so each is grown several times."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from explorer.analysis.forest import Forest, grow_forest, measure_for
from explorer.analysis.prepared import PreparedTable
from explorer.analysis.scoring.decision import Goal
from explorer.analysis.scoring.measures import losses, score_of
from explorer.analysis.scoring.validation import Progress
from explorer.cart.forest import importances
from explorer.cart.grow import Pause
from explorer.cart.learn import Settings, shuffled
from explorer.compare.cost import estimate
from explorer.compare.encoding import Encoding
from explorer.compare.reference import parameters

SEEDS = 5
MOST_SECONDS, FEWEST_ROWS = 10, 200  # for all of scikit-learn's forests, by the estimate


class Trials(NamedTuple):
    """One program's forests."""

    scores: np.ndarray  # on test rows, for each seed
    importances: np.ndarray  # the mean over the seeds


class Contest(NamedTuple):
    ours: Trials
    theirs: Trials
    n_rows: int  # that both were trained on
    is_within_chance: bool  # of the seeds and of the test rows


def affordable(prepared: PreparedTable, settings: Settings, n_trees: int) -> PreparedTable:
    """The table with as many of its training rows as scikit-learn can take in reasonable time."""
    order, part = prepared.train[shuffled(len(prepared.train))], prepared
    while len(part.train) >= 2 * FEWEST_ROWS:
        if estimate(part, settings).seconds * n_trees * SEEDS <= MOST_SECONDS:
            break
        part = replace(prepared, train=np.sort(order[: len(part.train) * 2 // 3]))
    return part


def contest(
    prepared: PreparedTable,
    settings: Settings,
    n_trees: int,
    goal: Goal,
    progress: Progress = lambda _: None,
    pause: Pause | None = None,
) -> Contest:
    test, measure = prepared.sample.take(prepared.test), measure_for(prepared, goal)
    row_losses = np.empty((2, SEEDS, len(test.y)))  # ours, then theirs
    shares = np.empty((2, SEEDS, len(prepared.features)))
    for seed in range(SEEDS):
        progress(seed / SEEDS)
        seeded = replace(settings, random_state=seed)
        forest = grow_forest(prepared, seeded, n_trees, np.inf, pause=pause)
        sides = (forest.votes(test.X), importances(forest.trees)), _theirs(forest, test.X)
        for side, (votes, by_feature) in enumerate(sides):
            shares[side, seed] = by_feature
            row_losses[side, seed] = losses(measure, goal, test.y, forest.answers(votes, goal))
    ours, theirs = (
        Trials(np.array([score_of(measure, loss) for loss in own.mean(axis=1)]), leans.mean(axis=0))
        for own, leans in zip(row_losses, shares, strict=True)
    )
    return Contest(ours, theirs, len(prepared.train), _within_chance(row_losses[0] - row_losses[1]))


def _within_chance(gaps: np.ndarray) -> bool:
    """Whether the mean gap, by seed and test row, is at most two standard errors from zero."""
    by_seed, by_row = gaps.mean(axis=1), gaps.mean(axis=0)
    error = np.sqrt(by_seed.var(ddof=1) / len(by_seed) + by_row.var() / len(by_row))
    return bool(abs(gaps.mean()) <= 2 * error + 1e-12)


@np.errstate(over="ignore", invalid="ignore")  # scikit-learn sums the values that stand for gaps
def _theirs(like: Forest, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The votes for these rows and the importances, from scikit-learn's nearest forest."""
    prepared, settings, n_features = like.prepared, like.settings, len(like.prepared.features)
    encoding, training = Encoding.best_for(prepared, settings), prepared.training
    share = settings.features_per_split(n_features) / n_features  # of its one-hot columns too
    estimator = RandomForestRegressor if prepared.regression else RandomForestClassifier
    model = estimator(like.n_trees, max_features=max(1, round(share * len(encoding.columns))))
    model.set_params(**parameters(prepared, settings) | {"random_state": settings.random_state})
    model.fit(encoding.encode(training.X), training.y)
    features = [column.feature for column in encoding.columns]
    by_feature = np.bincount(features, model.feature_importances_, n_features)
    if prepared.regression:
        return model.predict(encoding.encode(X)), by_feature
    shares = np.zeros((len(X), training.n_stats))
    shares[:, model.classes_] = model.predict_proba(encoding.encode(X))
    return shares, by_feature
