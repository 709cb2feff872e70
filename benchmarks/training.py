"""Time `fit` and `predict` against other libraries, and print the results as Markdown.

    python -m benchmarks.training                  every case
    python -m benchmarks.training narrow entropy   the cases whose name holds any of these words

Method
    One process and one thread. A time is the best of up to 25 calls of the public method, made
    until a second has passed, and includes validation and sorting. Numba compiles beforehand;
    that is timed apart, in a new process with an empty cache. `predict` is given 100,000 rows
    drawn from the table. Memory is the peak that `tracemalloc` sees during `fit`, the finished
    tree included; the compiled loops allocate nothing, so it sees every array. Loss is on the
    training rows: the share misclassified, or the mean squared error.

Peers
    scikit-learn runs every case. It gets categories as one-hot columns, made outside the timing,
    and entropy in place of gain ratio. The others run only where they can grow the same tree:

    XGBoost (exact, one tree, no regularisation) minimises squared error and learns a side for
    missing values. On a 0/1 target, squared error is half of Gini, so it covers regression and
    two-class Gini. Its exact method takes no categories.

    YDF (CART, no validation set) uses entropy for classes and squared error for numbers, so it
    also covers two-class Gini. It fills in missing values, which gives another tree, and its
    subsets of categories are exact only for two classes or a number.

    Leaves can still differ a little: each library breaks ties in its own way, and the peers
    work in float32 and refuse a split of no gain.
"""

import os
import platform
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.metadata import version
from itertools import permutations
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import sklearn.tree
import xgboost
import ydf
from threadpoolctl import threadpool_limits

import explorer
from benchmarks.tables import CASES, Case

PREDICTED_ROWS, NO_LIMIT = 100_000, 1_000
OURS, SKLEARN, PEERS = "Ours", "scikit-learn", ("XGBoost", "YDF")


class Fit(NamedTuple):
    seconds: float
    leaves: int
    loss: float


@dataclass
class Result:
    case: Case
    shape: tuple[int, ...]
    n_classes: int
    numeric: bool
    fits: dict[str, Fit]
    predict_seconds: dict[str, float]
    memory: float  # in float64 tables

    def speedup(self, *others: str) -> float:
        fastest = min(self.fits[name].seconds for name in others if name in self.fits)
        return fastest / self.fits[OURS].seconds

    @property
    def has_peer(self) -> bool:
        return any(name in self.fits for name in PEERS)

    @property
    def predict_speedup(self) -> float:
        return self.predict_seconds[SKLEARN] / self.predict_seconds[OURS]

    @property
    def label(self) -> str:
        classes = f", {self.n_classes} classes" if self.n_classes else ""
        return f"{self.shape[0]:,} × {self.shape[1]}{classes}: {self.case.label}"


def timed(call: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    times: list[float] = []
    while len(times) < 25 and sum(times) < 1:
        start = time.perf_counter()
        result = call(*arguments)
        times.append(time.perf_counter() - start)
    return min(times), result


def loss(case: Case, predicted: np.ndarray, y: np.ndarray) -> float:
    if case.criterion == "squared_error":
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
    seconds, _ = timed(model.fit, X, y)
    return Fit(seconds, len(np.unique(model.apply(X))), loss(case, model.predict(X), y))


def fit_ydf(case: Case, X: Any, y: np.ndarray) -> Fit:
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
    seconds, model = timed(learner.train, data)
    predicted = model.predict_class(data).astype(int) if by_entropy else model.predict(data)
    return Fit(seconds, len(np.unique(model.predict_leaves(data))), loss(case, predicted, y))


def measure(case: Case) -> Result:
    X, y = case.make()
    regression, numeric = case.criterion == "squared_error", isinstance(X, np.ndarray)
    n_classes = 0 if regression else len(np.unique(y))
    kind = "DecisionTreeRegressor" if regression else "DecisionTreeClassifier"
    settings = {"criterion": case.criterion, "max_depth": case.max_depth, **case.options}
    ours = getattr(explorer, kind)(**settings).fit(X[:150], y[:150])
    settings.pop("categorical_splits", None)
    settings["criterion"] = case.criterion.replace("gain_ratio", "entropy")
    theirs = getattr(sklearn.tree, kind)(random_state=0, **settings)
    one_hot = X if numeric else pd.get_dummies(X, dtype=np.float32)

    fits, predict_seconds = {}, {}
    rows = np.random.default_rng(0).integers(0, len(y), PREDICTED_ROWS)
    for name, model, table in ((OURS, ours, X), (SKLEARN, theirs, one_hot)):
        seconds, _ = timed(model.fit, table, y)
        fits[name] = Fit(seconds, model.get_n_leaves(), loss(case, model.predict(table), y))
        predict_seconds[name], _ = timed(model.predict, table.take(rows, axis=0))

    like_squared_error = regression or (case.criterion == "gini" and n_classes == 2)
    if not case.options:
        if like_squared_error and numeric:
            fits["XGBoost"] = fit_xgboost(case, X, y)
        same_scores = like_squared_error or case.criterion == "entropy"
        if same_scores and not pd.isna(X).any(axis=None) and (numeric or n_classes <= 2):
            fits["YDF"] = fit_ydf(case, X, y)

    tracemalloc.start()
    ours.fit(X, y)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return Result(case, X.shape, n_classes, numeric, fits, predict_seconds, peak / (8 * X.size))


def print_table(title: str, header: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n## {title}\n")
    for cells in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(cells), "|")


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{2 if seconds < 0.01 else 1 if seconds < 0.1 else 0}f}"


def case_row(result: Result) -> list[str]:
    fits = [result.fits.get(name) for name in (OURS, SKLEARN, *PEERS)]
    return [
        result.label,
        *(f"{milliseconds(f.seconds)} / {f.leaves:,} / {f.loss:.4g}" if f else "" for f in fits),
        f"{result.speedup(SKLEARN):.1f}x",
        f"{result.speedup(*PEERS):.1f}x" if result.has_peer else "",
        f"{milliseconds(result.predict_seconds[OURS])} ({result.predict_speedup:.1f}x)",
        f"{result.memory:.1f}x",
    ]


def target_rows(results: list[Result]) -> Iterable[list[str]]:
    large = [r for r in results if r.numeric and r.shape[0] >= 10_000]
    for measured, goal, ratios in (
        ("scikit-learn", 10, [r.speedup(SKLEARN) for r in large]),
        ("the faster peer", 2.5, [r.speedup(*PEERS) for r in large if r.has_peer]),
    ):
        if ratios:
            mean = geometric_mean(ratios)
            name = f"`fit` against {measured}, numeric, 10,000 rows or more"
            note = f"geometric mean of {len(ratios)}, from {min(ratios):.1f}x to {max(ratios):.1f}x"
            yield [name, f"≥ {goal}x", f"{mean:.1f}x", "yes" if mean >= goal else "no", note]

    fit = {r.label: r.speedup(SKLEARN) for r in results}
    from_1000 = {r.label: fit[r.label] for r in results if r.shape[0] >= 1000}
    growth = {
        more.label: more.fits[OURS].seconds / fewer.fits[OURS].seconds
        for fewer, more in permutations(results, 2)
        if (fewer.case.label, fewer.n_classes) == (more.case.label, more.n_classes)
        and more.shape == (10 * fewer.shape[0], fewer.shape[1])
    }
    memory = {r.label: r.memory for r in results if r.shape[0] >= 10_000}
    for name, sign, goal, figures in (
        ("`fit` against scikit-learn, worst", "≥", 1, fit),
        ("The same from 1,000 rows up", "≥", 2, from_1000),
        (
            "`predict` against scikit-learn, worst",
            "≥",
            1,
            {r.label: r.predict_speedup for r in results},
        ),
        ("Peak memory ÷ table, 10,000 rows or more, worst", "≤", 3, memory),
        ("Time for ten times the rows, worst", "≤", 14, growth),
    ):
        if figures:
            ranked = sorted(figures, key=figures.__getitem__, reverse=sign == "≤")
            met = sum(f >= goal if sign == "≥" else f <= goal for f in figures.values())
            verdict = "yes" if met == len(figures) else f"in {met} of {len(figures)}"
            yield [name, f"{sign} {goal}x", f"{figures[ranked[0]]:.1f}x", verdict, ranked[0]]


FIRST_CALLS = """
import time
from explorer import DecisionTreeClassifier
for X in ([[0], [1]], [["a"], ["b"]]):
    start = time.perf_counter()
    DecisionTreeClassifier().fit(X, [0, 1]).predict(X)
    print(f"{time.perf_counter() - start:.2f}")
"""


def compile_rows() -> Iterable[list[str]]:
    with tempfile.TemporaryDirectory() as cache:
        command, variables = [sys.executable, "-c", FIRST_CALLS], {"NUMBA_CACHE_DIR": cache}
        for state in ("Empty", "Filled"):
            printed = subprocess.check_output(command, env=os.environ | variables, text=True)
            yield [state, *printed.split()]


def main(filters: list[str]) -> None:
    cases = [case for case in CASES if any(word in case.label for word in filters or [""])]
    if not cases:
        sys.exit(f"No case's name holds any of {filters}.")
    ydf.verbose(0)
    results = []
    with threadpool_limits(1):
        for case in cases:
            results.append(measure(case))
            print(results[-1].label, file=sys.stderr)

    versions = [f"{name} {version(name)}" for name in ("numba", "scikit-learn", "ydf")]
    machine = f"Python {platform.python_version()} on {platform.machine()}"
    print(", ".join([machine, *versions, f"xgboost {xgboost.__version__}"]))
    header = ["Case", OURS, SKLEARN, *PEERS, "vs scikit-learn", "vs faster peer"]
    header += ["`predict` ms (vs scikit-learn)", "Memory ÷ table"]
    print_table("Cases: `fit` ms / leaves / training loss", header, map(case_row, results))
    print_table("Targets", ["Measure", "Target", "Measured", "Met", "Where"], target_rows(results))
    header = ["Numba's cache", "Numbers", "Then categories"]
    print_table("Seconds for the first `fit` and `predict`", header, compile_rows())


if __name__ == "__main__":
    main(sys.argv[1:])
