"""Why this split? Every feature's best split of one node, and why a leaf has none."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from statistics import fmean

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.cart.features import Sample
from explorer.cart.grow import grow
from explorer.cart.impurity import entropy
from explorer.cart.tree import Node
from explorer.cart.workspace import TIE

CURVE_POINTS = 240


@dataclass(frozen=True, eq=False)
class Rival:
    feature: int
    stump: Node  # the root of a tree that has just this split
    thresholds: np.ndarray  # with `gains`, the curve that the search traced; empty for categories
    gains: np.ndarray


class Stop(Enum):
    PURE = auto()
    MAX_DEPTH = auto()
    MIN_SAMPLES_SPLIT = auto()
    SAME_VALUES = auto()
    MIN_SAMPLES_LEAF = auto()
    MIN_IMPURITY_DECREASE = auto()
    CUT = auto()  # by max_leaf_nodes or by pruning


def rivals_at(fit: Fit, rows: np.ndarray) -> list[Rival]:
    """The features that can split these rows, best first: the learner, run on one at a time."""
    sample = fit.prepared.sample
    rules = fit.settings.rules(len(fit.prepared.train))
    rules = rules._replace(max_depth=1, min_samples_split=2, min_impurity_decrease=0.0)
    rivals, y = [], sample.y[rows]
    for index, feature in enumerate(sample.features):
        values, curve = sample.X[rows, index], np.full(len(rows), -np.inf)
        alone = Sample(values[:, None], y, (feature,), sample.classes)
        stump = replace(grow(alone, fit.settings.impurity, rules, curve), features=sample.features)
        stump.nodes["feature"][0] = index
        if not stump.root.is_leaf:
            rivals.append(Rival(index, stump.root, *_thinned(values, curve)))
    return _ranked(rivals, rules.gain_ratio)


def split_information(node: Node) -> float:
    return entropy(np.array([child.n_samples for child in node.children], float))


def gain_ratio(node: Node) -> float:
    return node.gain / split_information(node)


def are_tied(one: Node, other: Node, by_ratio: bool = False) -> bool:
    """Whether two splits of the same rows are equally good, as the search judges it."""
    difference = gain_ratio(one) - gain_ratio(other) if by_ratio else one.gain - other.gain
    return abs(difference) <= 2 * TIE * one.impurity


def why_leaf(fit: Fit, leaf: Node, rivals: list[Rival]) -> Stop:
    rows, n_train = fit.training_rows(leaf), len(fit.prepared.train)
    y, rules = fit.prepared.sample.y[rows], fit.settings.rules(n_train)
    if y.min() == y.max():
        return Stop.PURE
    if leaf.depth == fit.settings.max_depth:
        return Stop.MAX_DEPTH
    if len(rows) < rules.min_samples_split:
        return Stop.MIN_SAMPLES_SPLIT
    if not rivals:
        unlimited = replace(fit, settings=replace(fit.settings, min_samples_leaf=1))
        return Stop.MIN_SAMPLES_LEAF if rivals_at(unlimited, rows) else Stop.SAME_VALUES
    if rivals[0].stump.gain * len(rows) / n_train < rules.min_impurity_decrease:
        return Stop.MIN_IMPURITY_DECREASE
    return Stop.CUT


def _ranked(rivals: list[Rival], by_ratio: bool) -> list[Rival]:
    if not rivals:
        return []
    enough = fmean(rival.stump.gain for rival in rivals) - TIE * rivals[0].stump.impurity

    def merit(rival: Rival) -> tuple[bool, float]:
        stump = rival.stump
        return (stump.gain >= enough, gain_ratio(stump)) if by_ratio else (True, stump.gain)

    ranked = sorted(rivals, key=merit, reverse=True)
    tied = [
        rival
        for rival in rivals  # in column order, which is how the search breaks ties
        if merit(rival)[0] and are_tied(rival.stump, ranked[0].stump, by_ratio)
    ]
    return tied + [rival for rival in ranked if rival not in tied]


def _thinned(values: np.ndarray, curve: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A few hundred points of the curve. Each is the highest of its stretch, so the peak stays."""
    gaps = np.flatnonzero(np.isfinite(curve))
    values = np.sort(values)
    gaps = gaps[~np.isnan(values[gaps + 1])]
    if len(gaps) > CURVE_POINTS:
        size = -(-len(gaps) // CURVE_POINTS)
        parts = np.pad(gaps, (0, -len(gaps) % size), "edge").reshape(-1, size)
        gaps = parts[np.arange(len(parts)), curve[parts].argmax(axis=1)]
    return values[gaps] / 2 + values[gaps + 1] / 2, np.maximum(curve[gaps], 0)
