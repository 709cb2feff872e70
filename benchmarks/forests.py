"""Time our forests against scikit-learn's and YDF's: python -m benchmarks.forests

One thread, and the least CPU time of calls that take turns. Trees are grown in full. A random
forest tries √columns features at each split, and bagging tries them all. Large tables get fewer
trees, so times are given for one tree; sorting once is shared among so few that it counts against
us. Scores are on as many new rows, up to 20,000, and `predict` is timed on those.
"""

from collections.abc import Iterable
from functools import partial
from statistics import fmean, geometric_mean, stdev
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import ydf
from sklearn import datasets, ensemble
from sklearn.model_selection import train_test_split
from threadpoolctl import threadpool_limits

import explorer
from benchmarks.peers import NO_LIMIT, best_times
from benchmarks.tables import REGRESSION, K, floats
from benchmarks.training import milliseconds, print_table

# Rows, columns, classes and trees.
CASES = [
    (K, 10, 2, 100),
    (K, 100, 2, 50),
    (5 * K, 100, 2, 30),
    (20 * K, 20, 2, 20),
    (20 * K, 20, REGRESSION, 10),
    (20 * K, 16, 10, 10),
    (100 * K, 10, 2, 10),
    (100 * K, 100, 2, 5),
]
BAGGING = [(K, 10, 2, 50), (5 * K, 100, 2, 10), (20 * K, 20, 2, 10), (100 * K, 10, 2, 5)]
SEEDS = range(5)


class Result(NamedTuple):
    label: str
    fit: list[float]  # seconds a tree: ours, scikit-learn's and, but for bagging, YDF's
    predict: list[float]
    scores: list[float]


def forests(regression: bool, n_trees: int, **settings: Any) -> list[Any]:
    kind = "RandomForestRegressor" if regression else "RandomForestClassifier"
    return [getattr(library, kind)(n_trees, **settings) for library in (explorer, ensemble)]


def ydf_fit(X: np.ndarray, y: np.ndarray, regression: bool, n_trees: int) -> partial:
    ydf.verbose(0)
    learner = ydf.RandomForestLearner(
        label="target",
        task=ydf.Task.REGRESSION if regression else ydf.Task.CLASSIFICATION,
        num_trees=n_trees,
        max_depth=NO_LIMIT,
        min_examples=1,
        num_candidate_attributes=int(np.sqrt(X.shape[1])),
        compute_oob_performances=False,
        num_threads=1,
    )
    return partial(learner.train, pd.DataFrame(X).rename(columns=str).assign(target=y))


def measure(n_rows: int, n_columns: int, n_classes: int, n_trees: int, bagging: bool) -> Result:
    table = floats(n_rows + min(n_rows, 20 * K), n_columns, n_classes)
    X, X_new, y, y_new = train_test_split(*table, train_size=n_rows, random_state=0)
    regression, max_features = n_classes == REGRESSION, None if bagging else "sqrt"
    models = forests(regression, n_trees, max_features=max_features, random_state=0)
    models[0].fit(X[:50], y[:50]).predict(X[:50])  # compiling is not timed
    fits = [partial(model.fit, X, y) for model in models]
    fits += [] if bagging else [ydf_fit(X, y, regression, n_trees)]
    seconds = [total / n_trees for total in best_times(*fits, seconds=1)]
    predicting = best_times(*(partial(model.predict, X_new) for model in models), seconds=0.3)
    target = f"{n_classes} classes" if n_classes else "a number"
    label = f"{n_rows:,} × {n_columns}, {target}, {n_trees} trees"
    return Result(label, seconds, predicting, [model.score(X_new, y_new) for model in models])


def result_rows(results: list[Result]) -> Iterable[list[str]]:
    ratios = [
        [*(other / r.fit[0] for other in r.fit[1:]), r.predict[1] / r.predict[0]] for r in results
    ]
    for result, own in zip(results, ratios, strict=True):
        scores = " / ".join(f"{score:.3f}" for score in result.scores)
        yield [result.label, milliseconds(result.fit[0]), *(f"{x:.1f}x" for x in own), scores]
    means = map(geometric_mean, zip(*ratios, strict=True))
    yield ["Geometric mean", "", *(f"{mean:.1f}x" for mean in means), ""]


def score_rows() -> Iterable[list[str]]:
    for name in ("breast_cancer", "digits", "wine", "diabetes"):
        table, scores = getattr(datasets, f"load_{name}")(return_X_y=True), []
        for seed in SEEDS:
            X, X_new, y, y_new = train_test_split(*table, random_state=seed)
            models = forests(name == "diabetes", 100, random_state=seed)
            scores.append([model.fit(X, y).score(X_new, y_new) for model in models])
        each = zip(*scores, strict=True)
        yield [name.replace("_", " "), *(f"{fmean(own):.3f} ± {stdev(own):.3f}" for own in each)]


if __name__ == "__main__":
    first = ["Table", "Our ms a tree", "`fit` vs scikit-learn"]
    last = ["`predict` vs scikit-learn", "Score, ours / scikit-learn's"]
    with threadpool_limits(1):
        results = [measure(*case, bagging=False) for case in CASES]
        print_table("Random forests", [*first, "`fit` vs YDF", *last], result_rows(results))
        results = [measure(*case, bagging=True) for case in BAGGING]
        print_table("Bagging", first + last, result_rows(results))
        print_table("Test score over five seeds", ["Table", "Ours", "scikit-learn"], score_rows())
