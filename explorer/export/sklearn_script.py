"""A standalone script that grows scikit-learn's tree again, with its training rows inside."""

import json
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from explorer.analysis.log_target import LogTree
from explorer.analysis.prepared import Fit, decode
from explorer.analysis.scoring.decision import threshold_of
from explorer.cart.criteria import TIE
from explorer.cart.features import Feature
from explorer.cart.tree import Tree
from explorer.compare.encoding import GAP, Encoding
from explorer.compare.reference import parameters
from explorer.data.column_format import Formats
from explorer.export.branches import threshold_test, typed_classes
from explorer.export.python_cells import helpers_for, names_of, reading
from explorer.text.scores import leaf_note

_START = '''"""The tree that Tree Explorer showed for scikit-learn, release {release} or later."""

{imports}
from sklearn.tree import {estimator}, export_text
{classes}

def predict(table):
    """`table` maps column names to their values, as a DataFrame does."""
    X, _ = encode(table)
    return {prediction}


def encode(table):
    """The columns that scikit-learn gets, and their names."""
    blocks = [
{blocks}
    ]
    names = [name for _, names in blocks for name in names]
    return {stack}, names

{helpers}

# The training rows, one a line: the features, then the {target}.
FEATURES = {features!r}
ROWS = r\'\'\'
'''
_END = """'''

*columns, y = zip(*map(json.loads, ROWS.strip().split("\\n")))
X, names = encode(dict(zip(FEATURES, columns)))
model = {estimator}(
{parameters}
).fit(X, {learned})

if __name__ == "__main__":
{printing}
"""
_COLUMN = """
def column(name, values):
    return np.array(values)[:, None], [name]
"""
_TWICE = f'''
def twice(name, values):
    """A sparse matrix may not hold NaN, so the gaps go below all values, then above them."""
    filled = [np.nan_to_num(values, nan=gap) for gap in (-{GAP!r}, {GAP!r})]
    return np.column_stack(filled), [name, name]
'''
_CODES = '''
def codes(name, values, categories):
    """Each value's position among the categories, of which None is a gap. NaN if it is new."""
    positions = {category: position for position, category in enumerate(categories)}
    return column(name, [positions.get(v if v == v else None, np.nan) for v in values])
'''
_ONE_HOT = """
def one_hot(name, values, categories):
    positions, _ = codes(name, values, categories)
    return positions == np.arange(len(categories)), [f"{name} is {c}" for c in categories]
"""
_SPARSE_ONE_HOT = """
def one_hot(name, values, categories):
    positions = codes(name, values, categories)[0].ravel()
    rows = np.flatnonzero(~np.isnan(positions))
    ones = np.ones(len(rows)), np.array([rows, positions[rows]], np.int32)
    matrix = sparse.csc_array(ones, shape=(len(values), len(categories)))
    return matrix, [f"{name} is {c}" for c in categories]
"""
_DECIDE = '''
def decide(probabilities):
    """Each row's position in CLASSES, by the threshold."""
    shares = np.zeros((len(CLASSES), len(probabilities)))
    shares[model.classes_] = probabilities.T
    reaches_threshold = {test}
    shares[{label}] = -1
    likeliest_other = (shares >= shares.max(axis=0) * (1 - {tie!r})).argmax(axis=0)
    return np.where(reaches_threshold, {label}, likeliest_other)
'''
_PRINT_DECIDED = """\
    # export_text names a leaf's largest class, so it gets a copy whose leaves hold their answers.
    shown = copy.deepcopy(model)
    shown.tree_.value[:, 0] = decide(model.tree_.value[:, 0])[:, None] == model.classes_
    print(export_text(shown, feature_names=names, class_names=CLASSES[model.classes_]))"""
_DENSE_STACK = "np.hstack([block for block, _ in blocks])"
_SPARSE_STACK = 'sparse.hstack([sparse.csc_array(block) for block, _ in blocks], "csc")'
_FUNCTIONS = {"number": "column", "gaps_low": "twice", "codes": "codes", "indicator": "one_hot"}


def sklearn_script(fit: Fit, formats: Formats) -> str:
    prepared, classes = fit.prepared, typed_classes(fit, formats)
    encoding = Encoding.best_for(prepared, fit.settings)
    kinds = [next(own).kind for _, own in groupby(encoding.columns, lambda each: each.feature)]
    blocks = "\n".join(_block(fit, index, formats, kind) for index, kind in enumerate(kinds))
    imports, helpers = helpers_for(blocks)
    threshold = threshold_of(fit.tree)
    helpers[:0] = _encoders(set(kinds), encoding.is_sparse)
    if threshold:
        test = threshold_test(fit.tree, threshold, "shares[{}]")
        helpers.insert(0, _DECIDE.format(test=test, label=threshold.label, tie=TIE))
    libraries = ["import numpy as np", *["from scipy import sparse"] * encoding.is_sparse]
    estimator = f"DecisionTree{'Regressor' if classes is None else 'Classifier'}"
    start = _START.format(
        release="1.10" if encoding.native else "1.9",
        imports="\n".join(
            [*imports, *["import copy"] * bool(threshold), "import json", "", *libraries]
        ),
        estimator=estimator,
        classes="" if classes is None else f"\nCLASSES = np.array({classes!r})\n",
        prediction=_prediction(fit.tree),
        blocks=blocks,
        stack=_SPARSE_STACK if encoding.is_sparse else _DENSE_STACK,
        helpers="\n".join(helpers),
        target="target" if classes is None else "position in CLASSES",
        features=[feature.name for feature in prepared.features],
    )
    end = _END.format(
        learned="np.log(y)" if prepared.recipe.log else "y",
        estimator=estimator,
        parameters="\n".join(
            f"    {name}={value!r}," for name, value in parameters(prepared, fit.settings).items()
        ),
        printing=_printing(fit.tree),
    )
    return "".join([start, *_training_rows(fit), end])


def _prediction(tree: Tree) -> str:
    if isinstance(tree, LogTree):
        return "np.exp(model.predict(X))"
    if threshold_of(tree):
        return "CLASSES[decide(model.predict_proba(X))]"
    return "model.predict(X)" if tree.classes is None else "CLASSES[model.predict(X)]"


def _printing(tree: Tree) -> str:
    if threshold_of(tree):
        return f"    print({leaf_note(tree)!r})\n{_PRINT_DECIDED}"
    if isinstance(tree, LogTree):
        note = "The values below are natural logs. predict() gives the target's own units."
        return f"    print({note!r})\n    print(export_text(model, feature_names=names))"
    classes = "" if tree.classes is None else ", class_names=CLASSES[model.classes_]"
    return f"    print(export_text(model, feature_names=names{classes}))"


def _block(fit: Fit, index: int, formats: Formats, kind: str) -> str:
    feature = fit.tree.features[index]
    column, value = formats[feature.name], reading("v", fit, index, formats, own_tree=False)
    arguments = (
        f"{feature.name!r}, [{value} for v in cells(table, {names_of(feature.name, formats)})]"
    )
    if feature.kind == "category":
        gap = [None] * (kind == "indicator" and feature.has_missing)
        arguments += f", {[*map(column.key, feature.categories), *gap]!r}"
    return f"        {_FUNCTIONS[kind]}({arguments}),"


def _encoders(kinds: set[str], is_sparse: bool) -> list[str]:
    needed = {
        _COLUMN: True,
        _TWICE: "gaps_low" in kinds,
        _CODES: bool(kinds & {"codes", "indicator"}),
        _SPARSE_ONE_HOT if is_sparse else _ONE_HOT: "indicator" in kinds,
    }
    return [helper for helper, is_needed in needed.items() if is_needed]


def _training_rows(fit: Fit) -> Iterator[str]:
    training, encoder = fit.prepared.training, json.JSONEncoder(ensure_ascii=False)
    for row, target in zip(training.X, training.y.tolist(), strict=True):
        line = encoder.encode([*map(_cell, row.tolist(), training.features), target])
        yield line.replace("'", r"\u0027") + "\n"  # so that no cell can end the string


def _cell(value: float, feature: Feature) -> Any:
    cell = decode(value, feature)
    return cell and cell.isoformat() if feature.kind == "date" else cell
