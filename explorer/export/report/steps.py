"""Follow a table's columns through the fitted steps of a Pipeline, up to the tree."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import preprocessing as pre
from sklearn.compose import ColumnTransformer
from sklearn.feature_selection import SelectorMixin
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing

_SCALERS = pre.StandardScaler, pre.MinMaxScaler, pre.RobustScaler, pre.MaxAbsScaler


@dataclass(frozen=True, eq=False)
class Column:
    """A column that a step hands on, and how it follows from one column that people can read."""

    name: str  # for a later step to name its outputs by
    source: pd.Series  # a column of the table, or an output of the step `made_by`
    made_by: str = ""
    categories: tuple[Any, ...] | None = None  # the source's, once it is encoded
    # What it holds for each of those categories and, last, for a missing value.
    values: np.ndarray = field(default_factory=lambda: np.array([np.nan]))
    centre: float = 0.0  # with no categories, it holds (source − centre) / unit
    unit: float = 1.0
    marks_gaps: bool = False  # it only says whether the source is missing
    filler: str | None = None  # the word that an imputer made up for missing values

    @property
    def is_scaled(self) -> bool:
        return (self.centre, self.unit) != (0, 1)


def columns_of(X: Any, names: Any = (), made_by: str = "") -> list[Column]:
    """Columns that stand for themselves."""
    table = _frame(X)
    if len(names) != table.shape[1] or not all(isinstance(name, str) for name in names):
        names = [f"{made_by.lower() or 'x'}{position}" for position in range(table.shape[1])]
    pairs = zip(names, table.items(), strict=True)
    return [Column(name, cells.rename(name), made_by) for name, (_, cells) in pairs]


def traced(step: Any, X: Any, columns: list[Column]) -> list[Column]:
    """The columns of `step.transform(X)`, given those of X."""
    if not hasattr(step, "transform") or (type(step) is pre.FunctionTransformer and not step.func):
        return columns  # "passthrough"
    if isinstance(step, Pipeline):
        for _, part in step.steps:
            columns = traced(part, X, columns)
            X = part.transform(X) if hasattr(part, "transform") else X
        return columns
    if isinstance(step, ColumnTransformer) and not step.transformer_weights:
        return _side_by_side(step, X, columns)
    if isinstance(step, SelectorMixin):
        return [columns[position] for position in step.get_support(indices=True)]
    if type(step) in _SCALERS:
        return _scaled(step, X, columns)
    if type(step) is SimpleImputer and pd.isna(step.missing_values):
        return _imputed(step, X, columns)
    if type(step) in (pre.OneHotEncoder, pre.OrdinalEncoder):
        return _encoded(step, X, columns)
    return _own_outputs(step, X, columns)


def _side_by_side(step: ColumnTransformer, X: Any, columns: list[Column]) -> list[Column]:
    names = getattr(step, "feature_names_in_", None)
    positions = np.arange(step.n_features_in_)
    if names is not None and hasattr(X, "columns"):  # it finds its columns by name
        positions = pd.Index(X.columns).get_indexer(names)
    header, traces = pd.DataFrame([positions], columns=names), []
    for name, part, key in step.transformers_:
        if (outputs := step.output_indices_[name]).stop > outputs.start:
            picked = np.asarray(_safe_indexing(header, key, axis=1))[0]
            own = [columns[position] for position in picked.ravel()]
            traces += traced(part, _safe_indexing(X, picked.tolist(), axis=1), own)
    return traces


def _scaled(step: Any, X: Any, columns: list[Column]) -> list[Column]:
    centres, units = np.zeros(len(columns)), step.scale_
    if isinstance(step, pre.MinMaxScaler):
        centres, units = -step.min_ / step.scale_, 1 / step.scale_
    elif getattr(step, "with_mean", False):
        centres = step.mean_
    elif getattr(step, "with_centering", False):
        centres = step.center_
    # A filled gap can lie just on a threshold, so it is rounded as the step rounds X.
    precision = np.float32 if (_frame(X[:1]).dtypes == np.float32).all() else float
    outputs = _tried(step, [column.values.astype(precision) for column in columns])
    return [
        replace(
            column,
            values=outputs[: len(column.values), j],
            centre=column.centre + column.unit * float(centres[j]),
            unit=column.unit * (1 if units is None else float(units[j])),
        )
        for j, column in enumerate(columns)
    ]


def _imputed(step: SimpleImputer, X: Any, columns: list[Column]) -> list[Column]:
    traces = []
    for column, fill in zip(columns, step.statistics_.tolist(), strict=True):
        if not pd.isna(fill):  # it drops a column that was empty in training
            values = np.array([fill if pd.isna(each) else each for each in column.values.tolist()])
            filler = fill if step.strategy == "constant" and isinstance(fill, str) else None
            traces.append(replace(column, values=values, filler=filler))
    for j in step.indicator_.features_ if step.add_indicator else ():
        name, gaps = f"{columns[j].name} is missing", pd.isna(columns[j].values) * 1.0
        indicator = replace(columns[j], name=name, values=gaps, marks_gaps=True)
        is_number = pd.api.types.is_numeric_dtype(indicator.source)
        traces.append(indicator if is_number else _by_category(indicator, []))
    return traces


def _encoded(step: Any, X: Any, columns: list[Column]) -> list[Column]:
    """The encoder itself is asked what it makes of each category that it or X knows."""
    if any(column.is_scaled for column in columns):
        return _own_outputs(step, X, columns)
    inputs = []
    for known, (_, cells) in zip(step.categories_, _frame(X).items(), strict=True):
        is_new = ~cells.isin(known) & ~(cells.isna() & pd.isna(known).any())
        inputs.append(np.concatenate([known, cells[is_new].unique()]) if is_new.any() else known)
    outputs, names = iter(_tried(step, inputs).T), iter(_output_names(step, columns))
    traces = []
    for j, met in enumerate(each.tolist() for each in inputs):
        column = _by_category(columns[j], met)
        places = {None if pd.isna(cell) else cell: place for place, cell in enumerate(met)}
        rows = [places.get(None if pd.isna(cell) else cell, -1) for cell in column.values.tolist()]
        for _ in range(_width(step, j)):
            values = np.append(next(outputs), np.nan)[rows]
            traces.append(replace(column, name=next(names), values=values))
    return traces


def _by_category(column: Column, met: list[Any]) -> Column:
    """The column, told by its source's categories. An encoder has `met` these values of it."""
    if column.categories is not None:
        return column
    # An imputer may have made floats of the table's integers, and may have added a word.
    own = {cell: cell for cell in column.source.dropna().unique().tolist()}
    if column.marks_gaps:
        own = own or {None: "present"}
        return replace(column, categories=tuple(own.values()), values=np.r_[np.zeros(len(own)), 1])
    real = [cell for cell in met if not pd.isna(cell) and (cell != column.filler or cell in own)]
    values = np.array([*real, column.values[-1]], object)
    return replace(column, categories=tuple(own.get(cell, cell) for cell in real), values=values)


def _width(encoder: Any, j: int) -> int:
    """How many outputs it has for column j."""
    if isinstance(encoder, pre.OrdinalEncoder):
        return 1
    width = len(encoder.categories_[j])
    infrequent = getattr(encoder, "infrequent_categories_", None)
    if infrequent and infrequent[j] is not None:
        width -= len(infrequent[j]) - 1
    return width - (encoder.drop_idx_ is not None and encoder.drop_idx_[j] is not None)


def _own_outputs(step: Any, X: Any, columns: list[Column]) -> list[Column]:
    """For a step that cannot be undone. No output may pass for the column that went in."""
    kind, taken = type(step).__name__, {column.name for column in columns}
    names = [
        f"{name} after {kind}" if name in taken else name for name in _output_names(step, columns)
    ]
    return columns_of(step.transform(X), names, kind)


def _output_names(step: Any, columns: list[Column]) -> list[str]:
    names = getattr(step, "feature_names_in_", [column.name for column in columns])
    try:
        return list(step.get_feature_names_out(names))
    except AttributeError:  # it, or a part of it, names nothing
        return []


def _tried(step: Any, inputs: list[np.ndarray]) -> np.ndarray:
    """The step's outputs for these values of each column. Short columns are repeated."""
    n_rows = max(map(len, inputs))
    table = pd.concat([pd.Series(np.resize(v, n_rows), dtype=v.dtype) for v in inputs], axis=1)
    table.columns = getattr(step, "feature_names_in_", table.columns)
    return _frame(step.transform(table)).to_numpy()


def _frame(X: Any) -> pd.DataFrame:
    return pd.DataFrame(X.toarray() if sparse.issparse(X) else X)
