"""A tree as plain data, and back. Compiled code trusts a tree, so what comes in is checked."""

import math
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from explorer.analysis.log_target import LogTree
from explorer.analysis.scoring.decision import Threshold, ThresholdTree, threshold_of
from explorer.cart.features import Feature
from explorer.cart.routing import EVERY_BRANCH, NODE, Stop
from explorer.cart.tree import Tree
from explorer.data.column_format import ColumnFormat
from explorer.data.options import KINDS

_TEXTS = ("missing_words", "examples", "units")


def tree_as_data(tree: Tree) -> dict[str, Any]:
    features = [
        {"name": f.name, "kind": f.kind, "categories": f.categories, "has_missing": f.has_missing}
        for f in tree.features
    ]
    return {
        "nodes": {name: _plain(tree.nodes[name]) for name in NODE.names or ()},
        "stats": [_plain(column) for column in tree.stats.T],
        "listed": tree.listed.tolist(),
        "features": features,
        "classes": None if tree.classes is None else tree.classes.tolist(),
        "class_weights": None if tree.class_weights is None else _plain(tree.class_weights),
        "fractional": bool(tree.fractional),
        "centre": tree.centre,
        "logged": isinstance(tree, LogTree),
        "threshold": (threshold := threshold_of(tree)) and [int(threshold.label), threshold.rate],
    }


def tree_from_data(data: dict[str, Any]) -> Tree:
    nodes = np.zeros(len(data["nodes"]["parent"]), NODE)
    for name in NODE.names or ():
        nodes[name] = np.array(data["nodes"][name], NODE[name]).reshape(len(nodes))
    classes, weights = data["classes"], data["class_weights"]
    parts: dict[str, Any] = {
        "nodes": nodes,
        "stats": np.ascontiguousarray(np.array(data["stats"], float).T),
        "listed": np.array(data["listed"], np.int32).reshape(-1, 2),
        "features": tuple(map(_feature, data["features"])),
        "classes": classes and np.array(classes, object if isinstance(classes[0], str) else None),
        "fractional": bool(data["fractional"]),
        "centre": _one_of(data["centre"], "mean", "median", "geometric mean"),
        "class_weights": weights and np.array(weights, float).reshape(len(classes)),
    }
    if data["threshold"]:
        label, rate = data["threshold"]
        require(label in range(len(classes)) and 0 < rate < 1)
        tree: Tree = ThresholdTree(**parts, threshold=Threshold(int(label), float(rate)))
    else:
        tree = (LogTree if data["logged"] else Tree)(**parts)
    _check_shape(tree)
    _check_questions(tree)
    return tree


def format_as_data(column: ColumnFormat) -> dict[str, Any]:
    data = {each.name: getattr(column, each.name) for each in fields(column)}
    return data | {"categories": None if column.categories is None else column.categories.tolist()}


def format_from_data(data: dict[str, Any]) -> ColumnFormat:
    """Each field is given its type, as some of them are written into generated code."""
    heading, categories = data["heading"], data["categories"]
    return ColumnFormat(
        kind=_one_of(data["kind"], *KINDS),
        heading=heading and str(heading),
        **{name: tuple(map(str, data[name])) for name in _TEXTS},
        has_merged_cells=bool(data["has_merged_cells"]),
        missing_numbers=tuple(map(float, data["missing_numbers"])),
        decimal=_one_of(data["decimal"], None, ".", ","),
        holds_fractions=bool(data["holds_fractions"]),
        holds_times=bool(data["holds_times"]),
        day_first=_one_of(data["day_first"], None, True, False),
        first_year=int(data["first_year"]),
        category_type=_one_of(data["category_type"], "text", "boolean", "number", "code"),
        spellings=tuple((str(written), str(meant)) for written, meant in data["spellings"]),
        categories=None if categories is None else pd.Index(map(str, categories), dtype="str"),
    )


def require(holds: object) -> None:
    if not np.all(holds):  # type: ignore[call-overload]
        raise ValueError("it does not describe a tree")


def _plain(numbers: np.ndarray) -> list:
    """JSON has no infinity, so that is written as text."""
    return [each if math.isfinite(each) else str(each) for each in numbers.tolist()]


def _one_of(value: Any, *allowed: Any) -> Any:
    return allowed[allowed.index(value)]


def _feature(data: dict[str, Any]) -> Feature:
    categories = tuple(data["categories"])
    require(all(isinstance(each, str | int | float) for each in categories))
    kind = _one_of(data["kind"], *KINDS)
    return Feature(str(data["name"]), kind, categories, bool(data["has_missing"]))


def _check_shape(tree: Tree) -> None:
    """Every node but the root is the child of just one earlier node."""
    nodes, inner = tree.nodes, np.flatnonzero(tree.is_inner)
    counts, first = nodes["n_children"].astype(int), nodes["first_child"].astype(int)
    require(len(nodes) and (counts >= 0).all() and counts.sum() == len(nodes) - 1)
    parents = nodes["parent"][1:]
    require(nodes["parent"][0] == -1 and nodes["depth"][0] == 0)
    require((parents >= 0) & (parents < np.arange(1, len(nodes))))
    require(np.bincount(parents, minlength=len(nodes)) == counts)
    branches = np.arange(1, len(nodes)) - first[parents]
    require((branches >= 0) & (branches < counts[parents]))
    require(nodes["depth"][1:] == nodes["depth"][parents] + 1)
    require((counts[inner] >= 2).all() and np.isin(nodes["stop"], list(Stop)).all())
    require(np.isfinite(nodes["value"]) & (nodes["weight"] > 0) & (nodes["n_samples"] > 0))
    require(tree.stats.shape == (len(nodes), 3 if tree.classes is None else len(tree.classes)))
    if tree.classes is not None:
        require(tree.classes.ndim == 1 and np.isin(nodes["value"], range(len(tree.classes))))


def _check_questions(tree: Tree) -> None:
    lowest, end = EVERY_BRANCH if tree.fractional else 0, len(tree.listed)
    for node in tree.nodes[tree.is_inner]:
        first, count = int(node["first_listed"]), int(node["n_listed"])
        require(0 <= node["feature"] < len(tree.features) and count >= 0)
        feature, n_children = tree.features[node["feature"]], node["n_children"]
        require(lowest <= node["missing_branch"] < n_children)
        if not count:
            require(n_children == 2 and not math.isnan(node["threshold"]))
            continue
        require(0 <= first <= end - count and lowest <= node["unlisted_branch"] < n_children)
        codes, branches = tree.listed[first : first + count].T
        require((np.diff(codes) > 0).all() and 0 <= codes[0] <= codes[-1] < len(feature.categories))
        require((branches >= 0) & (branches < n_children))
