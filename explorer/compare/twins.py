"""Match the nodes of two trees by the training rows that they hold, wherever they stand."""

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.cart.tree import Node, Tree


def fingerprints(fit: Fit) -> list[int]:
    """Per node, a sum of random numbers, one for each of its training rows."""
    leaves, sums = fit.leaves[fit.prepared.train], np.zeros(len(fit.tree.nodes), np.uint64)
    np.add.at(sums, leaves, np.random.default_rng(0).integers(2**64, size=len(leaves), dtype="u8"))
    return fit.tree.summed_up(sums).tolist()


def counterpart(node: Node, fit: Fit, other: Fit) -> Node:
    """The smallest node of `other` that holds all the training rows of this node of `fit`."""
    return smallest_above(other.tree, other.leaves[fit.training_rows(node)])


def smallest_above(tree: Tree, leaves: np.ndarray) -> Node:
    held = tree.summed_up(np.bincount(leaves, minlength=len(tree.nodes)))
    return Node(tree, int(np.flatnonzero(held == len(leaves))[-1]))  # children stand last
