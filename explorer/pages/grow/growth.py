"""A finished tree, replayed one split at a time."""

from dataclasses import dataclass

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.cart import prune
from explorer.cart.tree import Node


@dataclass(frozen=True, eq=False)
class Growth:
    fit: Fit
    order: list[int]  # the inner nodes, as they are split

    def split_at(self, step: int) -> Node | None:
        """Steps count from 1. At step 0 there is only the root."""
        return Node(self.fit.tree, self.order[step - 1]) if step else None

    def made_by(self, step: int) -> np.ndarray:
        return prune.only(self.fit.tree, self.order[:step])

    def after(self, step: int) -> Fit:
        return self.fit.cut(self.made_by(step))


def growth_of(fit: Fit) -> Growth:
    """Largest improvement first. The order does not change the finished tree."""
    return Growth(fit, prune.best_first(fit.tree, fit.tree.n_leaves))
