"""Other libraries' trees, set up to grow the same tree as ours, and the stopwatch for all.

XGBoost (exact, one tree, no regularisation) minimises squared error and learns a side for
missing values. On a 0/1 target, squared error is half of Gini, so it covers regression and
two-class Gini. Its exact method takes no categories.

YDF (CART, no validation set) uses entropy for classes and squared error for numbers, so it
also covers two-class Gini. It fills in missing values, which gives another tree, and its
subsets of categories are exact only for two classes or a number.

Leaves can still differ a little: each library breaks ties in its own way, and the peers
work in float32 and refuse a split of no gain.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import xgboost
import ydf

from benchmarks.tables import Case

NO_LIMIT = 1_000
MOST_CALLS, ENOUGH_SECONDS = 40, 1.5


class Fit(NamedTuple):
    seconds: float
    leaves: int
    loss: float


def best_times(*calls: Callable[[], Any], seconds: float = ENOUGH_SECONDS) -> list[float]:
    """The least CPU time of each call. They take turns, so that a busy spell slows them alike."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(MOST_CALLS):
        for call, so_far in zip(calls, times, strict=True):
            if sum(so_far) < seconds:
                start = time.process_time()
                call()
                so_far.append(time.process_time() - start)
    return [min(so_far) for so_far in times]


def fit_peers(case: Case, X: Any, y: np.ndarray, n_classes: int) -> dict[str, Fit]:
    """The peers that can grow this case's tree."""
    fits: dict[str, Fit] = {}
    if case.options or case.weighted or case.criterion == "absolute_error":
        return fits
    numeric = isinstance(X, np.ndarray)
    like_squared_error = not n_classes or (case.criterion == "gini" and n_classes == 2)
    if like_squared_error and numeric:
        fits["XGBoost"] = fit_xgboost(case, X, y)
    same_scores = like_squared_error or case.criterion == "entropy"
    if same_scores and not pd.isna(X).any(axis=None) and (numeric or n_classes <= 2):
        fits["YDF"] = fit_ydf(case, X, y)
    return fits


def loss(case: Case, predicted: np.ndarray, y: np.ndarray) -> float:
    if case.regression:
        return float(np.mean((predicted - y) ** 2))
    return float(np.mean(np.rint(predicted) != y))


def fit_xgboost(case: Case, X: np.ndarray, y: np.ndarray) -> Fit:
    model = xgboost.XGBRegressor(
        tree_method="exact",
        n_estimators=1,
        learning_rate=1,
        reg_lambda=0,
        min_child_weight=0,
        max_depth=case.max_depth or NO_LIMIT,
        n_jobs=1,
    )
    [seconds] = best_times(partial(model.fit, X, y))
    return Fit(seconds, len(np.unique(model.apply(X))), loss(case, model.predict(X), y))


def fit_ydf(case: Case, X: Any, y: np.ndarray) -> Fit:
    ydf.verbose(0)
    by_entropy = case.criterion == "entropy"
    data = pd.DataFrame(X).rename(columns=str).assign(target=y)
    learner = ydf.CartLearner(
        label="target",
        task=ydf.Task.CLASSIFICATION if by_entropy else ydf.Task.REGRESSION,
        max_depth=(case.max_depth or NO_LIMIT) + 1,  # it counts the root
        min_examples=1,
        min_vocab_frequency=1,
        validation_ratio=0.0,
        sorting_strategy="PRESORT",
        num_threads=1,
    )
    models = []
    [seconds] = best_times(lambda: models.append(learner.train(data)))
    model = models[-1]
    predicted = model.predict_class(data).astype(int) if by_entropy else model.predict(data)
    return Fit(seconds, len(np.unique(model.predict_leaves(data))), loss(case, predicted, y))
