"""Each leaf in figures: its rows, its rate or mean, and how well that holds on test rows."""

import numpy as np
import pandas as pd
from scipy import special

from explorer.analysis.prepared import Fit
from explorer.cart.tree import Tree

UPPER_QUANTILE = 0.975  # of a 95% interval
FEWEST_TRUSTED = 30  # training rows, or groups of them


def leaf_numbers(tree: Tree) -> np.ndarray:
    """For each node, the number of its first leaf. Leaves count from 1, left to right."""
    below = tree.summed_up((~tree.is_inner).astype(np.intp))
    before = below.cumsum() - below  # siblings stand side by side
    in_earlier_siblings = before - before[tree.nodes["first_child"][tree.nodes["parent"]]]
    in_earlier_siblings[0] = 0
    return tree.passed_down(in_earlier_siblings, np.add) + 1


def outcomes(fit: Fit, positive: int, y: np.ndarray) -> np.ndarray:
    """What a leaf's rate is the mean of."""
    return y if fit.prepared.regression else (y == positive) * 1.0


def worth_of_a_row(fit: Fit, positive: int, rows: np.ndarray) -> float:
    """From 0 to 1. Rows that go together say less about a leaf's rate, as far as they err alike."""
    if (units := fit.prepared.independent(rows)) is None or not len(rows):
        return 1.0
    seen = pd.Series(outcomes(fit, positive, fit.prepared.sample.y[rows]))
    errors = (seen - seen.groupby(fit.leaves[rows]).transform("mean")).to_numpy()
    together = (np.bincount(units, errors) ** 2).sum()
    least = len(np.unique(units)) / len(rows)
    return float(np.clip((errors**2).sum() / together, least, 1)) if together > 1e-12 else least


def trusted_first(table: pd.DataFrame) -> pd.DataFrame:
    """The table in its order, but with the leaves that are too small to trust at its end."""
    return table.iloc[np.argsort(table["is_small"].to_numpy(), kind="stable")]


def leaf_table(fit: Fit, positive: int) -> pd.DataFrame:
    """One row a leaf, left to right, indexed by node.

    `rate` is the share of the `positive` class among its training rows, or their mean, and `lift`
    is that over the root's. `test_rate` is the same on its test rows, and has the 95%
    interval `low` to `high`. What cannot be known is NaN.
    """
    tree, prepared = fit.tree, fit.prepared
    rate = _means(fit) if tree.classes is None else tree.rates(tree.stats)[:, positive]
    tested = outcomes(fit, positive, prepared.sample.y[prepared.test])
    reached, size = fit.leaves[prepared.test], len(rate)
    test_rows = np.bincount(reached, minlength=size)
    counted = np.rint(test_rows * worth_of_a_row(fit, positive, prepared.test)).clip(test_rows > 0)
    with np.errstate(invalid="ignore", divide="ignore"):
        test_rate = np.bincount(reached, tested, size) / test_rows
        if tree.classes is None:
            squares = np.bincount(reached, (tested - test_rate[reached]) ** 2, size)
            low, high = _student_interval(test_rate, squares * counted / test_rows, counted)
        else:
            low, high = _wilson_interval(test_rate, counted)
    # A ratio to the mean says nothing where values have both signs.
    has_lift = rate[0] > 0 and (tree.classes is not None or prepared.training.y.min() >= 0)
    units = prepared.units and prepared.units.of(prepared.train)
    groups_per_row = units.count / len(prepared.train) if units and not units.in_time else 1
    columns = {
        "leaf": leaf_numbers(tree),
        "answer": tree.nodes["value"],
        "rows": tree.sizes,
        "rate": rate,
        "lift": rate / rate[0] if has_lift else np.nan,
        "is_small": tree.sizes * groups_per_row < FEWEST_TRUSTED,
        "test_rows": test_rows,
        "test_rate": test_rate,
        "low": low,
        "high": high,
    }
    return pd.DataFrame(columns)[~tree.is_inner].sort_values("leaf")


def _means(fit: Fit) -> np.ndarray:
    """Of each node's training rows, in the target's own units."""
    tree, train = fit.tree, fit.prepared.train
    if not fit.prepared.recipe.log:
        return tree.stats[:, 1] / tree.stats[:, 0]
    reached, size = fit.leaves[train], len(tree.nodes)
    totals, rows = (
        tree.summed_up(np.bincount(reached, each, size)) for each in (fit.prepared.training.y, None)
    )
    return np.where(rows > 0, totals / rows.clip(1), tree.nodes["value"])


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
