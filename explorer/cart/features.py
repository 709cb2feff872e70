"""Turn a table as it comes into the matrix of floats that the learner works on.

Numbers stay numbers, a date becomes seconds since 1970, a category becomes its position in the
column's list of categories, and a missing value becomes NaN.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api import types

Kind = Literal["number", "date", "category"]
UNSEEN = -1.0  # the code of a category that training never met
EPOCH, SECOND = np.datetime64(0, "s"), np.timedelta64(1, "s")
_NUMERIC = {"integer", "floating", "mixed-integer-float", "decimal", "timedelta", "empty"}
_DATED = {"date", "datetime", "datetime64"}


@dataclass(frozen=True)
class Feature:
    name: str
    kind: Kind = "number"
    categories: tuple[Any, ...] = ()
    has_missing: bool = False

    @cached_property
    def _codes(self) -> pd.Index:
        return _plain_index(self.categories)

    def encode(self, column: pd.Series) -> np.ndarray:
        with _named_errors(self.name, self.kind):
            if self.kind == "category":
                positions, met = _factorize(column)
                return np.append(self._codes.get_indexer(_plain_index(met)), np.nan)[positions]
            return _seconds(column) if self.kind == "date" else _numbers(column)


@dataclass(frozen=True, eq=False)
class Sample:
    """Encoded rows with their targets: class numbers, or numbers if `classes` is None."""

    X: np.ndarray
    y: np.ndarray
    features: tuple[Feature, ...]
    classes: np.ndarray | None

    @property
    def n_stats(self) -> int:
        return 3 if self.classes is None else len(self.classes)

    def take(self, rows: np.ndarray) -> "Sample":
        return replace(self, X=self.X.T.take(rows, axis=1).T, y=self.y[rows])

    def n_categories(self) -> np.ndarray:
        return np.array([len(feature.categories) for feature in self.features])


def describe_and_encode(table: pd.DataFrame | np.ndarray) -> tuple[tuple[Feature, ...], np.ndarray]:
    """Learn each column's kind and categories from training rows, and encode them."""
    if isinstance(table, np.ndarray):
        features = tuple(Feature(f"x{position}") for position in range(table.shape[1]))
    else:
        features = tuple(
            _describe(name if isinstance(name, str) else f"x{position}", table, position, dtype)
            for position, (name, dtype) in enumerate(table.dtypes.items())
        )
    X = _encode(table, features)
    if _all_finite(X, features):
        return features, X
    gaps = np.isnan(X).any(axis=0).tolist()
    return tuple(replace(f, has_missing=gap) for f, gap in zip(features, gaps, strict=True)), X


def encode(table: pd.DataFrame | np.ndarray, features: tuple[Feature, ...]) -> np.ndarray:
    """Encode new rows as the training rows were."""
    X = _encode(table, features)
    _all_finite(X, features)
    return X


def encode_target(y: np.ndarray | pd.Series, regression: bool) -> tuple[np.ndarray, Any]:
    """The target as the learner needs it, and the classes in sorted order, if any."""
    if pd.isna(y).any():
        raise ValueError("The target y has missing values (NaN). Leave those rows out.")
    if not regression:
        labels, classes = pd.factorize(y, size_hint=64)
        rank, classes = pd.factorize(np.asarray(classes), sort=True)
        return rank.astype(np.uint32)[labels], classes
    numbers = Feature("y").encode(pd.Series(y))
    if np.abs(numbers).max() > 1e100:
        raise ValueError("The target y holds infinity or a number too large to square (1e100).")
    return numbers, None


def _describe(name: str, table: pd.DataFrame, position: int, dtype: Any) -> Feature:
    if dtype.kind in "iufm":
        return Feature(name)
    if dtype.kind == "c":
        raise ValueError(f"Complex data not supported, in column '{name}'.")
    column = table.iloc[:, position]
    content = types.infer_dtype(column, skipna=True)
    if content in _NUMERIC:
        return Feature(name)
    if content in _DATED:
        return Feature(name, "date")
    with _named_errors(name, "category"):
        met = pd.Index(column.unique(), tupleize_cols=False).dropna()
    try:
        categories = met.sort_values().tolist()
    except TypeError:  # cells of kinds that do not compare
        categories = sorted(met, key=lambda cell: (type(cell).__name__, str(cell)))
    return Feature(name, "category", tuple(categories))


@contextmanager
def _named_errors(name: str, kind: Kind) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        plural = "categories" if kind == "category" else f"{kind}s"
        raise ValueError(f"Column '{name}' must hold {plural}: {error}") from None


def _factorize(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Each cell's position among the distinct values, −1 if it is missing, and those values."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array.codes.astype(np.intp), column.dtype.categories
    return pd.factorize(column)


def _plain_index(values: Iterable[Any]) -> pd.Index:
    return pd.Index(values, dtype=object, tupleize_cols=False)


def _seconds(column: pd.Series) -> np.ndarray:
    if column.dtype.kind in "iufb" and column.notna().any():
        raise ValueError("it holds numbers.")
    moments = pd.to_datetime(column, utc=True).dt.tz_localize(None)
    return (moments.to_numpy() - EPOCH) / SECOND


def _numbers(column: pd.Series) -> np.ndarray:
    if column.dtype.kind == "M" and column.notna().any():
        raise ValueError("it holds dates.")
    if column.dtype.kind in "mO" and types.infer_dtype(column).startswith("timedelta"):
        return pd.to_timedelta(column).dt.total_seconds().to_numpy(np.float64, na_value=np.nan)
    return column.to_numpy(np.float64, na_value=np.nan)


def _encode(table: pd.DataFrame | np.ndarray, features: tuple[Feature, ...]) -> np.ndarray:
    if all(feature.kind == "number" for feature in features):
        if isinstance(table, np.ndarray):
            return table.astype(np.float64, copy=False)
        if all(dtype.kind in "iuf" for dtype in table.dtypes):
            return table.to_numpy(np.float64, na_value=np.nan)
    X = np.empty(table.shape, order="F")
    for position, (_, column) in enumerate(pd.DataFrame(table).items()):
        X[:, position] = features[position].encode(column)
    return X


def _all_finite(X: np.ndarray, features: tuple[Feature, ...]) -> bool:
    """False if a value is missing. An infinite value is an error."""
    if np.isfinite(X).all():
        return True
    infinite = np.isinf(X)
    if infinite.any():
        name = features[infinite.any(axis=0).argmax()].name
        raise ValueError(f"Column '{name}' holds an infinite value. Replace it or leave it empty.")
    return False
