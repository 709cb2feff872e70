"""Time `fit` and `predict` against other libraries, and print the results as Markdown.

    python -m benchmarks.training                  every case
    python -m benchmarks.training narrow entropy   the cases whose name holds any of these words

One process and one thread. A time is the least CPU time of up to 40 calls of the public method,
made until 1.5 seconds have passed, and includes validation and sorting. Numba compiles beforehand.
`predict` is given 100,000 rows drawn from the table (10,000 for the widest). Loss is on the
training rows: the share misclassified, or the mean squared error.

Memory is the peak that `tracemalloc` sees during `fit`; the compiled loops allocate nothing, so it
sees every array. It is given without the finished tree and with it, because a tree with a leaf for
every row can be many times larger than a narrow table.

scikit-learn runs every case. It gets categories as one-hot columns, made outside the timing, and
entropy in place of gain ratio. `peers.py` says where XGBoost and YDF run.
"""

import platform
import sys
import tracemalloc
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from itertools import pairwise
from statistics import geometric_mean
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
import sklearn.tree
from threadpoolctl import threadpool_limits

import explorer
from benchmarks.peers import Fit, best_times, fit_peers, loss
from benchmarks.tables import CASES, GROWING, GROWING_ROWS, Case
from explorer.cart.engine.compiling import warm_up

PREDICTED_ROWS, MOST_PREDICTED_CELLS = 100_000, 50_000_000
OURS, SKLEARN, PEERS = "Ours", "scikit-learn", ("XGBoost", "YDF")


@dataclass
class Result:
    case: Case
    shape: tuple[int, ...]
    n_classes: int
    numeric: bool
    fits: dict[str, Fit]
    predict_seconds: list[float]  # ours and scikit-learn's
    working_memory: float  # in float64 tables
    memory_with_tree: float

    def speedup(self, *others: str) -> float:
        fastest = min(self.fits[name].seconds for name in others if name in self.fits)
        return fastest / self.fits[OURS].seconds

    @property
    def has_peer(self) -> bool:
        return any(name in self.fits for name in PEERS)

    @property
    def predict_speedup(self) -> float:
        return self.predict_seconds[1] / self.predict_seconds[0]

    @property
    def label(self) -> str:
        classes = f", {self.n_classes} classes" if self.n_classes else ""
        return f"{self.shape[0]:,} × {self.shape[1]}{classes}: {self.case.label}"


def learner(library: ModuleType, case: Case) -> Any:
    settings = {"criterion": case.criterion, "max_depth": case.max_depth, **case.options}
    if library is sklearn.tree:
        settings.pop("categorical_splits", None)
        settings.update(criterion=case.criterion.replace("gain_ratio", "entropy"), random_state=0)
    kind = "Regressor" if case.regression else "Classifier"
    return getattr(library, f"DecisionTree{kind}")(**settings)


def measure(case: Case) -> Result:
    X, y = case.make()
    numeric = isinstance(X, np.ndarray)
    n_classes = 0 if case.regression else len(np.unique(y))
    ours, theirs = learner(explorer, case).fit(X[:150], y[:150]), learner(sklearn.tree, case)
    pairs = [(ours, X), (theirs, X if numeric else pd.get_dummies(X, dtype=np.float32))]

    weights = case.weights(len(y))
    times = best_times(*(partial(model.fit, table, y, weights) for model, table in pairs))
    fits = {
        name: Fit(seconds, model.get_n_leaves(), loss(case, model.predict(table), y))
        for name, seconds, (model, table) in zip((OURS, SKLEARN), times, pairs, strict=True)
    }
    fits |= fit_peers(case, X, y, n_classes)
    n_predicted = min(PREDICTED_ROWS, MOST_PREDICTED_CELLS // X.shape[1])
    rows = np.random.default_rng(0).integers(0, len(y), n_predicted)
    predicting = best_times(*(partial(m.predict, table.take(rows, axis=0)) for m, table in pairs))

    tracemalloc.start()
    ours.fit(X, y, weights)
    kept, peak = np.array(tracemalloc.get_traced_memory()) / (8 * X.size)
    tracemalloc.stop()
    return Result(case, X.shape, n_classes, numeric, fits, predicting, peak - kept, peak)


def measure_growth(case: Case) -> list[float]:
    model = learner(explorer, case).fit(*case.make(150))
    return best_times(*(partial(model.fit, *case.make(n)) for n in GROWING_ROWS), seconds=5)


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
        f"{milliseconds(result.predict_seconds[0])} ({result.predict_speedup:.1f}x)",
        f"{result.working_memory:.1f}x ({result.memory_with_tree:.1f}x)",
    ]


def growth_row(label: str, times: list[float]) -> list[str]:
    ratios = [f"{more / fewer:.1f}x" for fewer, more in pairwise(times)]
    return [label, *map(milliseconds, times), ", ".join(ratios)]


def summary_rows(results: list[Result], growing: dict[str, list[float]]) -> Iterable[list[str]]:
    large = [r for r in results if r.numeric and r.shape[0] >= 10_000]
    plain = [r for r in large if not r.case.weighted and r.case.criterion != "absolute_error"]
    for against, ratios in (
        ("scikit-learn", [r.speedup(SKLEARN) for r in plain]),
        ("the faster peer", [r.speedup(*PEERS) for r in plain if r.has_peer]),
        ("scikit-learn, with weights", [r.speedup(SKLEARN) for r in large if r.case.weighted]),
    ):
        if ratios:
            name = f"`fit` against {against}, numeric, 10,000 rows or more"
            note = f"geometric mean of {len(ratios)}, from {min(ratios):.1f}x to {max(ratios):.1f}x"
            yield [name, f"{geometric_mean(ratios):.1f}x", note]

    fit = {r.label: r.speedup(SKLEARN) for r in results}
    predict = {r.label: r.predict_speedup for r in results}
    memory = {r.label: r.working_memory for r in results if r.shape[0] >= 10_000}
    with_tree = {r.label: r.memory_with_tree for r in results if r.label in memory}
    growth = {
        f"{label}, to {n_rows:,} rows": more / fewer
        for label, times in growing.items()
        for n_rows, (fewer, more) in zip(GROWING_ROWS[1:], pairwise(times), strict=True)
    }
    for name, worst, figures in (
        ("`fit` against scikit-learn, worst", min, fit),
        ("`predict` against scikit-learn, worst", min, predict),
        ("Working memory ÷ table, 10,000 rows or more, worst", max, memory),
        ("The same with the finished tree", max, with_tree),
        ("Time for ten times the rows, worst", max, growth),
    ):
        if figures:
            where = worst(figures, key=figures.__getitem__)
            yield [name, f"{figures[where]:.2f}x", where]


def main(filters: list[str]) -> None:
    cases, growing_cases = (
        [case for case in group if any(word in case.label for word in filters or [""])]
        for group in (CASES, GROWING)
    )
    if not cases and not growing_cases:
        sys.exit(f"No case's name holds any of {filters}.")
    warm_up.compile_now()
    results = []
    with threadpool_limits(1):
        for case in cases:
            results.append(measure(case))
            print(results[-1].label, file=sys.stderr)
        growing = {case.label: measure_growth(case) for case in growing_cases}

    libraries = ("numba", "scikit-learn", "xgboost", "ydf")
    machine = f"Python {platform.python_version()} on {platform.machine()}"
    print(", ".join([machine, *(f"{name} {version(name)}" for name in libraries)]))
    print_table("Summary", ["Measure", "Measured", "Where"], summary_rows(results, growing))
    header = ["Case", OURS, SKLEARN, *PEERS, "vs scikit-learn", "vs faster peer"]
    header += ["`predict` ms (vs scikit-learn)", "Memory ÷ table (with the tree)"]
    print_table("Cases: `fit` ms / leaves / training loss", header, map(case_row, results))
    header = ["Case", *(f"{n_rows:,} rows" for n_rows in GROWING_ROWS), "Each step"]
    print_table("Ten times the rows: `fit` ms", header, map(growth_row, growing, growing.values()))


if __name__ == "__main__":
    main(sys.argv[1:])
