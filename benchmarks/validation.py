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
from explorer.analysis.validation import cross_validate, fold_numbers, pruning_path
from explorer.cart.features import Sample, describe_and_encode, encode_target
from explorer.cart.learn import Settings, learn

DEPTHS = np.arange(1, 21)


def compare(name: str, X: np.ndarray, y: np.ndarray) -> None:
    def sample() -> Sample:
        (features, encoded), (labels, classes) = describe_and_encode(X), encode_target(y, False)
        return Sample(encoded, labels, features, classes)

    def ours() -> np.ndarray:
        return cross_validate(sample(), Settings(), "max_depth", DEPTHS).validation.mean(axis=0)

    folds, model = PredefinedSplit(fold_numbers(sample())), DecisionTreeClassifier(random_state=0)
    started = timeit.default_timer()
    _, theirs = validation_curve(model, X, y, param_name="max_depth", param_range=DEPTHS, cv=folds)
    their_time = timeit.default_timer() - started
    gap = np.abs(ours() - theirs.mean(axis=1)).max()
    our_time = np.median(timeit.repeat(ours, number=1, repeat=5))
    print(
        f"| {name} | {our_time * 1000:.0f} ms | {their_time:.1f} s "
        f"| {their_time / our_time:.0f}x | {gap:.3f} |"
    )


def time_pruning_path(X: np.ndarray, y: np.ndarray) -> None:
    features, encoded = describe_and_encode(X)
    sample, settings = Sample(encoded, y, features, None), Settings(criterion="squared_error")
    pruning_path(learn(sample.take(np.arange(9)), settings))  # compiling is not timed
    tree, started = learn(sample, settings), time.process_time()
    alphas, found = pruning_path(tree).alphas, time.process_time()
    cross_validate(sample, settings, "ccp_alpha", alphas)
    print(
        f"\nThe pruning path of {len(y):,} × {X.shape[1]} regression rows takes "
        f"{found - started:.2f} s, and its cross-validation {time.process_time() - found:.2f} s."
    )


if __name__ == "__main__":
    print(
        "| Table | Ours | scikit-learn | Ratio | Largest gap in accuracy |\n|---|---|---|---|---|"
    )
    with threadpool_limits(1):
        compare("10,000 × 20, 2 classes", *tables.floats(10_000, 20))
        compare("10,000 × 5, 5 classes", *tables.floats(10_000, 5, 5))
        compare("10,000 × 20 small integers", *tables.integers(10_000, 20, 16))
        time_pruning_path(*tables.floats(300_000, 10, tables.REGRESSION))
