"""Tree Explorer: an exact, readable decision tree learner, and a reader for real tables."""

from explorer.cart.estimators.forests import RandomForestClassifier, RandomForestRegressor
from explorer.cart.estimators.trees import (
    DecisionTree,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
)
from explorer.cart.tree import Node
from explorer.data.read import read_table

__all__ = [
    "DecisionTree",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "Node",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "read_table",
]
