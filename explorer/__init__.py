"""Tree Explorer: an exact, readable decision tree learner, and a reader for real tables."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from explorer.cart.estimators.boosters import GradientBoostingClassifier, GradientBoostingRegressor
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
    from explorer.export.saved.model import load, rules, to_sql

__all__ = [
    "DecisionTree",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "Node",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "load",
    "read_table",
    "report",
    "rules",
    "to_sql",
]
_ON_DEMAND = {"report": "report.from_model"} | dict.fromkeys(
    ["load", "rules", "to_sql"], "saved.model"
)


def __getattr__(name: str) -> Any:
    """The libraries that exports need load only when one is asked for."""
    if name not in _ON_DEMAND:
        raise AttributeError(f"module 'explorer' has no attribute {name!r}")
    return getattr(import_module(f"explorer.export.{_ON_DEMAND[name]}"), name)
