"""Trees whose splits a student chooses."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.cart.build import build
from explorer.cart.features import Sample
from explorer.cart.grow import grow
from explorer.cart.learn import Settings, class_weights, weighted
from explorer.cart.missing import LEARN, NONE_MET, branch_for_missing
from explorer.cart.routing import LEFT, RIGHT, Stop, midpoint
from explorer.cart.tree import Node, Path, Split, Tree

MOST_THRESHOLDS = 300


def threshold_splits(feature: int, values: np.ndarray) -> list[Split]:
    """A split at each gap between two values, or at an even selection of very many."""
    distinct = np.unique(values[~np.isnan(values)])
    gaps = range(0, len(distinct) - 1, 1 + len(distinct) // MOST_THRESHOLDS)
    pairs = (distinct[gap : gap + 2].tolist() for gap in gaps)
    return [Split(feature, midpoint(low, high), low=low, high=high) for low, high in pairs]


def subset_split(feature: int, left: Collection[int], values: np.ndarray) -> Split:
    present = np.unique(values[~np.isnan(values)]).astype(int).tolist()
    return Split(feature, listed=tuple((code, int(code not in left)) for code in present))


def with_missing_rule(split: Split, fit: Fit, node: Node) -> Split:
    """The split, sending missing values where the learner would. ValueError if it is no split."""
    sample = fit.sample_at(node)
    values, rules = sample.X[:, split.feature], fit.rules
    missing = np.isnan(values)
    weights = np.bincount(split.branches(values[~missing]), sample.row_weights[~missing], 2)

    def sending_missing(branch: int) -> Split:
        return replace(split, missing_branch=branch, unlisted_branch=branch)

    if not weights.all():
        if missing.any() and weights.any():  # it asks whether the value is missing
            return sending_missing(int(weights.argmin()))
        raise ValueError("This split sends every row the same way.")
    if missing.any() and rules.missing == LEARN:
        sides = map(sending_missing, (RIGHT, LEFT))
        return max(sides, key=lambda side: _stump(sample, fit.settings, side).gain)
    return sending_missing(branch_for_missing(NONE_MET, weights, rules))


def try_split(fit: Fit, node: Node, split: Split) -> Node:
    """The root of a tree that has just this split of the node's rows."""
    return _stump(fit.sample_at(node), fit.settings, split)


def _stump(weighted_rows: Sample, settings: Settings, split: Split) -> Node:
    return tree_by_hand(weighted_rows, replace(settings, class_weight=None), {(): split}).root


def tree_by_hand(
    sample: Sample, settings: Settings, splits: dict[Path, Split], finish: bool = False
) -> Tree:
    """The tree with these splits. With `finish`, the learner grows on from each of its leaves."""
    by_hand = _built(sample, settings, splits, {})
    if not finish:
        return by_hand
    everything = weighted(sample, class_weights(sample, settings.class_weight))
    rules, grown = settings.rules(everything), {}
    for index in np.flatnonzero(~by_hand.is_inner).tolist():
        leaf = Node(by_hand, index)
        fractions = leaf.fractions(sample.X)
        rows = everything.take(np.flatnonzero(fractions))
        if by_hand.fractional:
            rows = replace(rows, fractions=fractions[fractions > 0])
        remaining = rules._replace(max_depth=rules.max_depth - leaf.depth)
        grown[leaf.path] = grow(rows, settings.measure, remaining).root
    return _built(sample, settings, splits, grown)


def _built(
    sample: Sample, settings: Settings, splits: dict[Path, Split], grown: dict[Path, Node]
) -> Tree:
    """A place is a path among the student's splits, or a node that the learner grew below them."""

    def choose(place: Path | Node, _: np.ndarray) -> tuple[Split, Sequence[Path | Node]] | Stop:
        if isinstance(place, tuple):
            if place in splits:
                return splits[place], [(*place, i) for i in range(splits[place].n_children)]
            if place not in grown:
                return Stop.CHOSEN
            place = grown[place]
        return place.stop if place.is_leaf else (place.question, place.children)

    root: Path | Node = ()
    return build(sample, settings, root, choose)
