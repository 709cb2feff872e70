"""Predictions for a table of new rows, whose columns match the features by name."""

import numpy as np
import pandas as pd

from explorer.analysis.prepared import Fit
from explorer.cart.features import UNSEEN, Feature


def with_predictions(
    as_written: pd.DataFrame, table: pd.DataFrame, fit: Fit
) -> tuple[pd.DataFrame, list[str]]:
    """The rows with answers in front, and notes. ValueError names a column that `table` lacks."""
    tree, notes = fit.tree, []
    used = [(index, tree.features[index]) for index in sorted(tree.features_used())]
    if absent := [f'"{feature.name[:60]}"' for _, feature in used if feature.name not in table]:
        raise ValueError(f"The tree needs a column that the file lacks: {', '.join(absent[:10])}.")
    X = np.zeros((len(as_written), len(tree.features)), order="F")  # unused columns cost nothing
    for index, feature in used:
        X[:, index] = _encoded(table[feature.name], feature)
        if feature.kind == "category" and (unseen := int((X[:, index] == UNSEEN).sum())):
            notes.append(
                f'In {unseen:,} of the rows "{feature.name[:60]}" has a category that is new to '
                "the tree. Those go the way of a missing value."
            )
    values = tree.predict(X)
    answers = {f"predicted {fit.prepared.target}": values}
    if tree.classes is not None:
        labels = values.astype(np.intp)
        share = tree.proba(X)[np.arange(len(X)), labels]
        answers = {f"predicted {fit.prepared.target}": tree.classes[labels], "probability": share}
    while as_written.columns.isin(answers).any():  # the file may be an earlier download
        answers = {f"new {name}": column for name, column in answers.items()}
    return pd.concat([pd.DataFrame(answers, as_written.index), as_written], axis=1), notes


def _encoded(column: pd.Series, feature: Feature) -> np.ndarray:
    is_date = column.dtype.kind == "M"
    if column.isna().all():
        return np.full(len(column), np.nan)
    if feature.kind != "category" and is_date != (feature.kind == "date"):
        raise ValueError(f'Column "{feature.name[:60]}" must hold {feature.kind}s, as in training.')
    return feature.encode(column)
