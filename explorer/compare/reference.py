"""Fit scikit-learn's tree on the same rows, and convert it into our kind of tree."""

import time
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from sklearn import tree as sklearn_tree

from explorer.analysis.prepared import Fit, PreparedTable
from explorer.cart.build import build, fitted_to
from explorer.cart.features import Feature
from explorer.cart.learn import Settings
from explorer.cart.tree import Split

MOST_CELLS = 100_000_000  # after one-hot encoding
Column = tuple[int, float | None]  # a feature, and the code (NaN: missing) that it indicates


@dataclass(frozen=True, eq=False)
class Reference:
    fit: Fit
    model: Any
    columns: list[Column]

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.model.predict(one_hot(X, self.columns))


def fit_reference(prepared: PreparedTable, settings: Settings) -> Reference:
    """ValueError says why scikit-learn cannot take this table."""
    columns = one_hot_columns(prepared.features)
    if len(columns) * len(prepared.sample.y) > MOST_CELLS:
        raise ValueError(
            f"scikit-learn needs {len(columns):,} one-hot columns for this table, which passes "
            f"the limit of {MOST_CELLS:,} cells. Leave out a feature with many categories."
        )
    X = one_hot(prepared.sample.X, columns)
    kind = "Regressor" if prepared.regression else "Classifier"
    model = getattr(sklearn_tree, f"DecisionTree{kind}")(**parameters(settings))
    X_train, started = X[prepared.train], time.perf_counter()
    model.fit(X_train, prepared.training.y)
    seconds = time.perf_counter() - started

    theirs = model.tree_
    lefts, rights = theirs.children_left.tolist(), theirs.children_right.tolist()
    features, thresholds = theirs.feature.tolist(), theirs.threshold.tolist()
    missing_left = theirs.missing_go_to_left.tolist()

    def choose(node: int, rows: np.ndarray) -> tuple[Split, list[int]] | None:
        if lefts[node] < 0:
            return None
        feature, code = columns[features[node]]
        values, children = prepared.training.X[rows, feature], [lefts[node], rights[node]]
        if code is None:
            threshold = _in_float64(thresholds[node])
            split = Split(feature, threshold, missing_branch=int(not missing_left[node]))
            return fitted_to(split, values), children
        split, indicated_left = _indicator_split(feature, code, values)
        return split, children[::-1] if indicated_left else children

    tree = build(prepared.training, settings.impurity, 0, choose)
    return Reference(Fit(prepared, settings, tree, seconds, model.predict(X)), model, columns)


def parameters(settings: Settings) -> dict[str, Any]:
    """scikit-learn's nearest settings."""
    nearest = replace(settings, criterion=settings.criterion.replace("gain_ratio", "entropy"))
    ours_only = ("categorical_splits", "missing")
    shared = {name: value for name, value in asdict(nearest).items() if name not in ours_only}
    return shared | {"random_state": 42}


def one_hot_columns(features: tuple[Feature, ...]) -> list[Column]:
    columns: list[Column] = []
    for index, feature in enumerate(features):
        if feature.kind == "category":
            codes = [*range(len(feature.categories)), *[np.nan] * feature.has_missing]
            columns += [(index, code) for code in codes]
        else:
            columns.append((index, None))
    return columns


def one_hot(X: np.ndarray, columns: list[Column]) -> np.ndarray:
    encoded = np.empty((len(X), len(columns)), np.float32, order="F")
    with np.errstate(over="ignore"):
        for position, (feature, code) in enumerate(columns):
            values = X[:, feature]
            if code is not None:
                values = np.isnan(values) if np.isnan(code) else values == code
            encoded[:, position] = values
    if np.isinf(encoded).any():
        raise ValueError("scikit-learn works in float32, and a value here is too large for that.")
    return encoded


def _indicator_split(feature: int, code: float, values: np.ndarray) -> tuple[Split, bool]:
    """One category against the rest. As in our trees, the first category present goes left."""
    first = np.nanmin(values)
    if np.isnan(code):
        return Split(feature, listed=((int(first), 0),), missing_branch=1, unlisted_branch=0), False
    rest = int(code == first)
    listed = ((int(code), 1 - rest),)
    return Split(feature, listed=listed, missing_branch=rest, unlisted_branch=rest), bool(rest)


def _in_float64(threshold: float) -> float:
    """The largest float64 that still goes left once scikit-learn has rounded it to float32."""
    if np.isinf(threshold):
        return threshold
    below = np.float32(threshold)
    if float(below) > threshold:
        below = np.nextafter(below, np.float32(-np.inf))
    edge = (float(below) + float(np.nextafter(below, np.float32(np.inf)))) / 2
    return edge if np.float32(edge) == below else float(np.nextafter(edge, -np.inf))
