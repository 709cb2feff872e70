"""How the first question and the boundary vary from one resample to the next."""

import math
from collections import defaultdict

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.cart.tree import Node, Tree
from explorer.draw.charts.quality import ranked_bars
from explorer.draw.figure import Figure, Trace, line
from explorer.draw.palette import ACCENT, Palette, translucent
from explorer.draw.regions.plane import Plane
from explorer.draw.regions.points import point_traces
from explorer.draw.regions.regions import shown_rows, steps_of
from explorer.text import words
from explorer.text.phrases import counted

_FAINT = translucent(ACCENT, 0.28)


def roots_figure(trees: list[Tree]) -> Figure:
    by_feature = defaultdict(list)
    for root in (tree.root for tree in trees):
        name = "no split" if root.is_leaf else root.tree.features[root.question.feature].name
        by_feature[name].append(root)
    names = sorted(by_feature, key=lambda name: -len(by_feature[name]))[:6]
    counts = np.array([len(by_feature[name]) for name in names])
    texts = [_variety(by_feature[name]) for name in names]
    return ranked_bars(names, counts, texts, f"root splits in {len(trees)} resamples")


def boundaries_figure(trees: list[Tree], fit: Fit, plane: Plane, palette: Palette) -> Figure:
    dots = [point_traces(fit, plane, palette, shown_rows(fit.prepared))[0] | {"opacity": 0.55}]
    if len(plane.axes) == 1:
        lines = [steps_of(plane.regions(tree), _FAINT, 2) for tree in trees]
    else:
        lines = [_boundary(tree, plane) for tree in trees]
    return plane.figure(dots + lines, fit.tree)


def _variety(roots: list[Node]) -> str:
    cuts = [root for root in roots if root.split is not None and math.isfinite(root.split)]
    if not cuts:
        return counted(len(roots), "time")
    cuts.sort(key=lambda root: root.question.threshold)
    feature = cuts[0].tree.features[cuts[0].question.feature]
    ends = dict.fromkeys(
        words.threshold_text(root.question, feature) for root in (cuts[0], cuts[-1])
    )
    return f"{counted(len(roots), 'time')}, at {' to '.join(ends)}"


def _boundary(tree: Tree, plane: Plane) -> Trace:
    """The stretches of edge that two regions with different predictions share."""
    regions = plane.regions(tree)
    boxes = np.array([box for box, _, _ in regions])
    values = np.array([leaf.value for _, leaf, _ in regions])
    path: tuple[list, list] = ([], [])
    for across, along in ((0, 1), (1, 0)):
        touching = boxes[:, None, across, 1] == boxes[None, :, across, 0]
        one, other = np.nonzero(touching & (values[:, None] != values))
        starts = np.maximum(boxes[one, along, 0], boxes[other, along, 0])
        stops = np.minimum(boxes[one, along, 1], boxes[other, along, 1])
        for at, start, stop in np.column_stack([boxes[one, across, 1], starts, stops]).tolist():
            if start < stop:
                path[across].extend([at, at, None])
                path[along].extend([start, stop, None])
    return line(*path, _FAINT)
