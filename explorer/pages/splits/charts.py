"""One node's rows along one feature, above the gain of every threshold."""

import numpy as np

from explorer.analysis.prepared import Fit, PreparedTable
from explorer.analysis.rivals import Rival
from explorer.analysis.rules import branch_conditions
from explorer.cart.tree import Node
from explorer.draw.figure import (
    Figure,
    Trace,
    axis,
    figure,
    hover,
    hovering,
    line,
    markers,
    plotted,
)
from explorer.draw.palette import ACCENT, GREY, Palette
from explorer.draw.scale import Scale
from explorer.text import words
from explorer.text.escape import for_html
from explorer.text.phrases import count, number
from explorer.text.questions import split_text

BINS, MOST_STEPS = 28, 80


def split_figure(
    fit: Fit,
    node: Node,
    feature: int,
    rival: Rival | None,
    own: Node | None,
    palette: Palette,
) -> Figure:
    """`rival` is the feature's best split, and `own` one that the user is trying."""
    prepared, rows = fit.prepared, fit.training_rows(node)
    values, y = prepared.sample.X[rows, feature], prepared.sample.y[rows]
    scale = Scale.of(prepared.features[feature], values)
    best = rival.stump if rival else None
    if prepared.regression:
        traces = _scatter(scale, values, y, palette) + _means(scale, own or best)
    else:
        parts = node.fractions(prepared.sample.X[rows]) if fit.tree.fractional else np.ones(len(y))
        traces = _histogram(prepared, scale, values, y, parts, best, palette)
    layout: dict = {
        "xaxis": scale.axis() | {"automargin": "bottom"},  # the sides must match the slider's
        "yaxis": axis(prepared.target if prepared.regression else "rows"),
        "barmode": "stack",
        "shapes": [],
        "annotations": [],
    }
    for stump, name, colour, dash in (
        (best, "best", GREY, "dash"),
        (own, "yours", ACCENT, "solid"),
    ):
        if stump:
            _mark(layout, scale, stump, name, {"color": colour, "dash": dash, "width": 2})
    if rival and len(rival.gains):
        traces.append(_gain_curve(rival, scale))
        layout["xaxis"] |= {"anchor": "y2"}
        layout["yaxis"] |= {"domain": [0.42, 1]}
        layout["yaxis2"] = axis("gain", domain=[0, 0.34], rangemode="tozero", nticks=4)
    return figure(traces, **layout, margin={"l": 52, "r": 8, "t": 22, "b": 42})


def _histogram(
    prepared: PreparedTable,
    scale: Scale,
    values: np.ndarray,
    y: np.ndarray,
    parts: np.ndarray,
    best: Node | None,
    colours: Palette,
) -> list[Trace]:
    if scale.feature.kind == "category":
        edges = np.arange(scale.low, scale.high + 0.5)
    elif len(distinct := np.unique(values[~np.isnan(values)])) > 1 and (
        scale.high - scale.low <= MOST_STEPS * (step := np.diff(scale.place(distinct)).min())
    ):
        # Values on a grid, such as tenths, get a bar each. Other bins would look ragged.
        edges = np.arange(distinct[0] - step / 2, distinct[-1] + step, step)
    else:
        # An edge falls on the threshold, so that no bar holds rows from both sides.
        width = (scale.high - scale.low) / BINS
        anchor = best.split if best and best.split is not None else np.inf
        start = scale.low if np.isinf(anchor) else anchor
        inner = start + np.arange(-BINS, BINS + 1) * width
        inner = inner[(inner > scale.low) & (inner < scale.high)]
        edges = np.concatenate([[scale.low], inner, [scale.high]])
    centres = np.append(edges[:-1] / 2 + edges[1:] / 2, scale.high + scale.band / 2)
    widths = np.append(np.diff(edges), scale.band)
    placed = scale.place(values)
    bins = np.clip(np.searchsorted(edges, placed) - 1, 0, len(edges) - 2)
    bins[np.isnan(values)] = len(centres) - 1
    bins, y, parts = (each[~np.isnan(placed)] for each in (bins, y, parts))
    traces = []
    for label in np.flatnonzero(np.bincount(y)).tolist():
        counts = np.bincount(bins[y == label], parts[y == label])
        filled = np.flatnonzero(counts)
        name = words.shorten(prepared.sample.classes[label])  # type: ignore[index]
        trace = {
            "type": "bar",
            "x": centres[filled],
            "width": widths[filled] * 0.9,
            "y": counts[filled],
            "marker": {"color": colours.hue(label)},
        }
        traces.append(trace | hovering([hover(f"{name}: {count(n)}") for n in counts[filled]]))
    return traces


def _scatter(scale: Scale, values: np.ndarray, y: np.ndarray, palette: Palette) -> list[Trace]:
    shown = plotted(np.arange(len(y)))
    x = scale.place(values[shown], np.random.RandomState(0).uniform(-1, 1, len(shown)))
    marker = {"color": [palette.hue(value) for value in y[shown]], "size": 5, "opacity": 0.75}
    return [markers("rows", x, y[shown], marker)]


def _means(scale: Scale, stump: Node | None) -> list[Trace]:
    x: list[float | None] = []
    y: list[float | None] = []
    branches = zip(stump.children, branch_conditions(stump), strict=True) if stump else ()
    for child, condition in branches:
        for start, stop in scale.spans(condition):
            x += [start, stop, None]
            y += [child.value, child.value, None]
    return [line(x, y, GREY, 3)]


def _mark(layout: dict, scale: Scale, stump: Node, name: str, style: dict) -> None:
    """Lines where the split parts the axis, and the split in words."""
    conditions = branch_conditions(stump)[:-1]
    edges = {edge for condition in conditions for span in scale.spans(condition) for edge in span}
    for edge in sorted(edges - {scale.low, scale.end})[:40]:
        place = {"x0": edge, "x1": edge, "yref": "paper", "y0": 0, "y1": 1}
        layout["shapes"].append({"type": "line", "line": style, **place})
    side = int(name == "yours")
    text = for_html(words.shorten(f"{name}: {split_text(stump)}", 44))
    place = {"xref": "paper", "x": side, "yref": "paper", "y": 1, "yanchor": "bottom"}
    layout["annotations"].append({"text": text, "showarrow": False, **place})


def _gain_curve(rival: Rival, scale: Scale) -> Trace:
    text = [
        hover(f"≤ {words.value_text(threshold, scale.feature)}", f"gain {number(gain, 3)}")
        for threshold, gain in zip(rival.thresholds, rival.gains, strict=True)
    ]
    curve = line(scale.place(rival.thresholds), rival.gains, GREY) | hovering(text)
    return curve | {"yaxis": "y2", "mode": "lines+markers", "marker": {"size": 4}, "name": "gain"}
