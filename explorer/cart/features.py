"""Turn a table as it comes into the matrix of floats that the learner works on.

Numbers stay numbers, a date becomes seconds since 1970, a category becomes its position in the
column's list of categories, and a missing value becomes NaN.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import compress
from numbers import Number
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api import types

Kind = Literal["number", "date", "category"]
DAY = 86_400  # seconds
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
    def _codes(self) -> dict[Any, int]:
        return {category: code for code, category in enumerate(self.categories)}

    def encode(self, column: pd.Series) -> np.ndarray:
        if self.kind == "category":
            positions, met = _factorize(self.name, column)
            self._check_kind(positions, met)
            return self._encode_categories(positions, met)
        try:
            return _seconds(column) if self.kind == "date" else _numbers(column)
        except (TypeError, ValueError) as error:
            raise ValueError(f"Column '{self.name}' must hold {self.kind}s: {error}") from None

    def _check_kind(self, positions: np.ndarray, met: list[Any]) -> None:
        """A new category is fine. The number 10 where training met only text, "10", is not."""
        for position, cell in enumerate(met):
            is_strange = cell not in self._codes and _kind_of(cell) not in self._kinds
            if is_strange and self.categories and (positions == position).any():
                raise ValueError(
                    f"Column '{self.name}' must hold {' or '.join(sorted(self._kinds))}, as in "
                    f"training, but it holds {_kind_of(cell)}, such as {cell!r}."
                )

    @cached_property
    def _kinds(self) -> set[str]:
        return set(map(_kind_of, self.categories))

    def _encode_categories(self, positions: np.ndarray, met: list[Any]) -> np.ndarray:
        codes = [self._codes.get(category, UNSEEN) for category in met]
        return np.array([*codes, np.nan]).take(positions, mode="wrap")


@dataclass(frozen=True, eq=False)
class Sample:
    """Encoded rows with their targets: class numbers, or numbers if `classes` is None."""

    X: np.ndarray
    y: np.ndarray
    features: tuple[Feature, ...]
    classes: np.ndarray | None
    weights: np.ndarray | None = None  # None: every row weighs 1
    fractions: np.ndarray | None = None  # how much of each row is here, below a fractional split

    @property
    def row_weights(self) -> np.ndarray:
        """What each row counts for."""
        weights = np.ones(len(self.y)) if self.weights is None else self.weights
        return weights if self.fractions is None else weights * self.fractions

    @property
    def n_stats(self) -> int:
        return 3 if self.classes is None else len(self.classes)

    def take(self, rows: np.ndarray) -> "Sample":
        weights, fractions = (a if a is None else a[rows] for a in (self.weights, self.fractions))
        X = self.X.T.take(rows, axis=1).T
        return replace(self, X=X, y=self.y[rows], weights=weights, fractions=fractions)

    def n_categories(self) -> np.ndarray:
        return np.array([len(feature.categories) for feature in self.features])


def describe_and_encode(table: pd.DataFrame | np.ndarray) -> tuple[tuple[Feature, ...], np.ndarray]:
    """Learn each column's kind and categories from training rows, and encode them."""
    names = [
        name if isinstance(name, str) else f"x{position}"
        for position, name in enumerate(getattr(table, "columns", range(table.shape[1])))
    ]
    if (X := _if_all_numbers(table)) is not None:
        features = tuple(map(Feature, names))
    else:
        X, described = np.empty(table.shape, order="F"), []
        for position, column in enumerate(_columns(table)):
            feature, X[:, position] = _describe(names[position], column)
            described.append(feature)
        features = tuple(described)
    if _all_finite(X, features):
        return features, X
    gaps = np.isnan(X).any(axis=0).tolist()
    return tuple(replace(f, has_missing=gap) for f, gap in zip(features, gaps, strict=True)), X


def encode(table: pd.DataFrame | np.ndarray, features: tuple[Feature, ...]) -> np.ndarray:
    """Encode new rows as the training rows were."""
    X = _if_all_numbers(table) if all(f.kind == "number" for f in features) else None
    if X is not None:
        _all_finite(X, features)
        return X
    X = np.empty(table.shape, order="F")
    for position, (feature, column) in enumerate(zip(features, _columns(table), strict=True)):
        X[:, position] = values = feature.encode(column)
        if feature.kind != "category":
            _all_finite(values[:, None], (feature,))
    return X


def encode_target(y: np.ndarray | pd.Series, regression: bool) -> tuple[np.ndarray, Any]:
    """The target as the learner needs it, and the classes in sorted order, if any."""
    if pd.isna(y).any():
        raise ValueError("The target y has missing values (NaN). Leave those rows out.")
    if not regression:
        labels, classes = pd.factorize(y, size_hint=64)
        classes = np.asarray(classes)
        if classes.dtype.kind == "O":  # pandas can sort labels of several kinds, but slowly
            rank, classes = pd.factorize(classes, sort=True)
        else:
            classes, rank = np.unique(classes, return_inverse=True)
        return rank.astype(np.uint32)[labels], classes
    numbers = Feature("y").encode(pd.Series(y))
    if np.abs(numbers).max() > 1e100:
        raise ValueError("The target y holds infinity or a number too large to square (1e100).")
    return numbers, None


def _columns(table: pd.DataFrame | np.ndarray) -> Iterator[pd.Series]:
    frame = table if isinstance(table, pd.DataFrame) else pd.DataFrame(table)
    return (column for _, column in frame.items())


def _kind_of(cell: Any) -> str:
    for kinds, name in (
        (str, "text"),
        (bool | np.bool_, "booleans"),
        (Number, "numbers"),
        (date | np.datetime64, "dates"),
    ):
        if isinstance(cell, kinds):
            return name
    return f"{type(cell).__name__} values"


def _describe(name: str, column: pd.Series) -> tuple[Feature, np.ndarray]:
    if column.dtype.kind == "c":
        raise ValueError(f"Complex data not supported, in column '{name}'.")
    content = types.infer_dtype(column, skipna=True)
    if column.dtype.kind in "iufm" or content in _NUMERIC | _DATED:
        feature = Feature(name, "date" if content in _DATED else "number")
        return feature, feature.encode(column)
    positions, met = _factorize(name, column)
    if content == "categorical":  # it has its own order, and may list unused categories
        used = np.zeros(len(met) + 1, bool)
        used[positions] = True
        categories = list(compress(met, used))
    else:
        try:
            categories = sorted(met)
        except TypeError:  # cells of kinds that do not compare
            categories = sorted(met, key=lambda cell: (type(cell).__name__, str(cell)))
    feature = Feature(name, "category", tuple(categories))
    return feature, feature._encode_categories(positions, met)


def _factorize(name: str, column: pd.Series) -> tuple[np.ndarray, list[Any]]:
    """Each cell's position among the distinct values, −1 if it is missing, and those values."""
    cells = column.array
    if isinstance(cells, pd.Categorical):
        return cells.codes, cells.categories.to_numpy(object).tolist()
    try:
        positions, met = pd.factorize(column)
    except TypeError as error:
        raise ValueError(f"Column '{name}' must hold categories: {error}") from None
    return positions, met.tolist()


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


def _if_all_numbers(table: pd.DataFrame | np.ndarray) -> np.ndarray | None:
    if isinstance(table, np.ndarray):
        return table.astype(np.float64, copy=False)
    if all(dtype.kind in "iuf" for dtype in table.dtypes):
        return table.to_numpy(np.float64, na_value=np.nan)
    return None


def _all_finite(X: np.ndarray, features: tuple[Feature, ...]) -> bool:
    """False if a value is missing. An infinite value is an error."""
    if np.isfinite(X).all():
        return True
    infinite = np.isinf(X)
    if infinite.any():
        name = features[infinite.any(axis=0).argmax()].name
        raise ValueError(f"Column '{name}' holds an infinite value. Replace it or leave it empty.")
    return False
