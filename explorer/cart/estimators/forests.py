"""Random forests as scikit-learn estimators."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils.validation import check_is_fitted

from explorer.cart import forest
from explorer.cart.estimators.inputs import TableEstimator, as_table
from explorer.cart.estimators.trees import DecisionTreeClassifier, DecisionTreeRegressor
from explorer.cart.features import Sample, encode
from explorer.cart.learn import Settings, is_count, is_fraction
from explorer.cart.tree import Tree, likeliest


class RandomForest(TableEstimator):
    _family = "RandomForest"
    _member_type: type
    n_estimators: int
    bootstrap: bool
    oob_score: bool | Callable[..., float]
    n_jobs: int | None
    max_samples: float | None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the trees. X may hold text, categories, booleans, dates and missing cells."""
        self._check_own_parameters()
        settings, table = self._forest_settings(), as_table(X)
        sample = self._sample(table, y, sample_weight)
        grow = forest.member_grower(sample, settings, None, self.bootstrap, self.max_samples)
        out_of_bag, trees = forest.OutOfBag(sample), []
        in_threads = Parallel(self.n_jobs, require="sharedmem", return_as="generator")
        for member in in_threads(map(delayed(grow), range(self.n_estimators))):
            trees.append(member.tree)
            if self.oob_score:
                out_of_bag.add(member)

        self._note_columns(X, table, reset=True)
        if sample.classes is not None:
            self.classes_ = sample.classes
        self.estimators_ = self._as_estimators(trees)
        if self.oob_score:
            self._score_out_of_bag(out_of_bag, sample)
        return self

    @property
    def feature_importances_(self) -> np.ndarray:
        return forest.importances(self._trees)

    @property
    def _trees(self) -> list[Tree]:
        check_is_fitted(self, "estimators_")
        return [estimator.tree_ for estimator in self.estimators_]

    def _mean_vote(self, X: Any) -> np.ndarray:
        """Threads share out the rows, so the votes add up in the same order for any `n_jobs`."""
        trees = self._trees
        encoded = encode(self._checked(X), trees[0].features)
        blocks = np.array_split(encoded, min(effective_n_jobs(self.n_jobs), len(encoded)))
        if len(blocks) == 1:
            return forest.mean_vote(trees, encoded)
        jobs = (delayed(forest.mean_vote)(trees, np.ascontiguousarray(block)) for block in blocks)
        return np.concatenate(Parallel(self.n_jobs, require="sharedmem")(jobs))

    def _forest_settings(self) -> Settings:
        """A tree's settings, with the one class_weight that only a forest takes."""
        class_weight = getattr(self, "class_weight", None)
        if not isinstance(class_weight, str):
            return self._settings()
        if class_weight not in ("balanced", forest.BALANCED_DRAWS):
            allowed = f"None, 'balanced', '{forest.BALANCED_DRAWS}' or a dict of weights"
            raise ValueError(f"class_weight must be {allowed}; got {class_weight!r}.")
        return replace(self._settings(class_weight=None), class_weight=class_weight)

    def _check_own_parameters(self) -> None:
        if not is_count(self.n_estimators, 1):
            raise ValueError(f"n_estimators must be at least 1; got {self.n_estimators!r}.")
        if self.bootstrap not in (True, False):
            raise ValueError(f"bootstrap must be True or False; got {self.bootstrap!r}.")
        limit = self.max_samples
        if not (limit is None or is_count(limit, 1) or is_fraction(limit)):
            raise ValueError(f"max_samples must be None, a count or a fraction; got {limit!r}.")
        if not self.bootstrap and (self.oob_score or limit):
            raise ValueError("oob_score and max_samples need bootstrap=True.")

    def _as_estimators(self, trees: list[Tree]) -> list[Any]:
        own = vars(self)
        shared = own.keys() & self._member_type().get_params().keys()
        shared -= {"random_state", "class_weight"}  # these went into the draws
        learnt = own.keys() & {"classes_", "n_features_in_", "feature_names_in_"}
        estimators = [self._member_type(**{name: own[name] for name in shared}) for _ in trees]
        for estimator, tree in zip(estimators, trees, strict=True):
            vars(estimator).update({name: own[name] for name in learnt}, tree_=tree)
        return estimators

    def _score_out_of_bag(self, out_of_bag: forest.OutOfBag, sample: Sample) -> None:
        """A row that every tree drew has no vote, and no part in the score."""
        votes, rows = out_of_bag.votes, np.flatnonzero(out_of_bag.n_votes)
        if unjudged := len(votes) - len(rows):
            warnings.warn(
                f"Every tree drew {unjudged:,} of the rows, so oob_score_ leaves them out. There "
                "are too few trees, or those rows weigh much more than the others.",
                stacklevel=3,
            )
        if sample.classes is None:
            self.oob_prediction_, score = votes, r2_score
            y, predicted = sample.y[rows], votes[rows]
        else:
            self.oob_decision_function_, score = votes, _accuracy
            y, predicted = sample.classes[sample.y[rows]], sample.classes[likeliest(votes[rows])]
        if callable(self.oob_score):
            score = self.oob_score
        self.oob_score_ = score(y, predicted) if len(rows) else np.nan


def _accuracy(y: np.ndarray, predicted: np.ndarray) -> float:
    """scikit-learn's own refuses labels that are objects other than text."""
    return float(np.mean(y == predicted))


class RandomForestClassifier(ClassifierMixin, RandomForest):
    """Predicts the class with the largest mean share over its trees."""

    _member_type = DecisionTreeClassifier

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = "sqrt",
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        bootstrap: bool = True,
        oob_score: bool | Callable[..., float] = False,
        n_jobs: int | None = None,
        random_state: Any = None,
        class_weight: dict[Any, float] | str | None = None,
        ccp_alpha: float = 0.0,
        max_samples: float | None = None,
        categorical_splits: str = "binary",
        missing: str = "learn",
    ) -> None:
        self._keep_parameters(locals())

    def predict_proba(self, X: Any) -> np.ndarray:
        return self._mean_vote(X)

    def predict(self, X: Any) -> np.ndarray:
        labels = likeliest(self.predict_proba(X))
        return self.classes_[labels]


class RandomForestRegressor(RegressorMixin, RandomForest):
    """Predicts the mean of its trees' numbers."""

    _member_type = DecisionTreeRegressor

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "squared_error",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = 1.0,
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        bootstrap: bool = True,
        oob_score: bool | Callable[..., float] = False,
        n_jobs: int | None = None,
        random_state: Any = None,
        ccp_alpha: float = 0.0,
        max_samples: float | None = None,
        categorical_splits: str = "binary",
        missing: str = "learn",
    ) -> None:
        self._keep_parameters(locals())

    def predict(self, X: Any) -> np.ndarray:
        return self._mean_vote(X)
