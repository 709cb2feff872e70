"""Tree Explorer: an exact, readable decision tree learner, and a reader for real tables."""

from explorer.cart.estimators import DecisionTree, DecisionTreeClassifier, DecisionTreeRegressor
from explorer.cart.tree import Node

__all__ = ["DecisionTree", "DecisionTreeClassifier", "DecisionTreeRegressor", "Node", "read_table"]
