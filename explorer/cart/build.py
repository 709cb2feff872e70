"""Make a tree from splits chosen elsewhere, by a student or by another library.

The rows are routed and every node is measured by the learner's own code.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from explorer.cart.engine.targets import make_targets, measure_node, set_fraction
from explorer.cart.features import Sample
from explorer.cart.learn import Settings, class_weights, weighted
from explorer.cart.routing import EVERY_BRANCH, NODE, Stop
from explorer.cart.tree import Split, Tree

Place = TypeVar("Place")
Chooser = Callable[[Place, np.ndarray], tuple[Split, Sequence[Place]] | Stop]


def build(sample: Sample, settings: Settings, root: Place, choose: Chooser[Place]) -> Tree:
    """`choose(place, rows)` gives a node's split and its children's places, or why it is a leaf."""
    per_class = class_weights(sample, settings.class_weight)
    sample = weighted(sample, per_class)
    targets = make_targets(sample, settings.measure, fractional=True)
    nodes, stats = np.zeros(64, NODE), np.zeros((64, sample.n_stats))
    listed: list[tuple[int, int]] = []

    def measure(index: int, rows: np.ndarray, fractions: np.ndarray) -> np.void:
        if len(rows) == 0:
            raise ValueError("This split leaves one side with no rows.")
        set_fraction(rows, fractions, targets)
        measure_node(nodes[index:], stats[index], rows, targets)
        return nodes[index]

    rows = np.flatnonzero(sample.row_weights)
    if settings.measure.by_rank:
        rows = rows[np.argsort(sample.y[rows], kind="stable")]
    nodes[0]["parent"], n_nodes = -1, 1
    measure(0, rows, fractions := targets.rows.fractions[rows])
    waiting = [(0, root, rows, fractions)]
    while waiting:
        index, place, rows, fractions = waiting.pop()
        if isinstance(chosen := choose(place, rows), Stop):
            nodes[index]["stop"] = chosen
            continue
        split, places = chosen
        while len(nodes) <= n_nodes + len(places):  # with one to spare, for the known rows
            nodes = np.concatenate([nodes, np.zeros_like(nodes)])
            stats = np.concatenate([stats, np.zeros_like(stats)])
        split.write(nodes, index, n_nodes, len(listed))
        listed += split.listed

        branches = split.branches(sample.X[rows, split.feature])
        node = known = nodes[index]
        if is_shared := (shared := branches == EVERY_BRANCH).any():
            known = measure(-1, rows[~shared], fractions[~shared]).copy()
            nodes[-1] = 0
        after = 0.0
        for branch, child_place in enumerate(places):
            inside = branches == branch
            child_rows, child_fractions = rows[inside], fractions[inside]
            child = measure(n_nodes, child_rows, child_fractions)
            after += child["weight"] * child["impurity"]
            if is_shared:
                parts = np.where(shared, fractions * child["weight"] / known["weight"], fractions)
                child_rows, child_fractions = rows[inside | shared], parts[inside | shared]
                measure(n_nodes, child_rows, child_fractions)
            child["parent"], child["depth"] = index, node["depth"] + 1
            waiting.append((n_nodes, child_place, child_rows, child_fractions))
            n_nodes += 1
        node["gain"] = max(known["weight"] * known["impurity"] - after, 0) / node["weight"]
        node["known"] = known["weight"] / node["weight"]

    nodes, stats = nodes[:n_nodes].copy(), stats[:n_nodes].copy()
    pairs = np.array(listed, np.int32).reshape(-1, 2)
    fractional = bool((nodes["missing_branch"] == EVERY_BRANCH).any())
    centre = settings.measure.centre
    return Tree(nodes, stats, pairs, sample.features, sample.classes, fractional, centre, per_class)


def fitted_to(split: Split, values: np.ndarray) -> Split:
    """The split, with the nearest values on each side of its threshold filled in."""
    if split.listed:
        return split
    low = np.max(values, where=values <= split.threshold, initial=-np.inf)
    high = np.min(values, where=values > split.threshold, initial=np.inf)
    return replace(split, low=float(low), high=float(high))
