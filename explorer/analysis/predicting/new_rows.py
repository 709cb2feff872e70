"""Predictions for a table of new rows, whose columns match the features by name."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from explorer.analysis.prepared import Fit
from explorer.analysis.scoring.decision import Goal, rates
from explorer.analysis.scoring.leaves import leaf_numbers
from explorer.analysis.scoring.scores import Scores, score_rows
from explorer.cart.features import UNSEEN, Feature
from explorer.cart.tree import Tree
from explorer.data.limits import LIMITS
from explorer.data.options import ReadOptions
from explorer.data.read import Reading, read_new_rows
from explorer.text.phrases import counted, listed, quoted


@dataclass(frozen=True, eq=False)
class Predictions:
    table: pd.DataFrame  # the answers, then the file's cells as written
    notes: list[str]
    reading_notes: list[str]
    left_out: dict[str, str]
    sheet: str | None
    scores: Scores | None  # if the file has the target


def predict_file(
    data: bytes, options: ReadOptions, training: Reading, fit: Fit, goal: Goal
) -> Predictions:
    """ValueError says what is wrong with the file."""
    tree, recipe = fit.tree, fit.prepared.recipe
    names = [tree.features[index].name for index in tree.features_used()]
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
    scores = None
    if recipe.column in reading.table and reading.table[recipe.column].notna().any():
        try:
            known, y, unscored = known_targets(recipe.values(reading.table), tree)
            scores = score_rows(fit, goal, X if known.all() else X[known], y)
        except ValueError as error:
            unscored = [f"The file has no score. {error}"]
    table = _in_front(_answers(X, fit), as_written)
    return Predictions(
        table, notes + unscored, reading.notes, reading.left_out, reading.sheet, scores
    )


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


def _encoded(table: pd.DataFrame, n_rows: int, tree: Tree) -> tuple[np.ndarray, list[str]]:
    used = {index: tree.features[index] for index in sorted(tree.features_used())}
    if absent := [quoted(feature.name) for feature in used.values() if feature.name not in table]:
        raise ValueError(f"The file lacks what the tree asks about: {listed(absent, most=10)}.")
    X, notes = np.zeros((n_rows, len(tree.features)), order="F"), []  # unused columns cost nothing
    for index, feature in used.items():
        column = table[feature.name]
        X[:, index] = feature.encode(column) if column.notna().any() else np.nan
        if feature.kind == "category" and (unseen := int((X[:, index] == UNSEEN).sum())):
            notes.append(
                f"In {unseen:,} of the rows {quoted(feature.name)} has a category that is new to "
                "the tree. Those go the way of a missing value."
            )
    return X, notes


def _answers(X: np.ndarray, fit: Fit) -> dict[str, np.ndarray]:
    tree, predicted = fit.tree, fit.tree.predict(X)
    answers = {f"predicted {fit.prepared.target}": predicted}
    if tree.classes is not None:
        answers = dict.fromkeys(answers, tree.classes[predicted])
        for label, rate in zip(tree.classes, rates(tree, X).T, strict=True):
            answers[f"probability of {label}"] = rate
    return answers | {"main leaf" if tree.fractional else "leaf": leaf_numbers(tree)[tree.apply(X)]}


def _in_front(answers: dict[str, np.ndarray], as_written: pd.DataFrame) -> pd.DataFrame:
    while as_written.columns.isin(answers).any():  # the file may be an earlier download
        answers = {f"new {name}": column for name, column in answers.items()}
    return pd.concat([pd.DataFrame(answers, as_written.index), as_written], axis=1)
