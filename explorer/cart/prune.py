"""Make a grown tree smaller. Each method only chooses which splits to keep, for `Tree.cut`."""

import heapq
from collections.abc import Callable, Sequence
from statistics import NormalDist

import numpy as np

from explorer.cart.engine.links import join_links, no_links
from explorer.cart.features import Sample
from explorer.cart.tree import Tree

Loss = Callable[[np.ndarray], np.ndarray]

# An alpha read from a pruning path must prune its own step, whoever's rounding produced it.
ROUNDING = 1e-9


def best_first(tree: Tree, max_leaves: int, forced: Sequence[int] = ()) -> list[int]:
    """The splits that fit in `max_leaves` leaves, always taking the largest decrease next.

    The splits listed as `forced` come before any other, however many leaves they make.
    """
    nodes, decreases = tree.nodes, tree.decreases
    # Rounded, so that equal decreases go in the order of the nodes.
    priority = -np.round(decreases / (decreases.max() or 1.0), 11)
    priority[list(forced)] = -np.inf
    max_leaves = max(max_leaves, 1 + (nodes["n_children"][list(forced)] - 1).sum())
    order, n_leaves, waiting = [], 1, [(0.0, 0)]
    while waiting and n_leaves < max_leaves:
        index = heapq.heappop(waiting)[1]
        first, count = int(nodes["first_child"][index]), int(nodes["n_children"][index])
        if count and n_leaves + count - 1 <= max_leaves:
            order.append(index)
            n_leaves += count - 1
            for child in range(first, first + count):
                heapq.heappush(waiting, (priority[child], child))
    return order


def only(tree: Tree, splits: list[int]) -> np.ndarray:
    keep = np.zeros(len(tree.nodes), bool)
    keep[splits] = True
    return keep


def pruning_alphas(tree: Tree, forced: Sequence[int] = ()) -> np.ndarray:
    """Cost-complexity pruning: for each node, the alpha at which its split goes.

    alpha = impurity that a branch removes ÷ leaves that it adds
    """
    return _links(tree, forced)["alpha"].copy()


def weakest_links(tree: Tree) -> tuple[np.ndarray, np.ndarray]:
    """The pruning path: each alpha at which a branch goes, and the tree's impurity after it."""
    links = _links(tree)
    links = links[links["added"] > 0]
    links = links[np.argsort(links["alpha"])]
    leaves = ~tree.is_inner
    grown = np.average(tree.nodes["impurity"][leaves], weights=tree.nodes["weight"][leaves])
    return np.append(0.0, links["alpha"]), grown + np.append(0.0, links["removed"]).cumsum()


def _links(tree: Tree, forced: Sequence[int] = ()) -> np.ndarray:
    links, decreases = no_links(len(tree.nodes)), tree.decreases
    decreases[list(forced)] = np.inf  # such a split never goes, and so takes none below with it
    join_links(tree.nodes, decreases, links)
    return links


def stronger_than(alphas: np.ndarray, ccp_alpha: float) -> np.ndarray:
    """The splits that survive `ccp_alpha`. Zero prunes nothing, not even a split of no gain."""
    return (alphas > ccp_alpha * (1 + ROUNDING)) | (ccp_alpha == 0)


def reduced_error(tree: Tree, validation: Sample, loss: Loss) -> np.ndarray:
    """Keep a split only if it does better than a leaf on validation rows."""
    return cheaper_than_leaves(tree, losses_as_leaf(tree, validation, loss))


def pessimistic(tree: Tree, confidence: float) -> np.ndarray:
    """C4.5's pruning: charge each leaf for the mistakes that it may well make on new rows."""
    weights = tree.nodes["weight"]
    mistakes = (weights - tree.stats.max(axis=1)).clip(0)
    return cheaper_than_leaves(tree, likely_mistakes(weights, mistakes, confidence))


def likely_mistakes(n: np.ndarray, mistakes: np.ndarray, confidence: float) -> np.ndarray:
    """n × the upper limit of the error rate, for leaves of weight n that make these mistakes."""
    z = NormalDist().inv_cdf(1 - confidence)
    rate = ((mistakes.clip(1) + 0.5) / n).clip(max=1)
    margin = z * np.sqrt(rate * (1 - rate) / n + (z / n) ** 2 / 4)
    by_wilson = n * (rate + z * z / (2 * n) + margin) / (1 + z * z / n)
    if_none = n * (1 - confidence ** (1 / n))
    return if_none + (by_wilson - if_none) * mistakes.clip(max=1)  # in between, below one mistake


def cheaper_than_leaves(tree: Tree, as_leaf: np.ndarray) -> np.ndarray:
    """Working upwards, keep a split only if its pruned branches cost less than a leaf."""
    as_split, keep = np.zeros(len(as_leaf)), tree.is_inner
    for level in reversed([np.array([0]), *tree.levels]):
        keep[level] &= as_split[level] < as_leaf[level] * (1 - ROUNDING)
        if level[0]:
            best = np.where(keep[level], as_split[level], as_leaf[level])
            np.add.at(as_split, tree.nodes["parent"][level], best)
    return keep


def losses_as_leaf(tree: Tree, sample: Sample, loss: Loss) -> np.ndarray:
    """For every node, the weighted loss of the rows that reach it, were it a leaf."""
    losses, row_weights = np.zeros(len(tree.nodes)), sample.row_weights
    values, parents = tree.nodes["value"].copy(), tree.nodes["parent"].astype(np.intp)
    for rows, reached, shares in tree.arrivals(sample.X):
        order = np.argsort(reached)  # neighbours then climb through the same memory
        reached, y, weights = (
            reached[order],
            sample.y[rows[order]],
            (shares * row_weights[rows])[order],
        )
        while len(reached):  # each row climbs from its leaf to the root
            np.add.at(losses, reached, weights * loss(values[reached] - y))
            reached = parents[reached]
            if reached.min() < 0:
                below_root = reached >= 0
                reached, y, weights = reached[below_root], y[below_root], weights[below_root]
    return losses
