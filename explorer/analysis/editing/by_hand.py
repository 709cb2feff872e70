"""Splits that a student makes up."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.cart.build import build
from explorer.cart.features import Sample
from explorer.cart.learn import Settings
from explorer.cart.missing import LEARN, NONE_MET, branch_for_missing
from explorer.cart.routing import LEFT, RIGHT, Stop, midpoint
from explorer.cart.tree import Node, Split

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


def multiway_split(feature: int, values: np.ndarray, settings: Settings) -> Split:
    """A branch for each category. As in the learner, missing="learn" gives gaps one too."""
    present = np.unique(values[~np.isnan(values)]).astype(int).tolist()
    n_branches = len(present) + bool(settings.missing == "learn" and np.isnan(values).any())
    listed = tuple((code, branch) for branch, code in enumerate(present))
    return Split(feature, listed=listed, n_children=max(n_branches, 2))


def with_missing_rule(split: Split, fit: Fit, node: Node) -> Split:
    """The split, sending missing values where the learner would. ValueError if it is no split."""
    sample = fit.sample_at(node)
    values, rules = sample.X[:, split.feature], fit.rules
    missing = np.isnan(values)
    branches = split.branches(values[~missing])
    weights = np.bincount(branches, sample.row_weights[~missing], split.n_children)

    def sending_missing(branch: int) -> Split:
        return replace(split, missing_branch=branch, unlisted_branch=branch)

    if not weights.all():
        if missing.any() and weights.any():  # it asks whether the value is missing
            return sending_missing(int(weights.argmin()))
        raise ValueError("This split sends every row the same way.")
    if missing.any() and rules.missing == LEARN:
        sides = map(sending_missing, (RIGHT, LEFT))
        return max(sides, key=lambda side: stump_of(sample, fit.settings, side).gain)
    return sending_missing(branch_for_missing(NONE_MET, weights, rules))


def try_split(fit: Fit, node: Node, split: Split) -> Node:
    """The root of a tree that has just this split of the node's rows."""
    return fit.prepared.in_own_units(stump_of(fit.sample_at(node), fit.settings, split).tree).root


def stump_of(weighted_rows: Sample, settings: Settings, split: Split) -> Node:
    def choose(is_root: bool, _: np.ndarray) -> tuple[Split, list[bool]] | Stop:
        return (split, [False] * split.n_children) if is_root else Stop.CHOSEN

    return build(weighted_rows, replace(settings, class_weight=None), True, choose).root
