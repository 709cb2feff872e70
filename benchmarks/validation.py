"""Our validation curve against scikit-learn's, then the work behind Prune's pruning path.

python -m benchmarks.validation
"""

import time
import timeit

import numpy as np
from sklearn.model_selection import PredefinedSplit, validation_curve
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from benchmarks import tables
from explorer.analysis.prepared import Fit, PreparedTable, fit_tree
from explorer.analysis.scoring.decision import Goal
from explorer.analysis.scoring.folds import fold_numbers
from explorer.analysis.scoring.measures import R2
from explorer.analysis.scoring.validation import DEEPEST, cross_validate, sizes_of
from explorer.cart.engine.compiling import warm_up
from explorer.cart.features import Sample, describe_and_encode, encode_target
from explorer.cart.learn import Settings

DEPTHS = np.arange(1, DEEPEST + 1)


def fitted(sample: Sample, settings: Settings) -> Fit:
    rows = np.arange(len(sample.y))
    return fit_tree(PreparedTable(sample, "y", rows + 1, rows, rows[:0]), settings)


def compare(name: str, X: np.ndarray, y: np.ndarray) -> None:
    def sample() -> Sample:
        (features, encoded), (labels, classes) = describe_and_encode(X), encode_target(y, False)
        return Sample(encoded, labels, features, classes)

    def ours() -> np.ndarray:
        whole = fitted(sample(), Settings(DEEPEST))
        curve = cross_validate(sizes_of(whole, "max_depth"), "accuracy", Goal())
        return np.pad(curve.mean, (0, DEEPEST - len(curve.mean)), "edge")

    folds, model = PredefinedSplit(fold_numbers(sample())), DecisionTreeClassifier(random_state=0)
    started = time.process_time()
    _, theirs = validation_curve(model, X, y, param_name="max_depth", param_range=DEPTHS, cv=folds)
    their_time = time.process_time() - started
    gap = np.abs(ours() - theirs.mean(axis=1)).max()
    our_time = np.median(timeit.repeat(ours, timer=time.process_time, number=1, repeat=5))
    print(
        f"| {name} | {our_time * 1000:.0f} ms | {their_time:.1f} s "
        f"| {their_time / our_time:.0f}x | {gap:.3f} |"
    )


def time_pruning_path(X: np.ndarray, y: np.ndarray) -> None:
    features, encoded = describe_and_encode(X)
    sample, settings = Sample(encoded, y, features, None), Settings(criterion="squared_error")
    whole, started = fitted(sample, settings), time.process_time()
    sizes, found = sizes_of(whole, "ccp_alpha"), time.process_time()
    cross_validate(sizes, R2, Goal())
    print(
        f"\nThe pruning path of {len(y):,} × {X.shape[1]} regression rows takes "
        f"{found - started:.2f} s, and its cross-validation {time.process_time() - found:.2f} s."
    )


if __name__ == "__main__":
    print(
        "| Table | Ours | scikit-learn | Ratio | Largest gap in accuracy |\n|---|---|---|---|---|"
    )
    warm_up.compile_now()
    with threadpool_limits(1):
        compare("10,000 × 20, 2 classes", *tables.floats(10_000, 20))
        compare("10,000 × 5, 5 classes", *tables.floats(10_000, 5, 5))
        compare("10,000 × 20 small integers", *tables.integers(10_000, 20, 16))
        time_pruning_path(*tables.floats(300_000, 10, tables.REGRESSION))
