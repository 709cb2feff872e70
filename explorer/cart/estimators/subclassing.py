"""Check a subclass's `_impurity` and `_leaf_value`, and put them to work."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

import numba
import numpy as np

from explorer.cart.criteria import Criterion
from explorer.cart.engine.compiling.hooks import call_hook, with_hook
from explorer.cart.tree import Tree


def as_criterion(impurity: Any, regression: bool) -> Criterion:
    """A subclass's `_impurity`, static or not."""
    function = _without_self(impurity.__func__) if inspect.ismethod(impurity) else impurity
    try:
        return with_hook(function, regression)
    except numba.core.errors.NumbaError as error:
        raise TypeError(
            "_impurity must be a plain function of the statistics that Numba can compile: "
            "arithmetic, loops and NumPy, with no use of self."
        ) from error


def check_finite(criterion: Criterion, tree: Tree) -> None:
    """The search passes over a NaN in silence. Pure nodes are where a formula most often fails."""
    pure_nodes = () if tree.classes is None else np.eye(len(tree.classes))
    with np.errstate(all="ignore"):
        values = [call_hook(criterion.hook, counts) for counts in pure_nodes]
    if not np.isfinite([*values, tree.nodes["impurity"].sum()]).all():
        raise ValueError("_impurity must return a finite number, even where a count is 0.")


def set_values(leaf_value: Callable[[np.ndarray], float], tree: Tree) -> None:
    values = [leaf_value(stats) for stats in tree.stats]
    if tree.classes is not None and not set(values) <= set(range(len(tree.classes))):
        raise ValueError("_leaf_value must return a position in the class counts.")
    tree.nodes["value"] = values


@cache
def _without_self(method: Any) -> Callable[[np.ndarray], float]:
    compiled = numba.njit(method, error_model="numpy")
    return lambda stats: compiled(None, stats)
