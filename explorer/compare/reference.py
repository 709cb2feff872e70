"""Fit scikit-learn's tree on the same rows, with its nearest settings."""

import time
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from explorer.analysis.prepared import Fit, PreparedTable
from explorer.analysis.scoring.decision import threshold_of
from explorer.cart.learn import Settings, class_weights
from explorer.compare.conversion import converted
from explorer.compare.encoding import Encoding, TooLargeError

_COUNTS = ("max_depth", "min_samples_split", "min_samples_leaf", "max_leaf_nodes")


@dataclass(frozen=True, eq=False, kw_only=True)
class Reference(Fit):
    """Its answers are scikit-learn's own, not those of the tree as we converted it."""

    model: Any
    encoding: Encoding

    @np.errstate(over="ignore", invalid="ignore")
    def predict(self, X: np.ndarray) -> np.ndarray:
        encoded = self.encoding.encode(X)  # it refuses what scikit-learn cannot take
        said = self.tree.predict(X) if threshold_of(self.tree) else self.model.predict(encoded)
        return np.exp(said) if self.prepared.recipe.log else said

    @cached_property
    def predicted(self) -> np.ndarray:
        return self.predict(self.prepared.sample.X)


def reference_or_reason(prepared: PreparedTable, settings: Settings) -> Reference | str:
    """scikit-learn's tree, or the sentence that stands in its place. Ours is shown either way."""
    try:
        return fit_reference(prepared, settings)
    except TooLargeError as error:
        return str(error)
    except MemoryError:
        return "scikit-learn ran out of memory on this table. Try a smaller max_depth."
    except Exception as error:
        return f"scikit-learn could not grow its tree ({type(error).__name__}: {error})"


@np.errstate(over="ignore", invalid="ignore")  # scikit-learn sums the values that stand for gaps
def fit_reference(prepared: PreparedTable, settings: Settings) -> Reference:
    prepared = prepared.split_for(settings)
    encoding = Encoding.best_for(prepared, settings)
    training = prepared.for_the_learner(prepared.training)
    estimator = DecisionTreeRegressor if prepared.regression else DecisionTreeClassifier
    model, X = estimator(**parameters(prepared, settings)), encoding.encode(training.X)
    started = time.perf_counter()
    model.fit(X, training.y, training.weights)
    seconds = time.perf_counter() - started
    del X
    tree = prepared.in_own_units(converted(model, encoding, training, settings))
    reference = Reference(prepared, settings, tree, seconds, model=model, encoding=encoding)
    _ = reference.predicted  # a test row may hold a value that it refuses
    return reference


def parameters(prepared: PreparedTable, settings: Settings) -> dict[str, Any]:
    """scikit-learn's nearest settings."""
    # It sets memory aside for max_leaf_nodes. No count beyond the rows changes the tree.
    most = len(prepared.train) + 1
    counts = {name: getattr(settings, name) for name in _COUNTS}
    native = Encoding.best_for(prepared, settings).native
    weights = class_weights(prepared.training, settings.class_weight)
    return {
        "criterion": settings.measure.sklearn_name,
        **{name: count and min(count, most) for name, count in counts.items()},
        "min_impurity_decrease": settings.min_impurity_decrease,
        "ccp_alpha": settings.ccp_alpha,
        **({"categorical_features": native} if native else {}),
        **({} if weights is None else {"class_weight": dict(enumerate(weights.tolist()))}),
        "random_state": 42,
    }
