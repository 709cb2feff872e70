"""Which nodes of a large tree are drawn. The rest are folded into stubs."""

import heapq
from collections.abc import Collection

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
    children = node.children
    largest = sorted(children, key=lambda child: -child.n_samples)[:MOST_BRANCHES]
    drawn = {*(child.index for child in largest), *pinned}
    return [child for child in children if child.index in drawn]


def drawn_nodes(tree: Tree, unfolded: Collection[int], pinned: Collection[int]) -> list[Node]:
    """Parents come before their children."""
    nodes = [tree.root]
    for node in nodes:
        if node.index in unfolded:
            nodes += drawn_children(node, pinned)
    return nodes
