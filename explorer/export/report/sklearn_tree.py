"""A user's own fitted scikit-learn tree as our kind of tree, with the figures that it stored.

Its training rows may not be at hand, so nothing is measured again.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from explorer.cart.features import Feature, encode_target
from explorer.cart.routing import NODE, Stop
from explorer.cart.tree import Split, Tree
from explorer.compare.conversion import question_at


def _features(model: Any) -> tuple[Feature, ...]:
    names = getattr(model, "feature_names_in_", [f"x{i}" for i in range(model.n_features_in_)])
    features = [Feature(name) for name in names]
    if (is_category := getattr(model, "is_categorical_", None)) is not None:  # from release 1.10
        if model._categorical_encoder is None:
            raise ValueError(
                "The report cannot name this tree's categories: it is a member of a forest, and "
                "only the forest knows them."
            )
        met = model._categorical_encoder.categories_  # it has no public name
        for index, categories in zip(np.flatnonzero(is_category), met, strict=True):
            known = tuple(each for each in categories.tolist() if each == each)
            features[index] = Feature(names[index], "category", known)
    return tuple(features)


def stored_tree(model: Any) -> tuple[Tree, np.ndarray]:
    """The tree, and scikit-learn's number for each of its nodes."""
    theirs, features, classes = model.tree_, _features(model), getattr(model, "classes_", None)
    if model.n_outputs_ != 1:
        raise ValueError("The report needs a tree with one target.")
    lefts, rights = theirs.children_left.tolist(), theirs.children_right.tolist()
    n_categories = {i: len(f.categories) for i, f in enumerate(features) if f.kind == "category"}
    nodes, order = np.zeros(theirs.node_count, NODE), [0]
    listed: list[tuple[int, int]] = []
    nodes["parent"][0] = -1
    for index, node in enumerate(order):  # which grows, so that siblings stand side by side
        if lefts[node] < 0:
            nodes["stop"][index] = Stop.CHOSEN
            continue
        split = _as_drawn(question_at(theirs, node, n_categories))
        split.write(nodes, index, len(order), len(listed))
        children = nodes[len(order) : len(order) + 2]
        children["parent"], children["depth"] = index, nodes["depth"][index] + 1
        order += [lefts[node], rights[node]]
        listed += split.listed

    weights, values = theirs.weighted_n_node_samples[order], theirs.value[order, 0]
    nodes["n_samples"], nodes["impurity"] = theirs.n_node_samples[order], theirs.impurity[order]
    nodes["weight"], nodes["known"] = weights, 1
    after = np.bincount(nodes["parent"][1:], (weights * nodes["impurity"])[1:], len(nodes))
    nodes["gain"] = (nodes["impurity"] - after / weights).clip(0) * (nodes["n_children"] > 0)
    centre = "median" if model.criterion == "absolute_error" else "mean"
    if classes is None:
        nodes["value"] = values[:, 0]
        means = values[:, 0] if centre == "mean" else np.full(len(nodes), np.nan)
        values = np.column_stack([np.ones(len(nodes)), means, nodes["impurity"] + means**2])
    else:
        nodes["value"] = values.argmax(axis=1)
    pairs = np.array(listed, np.int32).reshape(-1, 2)
    tree = Tree(nodes, values * weights[:, None], pairs, features, classes, centre=centre)
    return tree, np.array(order)


def class_labels(model: Any, y: pd.Series) -> np.ndarray:
    """What y calls the tree's classes. A forest gives its members only their positions in sorted
    order, as floats, and no names of columns."""
    classes = model.classes_
    if classes.dtype.kind not in "if" or not np.array_equal(classes, np.arange(len(classes))):
        return classes
    _, labels = encode_target(y.dropna(), regression=False)
    is_member = classes.dtype.kind == "f" and not hasattr(model, "feature_names_in_")
    if is_member and len(labels) == len(classes):
        return labels
    given, own = set(labels.tolist()), set(classes.tolist())
    if (given - own and own - given) or (is_member and 0 not in given):
        raise ValueError(
            f"This tree numbers its classes from 0 to {len(classes) - 1}, as the members of an "
            "ensemble do, and y does not show which is which. Pass those numbers as y, with rows "
            "of class 0 among them."
        )
    return classes


def _as_drawn(split: Split) -> Split:
    """In the digits that float32 vouches for: 2.45, not 2.449999988."""
    drawn = float(f"{split.low:.7g}") if abs(split.low) < 1e5 else split.low
    return replace(split, low=drawn, high=drawn)
