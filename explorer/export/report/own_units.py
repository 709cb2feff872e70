"""Reword a tree that stands behind scalers and encoders, so that it asks about the table itself."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from explorer.cart.features import Feature
from explorer.cart.routing import EVERY_BRANCH
from explorer.cart.tree import Node, Split, Tree
from explorer.compare.conversion import in_float64
from explorer.export.report.steps import Column

ROUNDING = 3e-7  # the share by which float32 can move a threshold


def in_own_units(tree: Tree, columns: list[Column], seen: np.ndarray) -> tuple[Tree, np.ndarray]:
    """The same nodes, asking about the sources of the tree's columns, and those sources encoded.

    `seen` holds the rows as the tree itself gets them.
    """
    features, places, X = _features(tree, columns)
    nodes = tree.nodes.copy()
    listed: list[tuple[int, int]] = []
    # For each node, the categories of each feature that an earlier question has sent elsewhere.
    gone: dict[int, dict[int, set[int]]] = {0: {}}
    for index in np.flatnonzero(tree.is_inner).tolist():
        node, before = Node(tree, index), gone.pop(index)
        j = node.question.feature
        place = places[j]
        split = _reworded(node, columns[j], X[:, place], seen[:, j])
        here = tuple(pair for pair in split.listed if pair[0] not in before.get(place, ()))
        for branch, child in enumerate(node.children):
            if not child.is_leaf:
                elsewhere = {code for code, to in split.listed if to not in (branch, EVERY_BRANCH)}
                gone[child.index] = before | {place: before.get(place, set()) | elsewhere}
        split = replace(split, feature=place, listed=here)
        if columns[j].categories is not None:
            split = _shortened(split)
        if here and split.missing_branch in set(range(2)) - {branch for _, branch in here}:
            features[place] = replace(features[place], has_missing=True)  # gaps alone go that way
        split.write(nodes, index, node.children[0].index, len(listed))
        listed += split.listed
    pairs = np.array(listed, np.int32).reshape(-1, 2)
    return replace(tree, nodes=nodes, listed=pairs, features=tuple(features)), X


def _features(tree: Tree, columns: list[Column]) -> tuple[list[Feature], list[int], np.ndarray]:
    """A feature for each source, which of them each of the tree's columns comes from, and X."""
    features, encoded = list[Feature](), []
    places: dict[Any, int] = {}
    keys = [(id(column.source), column.categories) for column in columns]
    for key, column, feature in zip(keys, columns, tree.features, strict=True):
        if key not in places:
            if column.categories is not None:
                feature = Feature(feature.name, "category", column.categories)
            has_missing = feature.has_missing or bool(column.source.isna().any())
            feature = replace(feature, name=column.source.name, has_missing=has_missing)
            places[key] = len(features)
            features.append(feature)
            encoded.append(feature.encode(column.source))
    return features, [places[key] for key in keys], np.column_stack(encoded)


def _reworded(node: Node, column: Column, source: np.ndarray, seen: np.ndarray) -> Split:
    split = node.question
    values = node.tree.features[split.feature].encode(pd.Series(column.values))
    *branches, missing_branch = split.branches(values).tolist()
    split = replace(split, missing_branch=missing_branch)
    if column.categories is not None:
        return replace(split, listed=tuple(enumerate(branches)))
    if column.marks_gaps:
        return replace(split, threshold=np.inf, listed=())
    if column.is_scaled and np.isfinite(split.threshold):
        return _unscaled(split, column, source, seen)
    return split


def _shortened(split: Split) -> Split:
    """One category against several is listed alone, and is then worded "red" and "not red"."""
    sides = [[pair for pair in split.listed if pair[1] == branch] for branch in (0, 1)]
    if sum(map(len, sides)) < len(split.listed):  # the others go down every branch
        listed = tuple(sorted(sides[0] + sides[1]))
        return replace(split, listed=listed, unlisted_branch=EVERY_BRANCH)
    few, many = sorted(sides, key=len)
    listed = split.listed if len(few) > 1 else tuple(few or many[:1])
    return replace(split, listed=listed, unlisted_branch=many[0][1])


def _unscaled(split: Split, column: Column, source: np.ndarray, seen: np.ndarray) -> Split:
    """The threshold in the source's units, in as few digits as rounding allows."""
    exact = column.centre + column.unit * split.threshold
    slack = ROUNDING * max(abs(exact - column.centre), min(abs(exact), column.unit))
    rounded = (0.0, *(float(f"{exact:.{digits}g}") for digits in range(1, 18)))
    short = next(each for each in rounded if abs(each - exact) <= slack)
    # A value just on the threshold goes wherever the scaler's rounding sends it.
    just_below = in_float64(float(np.nextafter(np.float32(short), -np.inf)))
    near = abs(source - exact) <= 2 * slack
    low = source[near & (seen <= split.threshold)].max(initial=exact - 2 * slack)
    high = source[near & (seen > split.threshold)].min(initial=np.inf)
    threshold = short if short <= max(exact, low) and short < high else just_below
    threshold = min(max(threshold, low), np.nextafter(high, -np.inf))
    return replace(split, threshold=float(threshold), low=short, high=short)
