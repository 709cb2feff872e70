"""A standalone script that grows scikit-learn's tree again, with its training rows inside."""

import json

import numpy as np

from explorer.analysis.prepared import PreparedTable, decode
from explorer.cart.features import Feature
from explorer.cart.learn import Settings
from explorer.compare.encoding import GAP, Encoding
from explorer.compare.reference import parameters

_SCRIPT = '''"""The scikit-learn tree that Tree Explorer showed. Needs scikit-learn and pandas."""

import json

import pandas as pd
from sklearn.tree import {estimator}, export_text

FEATURES = {features!r}
CATEGORIES = {categories!r}  # None stands for a missing value
NATIVE = {native!r}  # given as codes; the other categories are one-hot
DATES = {dates!r}
TWICE = {twice!r}  # given with the gaps below all values, then above them


def encode(table):
    """One-hot columns for categories, and seconds since 1970 for dates."""
    columns = []
    for name in FEATURES:
        column = table[name]
        if name in NATIVE:
            codes = {{c: code for code, c in enumerate(CATEGORIES[name]) if c is not None}}
            columns.append(column.map(codes))
        elif name in CATEGORIES:
            for category in CATEGORIES[name]:
                match = column.isna() if category is None else column.isin([category])
                columns.append(match.rename(f"{{name}} is {{category}}"))
        elif name in DATES:
            moments = pd.to_datetime(column, utc=True, format="ISO8601")
            columns.append((moments - pd.Timestamp(0, tz="UTC")).dt.total_seconds())
        else:
            columns.append(column)
        if name in TWICE:
            columns[-1:] = [columns[-1].astype(float).fillna(gap) for gap in (-{gap!r}, {gap!r})]
    return pd.concat(columns, axis=1).astype(float)


def predict(table):
    return model.predict(encode(table).to_numpy())


# The training rows, one a line: the features, then the target.
ROWS = r\'\'\'
{rows}
\'\'\'

rows = [json.loads(line) for line in ROWS.strip().split("\\n")]
X = encode(pd.DataFrame([row[:-1] for row in rows], columns=FEATURES))
model = {estimator}(
{parameters}
).fit(X.to_numpy(), [row[-1] for row in rows])

if __name__ == "__main__":
    print(export_text(model, feature_names=X.columns))
'''


def sklearn_script(prepared: PreparedTable, settings: Settings) -> str:
    training = prepared.training
    columns = [_cells(feature, training.X[:, i]) for i, feature in enumerate(prepared.features)]
    y = training.y if training.classes is None else training.classes[training.y]
    columns.append(y.tolist())
    encoder = json.JSONEncoder(ensure_ascii=False)
    rows = "\n".join(map(encoder.encode, zip(*columns, strict=True)))
    encoded = Encoding.best_for(prepared, settings).columns
    return _SCRIPT.format(
        native=[prepared.features[c.feature].name for c in encoded if c.kind == "codes"],
        twice=[prepared.features[c.feature].name for c in encoded if c.kind == "gaps_low"],
        gap=GAP,
        estimator=f"DecisionTree{'Regressor' if prepared.regression else 'Classifier'}",
        features=[feature.name for feature in prepared.features],
        categories={
            feature.name: [*feature.categories, *[None] * feature.has_missing]
            for feature in prepared.features
            if feature.kind == "category"
        },
        dates=[feature.name for feature in prepared.features if feature.kind == "date"],
        rows=rows.replace("'", r"\u0027"),  # so that no cell can end the string
        parameters="\n".join(
            f"    {name}={value!r}," for name, value in parameters(prepared, settings).items()
        ),
    )


def _cells(feature: Feature, values: np.ndarray) -> list:
    cells = [decode(value, feature) for value in values.tolist()]
    return [cell and cell.isoformat() for cell in cells] if feature.kind == "date" else cells
