"""A tree's decision regions: the exact rectangle of every leaf, with the rows on top."""

from collections import defaultdict
from functools import cache
from itertools import islice

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.analysis.rules import leaf_rules, rule_of
from explorer.cart.tree import Node
from explorer.draw.figure import (
    Figure,
    Trace,
    hover,
    hovering,
    line,
    markers,
)
from explorer.draw.palette import ACCENT, GREY, MISTAKE, Palette, translucent
from explorer.draw.regions.plane import Box, Plane, Region
from explorer.text import words
from explorer.text.phrases import counted

MOST_HOVERED = 300  # the largest regions answer the mouse; slivers are only painted
MOST_REGIONS = 10_000  # about ten pixels each; of more, the smallest are merged
FEW = 60  # more regions than this are drawn with finer lines


def regions_figure(fit: Fit, plane: Plane, palette: Palette) -> Figure:
    tree, indices = fit.tree, np.arange(len(fit.tree.nodes))
    leaves = list(islice(leaf_rules(tree, plane.held), MOST_REGIONS + 1))
    if merged := len(leaves) > MOST_REGIONS:
        sizes = tree.nodes["n_samples"]
        kept = sizes > np.sort(sizes)[-MOST_REGIONS]
        leaves = list(leaf_rules(tree.cut(kept), plane.held))
        indices = indices[tree.survivors(kept)]
    regions = plane.regions_of(leaves)
    width = 3 if len(regions) <= FEW else 1.5
    steps = [steps_of(regions, GREY, width)] if len(plane.axes) == 1 else []
    regions.sort(key=lambda region: -_area(region[0]))
    bars = _bars(regions[:MOST_HOVERED], palette)
    bars["customdata"] = indices[bars["customdata"]]
    shown = plane.figure([bars, *points(fit, plane, palette), *steps], tree)
    shown["layout"]["shapes"] = _painted(regions[MOST_HOVERED:], palette)
    if merged:
        shown["layout"]["xaxis"]["title"]["text"] += "  <i>(smallest regions merged)</i>"
    return shown


def points(fit: Fit, plane: Plane, palette: Palette) -> list[Trace]:
    """Training rows are dots, the others diamonds, and mistakes are ringed."""
    prepared, (x, y) = fit.prepared, plane.positions
    truth, predicted = prepared.sample.y[plane.rows], fit.predicted[plane.rows]
    held_out = plane.held_out
    size = 6 if len(plane.rows) < 400 else 4
    named = cache(lambda value: hover(words.answer(fit.tree, value)))
    traces = []
    for name, chosen, symbol in (("train", ~held_out, "circle"), ("test", held_out, "diamond")):
        marker = {"symbol": symbol, "size": size + 2 * (name == "test")}
        marker["color"] = [palette.hue(value) for value in truth[chosen].tolist()]
        marker["line"] = {"width": 0.7 * (name == "test"), "color": "#1f2430"}
        text = [
            f"{plane.captions[i]}<br>Actual: {named(truth[i])}<br>Predicted: {named(predicted[i])}"
            for i in np.flatnonzero(chosen).tolist()
        ]
        traces.append(markers(name, x[chosen], y[chosen], marker) | hovering(text))
    if not prepared.regression:
        wrong = truth != predicted
        ring = {"symbol": "circle-open", "size": size + 6, "color": MISTAKE, "line": {"width": 1.2}}
        traces.append(markers("misclassified", x[wrong], y[wrong], ring))
    return traces


def highlighted(regions: Figure, fit: Fit, plane: Plane, node: Node) -> Figure:
    """The figure with a node's region outlined, and the points outside the node dimmed."""
    if node.parent is None:
        return regions
    inside = node.holds(fit.leaves[plane.rows])
    wrong = fit.predicted[plane.rows] != fit.prepared.sample.y[plane.rows]
    members = {"train": ~plane.held_out, "test": plane.held_out, "misclassified": wrong}
    traces = [
        trace | {"selectedpoints": np.flatnonzero(inside[members[trace["name"]]])}
        if trace.get("name") in members
        else trace
        for trace in regions["data"]
    ]
    in_slice = all(
        ancestor.question.branches(np.array([plane.held[ancestor.question.feature]])) == branch
        for ancestor, branch in node.steps()
        if ancestor.question.feature in plane.held
    )
    return with_outline(regions | {"data": traces}, plane, node, "solid" if in_slice else "dot")


def with_outline(regions: Figure, plane: Plane, node: Node, dash: str) -> Figure:
    outline = outlines(plane.boxes(rule_of(node)), ACCENT, 3, dash) | {"name": "selection"}
    return regions | {"data": [*regions["data"], outline]}


def with_row(regions: Figure, plane: Plane, row: np.ndarray, answer: float) -> Figure:
    values = [*row[list(plane.axes)], answer]
    x, y = (plane.scales[i].place(np.array([values[i]])) for i in (0, 1))
    star = {"symbol": "star", "size": 19, "color": ACCENT, "line": {"width": 1, "color": "#fff"}}
    x, y = (np.clip(at, s.low, s.end) for at, s in zip((x, y), plane.scales, strict=True))
    marker = markers("this row", x, y, star) | {"cliponaxis": False}
    return regions | {"data": [*regions["data"], marker]}


def outlines(boxes: list[Box], colour: str, width: float, dash: str = "solid") -> Trace:
    x = [at for (left, right), _ in boxes for at in (left, right, right, left, left, None)]
    y = [at for _, (bottom, top) in boxes for at in (bottom, bottom, top, top, bottom, None)]
    return line(x, y, colour, width, dash)


def steps_of(regions: list[Region], colour: str, width: float) -> Trace:
    """The prediction along one feature."""
    flats = sorted((box[0], leaf.value) for box, leaf, _ in regions)
    x = [at for span, _ in flats for at in span]
    return line(x, [value for _, value in flats for _ in (0, 1)], colour, width)


def _bars(regions: list[Region], palette: Palette) -> Trace:
    """Bars rather than shapes: they are quick, and they report hovers and clicks."""
    (left, right), (bottom, top) = np.array([box for box, _, _ in regions]).transpose(1, 2, 0)
    text = {
        leaf: hover(
            f"{words.answer(leaf.tree, leaf.value)} ({counted(leaf.n_samples, 'row')})",
            *words.rule_parts(rule, leaf.tree.features)[-12:],
        )
        for leaf, rule in {leaf: rule for _, leaf, rule in regions}.items()
    }
    marker = {"color": [palette.fill(leaf) for _, leaf, _ in regions]}
    return {
        "type": "bar",
        "name": "regions",
        "x": left,
        "offset": 0,
        "width": right - left,
        "base": bottom,
        "y": top - bottom,
        "customdata": [leaf.index for _, leaf, _ in regions],
        "marker": marker
        | {"line": {"width": 0.7 * (len(regions) <= FEW), "color": translucent(GREY, 0.6)}},
    } | hovering([text[leaf] for _, leaf, _ in regions])


def _painted(regions: list[Region], palette: Palette) -> list[dict]:
    """One path for each colour, however many rectangles it has."""
    paths, fill = defaultdict(list), cache(palette.fill)
    for ((left, right), (bottom, top)), leaf, _ in regions:
        paths[fill(leaf)].append(f"M{left},{bottom}H{right}V{top}H{left}Z")
    shape = {"type": "path", "layer": "below", "line": {"width": 0}}
    return [
        shape | {"path": "".join(parts), "fillcolor": colour} for colour, parts in paths.items()
    ]


def _area(box: Box) -> float:
    (left, right), (bottom, top) = box
    return (right - left) * (top - bottom)
