"""`explorer.report`: the app's report for a tree that was fitted in Python."""

import html
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.pipeline import Pipeline
from sklearn.tree import BaseDecisionTree
from sklearn.utils.validation import check_is_fitted

from explorer.analysis.new_rows import known_targets
from explorer.analysis.prepared import Fit, PreparedTable
from explorer.analysis.scoring.decision import usual_goal
from explorer.cart.estimators.inputs import as_table, as_target
from explorer.cart.estimators.trees import DecisionTree
from explorer.cart.features import Sample, encode
from explorer.cart.learn import Settings
from explorer.cart.tree import Tree
from explorer.draw.palette import Palette
from explorer.export.report.own_units import in_own_units
from explorer.export.report.page import Background, report_page
from explorer.export.report.sklearn_tree import class_labels, stored_tree
from explorer.export.report.steps import Column, columns_of, traced
from explorer.export.report.weights import Weighing, weighing_of
from explorer.text.phrases import counted, listed, quoted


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

    The tree may be the last step of a `Pipeline`, or the best estimator of a search. A ValueError
    says so if the tree as drawn would not treat every one of these rows as the model does.
    """
    is_by_position = hasattr(X, "columns") and not hasattr(model, "feature_names_in_")
    model, seen, columns = unwrapped(model, X)
    tree, X = checked_tree(model, seen, columns)
    name = str(y.columns[0] if hasattr(y, "columns") else getattr(y, "name", None) or "y")
    y = pd.Series(as_target(y, len(X)), name=name)
    remarks = _unreadable(columns, tree)
    if is_by_position:
        remarks.append("It knows its columns only by position, so they are named here from X.")
    if tree.classes is not None and not isinstance(model, DecisionTree):
        tree, naming = _named(tree, class_labels(model, y))
        remarks += naming
    weighing, class_weights = weighing_of(tree, getattr(model, "class_weight", None) is not None)
    tree = replace(tree, class_weights=class_weights)
    if weighing is Weighing.BY_ROW:
        what = "means" if tree.classes is None else "shares"
        remarks.append(f"Its training rows were weighted, and so are the {what} in its leaves.")

    known, targets, unscored = known_targets(y, tree)
    rows = np.arange(len(targets))
    sample = Sample(X[known], targets, tree.features, tree.classes)
    # The training rows are not at hand, so the guess to beat is the best one for these rows.
    given = PreparedTable(sample, name, rows + 1, train=rows, test=rows)
    goal = usual_goal(given)
    if weighing is not Weighing.EQUAL:  # weights give up plain accuracy on purpose
        goal = replace(goal, weighing="balanced", measure="balanced_accuracy")
    library = "Tree Explorer" if isinstance(model, DecisionTree) else "scikit-learn"
    learned, scored = counted(tree.root.n_samples, "row"), counted(len(rows), "row")
    scoring = f"The tree learned from {learned}, and is scored on the {scored} given"
    background = Background(
        source=f"grown by {library}",
        data=[scoring + ", each counting once" * (weighing is Weighing.BY_ROW) + ".", *unscored],
        method=[
            f"{library}'s {' '.join(repr(model).split())}.",
            "The tree as drawn gives every one of these rows the model's own leaf and answer.",
        ],
        remarks=remarks,
        rows_are_given=True,
    )
    palette = Palette.spanning(tree.nodes["value"] if tree.classes is None else None)
    return Report(report_page(Fit(given, Settings(), tree), goal, palette, background))


def unwrapped(model: Any, X: Any, columns: Any = None) -> tuple[Any, Any, list[Column]]:
    """The tree itself, the rows as it gets them, and where each of their columns comes from."""
    model = getattr(model, "best_estimator_", model)
    if not isinstance(model, Pipeline | DecisionTree | BaseDecisionTree):
        raise TypeError(f"The report is for a single decision tree, not a {type(model).__name__}.")
    check_is_fitted(model)
    names = X.columns if hasattr(X, "columns") else getattr(model, "feature_names_in_", ())
    columns = columns or columns_of(X, names)
    if not isinstance(model, Pipeline):
        return model, X, columns
    if len(model) == 1:
        return unwrapped(model[-1], X, columns)
    return unwrapped(model[-1], model[:-1].transform(X), traced(model[:-1], X, columns))


def checked_tree(model: Any, seen: Any, columns: list[Column]) -> tuple[Tree, np.ndarray]:
    """The tree to draw and the rows encoded for it, once it has treated them as the model does."""
    if isinstance(model, DecisionTree):
        tree, node_ids = model.tree_, np.arange(len(model.tree_.nodes))
    else:
        tree, node_ids = stored_tree(model)
    leaves, answers = model.apply(seen), model.predict(seen)  # these also check the columns
    table = as_table(seen.toarray() if sparse.issparse(seen) else seen)
    tree, X = in_own_units(tree, columns, encode(table, tree.features))
    said = tree.predict(X)
    if tree.classes is None:
        agrees = np.isclose(said, answers, rtol=1e-9, atol=0)
    else:
        agrees = tree.classes[said] == answers
    if len(wrong := np.flatnonzero(~agrees | (node_ids[tree.apply(X)] != leaves))):
        raise ValueError(
            f"The report cannot show this {type(model).__name__} truly, so none is made. The tree "
            f"as drawn would give {len(wrong):,} of the {counted(len(X), 'row')} another leaf or "
            f"answer than the model does, first the row at position {wrong[0]}."
        )
    return tree, X


def _named(tree: Tree, labels: np.ndarray) -> tuple[Tree, list[str]]:
    if labels.tolist() == np.asarray(tree.classes).tolist():
        return replace(tree, classes=labels), []
    remark = (
        "Its classes are numbered, as in a forest. They are named here from y, in sorted order."
    )
    return replace(tree, classes=labels), [remark]


def _unreadable(columns: list[Column], tree: Tree) -> list[str]:
    """A sentence for each step whose outputs the tree asks about."""
    makers = {column.source.name: column.made_by for column in columns}
    asked: dict[str, list[str]] = {}
    for feature in (tree.features[index] for index in tree.features_used()):
        if step := makers[feature.name]:
            asked.setdefault(step, []).append(quoted(feature.name))
    return [
        f"The step {step} cannot be undone, so the tree asks about what it gives "
        f"({listed(names, most=3)}), not about the table's own columns."
        for step, names in asked.items()
    ]
