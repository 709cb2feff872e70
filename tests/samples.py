"""Tables and fitted trees that several tests share."""

from dataclasses import replace

import numpy as np
import pandas as pd

from explorer.analysis.prepared import Fit, PreparedTable, fit_tree
from explorer.cart.learn import Settings
from explorer.data.catalogue import CATALOGUE
from explorer.data.dataset import make_dataset

AWKWARD = [
    *("R&D", "<=50K", "a\\", "Y\\N", 'size 5"', "<b>x</b>", "%{x}", "$a$ *b*", "![x](y)"),
    *("=1+1", "età", "名前", "it's '''", "long" * 5000),
]


def fitted(table, target="y", regression=False, test_share=0.0, seed=0, **settings) -> Fit:
    task = "regression" if regression else "classification"
    features = [name for name in table if name != target]
    rows = make_dataset(table, target, features, task, test_share, seed)
    prepared = PreparedTable.of(rows.X, rows.y, regression, rows.train, rows.test)
    usual = {"criterion": "squared_error"} if regression else {}
    return fit_tree(prepared, Settings(**settings | usual))


def example(name, test_share=0.0, seed=0, **settings) -> Fit:
    entry = CATALOGUE[name]
    table = entry.load().drop(columns=list(entry.excluded))
    return fitted(table, entry.target, entry.task == "regression", test_share, seed, **settings)


def random_table(seed: int, regression: bool = False) -> pd.DataFrame:
    """Numbers with ties, categories and dates, some with gaps, and a noisy target `y`."""
    rng = np.random.default_rng(seed)
    n = int(rng.integers(30, 120))
    table = pd.DataFrame(
        {
            "fine": rng.normal(size=n).round(2),
            "coarse": rng.integers(0, 4, n) * 1.0,
            "colour": rng.choice(list("abcde"), n),
            "flag": rng.choice(["no", "yes"], n),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, n), "D"),
        }
    )
    signal = table["fine"] + table["colour"].isin(["a", "d"]) + rng.normal(size=n)
    for name in rng.choice(table.columns, rng.integers(0, 4), replace=False):
        table[name] = table[name].mask(rng.random(n) < 0.2)
    classes = pd.qcut(signal, rng.integers(2, 5), labels=False).map("class {}".format)
    return table.assign(y=signal.round(2) if regression else classes)


def random_fit(seed: int) -> tuple[pd.DataFrame, Fit]:
    """A random table, and its tree under random settings."""
    rng, regression = np.random.default_rng([seed, 1]), seed % 3 == 0
    options = {
        "max_depth": [None, None, 2, 5],
        "criterion": ["gini", "entropy", "gain_ratio"],
        "min_samples_split": [2, 2, 7, 0.2],
        "min_samples_leaf": [1, 1, 1, 4],
        "max_leaf_nodes": [None, None, None, 6],
        "min_impurity_decrease": [0.0, 0.0, 0.0, 0.01],
        "ccp_alpha": [0.0, 0.0, 0.0, 0.015],
        "categorical_splits": ["binary", "binary", "multiway"],
        "missing": ["learn", "learn", "majority"],
    }
    settings = {name: values[rng.integers(len(values))] for name, values in options.items()}
    table = random_table(seed, regression)
    return table, fitted(table, "y", regression, 0.25, seed, **settings)


def random_family_fit(seed: int) -> Fit:
    """Like `random_fit`, with C4.5's gaps and pruning, weights and the rarer criteria."""
    fit, rng = random_fit(seed)[1], np.random.default_rng([seed, 2])
    rare = "absolute_error" if fit.prepared.regression else "misclassification"
    options = {
        "criterion": [fit.settings.criterion, fit.settings.criterion, rare],
        "missing": [fit.settings.missing, "fractional"],
        "pruning_confidence": [None, None, 0.25],
        "class_weight": [None, "balanced"],
        "reduced_error": [False, False, False, True],
    }
    changes = {name: values[rng.integers(len(values))] for name, values in options.items()}
    return fit_tree(fit.prepared, replace(fit.settings, **changes))


def awkward_table(name: str) -> pd.DataFrame:
    """The name as a column, as one of that column's categories, and as a class."""
    cells = [name, "plain", name, "plain", None, "plain"] * 2
    labels = [name, "other", name, "third", name, "other"] * 2
    return pd.DataFrame({name: cells, "x": [0, 1, 2, 9, 4, 3] * 2, "y": labels})
