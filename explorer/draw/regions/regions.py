"""A tree's decision regions: the exact rectangle of every leaf, with the rows on top."""

from collections import defaultdict
from functools import cache

import numpy as np

from explorer.analysis.prepared import Fit, PreparedTable
from explorer.cart.tree import Node
from explorer.draw.figure import Figure, Trace, hover, hovering, line, markers, plotted
from explorer.draw.palette import ACCENT, GREY, Palette, translucent
from explorer.draw.regions.best_slice import largest_splits
from explorer.draw.regions.leaf_map import LeafMap, has_room_for_label
from explorer.draw.regions.mixed import mixed_regions
from explorer.draw.regions.plane import Box, Plane, Region
from explorer.draw.regions.points import Layout, leaf_points, point_traces
from explorer.text import words

MOST_HOVERED = 300  # the largest regions answer the mouse; slivers are only painted
MOST_REGIONS = 5_000  # about twenty pixels each; of more, the smallest are merged
FEW = 60  # more regions than this are drawn with finer lines
FEWEST_SELECTED = 100  # points of a selected node, if it has so many rows
LETTER_WIDTH = 10  # in the map's units, with enough to spare for a narrow chart


def regions_figure(fit: Fit, layout: Layout, palette: Palette) -> Figure:
    tree, indices = fit.tree, np.arange(len(fit.tree.nodes))
    regions = layout.regions(tree, MOST_REGIONS + 1)
    if merged := len({leaf for _, leaf, _ in regions}) > MOST_REGIONS:
        top, indices = largest_splits(tree, MOST_REGIONS)
        regions = layout.regions(top)
    width = 3 if len(regions) <= FEW else 1.5
    extras = [steps_of(regions, GREY, width)] if len(layout.axes) == 1 else []
    regions.sort(key=lambda region: -_area(region[0]))
    bars = _bars(regions[:MOST_HOVERED], palette)
    bars["customdata"] = indices[bars["customdata"]].tolist()
    if isinstance(layout, LeafMap):
        bars["marker"]["line"]["width"] = 1 if len(regions) <= FEW else 0.5
        bars |= _labels(regions[:MOST_HOVERED])
    points = point_traces(fit, layout, palette, leaf_points(fit, layout, shown_rows(fit.prepared)))
    shown = layout.figure([bars, *points, *extras], tree)
    fill = cache(palette.fill)
    painted = [(box, fill(leaf)) for box, leaf, _ in regions[MOST_HOVERED:]]
    if isinstance(layout, Plane):
        mixed = mixed_regions(layout, tree)
        painted += [(box, translucent(palette.hue(answer), 0.2)) for box, answer in mixed]
    shown["layout"]["shapes"] = _painted(painted)
    if merged:
        note = {"text": "<i>smallest regions merged</i>", "showarrow": False, "x": 1, "y": 0}
        shown["layout"]["annotations"] = [note | {"xref": "paper", "yref": "paper"}]
    return shown


def shown_rows(prepared: PreparedTable) -> np.ndarray:
    return plotted(np.arange(len(prepared.sample.y)))


def highlighted(regions: Figure, fit: Fit, layout: Layout, node: Node, palette: Palette) -> Figure:
    """The figure with a node's region outlined, its own points on top, and the others dimmed."""
    if node.parent is None:
        return regions
    reached = (
        node.fractions(fit.prepared.sample.X) if fit.tree.fractional else node.holds(fit.leaves)
    )
    own, shown = np.flatnonzero(reached), shown_rows(fit.prepared)
    rows = np.intersect1d(own, shown)
    if len(rows) < FEWEST_SELECTED:
        rows = np.union1d(rows, plotted(own, FEWEST_SELECTED))
    dimmed = {"rows": {"opacity": 0.2}, "rows stacked": {"visible": False}}
    traces = [trace | dimmed.get(trace.get("name"), {}) for trace in regions["data"]]
    outline = outlines(layout.boxes_of(node), ACCENT, 3) | {"name": "selection"}
    points = point_traces(fit, layout, palette, leaf_points(fit, layout, rows), "selected rows")
    return regions | {"data": [*traces, outline, *points]}


def with_row(regions: Figure, plane: Plane, row: np.ndarray, answer: float) -> Figure:
    values = [*row[list(plane.axes)], answer]
    x, y = (plane.scales[i].place(np.array([values[i]])) for i in (0, 1))
    star = {"symbol": "star", "size": 19, "color": ACCENT, "line": {"width": 1, "color": "#fff"}}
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
    (left, right), (bottom, top) = np.reshape([box for box, _, _ in regions], (-1, 2, 2)).transpose(
        1, 2, 0
    )
    text = {
        leaf: hover(
            f"{words.answer(leaf.tree, leaf.value)} ({words.rows_text(leaf)})",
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


def _labels(regions: list[Region]) -> Trace:
    """On the map, each leaf's answer, with its rows where there is ample room."""
    texts = []
    for ((left, right), (bottom, top)), leaf, _ in regions:
        answer = words.answer(leaf.tree, leaf.value)
        full = f"{answer} · {words.rows_text(leaf)}"
        text = full if len(full) * LETTER_WIDTH <= right - left else answer
        has_room = has_room_for_label(np.array(right - left), np.array(top - bottom))
        texts.append(hover(text) if has_room else "")
    return {"text": texts, "textposition": "inside", "insidetextanchor": "end", "textangle": 0}


def _painted(boxes: list[tuple[Box, str]]) -> list[dict]:
    """One path for each colour, however many rectangles it has."""
    paths = defaultdict(list)
    for ((left, right), (bottom, top)), colour in boxes:
        paths[colour].append(f"M{left},{bottom}H{right}V{top}H{left}Z")
    shape = {"type": "path", "layer": "below", "line": {"width": 0}}
    return [
        shape | {"path": "".join(parts), "fillcolor": colour} for colour, parts in paths.items()
    ]


def _area(box: Box) -> float:
    (left, right), (bottom, top) = box
    return (right - left) * (top - bottom)
