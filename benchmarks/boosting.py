"""Time 100 rounds of depth 3 against other libraries: python -m benchmarks.boosting

One thread, and the least CPU time of calls that take turns. XGBoost uses its exact method.
LightGBM puts values in bins, so it does less work and grows other trees.
"""

from functools import partial
from statistics import geometric_mean

import lightgbm
import xgboost
from sklearn import ensemble
from threadpoolctl import threadpool_limits

import explorer
from benchmarks.peers import best_times
from benchmarks.tables import REGRESSION, K, floats
from benchmarks.training import milliseconds, print_table

# Rows, columns and classes.
CASES = [(10 * K, 10, REGRESSION), (10 * K, 30, 2), (15 * K, 8, 3), (40 * K, 12, REGRESSION)]


def seconds(n_rows: int, n_columns: int, n_classes: int) -> list[float]:
    X, y = floats(n_rows, n_columns, n_classes)
    kind = "Classifier" if n_classes else "Regressor"
    shared = {"n_estimators": 100, "max_depth": 3, "learning_rate": 0.1}
    models = [
        getattr(explorer, f"GradientBoosting{kind}")(**shared),
        getattr(ensemble, f"GradientBoosting{kind}")(**shared),
        getattr(xgboost, f"XGB{kind}")(**shared, tree_method="exact", n_jobs=1),
        getattr(lightgbm, f"LGBM{kind}")(**shared, n_jobs=1, verbose=-1),
    ]
    models[0].fit(X, y)  # compiling is not timed
    return best_times(*(partial(model.fit, X, y) for model in models))


if __name__ == "__main__":
    with threadpool_limits(1):
        times = [seconds(*case) for case in CASES]
    ratios = [[other / ours for other in others] for ours, *others in times]
    rows = [
        [
            f"{n_rows:,} × {n_columns}, {f'{n_classes} classes' if n_classes else 'a number'}",
            milliseconds(own[0]),
            *(f"{ratio:.1f}x" for ratio in against),
        ]
        for (n_rows, n_columns, n_classes), own, against in zip(CASES, times, ratios, strict=True)
    ]
    means = [f"{geometric_mean(each):.1f}x" for each in zip(*ratios, strict=True)]
    headings = ["Table", "Our ms", "vs scikit-learn", "vs XGBoost", "vs LightGBM"]
    print_table("Boosting", headings, [*rows, ["Geometric mean", "", *means]])
