"""Each leaf in figures: its rows, its rate or mean, and how well that holds on test rows."""

import numpy as np
import pandas as pd
from scipy import special

from explorer.analysis.prepared import Fit
from explorer.cart.tree import Tree

UPPER_QUANTILE = 0.975  # of a 95% interval


def leaf_numbers(tree: Tree) -> np.ndarray:
    """For each node, the number of its first leaf. Leaves count from 1, left to right."""
    below = tree.summed_up((~tree.is_inner).astype(np.intp))
    before = below.cumsum() - below  # siblings stand side by side
    in_earlier_siblings = before - before[tree.nodes["first_child"][tree.nodes["parent"]]]
    in_earlier_siblings[0] = 0
    return tree.passed_down(in_earlier_siblings, np.add) + 1


def leaf_table(fit: Fit, positive: int) -> pd.DataFrame:
    """One row a leaf, left to right, indexed by node.

    `rate` is the share of the `positive` class among its training rows, or their mean, and `lift`
    is that over the root's. `test_rate` is the same on its test rows, and has the 95%
    interval `low` to `high`. What cannot be known is NaN.
    """
    tree, prepared = fit.tree, fit.prepared
    if tree.classes is None:
        rate, outcomes = tree.stats[:, 1] / tree.stats[:, 0], prepared.sample.y[prepared.test]
    else:
        rate = tree.rates(tree.stats)[:, positive]
        outcomes = (prepared.sample.y[prepared.test] == positive) * 1.0
    reached, size = fit.leaves[prepared.test], len(rate)
    test_rows = np.bincount(reached, minlength=size)
    with np.errstate(invalid="ignore", divide="ignore"):
        test_rate = np.bincount(reached, outcomes, size) / test_rows
        if tree.classes is None:
            squares = np.bincount(reached, (outcomes - test_rate[reached]) ** 2, size)
            low, high = _student_interval(test_rate, squares, test_rows)
        else:
            low, high = _wilson_interval(test_rate, test_rows)
    # A ratio to the mean says nothing where values have both signs.
    has_lift = rate[0] > 0 and (tree.classes is not None or prepared.training.y.min() >= 0)
    columns = {
        "leaf": leaf_numbers(tree),
        "answer": tree.nodes["value"],
        "rows": tree.sizes,
        "rate": rate,
        "lift": rate / rate[0] if has_lift else np.nan,
        "test_rows": test_rows,
        "test_rate": test_rate,
        "low": low,
        "high": high,
    }
    return pd.DataFrame(columns)[~tree.is_inner].sort_values("leaf")


def _wilson_interval(rate: np.ndarray, n: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    z = special.ndtri(UPPER_QUANTILE)
    middle, margin = rate + z * z / (2 * n), z * np.sqrt(rate * (1 - rate) / n + (z / n) ** 2 / 4)
    low, high = ((middle + sign * margin) / (1 + z * z / n) for sign in (-1, 1))
    return np.where(rate == 0, 0, low), np.where(rate == 1, 1, high)


def _student_interval(
    mean: np.ndarray, squares: np.ndarray, n: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    margin = special.stdtrit(n - 1, UPPER_QUANTILE) * np.sqrt(squares / (n - 1) / n)
    return mean - margin, mean + margin
