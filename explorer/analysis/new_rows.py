"""Predictions for a table of new rows, whose columns match the features by name."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from explorer.analysis.prepared import Fit
from explorer.analysis.scoring.decision import Goal, rates
from explorer.analysis.scoring.leaves import leaf_numbers
from explorer.analysis.scoring.scores import Scores, score_rows
from explorer.cart.features import UNSEEN, Feature
from explorer.cart.tree import Tree
from explorer.data.formats.any_format import most_new_rows
from explorer.data.limits import LIMITS
from explorer.data.options import ReadOptions
from explorer.data.read import Reading, read_new_rows, reading_bytes
from explorer.text.phrases import counted, listed, quoted


@dataclass(frozen=True, eq=False)
class Predictions:
    table: pd.DataFrame  # the answers, then the file's cells as written
    notes: list[str]
    reading_notes: list[str]
    left_out: dict[str, str]
    sheet: str | None
    scores: Scores | None  # if the file has the target
    scored: tuple[np.ndarray, np.ndarray]  # the leaves and the true answers of those rows
    marks: tuple[str, str]  # the separator and the decimal mark that the file came in


def predict_file(
    data: bytes, options: ReadOptions, training: Reading, fit: Fit, goal: Goal
) -> Predictions:
    """ValueError says what is wrong with the file."""
    fit = _on_used_features(fit)
    tree, recipe = fit.tree, fit.prepared.recipe
    names = [feature.name for feature in tree.features]
    try:
        reading, as_written = read_new_rows(data, options, training, names, recipe.column)
        unscored = []
    except ValueError as error:  # a target that cannot be read is no reason not to predict
        reading, as_written = read_new_rows(data, options, training, names)
        unscored = [f"The file has no score. {error}"]
    if tree.classes is not None and len(as_written) * len(tree.classes) > LIMITS.cells:
        raise ValueError(
            f"With a probability for each of {len(tree.classes)} classes, the limit is "
            f"{LIMITS.cells // len(tree.classes):,} rows. Split the file."
        )
    X, notes = _encoded(reading.table, len(as_written), tree)
    scores, scored = None, (np.empty(0, int), np.empty(0))
    if recipe.column in reading.table and reading.table[recipe.column].notna().any():
        try:
            known, y, unscored = known_targets(recipe.values(reading.table), tree)
            rows = X if known.all() else X[known]
            scores, scored = score_rows(fit, goal, rows, y), (tree.apply(rows), y)
        except ValueError as error:
            unscored = [f"The file has no score. {error}"]
    # A file of whole numbers has no mark of its own, and is taken to be like the training file.
    separator, mark = reading.separator or ",", reading.decimal or training.decimal or "."
    marks = separator, mark if reading.separator and (reading.decimal or separator != ",") else "."
    table = _in_front(_answers(X, fit), as_written)
    return Predictions(
        table,
        notes + unscored,
        reading.notes,
        reading.left_out,
        reading.sheet,
        scores,
        scored,
        marks,
    )


def predicting_bytes(data: bytes, options: ReadOptions, fit: Fit) -> int:
    """The most memory that `predict_file` will take. ValueError names a limit of the file."""
    reading, classes = reading_bytes(data, options, new_rows=True), fit.prepared.sample.n_stats
    rows = most_new_rows(data, options)
    answers = 70 * rows + 32 * min(rows * classes, LIMITS.cells)
    training = (16 * len(fit.tree.features_used()) + 64) * len(fit.prepared.sample.y)
    # The answers are made once the reader has let go of its working copies.
    return max(reading, reading // 2 + answers) + training + 3 * fit.tree.nodes.nbytes


def known_targets(y: pd.Series, tree: Tree) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Which rows can be scored, their encoded targets, and why the others cannot."""
    filled = y.notna().to_numpy()
    if tree.classes is None:
        known, encoded = filled, Feature(str(y.name)).encode(y)
    else:
        encoded = pd.Index(tree.classes, dtype=object).get_indexer(y.astype(object))
        known = encoded >= 0
    notes = []
    if gaps := int((~filled).sum()):
        notes.append(f"Not scored: {counted(gaps, 'row')} with no value for {quoted(y.name)}.")
    if len(strange := y[filled & ~known]):
        classes = listed([quoted(label) for label in strange.unique()[:3]], strange.nunique())
        notes.append(
            f"Not scored: {counted(len(strange), 'row')} of a class that the tree never met, "
            f"{classes}."
        )
    if not known.any():
        raise ValueError(" ".join(notes))
    return known, encoded[known], notes


def _on_used_features(fit: Fit) -> Fit:
    """The same fit, for rows that hold only what the tree asks about."""
    tree, sample = fit.tree, fit.prepared.sample
    used, nodes = sorted(tree.features_used()), tree.nodes.copy()
    nodes["feature"] = np.searchsorted(used, nodes["feature"]) * tree.is_inner
    features = tuple(tree.features[index] for index in used)
    prepared = replace(fit.prepared, sample=replace(sample, X=sample.X[:, used], features=features))
    return replace(fit, prepared=prepared, tree=replace(tree, nodes=nodes, features=features))


def _encoded(table: pd.DataFrame, n_rows: int, tree: Tree) -> tuple[np.ndarray, list[str]]:
    if absent := [quoted(feature.name) for feature in tree.features if feature.name not in table]:
        raise ValueError(f"The file lacks what the tree asks about: {listed(absent, most=10)}.")
    X, notes = np.zeros((n_rows, len(tree.features)), order="F"), []
    for index, feature in enumerate(tree.features):
        column = table[feature.name]
        X[:, index] = feature.encode(column) if column.notna().any() else np.nan
        if feature.kind == "category" and (unseen := int((X[:, index] == UNSEEN).sum())):
            notes.append(
                f"In {unseen:,} of the rows {quoted(feature.name)} has a category that is new to "
                "the tree. Those go the way of a missing value."
            )
    return X, notes


def _answers(X: np.ndarray, fit: Fit) -> dict[str, Any]:
    tree, predicted = fit.tree, fit.tree.predict(X)
    answers = {f"predicted {fit.prepared.target}": predicted}
    if tree.classes is not None:
        # As categories, the rows of a class share its text.
        labels = pd.Categorical(tree.classes) if tree.classes.dtype == object else tree.classes
        answers = dict.fromkeys(answers, labels[predicted])
        for label, rate in zip(tree.classes, rates(tree, X).T, strict=True):
            answers[f"probability of {label}"] = rate
    return answers | {"main leaf" if tree.fractional else "leaf": leaf_numbers(tree)[tree.apply(X)]}


def _in_front(answers: dict[str, Any], as_written: pd.DataFrame) -> pd.DataFrame:
    while as_written.columns.isin(answers).any():  # the file may be an earlier download
        answers = {f"new {name}": column for name, column in answers.items()}
    return pd.concat([pd.DataFrame(answers, as_written.index), as_written], axis=1)
