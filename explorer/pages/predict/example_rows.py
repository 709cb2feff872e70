"""Rows worth looking at: a clear example, and the tree's mistakes."""

import numpy as np

from explorer.analysis.prepared import GLIMPSE, Fit, PreparedTable
from explorer.cart.learn import Settings, learn


def clear_example(prepared: PreparedTable) -> int:
    """The number of a row that almost any tree gets right: the most ordinary one in the surest
    leaf of a small tree. No setting, and no choice of test rows, changes it."""
    rows = np.arange(0, len(prepared.sample.y), 1 + len(prepared.sample.y) // GLIMPSE)
    sample = prepared.sample.take(rows)
    tree = learn(sample, Settings(3, criterion="squared_error" if prepared.regression else "gini"))
    nodes, leaves = tree.nodes, tree.apply(sample.X)
    smallness = 0.05 * len(rows) / nodes["n_samples"]
    doubt = (nodes["impurity"] + smallness * nodes["impurity"][0])[leaves]
    too_short = nodes["depth"][leaves] < 2  # one question hardly shows what a path is
    inside = np.flatnonzero(leaves == leaves[np.lexsort((doubt, too_short))[0]])

    X, error = sample.X[inside], np.abs(nodes["value"][leaves] - sample.y)[inside]
    strangeness = np.zeros(len(inside))
    for index in tree.features_used():
        if sample.features[index].kind != "category":
            ranks = np.searchsorted(np.sort(X[:, index]), X[:, index])
            strangeness += np.abs(ranks / len(inside) - 0.5)
    is_far_off = error > (np.quantile(error, 0.25) if prepared.regression else 0)
    best = np.lexsort((strangeness, np.isnan(X).sum(axis=1), is_far_off))[0]
    return int(prepared.row_numbers[rows[inside[best]]])


def mistakes(fit: Fit) -> np.ndarray:
    """The numbers of the rows that the tree gets wrong: test rows first, or the largest errors."""
    prepared = fit.prepared
    error = np.abs(fit.predicted - prepared.sample.y)
    if not prepared.regression:
        error = (error > 0) * 1.0
        error[prepared.test] *= 2
    return prepared.row_numbers[np.argsort(-error, kind="stable")[: np.count_nonzero(error)]]
