"""Only the learner gets a target's log. Trees answer, and are scored, in its own units."""

from dataclasses import dataclass, fields, replace

import numpy as np

from explorer.cart.tree import Tree


@dataclass(frozen=True, eq=False, repr=False)
class LogTree(Tree):
    """Its impurities and `stats` are of logs, but its values are not."""


def unlogged(tree: Tree) -> LogTree:
    own = {each.name: getattr(tree, each.name) for each in fields(Tree)}
    own["centre"] = "geometric mean" if tree.centre == "mean" else tree.centre
    return replace(LogTree(**own), nodes=_with_values(tree, np.exp))


def as_grown(tree: Tree) -> Tree:
    """With the values that the learner gave it."""
    return replace(tree, nodes=_with_values(tree, np.log)) if isinstance(tree, LogTree) else tree


def _with_values(tree: Tree, change: np.ufunc) -> np.ndarray:
    nodes = tree.nodes.copy()
    nodes["value"] = change(nodes["value"])
    return nodes
