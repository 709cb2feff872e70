"""Decision trees as scikit-learn estimators."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import Bunch
from sklearn.utils.validation import check_is_fitted

from explorer.cart import prune
from explorer.cart.criteria import CRITERIA, commonest, is_mistake
from explorer.cart.estimators.inputs import Table, TableEstimator, as_table, as_target, as_weights
from explorer.cart.estimators.old_pickles import upgraded
from explorer.cart.estimators.subclassing import as_criterion, check_finite, set_values
from explorer.cart.features import Sample, encode, encode_target
from explorer.cart.learn import learn
from explorer.cart.tree import Node, Tree


class DecisionTree(TableEstimator, ABC):
    """A decision tree. A subclass says how mixed a node is and what a leaf predicts.

    Both hooks take a node's summed statistics: the weight of each class or, in a subclass of
    `RegressorMixin`, the moments (n, Σy, Σy²).
    """

    criterion: str

    def __init__(
        self,
        max_depth: int | None = None,
        min_samples_split: float = 2,
        criterion: str = "gini",
        *,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        ccp_alpha: float = 0.0,
        categorical_splits: str = "binary",
        missing: str = "learn",
        reduced_error: bool = False,
        pruning_confidence: float | None = None,
        class_weight: dict[Any, float] | str | None = None,
        max_features: float | str | None = None,
        random_state: Any = None,
    ) -> None:
        self._keep_parameters(locals())

    @abstractmethod
    def _impurity(self, stats: np.ndarray) -> float:
        """How mixed a node is. Numba compiles a subclass's version, so it cannot use `self`."""

    @abstractmethod
    def _leaf_value(self, stats: np.ndarray) -> float:
        """What a leaf predicts: a position in `classes_`, or a number."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree. X may hold text, categories, booleans, dates and missing cells."""
        table = as_table(X)
        tree = self._learn(table, y, sample_weight)
        self._note_columns(X, table, reset=True)
        if tree.classes is not None:
            self.classes_ = tree.classes
        if self._overrides("_leaf_value"):
            set_values(self._leaf_value, tree)
        self.tree_ = tree
        return self

    def predict(self, X: Any) -> np.ndarray:
        tree = self._fitted
        values = self._by_blocks(tree.predict, X)
        return values if tree.classes is None else tree.classes.take(values)

    def apply(self, X: Any) -> np.ndarray:
        """The index of the leaf that each row reaches."""
        return self._by_blocks(self._fitted.apply, X)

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

    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: Any = None) -> Bunch:
        """The alphas at which pruning changes the tree, and its impurity after each."""
        unpruned = {"ccp_alpha": 0.0, "pruning_confidence": None, "reduced_error": False}
        tree = self._learn(as_table(X), y, sample_weight, **unpruned)
        alphas, impurities = prune.weakest_links(tree)
        return Bunch(ccp_alphas=alphas, impurities=impurities)

    def prune_reduced_error(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Cut every branch that does no better than a leaf on these validation rows."""
        features, classes = self._fitted.features, self.tree_.classes
        encoded = encode(self._checked(X), features)
        y, met = encode_target(as_target(y, len(encoded)), classes is None)
        weights = as_weights(1 if sample_weight is None else sample_weight, len(y))
        if classes is None:
            named = CRITERIA[self.criterion]
            loss = named.loss if named.regression else np.square
        else:
            y, loss = pd.Index(classes).get_indexer(met)[y], is_mistake
            if (per_class := self.tree_.class_weights) is not None:
                weights = weights * per_class[y]  # a new class (−1) costs every node the same
        held = Sample(encoded, y, features, classes, weights)
        self.tree_ = self.tree_.cut(prune.reduced_error(self.tree_, held, loss))
        return self

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "reduced_error" not in state:  # pickled by version 1.0
            state = (DecisionTree.__init__.__kwdefaults__ or {}) | state
            if "tree_" in state:
                state["tree_"] = upgraded(state["tree_"])
        super().__setstate__(state)

    @property
    def _fitted(self) -> Tree:
        check_is_fitted(self)
        return self.tree_

    def _learn(self, table: Table, y: Any, sample_weight: Any, **changes: Any) -> Tree:
        own = None
        if self._overrides("_impurity"):
            own = as_criterion(self._impurity, isinstance(self, RegressorMixin))
        settings = self._settings(tuple(CRITERIA) if own else None)  # a hook replaces the formula
        sample = self._sample(table, y, sample_weight)
        tree = learn(sample, replace(settings, **changes) if changes else settings, criterion=own)
        if own:
            check_finite(own, tree)
        return tree

    def _by_blocks(self, answer: Callable[[np.ndarray], np.ndarray], X: Any) -> np.ndarray:
        table, tree = self._checked(X), self.tree_
        blocks = [table]
        if isinstance(table, np.ndarray) and table.flags.c_contiguous:
            # Checking a block brings it into the processor's cache, ready to be routed.
            least = max(1024, len(tree.nodes))
            blocks = np.array_split(table, 1 + min(table.size // 2**17, len(table) // least))
        return np.concatenate([answer(encode(block, tree.features)) for block in blocks])

    def _overrides(self, hook: str) -> bool:
        """The search has the built-in hooks inlined, and calls only a subclass's own."""
        return getattr(type(self), hook).__module__ != __name__

    def _is_random(self) -> bool:
        return getattr(self, "max_features", None) is not None

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "tree_")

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
    """Predicts a class."""

    def _impurity(self, stats: np.ndarray) -> float:
        return CRITERIA[self.criterion].impurity(stats)

    def _leaf_value(self, stats: np.ndarray) -> float:
        return int(commonest(stats))

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's share of the training weight in the leaf, in the order of `classes_`."""
        return self._by_blocks(self._fitted.proba, X)


class DecisionTreeRegressor(RegressorMixin, DecisionTree):
    """Predicts a number."""

    def __init__(
        self,
        max_depth: int | None = None,
        min_samples_split: float = 2,
        criterion: str = "squared_error",
        *,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        ccp_alpha: float = 0.0,
        categorical_splits: str = "binary",
        missing: str = "learn",
        reduced_error: bool = False,
        max_features: float | str | None = None,
        random_state: Any = None,
    ) -> None:
        self._keep_parameters(locals())

    def _impurity(self, stats: np.ndarray) -> float:
        return stats[2] / stats[0] - (stats[1] / stats[0]) ** 2

    def _leaf_value(self, stats: np.ndarray) -> float:
        return stats[1] / stats[0]
