"""The columns in which scikit-learn gets a table: the best that the installed release can take."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier

from explorer.analysis.prepared import PreparedTable
from explorer.cart.features import Feature
from explorer.cart.learn import Settings

TAKES_CATEGORIES = "categorical_features" in DecisionTreeClassifier().get_params()  # from 1.10
MOST_NATIVE_CATEGORIES = 255
LARGEST = 1e38  # float32 ends at 3.4e38, and the values beyond this one stand for gaps
GAP = float(np.finfo(np.float32).max)
# A table is sparse if one-hot columns would make it both this large and this many times wider.
MOST_DENSE_CELLS, MOST_DENSE_WIDENING = 4_000_000, 4


class TooLargeError(ValueError):
    pass


class Column(NamedTuple):
    """`codes` is a native category. `indicator` is a one-hot column for `code`, NaN for missing.

    Sparse input may not hold NaN. So there a number with gaps comes twice, with the gaps below all
    values and above them, which lets scikit-learn try just the splits that it tries on NaN.
    """

    feature: int
    kind: Literal["number", "codes", "indicator", "gaps_low", "gaps_high"]
    code: float = np.nan


@dataclass(frozen=True)
class Encoding:
    columns: tuple[Column, ...]
    is_sparse: bool

    @classmethod
    def best_for(cls, prepared: PreparedTable, settings: Settings) -> "Encoding":
        features = prepared.features
        columns = _columns(features, not why_not_native(prepared, settings), is_sparse=False)
        is_large = len(columns) * len(prepared.sample.y) > MOST_DENSE_CELLS
        if is_large and len(columns) > MOST_DENSE_WIDENING * len(features):
            return cls(_columns(features, native=False, is_sparse=True), is_sparse=True)
        return cls(columns, is_sparse=False)

    @property
    def native(self) -> list[int]:
        """The positions of the columns that scikit-learn is told are categories."""
        return [i for i, column in enumerate(self.columns) if column.kind == "codes"]

    @property
    def one_hot(self) -> set[int]:
        """The features that are spread over one-hot columns."""
        return {column.feature for column in self.columns if column.kind == "indicator"}

    def encode(self, X: np.ndarray) -> Any:
        if any((np.abs(values) > LARGEST).any() for values in X.T):
            raise TooLargeError(
                "scikit-learn works in float32, and a value here is too large for that."
            )
        if self.is_sparse:
            return self._sparse(X)
        encoded = np.empty((len(X), len(self.columns)), np.float32, order="F")
        for position, column in enumerate(self.columns):
            encoded[:, position] = _cells(column, X[:, column.feature])
        return encoded

    def _sparse(self, X: np.ndarray) -> sparse.csc_array:
        blocks = []
        for column in self.columns:
            values = X[:, column.feature]
            if column.kind != "indicator":
                blocks.append(sparse.csc_array(_cells(column, values)[:, None], dtype=np.float32))
            elif column.code == 0:  # all of the feature's one-hot columns in one pass
                own = [each.code for each in self.columns if each.feature == column.feature]
                blocks.append(_indicators(values, np.array(own)))
        return sparse.hstack(blocks, format="csc")


def why_not_native(prepared: PreparedTable, settings: Settings) -> str:
    """What keeps scikit-learn from taking any category as it is. Empty if nothing does."""
    if not TAKES_CATEGORIES:
        return "it takes categories only from release 1.10"
    if not prepared.regression and prepared.sample.n_stats > 2:
        return "it takes categories only for two classes or regression"
    if settings.criterion == "absolute_error":
        return "it takes no categories under absolute_error"
    return ""


def _columns(features: tuple[Feature, ...], native: bool, is_sparse: bool) -> tuple[Column, ...]:
    columns: list[Column] = []
    for index, feature in enumerate(features):
        if feature.kind != "category" and feature.has_missing and is_sparse:
            columns += [Column(index, "gaps_low"), Column(index, "gaps_high")]
        elif feature.kind != "category":
            columns.append(Column(index, "number"))
        elif native and len(feature.categories) <= MOST_NATIVE_CATEGORIES:
            columns.append(Column(index, "codes"))
        else:
            codes = [*range(len(feature.categories)), *[np.nan] * feature.has_missing]
            columns += [Column(index, "indicator", code) for code in codes]
    return tuple(columns)


def _cells(column: Column, values: np.ndarray) -> np.ndarray:
    if column.kind == "indicator":
        return np.isnan(values) if np.isnan(column.code) else values == column.code
    if column.kind in ("gaps_low", "gaps_high"):
        return np.nan_to_num(values, nan=-GAP if column.kind == "gaps_low" else GAP)
    return values


def _indicators(values: np.ndarray, codes: np.ndarray) -> sparse.csc_array:
    known = (values >= 0) | (np.isnan(values) & np.isnan(codes[-1]))
    rows = np.flatnonzero(known).astype(np.int32)
    positions = np.searchsorted(codes, values[rows]).astype(np.int32)  # NaN sorts last
    ones = np.ones(len(rows), np.float32)
    return sparse.csc_array((ones, (rows, positions)), shape=(len(values), len(codes)))
