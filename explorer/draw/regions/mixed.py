"""Under missing="fractional", the parts of a plane where a gap sends a row to several leaves."""

from itertools import pairwise

import numpy as np

from explorer.cart.tree import Tree
from explorer.draw.regions.plane import Box, Plane, reaches_one_leaf

MOST_EDGES = 62  # along an axis


def mixed_regions(plane: Plane, tree: Tree) -> list[tuple[Box, float]]:
    """Boxes, each with the answer that its leaves give together."""
    if not tree.fractional:
        return []
    across, up, rows = plane.grid([tree], MOST_EDGES)
    boxes = [(x, y) for y in pairwise(up.tolist()) for x in pairwise(across.tolist())]
    mixed = np.flatnonzero(~reaches_one_leaf(tree, rows))
    return list(zip([boxes[i] for i in mixed], tree.predict(rows)[mixed].tolist(), strict=True))
