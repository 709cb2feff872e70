"""The learner behind scikit-learn's estimator interface."""

import inspect
from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cache
from typing import Any, Self

import numba
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Bunch, Tags, check_array, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from explorer.cart import prune
from explorer.cart.features import Sample, describe_and_encode, encode, encode_target
from explorer.cart.impurity import CRITERIA, Impurity, compile_impurity
from explorer.cart.learn import CLASS_CRITERIA, NUMBER_CRITERIA, Settings, learn
from explorer.cart.tree import Node, Tree


class DecisionTree(BaseEstimator, ABC):
    """A decision tree. A subclass says how mixed a node is and what a leaf predicts.

    Both hooks take a node's summed statistics: the count of each class or, in a subclass of
    `RegressorMixin`, the moments (n, Σy, Σy²).
    """

    def __init__(
        self,
        max_depth: int | None = None,
        min_samples_split: float = 2,
        criterion: str = "gini",
        *,
        min_samples_leaf: float = 1,
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        ccp_alpha: float = 0.0,
        categorical_splits: str = "binary",
        missing: str = "learn",
    ) -> None:
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.criterion = criterion
        self.min_samples_leaf = min_samples_leaf
        self.max_leaf_nodes = max_leaf_nodes
        self.min_impurity_decrease = min_impurity_decrease
        self.ccp_alpha = ccp_alpha
        self.categorical_splits = categorical_splits
        self.missing = missing

    @abstractmethod
    def _impurity(self, stats: np.ndarray) -> float:
        """How mixed a node is. Numba compiles a subclass's version, so it cannot use `self`."""

    @abstractmethod
    def _leaf_value(self, stats: np.ndarray) -> float:
        """What a leaf predicts: a position in `classes_`, or a number."""

    def fit(self, X: Any, y: Any) -> Self:
        """Grow the tree. X may hold text, categories, booleans, dates and missing cells."""
        table = _as_table(X)
        tree = self._learn(table, y)
        validate_data(self, X if hasattr(X, "columns") else table, skip_check_array=True)
        if tree.classes is not None:
            self.classes_ = tree.classes
        if self._overrides("_leaf_value"):
            values = [self._leaf_value(stats) for stats in tree.stats]
            if tree.classes is not None and not set(values) <= set(range(len(tree.classes))):
                raise ValueError("_leaf_value must return a position in the class counts.")
            tree.nodes["value"] = values
        self.tree_ = tree
        return self

    def predict(self, X: Any) -> np.ndarray:
        tree, leaves = self._fitted, self.apply(X)
        values = tree.nodes["value"][leaves]
        return values if tree.classes is None else tree.classes[values.astype(np.intp)]

    def apply(self, X: Any) -> np.ndarray:
        """The index of the leaf that each row reaches."""
        tree, table = self._fitted, self._checked(X)
        blocks = [table]
        if isinstance(table, np.ndarray) and table.flags.c_contiguous:
            # Checking a block brings it into the processor's cache, ready to be routed.
            blocks = np.array_split(table, 1 + min(table.size // 2**17, len(table) // 1024))
        return np.concatenate([tree.apply(encode(block, tree.features)) for block in blocks])

    @property
    def tree(self) -> Node:
        """The root."""
        return self._fitted.root

    @property
    def feature_importances_(self) -> np.ndarray:
        return self._fitted.importances()

    def get_depth(self) -> int:
        return self._fitted.depth

    def get_n_leaves(self) -> int:
        return self._fitted.n_leaves

    def cost_complexity_pruning_path(self, X: Any, y: Any) -> Bunch:
        """The alphas at which pruning changes the tree, and its impurity after each."""
        _, alphas, impurities = prune.weakest_links(self._learn(_as_table(X), y, ccp_alpha=0.0))
        return Bunch(ccp_alphas=alphas, impurities=impurities)

    def prune_reduced_error(self, X: Any, y: Any) -> Self:
        """Cut every branch that does no better than a leaf on these validation rows."""
        features, classes = self._fitted.features, self.tree_.classes
        encoded = encode(self._checked(X), features)
        y, met = encode_target(_as_target(y, len(encoded)), classes is None)
        if classes is not None:
            y = pd.Index(classes).get_indexer(met)[y]
        self.tree_ = self.tree_.cut(prune.reduced_error(self.tree_, encoded, y))
        return self

    @property
    def _fitted(self) -> Tree:
        check_is_fitted(self)
        return self.tree_

    def _learn(self, table: pd.DataFrame | np.ndarray, y: Any, **changes: Any) -> Tree:
        regression = isinstance(self, RegressorMixin)
        settings = Settings(**{name: getattr(self, name) for name in Settings.__annotations__})
        impurity = _plain(self._impurity) if self._overrides("_impurity") else None
        criteria = NUMBER_CRITERIA if regression else CLASS_CRITERIA
        settings.check(tuple(CRITERIA) if impurity else criteria)  # a hook replaces the formula
        features, X = describe_and_encode(table)
        y, classes = encode_target(_as_target(y, len(X)), regression)
        if classes is not None and classes.dtype.kind == "f" and not _are_whole(classes):
            raise ValueError("Unknown label type: continuous. Use DecisionTreeRegressor.")
        tree = learn(Sample(X, y, features, classes), replace(settings, **changes), impurity)
        if impurity:
            _check_finite(impurity, tree)
        return tree

    def _overrides(self, hook: str) -> bool:
        """The search has the built-in hooks inlined, and calls only a subclass's own."""
        return getattr(type(self), hook).__module__ != __name__

    def _checked(self, X: Any) -> pd.DataFrame | np.ndarray:
        """X as a table. Its columns must be those met in `fit`."""
        table = _as_table(X)
        named = X if hasattr(X, "columns") else table
        validate_data(self, named, skip_check_array=True, reset=False)
        return table

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "tree_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.target_tags.required = True
        return tags

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        """A notebook shows a fitted tree as its picture."""
        if not self.__sklearn_is_fitted__():
            return super()._repr_mimebundle_(**options)
        from explorer.draw.tree.image import to_image

        return {"text/plain": repr(self), "image/svg+xml": to_image(self.tree_, "svg").decode()}

    @property
    def _repr_html_(self) -> Any:
        if self.__sklearn_is_fitted__():  # notebooks would prefer HTML to the picture
            raise AttributeError("A fitted tree is shown as SVG.")
        return super()._repr_html_


class DecisionTreeClassifier(ClassifierMixin, DecisionTree):
    """Predicts a class. `criterion` is "gini", "entropy" or "gain_ratio"."""

    def _impurity(self, stats: np.ndarray) -> float:
        return CRITERIA[self.criterion](stats)

    def _leaf_value(self, stats: np.ndarray) -> float:
        return int(stats.argmax())

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's share of the training rows in the leaf, in the order of `classes_`."""
        leaves = self.apply(X)
        return (self.tree_.stats / self.tree_.nodes["n_samples"][:, None]).take(leaves, axis=0)


class DecisionTreeRegressor(RegressorMixin, DecisionTree):
    """Predicts a number. `criterion` is "squared_error"."""

    def __init__(
        self,
        max_depth: int | None = None,
        min_samples_split: float = 2,
        criterion: str = "squared_error",
        *,
        min_samples_leaf: float = 1,
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        ccp_alpha: float = 0.0,
        categorical_splits: str = "binary",
        missing: str = "learn",
    ) -> None:
        super().__init__(
            max_depth,
            min_samples_split,
            criterion,
            min_samples_leaf=min_samples_leaf,
            max_leaf_nodes=max_leaf_nodes,
            min_impurity_decrease=min_impurity_decrease,
            ccp_alpha=ccp_alpha,
            categorical_splits=categorical_splits,
            missing=missing,
        )

    def _impurity(self, stats: np.ndarray) -> float:
        return CRITERIA[self.criterion](stats)

    def _leaf_value(self, stats: np.ndarray) -> float:
        return stats[1] / stats[0]


def _as_table(X: Any) -> pd.DataFrame | np.ndarray:
    """An array if X is all numbers, else a DataFrame, whose columns can differ in kind."""
    if isinstance(X, pd.DataFrame) and X.size:
        return X
    if type(X) is not np.ndarray or X.ndim != 2 or not X.size or X.dtype.kind not in "iuf":
        # As objects, so that a list's numbers do not become text beside its words.
        X = check_array(
            X, dtype=object if isinstance(X, list | tuple) else None, ensure_all_finite=False
        )
    return X if X.dtype.kind in "iuf" else pd.DataFrame(X)


def _as_target(y: Any, n_rows: int) -> np.ndarray | pd.Series:
    if y is None:
        raise ValueError("A tree requires y to be passed, but the target y is None.")
    if not isinstance(y, pd.Series) and (type(y) is not np.ndarray or y.ndim != 1):
        cells, y = y, column_or_1d(y, warn=True)
        if y.dtype.kind == "U" and pd.isna(np.array(cells, object)).any():
            y = np.array(cells, object)  # NumPy turned a NaN among words into "nan"
    if len(y) != n_rows:
        raise ValueError(f"X has {n_rows} rows but y has {len(y)}.")
    return y


def _are_whole(numbers: np.ndarray) -> bool:
    return bool(np.isfinite(numbers).all() and (numbers == np.rint(numbers)).all())


def _plain(hook: Any) -> Impurity:
    """A subclass's `_impurity`, static or not, as a function of the statistics alone."""
    impurity = _without_self(hook.__func__) if inspect.ismethod(hook) else hook
    try:
        compile_impurity(impurity)
    except numba.core.errors.NumbaError as error:
        raise TypeError(
            "_impurity must be a plain function of the statistics that Numba can compile: "
            "arithmetic, loops and NumPy, with no use of self."
        ) from error
    return impurity


def _check_finite(impurity: Impurity, tree: Tree) -> None:
    """The search passes over a NaN in silence. Pure nodes are where a formula most often fails."""
    pure_nodes = () if tree.classes is None else np.eye(len(tree.classes))
    with np.errstate(all="ignore"):
        values = [*map(impurity, pure_nodes), tree.nodes["impurity"].sum()]
    if not np.isfinite(values).all():
        raise ValueError("_impurity must return a finite number, even where a count is 0.")


@cache
def _without_self(method: Any) -> Impurity:
    compiled = numba.njit(method, error_model="numpy")
    return lambda stats: compiled(None, stats)
