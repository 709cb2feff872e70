"""Why this split? Every feature's best split of one node, as the learner finds and ranks them."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.cart.criteria import TIE
from explorer.cart.engine.search import CANDIDATE
from explorer.cart.gain_ratio import average_gain, highest_gain_ratio, information
from explorer.cart.grow import grow
from explorer.cart.tree import Node

CURVE_POINTS = 240


@dataclass(frozen=True, eq=False)
class Rival:
    feature: int
    stump: Node  # the root of a tree that has just this split
    thresholds: np.ndarray  # with `gains`, the curve that the search traced; empty for categories
    gains: np.ndarray
    is_tied: bool = False  # it wins, or loses only by its column's place


def rivals_at(fit: Fit, node: Node, only: int | None = None) -> list[Rival]:
    """The features that can split the node, best first: the learner, run on one at a time."""
    sample, rivals = fit.sample_at(node), []
    rules = fit.rules._replace(max_depth=1, min_samples_split=0.0, min_total_decrease=0.0)
    for index, feature in enumerate(sample.features):
        if only not in (None, index):
            continue
        alone = replace(sample, X=sample.X[:, index, None], features=(feature,))
        curve = np.full(len(sample.y), -np.inf)
        stump = replace(
            grow(alone, fit.settings.measure, rules, curve=curve), features=sample.features
        )
        stump.nodes["feature"][0] = index
        stump = fit.prepared.in_own_units(stump)
        if not stump.root.is_leaf:
            values = sample.X[sample.row_weights > 0, index]
            rivals.append(Rival(index, stump.root, *_thinned(values, curve)))
    return _ranked(rivals, rules.by_ratio)


def split_information(node: Node) -> float:
    """Rows that go down every branch count as a group of their own."""
    groups = [child.weight * node.known for child in node.children]
    groups.append(node.weight * (1 - node.known))
    return sum(information(weight, node.weight) for weight in groups)


def gain_ratio(node: Node) -> float:
    return node.gain / split_information(node)


def are_tied(one: Node, other: Node, by_ratio: bool = False) -> bool:
    """Whether two splits of the same rows are equally good, as the search judges it."""
    difference = gain_ratio(one) - gain_ratio(other) if by_ratio else one.gain - other.gain
    return abs(difference) <= 2 * TIE * one.impurity


def _ranked(rivals: list[Rival], by_ratio: bool) -> list[Rival]:
    """The search's winner and those tied with it, in column order; then the rest by merit."""
    if not rivals:
        return []
    candidates, tie = np.zeros(len(rivals), CANDIDATE), TIE * rivals[0].stump.impurity
    candidates["feature"] = range(len(rivals))
    candidates["gain"] = [rival.stump.gain for rival in rivals]
    merits, competes = candidates["gain"], np.ones(len(rivals), bool)
    winner = int(merits.argmax())
    if by_ratio:
        candidates["split_information"] = [split_information(rival.stump) for rival in rivals]
        merits = candidates["gain"] / candidates["split_information"]
        competes = candidates["gain"] >= average_gain(candidates) - tie
        winner = highest_gain_ratio(candidates, tie).feature
    tied = competes & [are_tied(rival.stump, rivals[winner].stump, by_ratio) for rival in rivals]
    order = np.lexsort([-merits * ~tied, ~competes, ~tied])
    return [replace(rivals[i], is_tied=bool(tied[i])) for i in order]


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
