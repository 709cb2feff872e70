"""scikit-learn's forest beside ours. Forests differ by chance, so each is grown several times."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from explorer.analysis.forest import Forest, grow_forest
from explorer.analysis.prepared import PreparedTable
from explorer.analysis.scoring.decision import Goal
from explorer.analysis.scoring.measures import losses, luck, measure_for, score_of
from explorer.analysis.scoring.validation import Progress
from explorer.cart.grow import Pause
from explorer.cart.learn import Settings, shuffled
from explorer.compare.cost import estimate
from explorer.compare.encoding import Encoding
from explorer.compare.reference import parameters

SEEDS = 5
MOST_SECONDS, FEWEST_ROWS = 10, 200  # for all of scikit-learn's forests, by the estimate


class Contest(NamedTuple):
    ours: np.ndarray  # the score on test rows, for each seed
    theirs: np.ndarray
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
    for seed in range(SEEDS):
        progress(seed / SEEDS)
        seeded = replace(settings, random_state=seed)
        forest = grow_forest(prepared, seeded, n_trees, np.inf, pause=pause).decided(goal)
        for side, votes in enumerate((forest.votes(test.X), _their_votes(forest, test.X))):
            row_losses[side, seed] = losses(measure, goal, test.y, forest.answers(votes))
    ours, theirs = np.array(
        [[score_of(measure, lost.mean()) for lost in own] for own in row_losses]
    )
    gaps, units = row_losses[0] - row_losses[1], prepared.independent(prepared.test)
    return Contest(ours, theirs, len(prepared.train), _within_chance(gaps, units))


def _within_chance(gaps: np.ndarray, units: np.ndarray | None) -> bool:
    """Whether the mean gap, by seed and test row, may be the luck of either."""
    by_chance = np.hypot(luck(gaps.mean(axis=1)), luck(gaps.mean(axis=0), units))
    return bool(abs(gaps.mean()) <= by_chance + 1e-12)


@np.errstate(over="ignore", invalid="ignore")  # scikit-learn sums the values that stand for gaps
def _their_votes(like: Forest, X: np.ndarray) -> np.ndarray:
    """Those of scikit-learn's nearest forest."""
    prepared, settings, n_features = like.prepared, like.settings, len(like.prepared.features)
    encoding, training = Encoding.best_for(prepared, settings), prepared.training
    share = settings.features_per_split(n_features) / n_features  # of its one-hot columns too
    estimator = RandomForestRegressor if prepared.regression else RandomForestClassifier
    model = estimator(like.n_trees, max_features=max(1, round(share * len(encoding.columns))))
    model.set_params(**parameters(prepared, settings) | {"random_state": settings.random_state})
    model.fit(encoding.encode(training.X), prepared.for_the_learner(training).y)
    if prepared.recipe.log:  # as in ours, the members' answers are averaged in their own units
        return np.mean([np.exp(each.predict(encoding.encode(X))) for each in model], axis=0)
    if prepared.regression:
        return model.predict(encoding.encode(X))
    shares = np.zeros((len(X), training.n_stats))
    shares[:, model.classes_] = model.predict_proba(encoding.encode(X))
    return shares
