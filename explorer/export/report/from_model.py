"""`explorer.report`: the app's report for a tree that was fitted in Python."""

import html
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.pipeline import Pipeline
from sklearn.tree import BaseDecisionTree
from sklearn.utils.validation import check_is_fitted

from explorer.analysis.predicting.new_rows import known_targets
from explorer.analysis.prepared import Fit, PreparedTable
from explorer.analysis.scoring.decision import usual_goal
from explorer.analysis.table_feature import TableFeature
from explorer.cart.criteria import CRITERIA
from explorer.cart.estimators.inputs import as_table, as_target
from explorer.cart.estimators.trees import DecisionTree
from explorer.cart.features import Sample, encode
from explorer.cart.learn import Settings
from explorer.cart.tree import Tree
from explorer.draw.palette import Palette
from explorer.export.report.page import Background, report_page
from explorer.export.report.sklearn_tree import stored_features, stored_tree
from explorer.text.phrases import counted


class Report(str):
    """The text of an HTML file. A notebook shows it as a page."""

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self, "utf-8")

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 48rem; border: 1px solid #dcdfe4"
        page = html.escape(self)
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'

    def __repr__(self) -> str:
        return "<Report: show it in a notebook, or call its save(path)>"


def report(model: Any, X: Any, y: Any) -> Report:
    """The report on a fitted tree, ours or scikit-learn's, scored on the rows `X` and `y`.

    The tree may be the last step of a `Pipeline`, or the best estimator of a search.
    """
    model, X, names = _unwrapped(model, X)
    model.apply(X)  # the model itself says what is wrong with the columns
    fit, unscored = _fit(model, *tree_and_rows(model, X, names), y)
    tree, goal = fit.tree, usual_goal(fit.prepared)
    if getattr(model, "class_weight", None) is not None:
        goal = replace(goal, weighing="balanced")  # accuracy was given up on purpose
    library = "Tree Explorer" if isinstance(model, DecisionTree) else "scikit-learn"
    tested, learned = len(fit.prepared.test), counted(tree.root.n_samples, "row")
    scored = f"the {counted(tested, 'row')} given" if tested else "those same rows"
    background = Background(
        source=f"grown by {library}",
        data=[f"The tree learned from {learned}, and is scored on {scored}.", *unscored],
        method=[f"{library}'s {' '.join(repr(model).split())}."],
        caveat="This holds if it learned from none of these rows." * bool(tested),
    )
    palette = Palette.spanning(tree.nodes["value"] if tree.classes is None else None)
    return Report(report_page(fit, goal, palette, background))


def _fit(model: Any, tree: Tree, X: np.ndarray, y: Any) -> tuple[Fit, list[str]]:
    """The rows count as test rows, unless they are the training rows."""
    name = str(y.columns[0] if hasattr(y, "columns") else getattr(y, "name", None) or "y")
    known, targets, unscored = known_targets(pd.Series(as_target(y, len(X)), name=name), tree)
    rows = np.arange(len(targets))
    sample = Sample(X[known], targets, tree.features, tree.classes)
    given = PreparedTable(sample, name, rows + 1, train=rows, test=rows[:0])
    if isinstance(model, DecisionTree):
        settings = model._settings(tuple(CRITERIA))
    else:
        usual = "squared_error" if tree.classes is None else "gini"
        settings = Settings(criterion=model.criterion if model.criterion in CRITERIA else usual)
    fit = Fit(given.split_for(settings), settings, tree)
    return fit if _grew_on(fit) else replace(fit, prepared=replace(given, test=rows)), unscored


def _unwrapped(model: Any, X: Any, names: Any = None) -> tuple[Any, Any, Any]:
    """The tree itself, the columns that it sees, and their names if earlier steps give any."""
    model = getattr(model, "best_estimator_", model)
    if isinstance(model, Pipeline):
        if len(model) > 1:
            X = model[:-1].transform(X)
            with suppress(AttributeError):
                names = model[:-1].get_feature_names_out()
        return _unwrapped(model[-1], X, names)
    if not isinstance(model, DecisionTree | BaseDecisionTree):
        raise TypeError(f"The report is for a single decision tree, not a {type(model).__name__}.")
    check_is_fitted(model)
    return model, X, names


def tree_and_rows(model: Any, X: Any, names: Any = None) -> tuple[Tree, np.ndarray]:
    table = as_table(X.toarray() if sparse.issparse(X) else X)
    if isinstance(model, DecisionTree):
        tree = model.tree_
    else:
        tree = stored_tree(model, stored_features(model))
    names = getattr(X, "columns", ()) if names is None else names
    if len(names) and all(isinstance(name, str) for name in names):
        named = (replace(each, name=name) for each, name in zip(tree.features, names, strict=True))
        tree = replace(tree, features=tuple(named))
    encoded = encode(table, tree.features)
    return replace(tree, features=tuple(map(TableFeature.of, tree.features, encoded.T))), encoded


def _grew_on(fit: Fit) -> bool:
    """Whether the rows fill each leaf just as the training rows did."""
    tree, rows = fit.tree, fit.prepared.train
    if tree.fractional:  # there a leaf counts the parts of rows too
        return len(rows) == tree.root.n_samples
    counts = np.bincount(fit.leaves[rows], minlength=len(tree.nodes))
    return bool((counts == tree.nodes["n_samples"])[~tree.is_inner].all())
