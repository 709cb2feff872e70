"""The tables that `training.py` times. Generated ones are seeded, and noisy as real ones are."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets

Table = tuple[np.ndarray | pd.DataFrame, np.ndarray]
REGRESSION = 0  # in place of a number of classes


@dataclass(frozen=True)
class Case:
    name: str
    make: Callable[..., Table]
    criterion: str = "gini"
    max_depth: int | None = None
    options: dict[str, Any] = field(default_factory=dict)
    weighted: bool = False  # each row has a random weight

    @property
    def regression(self) -> bool:
        return self.criterion.endswith("_error")

    def weights(self, n_rows: int) -> np.ndarray | None:
        return np.random.default_rng(1).exponential(size=n_rows) if self.weighted else None

    @property
    def label(self) -> str:
        depth = f"depth {self.max_depth}" if self.max_depth else "no depth limit"
        options = [f"{name}={value}" for name, value in self.options.items()]
        return ", ".join([self.name, self.criterion, depth, *options, *["weights"] * self.weighted])


def floats(n_rows: int, n_columns: int, n_classes: int = 2, gaps: float = 0.0) -> Table:
    """Normal values that float32 holds exactly, so that every library sees the same table."""
    rng = np.random.default_rng(0)
    X = rng.standard_normal((n_rows, n_columns), np.float32).astype(float)
    y = _target(X, n_classes, rng)
    if gaps:
        X[rng.random(X.shape) < gaps] = np.nan
    return X, y


def integers(n_rows: int, n_columns: int, n_values: int, n_classes: int = 2) -> Table:
    """Few distinct values, which scikit-learn sorts much faster than it sorts floats."""
    rng = np.random.default_rng(0)
    X = rng.integers(0, n_values, (n_rows, n_columns)).astype(float)
    return X, _target((X - X.mean()) / X.std(), n_classes, rng)


def decimals(n_rows: int, n_columns: int) -> Table:
    """Measurements to one decimal place: many ties, among values that use all of a float64."""
    X, y = floats(n_rows, n_columns)
    return X.round(1), y


def words(n_rows: int, n_columns: int, n_values: int, n_classes: int = 2) -> Table:
    """Columns of categories, each category with an effect of its own."""
    rng = np.random.default_rng(0)
    codes = rng.integers(0, n_values, (n_rows, n_columns))
    effects = rng.standard_normal((n_values, n_columns))
    names = np.array([f"word {code}" for code in range(n_values)])
    X = pd.DataFrame(names[codes]).add_prefix("x").astype("category")
    return X, _target(np.take_along_axis(effects, codes, axis=0), n_classes, rng)


def titanic() -> Table:
    people = pd.read_csv(Path(__file__).parents[1] / "datasets" / "titanic.csv")
    X = people.drop(columns="fate").astype({"sex": "category", "class": "category"})
    return X, (people["fate"] == "survived").to_numpy(int)


def _target(X: np.ndarray, n_classes: int, rng: np.random.Generator) -> np.ndarray:
    """Up to ten columns matter, two of them jointly. Classes are equal slices of the number."""
    useful = X[:, :10]
    signal = useful @ rng.uniform(0.5, 1.5, useful.shape[1]) + useful[:, 0] * useful[:, -1]
    y = signal / signal.std() + 0.3 * rng.standard_normal(len(X))
    if n_classes == REGRESSION:
        return y
    return np.digitize(y, np.quantile(y, np.arange(1, n_classes) / n_classes))


def _bundled(name: str) -> Callable[[], Table]:
    return partial(getattr(datasets, f"load_{name}"), return_X_y=True)


K, M = 1_000, 1_000_000
CASES = [
    Case("iris", _bundled("iris")),
    Case("diabetes", _bundled("diabetes"), "squared_error"),
    Case("breast cancer", _bundled("breast_cancer"), "entropy"),
    Case("titanic", titanic),
    Case("digits", _bundled("digits")),
    Case("digits", _bundled("digits"), max_depth=3),
    Case("floats", partial(floats, K, 2), max_depth=3),
    Case("floats", partial(floats, 10 * K, 20), max_depth=3),
    Case("floats", partial(floats, 10 * K, 20), max_depth=10),
    Case("floats", partial(floats, 100 * K, 20), max_depth=3),
    Case("floats", partial(floats, 100 * K, 20), max_depth=10),
    Case("floats", partial(floats, M, 20), max_depth=10),
    Case("floats", partial(floats, 100 * K, 20)),
    Case("floats", partial(floats, 100 * K, 20), "entropy"),
    Case("floats", partial(floats, 100 * K, 20), "gain_ratio", 10),
    Case("floats", partial(floats, 100 * K, 20), options={"max_leaf_nodes": 32}),
    Case("floats", partial(floats, 10 * K, 20), options={"ccp_alpha": 0.001}),
    Case("floats", partial(floats, 100 * K, 20, 10), "entropy", 10),
    Case("floats", partial(floats, 20 * K, 16, 26)),
    Case("floats", partial(floats, 100 * K, 20, REGRESSION), "squared_error", 10),
    Case("floats", partial(floats, 100 * K, 20, REGRESSION), "squared_error"),
    Case("narrow", partial(floats, 100 * K, 2), max_depth=10),
    Case("narrow", partial(floats, M, 2), max_depth=10),
    Case("narrow", partial(floats, 100 * K, 2, REGRESSION), "squared_error"),
    Case("wide", partial(floats, 200, 5 * K), max_depth=3),
    Case("wide", partial(floats, 10 * K, 500), max_depth=10),
    Case("10% gaps", partial(floats, 100 * K, 20, gaps=0.1), max_depth=10),
    Case("decimals", partial(decimals, 100 * K, 20), max_depth=10),
    Case("integers 0-1", partial(integers, 100 * K, 50, 2), max_depth=10),
    Case("integers 0-9", partial(integers, 100 * K, 20, 10)),
    Case("integers 0-15", partial(integers, 20 * K, 16, 16, 26), "entropy"),
    Case("8 categories", partial(words, 100 * K, 8, 8), max_depth=10),
    Case(
        "8 categories",
        partial(words, 100 * K, 8, 8),
        "entropy",
        None,
        {"categorical_splits": "multiway"},
    ),
    Case("12 categories", partial(words, K, 8, 12, 5)),
    Case("12 categories", partial(words, 20 * K, 8, 12, 5), "entropy"),
    Case("100 categories", partial(words, 20 * K, 4, 100, 5), max_depth=10),
    Case("100 categories", partial(words, 20 * K, 4, 100, REGRESSION), "squared_error", 10),
    Case("floats", partial(floats, 10 * K, 20), max_depth=3, weighted=True),
    Case("floats", partial(floats, 100 * K, 20), max_depth=10, weighted=True),
    Case("floats", partial(floats, 100 * K, 20), weighted=True),
    Case("floats", partial(floats, 100 * K, 20), "entropy", 10, weighted=True),
    Case("floats", partial(floats, 100 * K, 20, REGRESSION), "squared_error", 10, weighted=True),
    Case("narrow", partial(floats, 100 * K, 2), max_depth=10, weighted=True),
    Case("decimals", partial(decimals, 100 * K, 20), max_depth=10, weighted=True),
    Case("floats", partial(floats, K, 10, REGRESSION), "absolute_error"),
    Case("floats", partial(floats, 20 * K, 10, REGRESSION), "absolute_error", 10),
]

# Each of these is made at every size, to see how the time grows with the rows.
GROWING_ROWS = (10 * K, 100 * K, M)
GROWING = [
    Case("20 columns", partial(floats, n_columns=20), max_depth=3),
    Case("20 columns", partial(floats, n_columns=20), max_depth=10),
    Case("20 columns, 10 classes", partial(floats, n_columns=20, n_classes=10), "entropy", 10),
    Case("20 columns", partial(floats, n_columns=20, n_classes=REGRESSION), "squared_error", 10),
    Case("2 columns", partial(floats, n_columns=2), max_depth=10),
    Case("2 columns", partial(floats, n_columns=2, n_classes=REGRESSION), "squared_error", 10),
]
