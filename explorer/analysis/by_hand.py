"""Trees whose splits a student chooses."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.cart.build import build
from explorer.cart.features import Sample
from explorer.cart.grow import grow
from explorer.cart.learn import Settings
from explorer.cart.routing import midpoint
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


def with_missing_rule(split: Split, fit: Fit, rows: np.ndarray) -> Split:
    """The split, sending missing values where the learner would. ValueError if it is no split."""
    values = fit.prepared.sample.X[rows, split.feature]
    missing = np.isnan(values)
    sizes = np.bincount(split.branches(values[~missing]), minlength=2)
    sides = [replace(split, missing_branch=side, unlisted_branch=side) for side in (0, 1)]
    if sizes.all() and not (missing.any() and fit.settings.missing == "learn"):
        return sides[int(sizes[1] >= sizes[0])]
    if sizes.all():
        return max(sides[::-1], key=lambda side: try_split(fit, rows, side).gain)
    if missing.any() and sizes.any():
        return sides[sizes.argmin()]
    raise ValueError("This split sends every row the same way.")


def try_split(fit: Fit, rows: np.ndarray, split: Split) -> Node:
    """The root of a tree that has just this split of these rows."""
    return tree_by_hand(fit.prepared.sample.take(rows), fit.settings, {(): split}).root


def tree_by_hand(
    sample: Sample, settings: Settings, splits: dict[Path, Split], finish: bool = False
) -> Tree:
    """The tree with these splits. With `finish`, the learner grows on from each of its leaves."""
    rules = settings.rules(len(sample.y))

    def choose(place: Path | Node, rows: np.ndarray) -> tuple[Split, Sequence[Path | Node]] | None:
        if isinstance(place, tuple):
            if place in splits:
                return splits[place], [(*place, i) for i in range(splits[place].n_children)]
            if not finish:
                return None
            remaining = rules._replace(
                max_depth=rules.max_depth - len(place),
                min_impurity_decrease=rules.min_impurity_decrease * len(sample.y) / len(rows),
            )
            place = grow(sample.take(rows), settings.impurity, remaining).root
        return None if place.is_leaf else (place.question, place.children)

    root: Path | Node = ()
    return build(sample, settings.impurity, root, choose)
