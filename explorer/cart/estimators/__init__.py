"""The learner behind scikit-learn's estimator interface."""

# Models pickled by version 1.0 look for their classes here.
from explorer.cart.estimators.trees import DecisionTreeClassifier, DecisionTreeRegressor

__all__ = ["DecisionTreeClassifier", "DecisionTreeRegressor"]
