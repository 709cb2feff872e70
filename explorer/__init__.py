"""Tree Explorer: an exact, readable decision tree learner, and a reader for real tables."""

from typing import TYPE_CHECKING, Any

from explorer.cart.estimators.forests import RandomForestClassifier, RandomForestRegressor
from explorer.cart.estimators.trees import (
    DecisionTree,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
)
from explorer.cart.tree import Node
from explorer.data.read import read_table

if TYPE_CHECKING:
    from explorer.export.report.from_model import report

__all__ = [
    "DecisionTree",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "Node",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "read_table",
    "report",
]


def __getattr__(name: str) -> Any:
    """The report's drawing libraries load only when it is asked for."""
    if name != "report":
        raise AttributeError(f"module 'explorer' has no attribute {name!r}")
    from explorer.export.report.from_model import report

    return report
