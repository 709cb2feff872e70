"""Cost-complexity pruning in one pass up the tree, with a heap of links below each node."""

import numpy as np

from explorer.cart.engine.compiling.jit import kernel, step

NO_LINK = -1
# A link is a split together with the splits below it that must go when it goes.
LINK = np.dtype(
    [
        ("alpha", "f8"),
        ("removed", "f8"),  # the impurity that its splits remove
        ("added", "i4"),  # the leaves that they add; 0 once another link has absorbed it
        ("below", "i4"),  # the top of the heap of links under this node: the strongest
        ("left", "i4"),  # its two parts of the heap that it is in
        ("right", "i4"),
    ]
)


@kernel
def join_links(nodes: np.ndarray, decreases: np.ndarray, links: np.ndarray) -> None:
    """A split that is stronger than the one above it cannot go first, so the two go together.

    Working upwards, each node absorbs such links until none below it is stronger.
    """
    for index in range(len(nodes) - 1, -1, -1):
        node, link = nodes[index], links[index]
        if node["n_children"] == 0:
            continue
        removed, added, top = decreases[index], node["n_children"] - 1, link["below"]
        while top != NO_LINK and links[top]["alpha"] >= removed / added:
            removed, added = removed + links[top]["removed"], added + links[top]["added"]
            links[top]["added"] = 0
            top = _merged(links[top]["left"], links[top]["right"], links)
        link["alpha"], link["removed"], link["added"] = removed / added, removed, added
        if index:
            above = links[node["parent"]]
            above["below"] = _merged(above["below"], _merged(top, index, links), links)
    for index in range(1, len(nodes)):  # no split outlasts the one above it
        links[index]["alpha"] = min(links[index]["alpha"], links[nodes[index]["parent"]]["alpha"])


def no_links(n_nodes: int) -> np.ndarray:
    return np.full(n_nodes, np.array((0, 0, 0, NO_LINK, NO_LINK, NO_LINK), LINK))


@step
def _merged(one: int, other: int, links: np.ndarray) -> int:
    """The top of two skew heaps made into one."""
    top = last = NO_LINK
    while one != NO_LINK or other != NO_LINK:
        if one == NO_LINK or (other != NO_LINK and links[other]["alpha"] > links[one]["alpha"]):
            one, other = other, one
        if last == NO_LINK:
            top = one
        else:
            links[last]["left"] = one
        if other == NO_LINK:
            break
        last, one = one, links[one]["right"]
        links[last]["right"] = links[last]["left"]
    return top
