"""How a fitted tree's training rows were weighted, as far as its nodes prove it."""

from enum import Enum, auto

import numpy as np

from explorer.cart.tree import Tree


class Weighing(Enum):
    EQUAL = auto()
    BY_CLASS = auto()  # so a leaf's real rows can be counted
    BY_ROW = auto()


def weighing_of(tree: Tree, has_class_weight: bool) -> tuple[Weighing, np.ndarray | None]:
    """With the weight of each class, if those account for every node's weight and rows."""
    # Below a split that shares out missing values, a node also counts parts of rows.
    is_whole = (tree.nodes["known"] == 1)[tree.nodes["parent"]]
    is_whole[0] = True
    whole = tree.passed_down(is_whole, np.logical_and)
    rows, stats = tree.nodes["n_samples"][whole], tree.stats[whole]
    per_row = tree.nodes["weight"][whole] / rows
    if not has_class_weight and np.allclose(per_row, per_row[0], atol=0):
        return Weighing.EQUAL, None
    if tree.classes is None:
        return Weighing.BY_ROW, None
    weights = tree.class_weights
    if weights is None:  # scikit-learn keeps neither sample_weight nor what "balanced" came to
        rows_per_weight, _, rank, _ = np.linalg.lstsq(stats, rows)
        if rank < len(tree.classes) or (rows_per_weight <= 0).any():
            return Weighing.BY_ROW, None
        weights = 1 / rows_per_weight
    counts = stats / np.where(weights > 0, weights, 1)
    are_whole = np.allclose(counts, counts.round(), rtol=0, atol=1e-5)
    if are_whole and np.array_equal(counts.round().sum(axis=1), rows):
        return Weighing.BY_CLASS, weights
    return Weighing.BY_ROW, None
