"""Which nodes of a large tree are drawn. The rest are folded into stubs."""

import heapq
from collections.abc import Collection

import numpy as np

from explorer.cart.tree import Node, Tree

MOST_BRANCHES = 16


def top_splits(tree: Tree, most: int, deepest: float = float("inf")) -> list[int]:
    """The splits with the most rows, until they add `most` boxes side by side."""
    splits, waiting = [], [(0.0, 0)]
    while waiting and most > 0:
        node = Node(tree, heapq.heappop(waiting)[1])
        if not node.is_leaf and node.depth < deepest:
            splits.append(node.index)
            children = drawn_children(node)
            most -= len(children) - 1
            for child in children:
                heapq.heappush(waiting, (-child.n_samples, child.index))
    return splits


def drawn_children(node: Node, pinned: Collection[int] = ()) -> list[Node]:
    """The largest, and the pinned ones, in the order of their branches."""
    nodes = node.tree.nodes
    children = nodes["first_child"][node.index] + np.arange(nodes["n_children"][node.index])
    largest = children[np.argsort(-nodes["n_samples"][children], kind="stable")[:MOST_BRANCHES]]
    drawn = {*largest.tolist(), *set(pinned).intersection(children.tolist())}
    return [Node(node.tree, index) for index in sorted(drawn)]


def drawn_nodes(tree: Tree, unfolded: Collection[int], pinned: Collection[int]) -> list[Node]:
    """Parents come before their children."""
    nodes = [tree.root]
    for node in nodes:
        if node.index in unfolded:
            nodes += drawn_children(node, pinned)
    return nodes
