"""A map of a tree's leaves, for trees that no plane can show. Area stands for training rows."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from explorer.analysis.prepared import Fit, PreparedTable
from explorer.analysis.rules import leaf_rules
from explorer.cart.tree import Node, Tree
from explorer.draw.figure import Figure, Trace, figure, spread
from explorer.draw.regions.plane import Box, Region, reaches_one_leaf

WIDTH, HEIGHT = 500.0, 240.0  # about the chart's pixels on a laptop
PADDING, LABEL_HEIGHT, LABEL_WIDTH = 3.0, 17.0, 26.0


@dataclass(frozen=True, eq=False)
class LeafMap:
    """Each split cuts its node's rectangle across the longer side, so a deeper tree only adds cuts.

    It answers the same questions as a `Plane`, and is drawn by the same code.
    """

    prepared: PreparedTable
    axes: tuple[int, ...] = ()

    def positions(self, fit: Fit, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row is scattered within its leaf, below the leaf's label."""
        boxes = _boxes(fit.tree)[fit.leaves[rows]]
        low, high = boxes[:, :, 0].T, boxes[:, :, 1].T
        high[1] -= LABEL_HEIGHT * has_room_for_label(*(high - low))
        reach = np.maximum((high - low) / 2 - PADDING, (high - low) / 4)
        x, y = ((low + high) / 2 + spread(rows) * reach).round(2)
        return x, y

    def over_own_leaf(self, fit: Fit, rows: np.ndarray) -> np.ndarray:
        return reaches_one_leaf(fit.tree, self.prepared.sample.X[rows])

    def boxes_of(self, node: Node) -> list[Box]:
        return [_box(_boxes(node.tree), node)]

    def regions(self, tree: Tree, most: int | None = None) -> list[Region]:
        boxes = _boxes(tree)
        return [(_box(boxes, leaf), leaf, rule) for leaf, rule in islice(leaf_rules(tree), most)]

    def figure(self, traces: list[Trace], tree: Tree) -> Figure:
        x, y = ({"range": [0, end], "visible": False} for end in (WIDTH, HEIGHT))
        return figure(
            traces,
            xaxis=x,
            yaxis=y,
            barmode="overlay",
            uirevision="map",
            margin=dict.fromkeys("lrtb", 2),
            uniformtext={"mode": "hide", "minsize": 11},  # a label is never shrunk to fit
        )


def has_room_for_label(width: np.ndarray, height: np.ndarray) -> np.ndarray:
    return (width >= LABEL_WIDTH) & (height >= 1.8 * LABEL_HEIGHT)


def _box(boxes: np.ndarray, node: Node) -> Box:
    (left, right), (bottom, top) = boxes[node.index].tolist()
    return (left, right), (bottom, top)


def _boxes(tree: Tree) -> np.ndarray:
    """Per node, ((left, right), (bottom, top)). First branches lie to the left, or on top."""
    nodes = tree.nodes
    sizes, parents = tree.sizes * 1.0, nodes["parent"]
    before = np.cumsum(sizes) - sizes  # siblings stand side by side
    before -= before[nodes["first_child"][parents]]
    family = np.bincount(parents[1:], sizes[1:], len(nodes))[parents[1:]]
    shares = np.zeros((len(nodes), 2))
    shares[1:] = np.column_stack([before, before + sizes])[1:] / family[:, None]

    boxes = np.empty((len(nodes), 2, 2))
    boxes[0] = (0, WIDTH), (0, HEIGHT)
    for level in tree.levels:
        outer, share = boxes[parents[level]], shares[level]
        width, height = np.diff(outer).transpose(1, 0, 2)
        wide = width >= height
        boxes[level, 0] = np.where(wide, outer[:, 0, :1] + share * width, outer[:, 0])
        boxes[level, 1] = np.where(wide, outer[:, 1], outer[:, 1, 1:] - share[:, ::-1] * height)
    return boxes
