"""Turn scikit-learn's fitted tree into our kind of tree, in the table's own features."""

from typing import Any

import numpy as np
from sklearn.tree import _utils

from explorer.cart.build import build, fitted_to
from explorer.cart.features import Sample
from explorer.cart.learn import Settings
from explorer.cart.routing import Stop
from explorer.cart.tree import Split, Tree
from explorer.compare.encoding import LARGEST, Column, Encoding

# One of scikit-learn's nodes, and for each native category asked so far, the codes that reach it.
Place = tuple[int, dict[int, np.ndarray]]


def converted(model: Any, encoding: Encoding, training: Sample, settings: Settings) -> Tree:
    theirs = model.tree_
    lefts, rights = theirs.children_left.tolist(), theirs.children_right.tolist()
    # scikit-learn numbers the categories that it met in training, in their order.
    met = {
        feature: np.unique(values[~np.isnan(values)]).astype(int)
        for feature in (encoding.columns[position].feature for position in encoding.native)
        for values in [training.X[:, feature]]
    }
    n_categories = {at: len(met[encoding.columns[at].feature]) for at in encoding.native}

    def choose(place: Place, rows: np.ndarray) -> tuple[Split, list[Place]] | Stop:
        node, reaching = place
        if lefts[node] < 0:
            return Stop.CHOSEN
        asked = question_at(theirs, node, n_categories)
        column = encoding.columns[asked.feature]
        feature, values = column.feature, training.X[rows, column.feature]
        reach = [reaching, reaching]
        if column.kind == "codes":
            codes = reaching.get(feature, met[feature])
            right = asked.branches(np.searchsorted(met[feature], codes) * 1.0) == 1
            split, swapped = _subset_split(feature, codes, right, asked.missing_branch, values)
            reach = [reaching | {feature: codes[side]} for side in (~right, right)]
        elif column.kind == "indicator":
            split, swapped = _indicator_split(feature, column.code, values)
        else:
            split, swapped = _threshold_split(column, asked, values)
        children = [(lefts[node], reach[0]), (rights[node], reach[1])]
        return split, children[::-1] if swapped else children

    root: Place = (0, {})
    return build(training, settings, root, choose)


def question_at(theirs: Any, node: int, n_categories: dict[int, int]) -> Split:
    """What one of scikit-learn's nodes asks, in its own columns and its own numbers of categories.
    `n_categories` has an entry for each column that it takes as categories."""
    column, missing_branch = int(theirs.feature[node]), int(not theirs.missing_go_to_left[node])
    if column in n_categories:
        branches = _goes_right(theirs, node, np.arange(n_categories[column])).astype(int).tolist()
        return Split(column, 0.0, tuple(enumerate(branches)), 2, missing_branch, missing_branch)
    stored = float(theirs.threshold[node])
    return Split(column, in_float64(stored), missing_branch=missing_branch, low=stored, high=stored)


def _goes_right(theirs: Any, node: int, codes: np.ndarray) -> np.ndarray:
    words = theirs._left_cat_bitset[node]  # neither this nor the hash has a public name
    if theirs.split_kind[node] == _utils.SPLIT_CATEGORICAL_HASH:  # a random split keeps only a seed
        hashes = [_utils._py_mix_uint32(int(words[0]) ^ code) for code in codes.tolist()]
        return np.array(hashes) & 1 == 0
    return (words[codes // 32] >> (codes % 32)) & 1 == 0


# Each of these gives a split, and whether its left is scikit-learn's right.


def _threshold_split(column: Column, asked: Split, values: np.ndarray) -> tuple[Split, bool]:
    if abs(asked.threshold) > LARGEST:  # it parts the gaps from all values
        return fitted_to(Split(column.feature, np.inf), values), asked.threshold < 0
    missing_branch = {"gaps_low": 0, "gaps_high": 1}.get(column.kind, asked.missing_branch)
    split = Split(column.feature, asked.threshold, missing_branch=missing_branch)
    return fitted_to(split, values), False


def _indicator_split(feature: int, code: float, values: np.ndarray) -> tuple[Split, bool]:
    """One category against the rest. As in our trees, the first category present goes left."""
    first = np.nanmin(values)
    if np.isnan(code):
        return Split(feature, listed=((int(first), 0),), missing_branch=1, unlisted_branch=0), False
    rest = int(code == first)
    listed = ((int(code), 1 - rest),)
    return Split(feature, listed=listed, missing_branch=rest, unlisted_branch=rest), bool(rest)


def _subset_split(
    feature: int, codes: np.ndarray, right: np.ndarray, missing_branch: int, values: np.ndarray
) -> tuple[Split, bool]:
    """A category that training never met counts as missing. One that only this node's rows lack
    has a side of its own, so it is listed unless that is the side of the missing."""
    listed = np.isin(codes, values) | (right != missing_branch)
    swapped = bool(right[codes == np.nanmin(values)][0])
    branches, rest = (right != swapped).astype(int), missing_branch ^ swapped
    pairs = tuple(zip(codes[listed].tolist(), branches[listed].tolist(), strict=True))
    return Split(feature, listed=pairs, missing_branch=rest, unlisted_branch=rest), swapped


def in_float64(threshold: float) -> float:
    """The largest float64 that still goes left once scikit-learn has rounded it to float32."""
    below = np.float32(threshold)
    if float(below) > threshold:
        below = np.nextafter(below, np.float32(-np.inf))
    edge = (float(below) + float(np.nextafter(below, np.float32(np.inf)))) / 2
    return edge if np.float32(edge) == below else float(np.nextafter(edge, -np.inf))
