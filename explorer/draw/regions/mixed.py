"""Under missing="fractional", the parts of a plane where a gap sends a row to several leaves."""

from itertools import pairwise

import numpy as np

from explorer.cart.tree import Tree
from explorer.draw.regions.plane import Box, Plane, reaches_one_leaf
from explorer.draw.scale import Scale, Span

MOST_CUTS = 60  # along an axis; of more, those of the largest nodes


def mixed_regions(plane: Plane, tree: Tree) -> list[tuple[Box, float]]:
    """Boxes, each with the answer that its leaves give together."""
    if not tree.fractional:
        return []
    stretches = [_stretches(tree, index, plane.scales[i]) for i, index in enumerate(plane.axes)]
    upright = plane.scales[1]
    across, up = (*stretches, [((upright.low, upright.end), 0.0)])[:2]
    cells = [(x, y) for x in across for y in up]
    rows = np.empty((len(cells), len(tree.features)))
    rows[:, list(plane.held)] = list(plane.held.values())
    for i, index in enumerate(plane.axes):
        rows[:, index] = [cell[i][1] for cell in cells]
    mixed = np.flatnonzero(~reaches_one_leaf(tree, rows)).tolist()
    answers = tree.predict(rows)[mixed].tolist()
    return [((cells[i][0][0], cells[i][1][0]), a) for i, a in zip(mixed, answers, strict=True)]


def _stretches(tree: Tree, feature: int, scale: Scale) -> list[tuple[Span, float]]:
    """The spans of an axis that no split divides, each with a value that lies in it."""
    if scale.codes:
        stretches = [((i - 0.5, i + 0.5), float(code)) for i, code in enumerate(scale.codes)]
    else:
        splits = tree.nodes[tree.is_inner & (tree.nodes["feature"] == feature)]
        cuts = splits["threshold"][np.argsort(-splits["n_samples"])[:MOST_CUTS]]
        edges = np.unique(np.clip([-np.inf, *cuts, np.inf], scale.low, scale.high)).tolist()
        stretches = [((low, high), high) for low, high in pairwise(edges)]
    return stretches + [((scale.high, scale.end), np.nan)] * scale.feature.has_missing
