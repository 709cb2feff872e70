"""Make a grown tree smaller. Each method only chooses which splits to keep, for `Tree.cut`."""

import heapq

import numpy as np

from explorer.cart.tree import Tree

# An alpha read from a pruning path must prune its own step, whoever's rounding produced it.
ROUNDING = 1e-9


def best_first(tree: Tree, max_leaves: int) -> list[int]:
    """The splits that fit in `max_leaves` leaves, always taking the largest decrease next."""
    nodes, decreases = tree.nodes, tree.decreases
    # Rounded, so that equal decreases go in the order of the nodes.
    priority = -np.round(decreases / (decreases.max() or 1.0), 11)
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


def weakest_links(tree: Tree) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Cost-complexity pruning: the alpha at which each split goes, and the path's two columns.

        alpha = impurity that a branch removes ÷ leaves that it adds

    A split that is stronger than the one above it cannot go first, so the two go together as one
    link. Working upwards, each node absorbs such links until none below it is stronger.
    """
    parents, n_children = tree.nodes["parent"].tolist(), tree.nodes["n_children"].tolist()
    decreases, alphas = tree.decreases.tolist(), np.zeros(len(parents))
    below: dict[int, list[tuple[float, float, int]]] = {}  # heaps of links, strongest first
    for index in np.flatnonzero(tree.is_inner)[::-1].tolist():
        links = below.pop(index, [])
        removed, added = decreases[index], n_children[index] - 1
        while links and -links[0][0] >= removed / added:
            _, also_removed, also_added = heapq.heappop(links)
            removed, added = removed + also_removed, added + also_added
        alphas[index] = removed / added
        heapq.heappush(links, (-removed / added, removed, added))
        fewer, more = sorted((below.get(parents[index], []), links), key=len)
        for link in fewer:
            heapq.heappush(more, link)
        below[parents[index]] = more

    steps = np.array([(0.0, 0.0, 0), *sorted(below.get(-1, []), reverse=True)])
    leaves = tree.nodes[~tree.is_inner]
    grown = np.average(leaves["impurity"], weights=leaves["n_samples"])
    return tree.passed_down(alphas, np.minimum), np.abs(steps[:, 0]), grown + steps[:, 1].cumsum()


def stronger_than(alphas: np.ndarray, ccp_alpha: float) -> np.ndarray:
    """The splits that survive `ccp_alpha`. Zero prunes nothing, not even a split of no gain."""
    return (alphas > ccp_alpha * (1 + ROUNDING)) | (ccp_alpha == 0)


def reduced_error(tree: Tree, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Working upwards, keep a split only if it does better than a leaf on validation rows."""
    as_leaf = losses_as_leaf(tree, X, y)
    as_split, keep = np.zeros(len(as_leaf)), tree.is_inner
    for level in reversed([np.array([0]), *tree.levels]):
        keep[level] &= as_split[level] < as_leaf[level] * (1 - ROUNDING)
        if level[0]:
            best = np.where(keep[level], as_split[level], as_leaf[level])
            np.add.at(as_split, tree.nodes["parent"][level], best)
    return keep


def losses_as_leaf(tree: Tree, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For every node, its mistakes or squared error on the rows that reach it, were it a leaf."""
    losses, reached = np.zeros(len(tree.nodes)), tree.apply(X)
    values, parents = tree.nodes["value"].copy(), tree.nodes["parent"].astype(np.intp)
    while len(reached):  # each row climbs from its leaf to the root
        error = values[reached] - y
        np.add.at(losses, reached, error**2 if tree.classes is None else (error != 0) * 1.0)
        below_root = reached > 0
        reached, y = parents[reached[below_root]], y[below_root]
    return losses
