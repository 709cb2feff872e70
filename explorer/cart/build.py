"""Make a tree from splits chosen elsewhere, by a student or by another library.

The rows are routed and every node is measured with our own arithmetic.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from explorer.cart.features import Sample
from explorer.cart.impurity import Impurity
from explorer.cart.routing import NODE
from explorer.cart.tree import Split, Tree

Place = TypeVar("Place")
Chooser = Callable[[Place, np.ndarray], tuple[Split, Sequence[Place]] | None]


def build(sample: Sample, impurity: Impurity, root: Place, choose: Chooser[Place]) -> Tree:
    """`choose(place, rows)` gives a node's split and its children's places, or None for a leaf."""
    nodes, stats = np.zeros(64, NODE), {}
    listed: list[tuple[int, int]] = []
    nodes[0]["parent"], n_nodes = -1, 1
    waiting = [(0, root, np.arange(len(sample.y)))]
    while waiting:
        index, place, rows = waiting.pop()
        stats[index] = _measure(nodes[index], sample, rows, impurity)
        if (chosen := choose(place, rows)) is None:
            continue
        split, places = chosen
        split.write(nodes, index, n_nodes, len(listed))
        listed += split.listed
        if len(nodes) < n_nodes + len(places):
            nodes = np.concatenate([nodes, np.zeros(len(nodes) + len(places), NODE)])
        branches = split.branches(sample.X[rows, split.feature])
        for branch, child_place in enumerate(places):
            nodes[n_nodes]["parent"], nodes[n_nodes]["depth"] = index, nodes[index]["depth"] + 1
            waiting.append((n_nodes, child_place, rows[branches == branch]))
            n_nodes += 1

    nodes = nodes[:n_nodes].copy()
    totals = nodes["n_samples"] * nodes["impurity"]
    after = np.bincount(nodes["parent"][1:], totals[1:], n_nodes) / nodes["n_samples"]
    nodes["gain"] = np.maximum(nodes["impurity"] - after, 0) * (nodes["n_children"] > 0)
    in_order = np.array([stats[index] for index in range(n_nodes)])
    pairs = np.array(listed, np.int32).reshape(-1, 2)
    return Tree(nodes, in_order, pairs, sample.features, sample.classes)


def fitted_to(split: Split, values: np.ndarray) -> Split:
    """The split, with the nearest values on each side of its threshold filled in."""
    if split.listed:
        return split
    low = np.max(values, where=values <= split.threshold, initial=-np.inf)
    high = np.min(values, where=values > split.threshold, initial=np.inf)
    return replace(split, low=float(low), high=float(high))


def _measure(node: np.void, sample: Sample, rows: np.ndarray, impurity: Impurity) -> np.ndarray:
    y, n = sample.y[rows], len(rows)
    if n == 0:
        raise ValueError("This split leaves one side with no rows.")
    node["n_samples"] = n
    if sample.classes is not None:
        counts = np.bincount(y, minlength=sample.n_stats).astype(float)
        node["value"], node["impurity"] = counts.argmax(), impurity(counts)
        return counts
    node["value"] = mean = y[0] + (y - y[0]).sum() / n
    centred = y - mean
    node["impurity"] = impurity(np.array([n, centred.sum(), centred @ centred]))
    return np.array([n, y.sum(), y @ y])
