"""Gradient boosting as scikit-learn estimators."""

from collections.abc import Iterator
from itertools import islice
from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from explorer.cart import boosting
from explorer.cart.estimators.inputs import TableEstimator, as_table
from explorer.cart.features import encode
from explorer.cart.learn import NUMBER_CRITERIA, is_count
from explorer.cart.tree import likeliest


class GradientBoosting(TableEstimator):
    _family = "GradientBoosting"
    _only_loss: str
    loss: str
    learning_rate: float
    n_estimators: int
    subsample: float

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the trees. X may hold text, categories, booleans, dates and missing cells."""
        self._check_own_parameters()
        settings, table = self._settings(NUMBER_CRITERIA, criterion="squared_error"), as_table(X)
        sample = self._sample(table, y, sample_weight)
        if not sample.row_weights.any():
            raise ValueError("Every row has a weight of zero, so there is nothing to learn from.")
        if sample.classes is not None and not np.ptp(sample.y[sample.row_weights > 0]):
            raise ValueError("y has only 1 class that counts, and boosting needs at least 2.")
        rounds = boosting.rounds(sample, settings, self.learning_rate, self.subsample)
        self.trees_ = list(islice(rounds, self.n_estimators))
        self.first_scores_ = boosting.first_scores(sample)
        self._note_columns(X, table, reset=True)
        if sample.classes is not None:
            self.classes_ = sample.classes
        return self

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each feature's share of all that the splits gain, so early rounds count most."""
        check_is_fitted(self, "trees_")
        trees = [tree for of_a_round in self.trees_ for tree in of_a_round]
        totals = np.sum([tree.importances() * tree.decreases.sum() for tree in trees], axis=0)
        return totals / (totals.sum() or 1.0)

    def _scores(self, X: Any) -> np.ndarray:
        encoded = self._encoded(X)
        return boosting.final_scores(self.first_scores_, self.trees_, encoded)

    def _staged_scores(self, X: Any) -> Iterator[np.ndarray]:
        encoded = self._encoded(X)
        return boosting.staged_scores(self.first_scores_, self.trees_, encoded)

    def _encoded(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "trees_")
        return encode(self._checked(X), self.trees_[0][0].features)

    def _check_own_parameters(self) -> None:
        rate, share = self.learning_rate, self.subsample
        for name, valid, allowed in (
            ("loss", self.loss == self._only_loss, repr(self._only_loss)),
            ("n_estimators", is_count(self.n_estimators, 1), "an integer of at least 1"),
            ("learning_rate", isinstance(rate, Real) and 0 <= rate < np.inf, "a number from 0 up"),
            ("subsample", isinstance(share, Real) and 0 < share <= 1, "a fraction in (0, 1]"),
        ):
            if not valid:
                raise ValueError(f"{name} must be {allowed}; got {getattr(self, name)!r}.")


class GradientBoostingClassifier(ClassifierMixin, GradientBoosting):
    """Adds up small trees into the log-odds of each class."""

    _only_loss = "log_loss"

    def __init__(
        self,
        *,
        loss: str = "log_loss",
        learning_rate: float = 0.1,
        n_estimators: int = 100,
        subsample: float = 1.0,
        max_depth: int | None = 3,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        min_impurity_decrease: float = 0.0,
        max_features: float | str | None = None,
        max_leaf_nodes: int | None = None,
        ccp_alpha: float = 0.0,
        random_state: Any = None,
    ) -> None:
        self._keep_parameters(locals())

    def decision_function(self, X: Any) -> np.ndarray:
        scores = self._scores(X)
        return scores[0] if len(scores) == 1 else scores.T

    def predict_proba(self, X: Any) -> np.ndarray:
        return boosting.class_shares(self._scores(X))

    def predict(self, X: Any) -> np.ndarray:
        labels = likeliest(self.predict_proba(X))
        return self.classes_[labels]

    def staged_predict_proba(self, X: Any) -> Iterator[np.ndarray]:
        """As `predict_proba`, after each round."""
        return map(boosting.class_shares, self._staged_scores(X))

    def staged_predict(self, X: Any) -> Iterator[np.ndarray]:
        """As `predict`, after each round."""
        return (self.classes_[likeliest(shares)] for shares in self.staged_predict_proba(X))


class GradientBoostingRegressor(RegressorMixin, GradientBoosting):
    """Adds up small trees into a number."""

    _only_loss = "squared_error"

    def __init__(
        self,
        *,
        loss: str = "squared_error",
        learning_rate: float = 0.1,
        n_estimators: int = 100,
        subsample: float = 1.0,
        max_depth: int | None = 3,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        min_impurity_decrease: float = 0.0,
        max_features: float | str | None = None,
        max_leaf_nodes: int | None = None,
        ccp_alpha: float = 0.0,
        random_state: Any = None,
    ) -> None:
        self._keep_parameters(locals())

    def predict(self, X: Any) -> np.ndarray:
        return self._scores(X)[0]

    def staged_predict(self, X: Any) -> Iterator[np.ndarray]:
        """As `predict`, after each round."""
        return (scores[0].copy() for scores in self._staged_scores(X))
