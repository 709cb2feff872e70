"""Saved work in Python: its model, and the rules and SQL of any of our trees."""

import io
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from explorer.analysis.prepared import Fit, PreparedTable
from explorer.cart.estimators.inputs import Table
from explorer.cart.estimators.trees import (
    DecisionTree,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
)
from explorer.cart.features import Feature, Sample
from explorer.cart.learn import Settings
from explorer.data.column_format import ColumnFormat
from explorer.data.infer.categories import category_format
from explorer.data.options import ROW_CHOICES, ReadOptions
from explorer.data.read import Reading, read_new_rows
from explorer.export.rules import rules_text
from explorer.export.saved.work import SavedWork, from_bytes
from explorer.export.sql import select
from explorer.export.sql_dialects import DIALECTS
from explorer.text.phrases import listed, quoted


class _Saved(DecisionTree):
    """Finds its columns by name, and reads their cells as the app's Predict page does."""

    work_: SavedWork | None = None  # None once it has been fitted again

    def _checked(self, X: Any) -> Table:
        if not isinstance(X, pd.DataFrame) or self.work_ is None:
            return super()._checked(X)
        features, formats = self.tree_.features, self.work_.formats
        used = [features[index].name for index in self.tree_.features_used()]
        X = X.assign(**(X.select_dtypes("timedelta").rename(columns=str) / pd.Timedelta(hours=1)))
        texts = dict.fromkeys(X.select_dtypes("object", exclude="str"), "str")
        X.astype(texts).rename(columns=str).to_parquet(file := io.BytesIO(), index=False)
        options, training = ReadOptions(keep=ROW_CHOICES["keep"]), Reading(X, [], formats)
        read = read_new_rows(file.getvalue(), options, training, used)[0].table
        if absent := [quoted(name) for name in used if name not in read]:
            raise ValueError(f"X lacks what the tree asks about: {listed(absent, most=10)}.")
        return read[used].reindex(range(len(X)), columns=[feature.name for feature in features])

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Any:
        self.work_ = None
        return super().fit(X, y, sample_weight)


class SavedClassifier(_Saved, DecisionTreeClassifier):
    pass


class SavedRegressor(_Saved, DecisionTreeRegressor):
    pass


def load(path: str | os.PathLike[str]) -> DecisionTree:
    """The fitted tree in a file of saved work. ValueError says what is wrong with the file."""
    try:
        work = from_bytes(Path(path).read_bytes())
    except OSError as error:
        raise ValueError(f"Cannot read {path}: {error.strerror}.") from None
    tree = work.tree
    model = SavedRegressor() if tree.classes is None else SavedClassifier()
    model.tree_, model.work_, model.n_features_in_ = tree, work, len(tree.features)
    model.feature_names_in_ = np.array([feature.name for feature in tree.features], object)
    if tree.classes is not None:
        model.classes_ = tree.classes
    return model


def rules(model: DecisionTree) -> str:
    """The short rules, as Export gives them. A tree fitted in Python calls its target y."""
    work = _work_of(model)
    return rules_text(model.tree_, work.target if work else "y", in_short=True)


def to_sql(model: DecisionTree, dialect: str = "sqlite") -> str:
    """One SELECT, as Export gives it."""
    work, tree = _work_of(model), model.tree_
    if dialect not in DIALECTS:
        raise ValueError(f"dialect must be {listed([*map(repr, DIALECTS)], joiner='or')}.")
    if work:
        target, formats, X = work.target, work.formats, work.telltales
    else:
        features = [replace(f, categories=tuple(map(str, f.categories))) for f in tree.features]
        tree = replace(tree, features=tuple(features))
        target, formats = "y", {feature.name: _plain_format(feature) for feature in features}
        X = np.empty((0, len(features)))
    rows = np.arange(len(X))
    prepared = PreparedTable(Sample(X, rows, tree.features, tree.classes), target, rows, rows, rows)
    return select(Fit(prepared, Settings(), tree), formats, dialect)


def _work_of(model: Any) -> SavedWork | None:
    if not isinstance(model, DecisionTree):
        raise TypeError(f"This takes one of explorer's trees, not a {type(model).__name__}.")
    check_is_fitted(model)
    return getattr(model, "work_", None)


def _plain_format(feature: Feature) -> ColumnFormat:
    if feature.kind == "category":
        return category_format(pd.Index(feature.categories, dtype="str"))
    return ColumnFormat(feature.kind)
