"""Our validation curve against scikit-learn's: python -m benchmarks.validation"""

import timeit

import numpy as np
from sklearn.model_selection import PredefinedSplit, validation_curve
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from benchmarks import tables
from explorer.analysis.validation import cross_validate, fold_numbers
from explorer.cart.features import Sample, describe_and_encode, encode_target
from explorer.cart.learn import Settings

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


if __name__ == "__main__":
    print(
        "| Table | Ours | scikit-learn | Ratio | Largest gap in accuracy |\n|---|---|---|---|---|"
    )
    with threadpool_limits(1):
        compare("10,000 × 20, 2 classes", *tables.floats(10_000, 20))
        compare("10,000 × 5, 5 classes", *tables.floats(10_000, 5, 5))
        compare("10,000 × 20 small integers", *tables.integers(10_000, 20, 16))
