"""Take X, y, weights and parameters as people pass them, and make what the learner needs."""

from dataclasses import fields
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags, check_array, check_random_state, column_or_1d
from sklearn.utils.validation import validate_data

from explorer.cart.features import Sample, describe_and_encode, encode_target
from explorer.cart.learn import CLASS_CRITERIA, NUMBER_CRITERIA, WEIGHT_RANGE, Settings, is_count

Table: TypeAlias = pd.DataFrame | np.ndarray
_SETTINGS = [field.name for field in fields(Settings)]


class TableEstimator(BaseEstimator):
    """What all our estimators share: they take text, categories, dates and gaps as they come."""

    _family = "DecisionTree"

    def _keep_parameters(self, arguments: dict[str, Any]) -> None:
        """Store each argument of `__init__` as it came, under its own name."""
        for name, value in arguments.items():
            if name != "self":
                setattr(self, name, value)

    def _settings(self, criteria: tuple[str, ...] | None = None, **changes: Any) -> Settings:
        """The parameters, checked."""
        given = {name: getattr(self, name) for name in _SETTINGS if hasattr(self, name)} | changes
        if isinstance(given.get("class_weight"), dict):
            given["class_weight"] = tuple(given["class_weight"].items())
        if not is_count(seed := given.pop("random_state", None), 0):
            random = check_random_state(seed)
            seed = random.randint(2**31 - 1) if self._is_random() else 0
        settings = Settings(**given, random_state=int(seed))
        regression = isinstance(self, RegressorMixin)
        settings.check(criteria or (NUMBER_CRITERIA if regression else CLASS_CRITERIA))
        return settings

    def _is_random(self) -> bool:
        return True

    def _sample(self, table: Table, y: Any, sample_weight: Any) -> Sample:
        features, X = describe_and_encode(table)
        y, classes = encode_target(as_target(y, len(X)), isinstance(self, RegressorMixin))
        if classes is not None and classes.dtype.kind == "f" and not _are_whole(classes):
            raise ValueError(f"Unknown label type: continuous. Use {self._family}Regressor.")
        return Sample(X, y, features, classes, as_weights(sample_weight, len(X)))

    def _note_columns(self, X: Any, table: Table, reset: bool) -> None:
        """Remember the columns' number and names, or check them against those remembered."""
        names = X.columns.tolist() if type(X) is pd.DataFrame else []
        if names and len(set(names)) == len(names) and all(type(n) is str for n in names):
            # scikit-learn takes longer to read these names than a small tree takes to grow.
            if reset:
                self.n_features_in_, self.feature_names_in_ = len(names), np.array(names, object)
            if names == list(getattr(self, "feature_names_in_", ())):
                return
        named = X if hasattr(X, "columns") else table
        validate_data(self, named, skip_check_array=True, reset=reset)

    def _checked(self, X: Any) -> Table:
        """X as a table. Its columns must be those met in `fit`."""
        table = as_table(X)
        self._note_columns(X, table, reset=False)
        return table

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.target_tags.required = True
        return tags


def as_table(X: Any) -> Table:
    """An array if X is all numbers, else a DataFrame, whose columns can differ in kind."""
    if isinstance(X, pd.DataFrame) and X.size:
        return X
    if type(X) is not np.ndarray or X.ndim != 2 or not X.size or X.dtype.kind not in "iuf":
        # As objects, so that a list's numbers do not become text beside its words.
        X = check_array(
            X, dtype=object if isinstance(X, list | tuple) else None, ensure_all_finite=False
        )
    return X if X.dtype.kind in "iuf" else pd.DataFrame(X)


def as_target(y: Any, n_rows: int) -> np.ndarray | pd.Series:
    if y is None:
        raise ValueError("A tree requires y to be passed, but the target y is None.")
    if not isinstance(y, pd.Series) and (type(y) is not np.ndarray or y.ndim != 1):
        cells, y = y, column_or_1d(y, warn=True)
        if y.dtype.kind == "U" and pd.isna(np.array(cells, object)).any():
            y = np.array(cells, object)  # NumPy turned a NaN among words into "nan"
    if len(y) != n_rows:
        raise ValueError(f"X has {n_rows} rows but y has {len(y)}.")
    return y


def as_weights(sample_weight: Any, n_rows: int) -> np.ndarray | None:
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, float)
    if weights.shape not in ((), (n_rows,)):
        raise ValueError(f"X has {n_rows} rows but sample_weight has shape {weights.shape}.")
    if not ((weights >= 0) & (weights <= WEIGHT_RANGE)).all():
        raise ValueError(f"sample_weight must hold numbers from 0 to {WEIGHT_RANGE:g}.")
    return np.where(weights < WEIGHT_RANGE**-2, 0.0, np.broadcast_to(weights, n_rows))


def _are_whole(numbers: np.ndarray) -> bool:
    return bool(np.isfinite(numbers).all() and (numbers == np.rint(numbers)).all())
