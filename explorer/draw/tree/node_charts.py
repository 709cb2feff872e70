"""Small charts of the training rows in a node: what a question sees, and what a leaf holds."""

import math
from typing import NamedTuple

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.cart.tree import Node
from explorer.draw.palette import GREY, Palette, class_colour, translucent
from explorer.draw.tree.font import clipped
from explorer.draw.tree.shapes import Box, line, paint, rect, text
from explorer.text.phrases import date, number
from explorer.text.questions import question_at

WIDTH, PLOT_HEIGHT, AXIS_HEIGHT = 156, 40, 16
LEAF_WIDTH, LEAF_HEIGHT = 72, 44
BINS, MOST_POINTS = 26, 150


class _Axis(NamedTuple):
    """One feature along the chart. Places count bins from the left; NaN is not shown."""

    places: np.ndarray
    n_bins: int
    cuts: list[int]  # where one branch ends and the next starts
    ends: tuple[str, str]


def of_question(fit: Fit, node: Node, palette: Palette) -> Box:
    """Classes as a stacked histogram, or a number as points with each branch's mean."""
    rows, sample = fit.training_rows(node), fit.prepared.sample
    values, y = sample.X[rows, node.question.feature], sample.y[rows]
    by_threshold = node.split is not None and math.isfinite(node.split)
    axis = (_number_axis if by_threshold else _category_axis)(node, values)
    shown, step = ~np.isnan(axis.places), WIDTH / axis.n_bins
    if palette.span:
        svg = _points(axis.places[shown] * step, y[shown], node, palette, axis, step)
    else:
        svg = _stacked_bars(axis.places[shown].astype(int), y[shown], axis.n_bins, step)
    svg += line(f"M0 {PLOT_HEIGHT}H{WIDTH}", GREY)
    for x in np.multiply(axis.cuts, step):
        svg += line(f"M{x:.1f} 0V{PLOT_HEIGHT}", GREY, 1, 'stroke-dasharray="2 2"')
        svg += f'<path d="M{x:.1f} -.5m0 5l-3.5 -5h7z"/>'
    for side, end in enumerate(axis.ends):
        svg += text(clipped(end, WIDTH / 2 - 3), side * WIDTH, PLOT_HEIGHT + 7.5, side, muted=True)
    return Box(WIDTH, PLOT_HEIGHT + AXIS_HEIGHT, svg)


def of_leaf(fit: Fit, node: Node, palette: Palette) -> Box:
    """Classes as a pie whose area grows with the rows, or a number as a histogram."""
    if not palette.span:
        return Box(LEAF_WIDTH, LEAF_HEIGHT, _pie(node))
    y = fit.prepared.sample.y[fit.training_rows(node)]
    counts, edges = np.histogram(y.clip(*palette.span), BINS // 2, palette.span)
    floor, step = LEAF_HEIGHT - 7, LEAF_WIDTH / len(counts)
    heights = counts / counts.max() * (floor - 3)
    svg = "".join(
        rect(
            i * step,
            floor - heights[i],
            step - 0.6,
            heights[i],
            palette.hue(edges[i : i + 2].mean()),
        )
        for i in np.flatnonzero(counts)
    )
    return Box(LEAF_WIDTH, LEAF_HEIGHT, svg + line(f"M0 {floor}H{LEAF_WIDTH}", GREY))


def _number_axis(node: Node, values: np.ndarray) -> _Axis:
    """The threshold is an edge between bins. A long, thin tail joins the last bin."""
    split, known = node.question, values[~np.isnan(values)]
    low, high = np.quantile(known, [0.01, 0.99], method="nearest").tolist()
    tail = (high / 2 - low / 2) / 2
    low = known.min() if known.min() >= low - tail else min(low, split.low)
    high = known.max() if known.max() <= high + tail else max(high, split.high)
    # Halved, so that no difference overflows.
    span, offsets = high / 2 - low / 2, values.clip(low, high) / 2 - split.threshold / 2
    places = offsets / (span or 1) * (BINS - 2)
    goes_left = values <= split.threshold
    places = np.where(goes_left, np.minimum(places, -1e-6), np.maximum(places, 0))
    cut = -math.floor(np.nanmin(places))
    feature = node.tree.features[split.feature]
    first, last = (date(v)[:10] if feature.kind == "date" else number(v, 3) for v in (low, high))
    ends = ("≤ " * bool(known.min() < low) + first, "≥ " * bool(known.max() > high) + last)
    return _Axis(places + cut, cut + math.floor(np.nanmax(places)) + 1, [cut], ends)


def _category_axis(node: Node, values: np.ndarray) -> _Axis:
    """A bin for each value, grouped by branch. Of very many values, a bin for each branch."""
    split, answers = node.question, question_at(node).answers
    distinct, which = np.unique(values, return_inverse=True)
    branches = split.branches(distinct)
    if len(distinct) > BINS or not split.listed:
        bins, cuts = branches, list(range(1, split.n_children))
    else:
        bins = np.argsort(np.argsort(branches, kind="stable"))
        cuts = np.bincount(branches).cumsum()[:-1].tolist()
    spread = np.random.default_rng(0).uniform(0.2, 0.8, len(values))
    n_bins = int(bins.max()) + 1
    if n_bins > BINS:
        return _Axis((bins[which] + spread) * BINS / n_bins, BINS, [], (f"{n_bins:,} branches", ""))
    return _Axis(bins[which] + spread, n_bins, cuts, (answers[0], answers[-1]))


def _stacked_bars(bins: np.ndarray, classes: np.ndarray, n_bins: int, step: float) -> str:
    tallest, tops = np.bincount(bins).max(), np.full(n_bins, float(PLOT_HEIGHT))
    width, svg = min(step * 0.86, 34), ""
    for label in np.unique(classes).tolist():
        heights = np.bincount(bins[classes == label], None, n_bins) / tallest * (PLOT_HEIGHT - 4)
        tops -= heights
        lefts = (np.arange(n_bins) + 0.5) * step - width / 2
        bars = "".join(
            f"M{lefts[i]:.1f} {tops[i]:.1f}h{width:.1f}v{heights[i]:.1f}h{-width:.1f}z"
            for i in np.flatnonzero(heights)
        )
        svg += f'<path d="{bars}" fill="{class_colour(int(label))}"/>'
    return svg


def _points(
    x: np.ndarray, y: np.ndarray, node: Node, palette: Palette, axis: _Axis, step: float
) -> str:
    assert palette.span
    low, high = palette.span

    def up(value: float) -> float:
        return PLOT_HEIGHT - 2 - min(max((value - low) / (high - low), 0), 1) * (PLOT_HEIGHT - 5)

    every = 1 + len(x) // MOST_POINTS
    svg = "".join(
        f'<circle cx="{across:.1f}" cy="{up(value):.1f}" r="1.5" '
        f"{paint('fill', translucent(palette.hue(value), 0.7))}/>"
        for across, value in zip(x[::every].tolist(), y[::every].tolist(), strict=True)
    )
    if len(axis.cuts) + 1 == len(node.children):
        edges = np.multiply([0, *axis.cuts, axis.n_bins], step)
        for child, start, end in zip(node.children, edges, edges[1:], strict=False):
            svg += (
                f'<path d="M{start:.1f} {up(child.value) - 0.6:.1f}H{end:.1f}v1.2H{start:.1f}z"/>'
            )
    return svg


def _pie(node: Node) -> str:
    radius = max(5, (LEAF_HEIGHT / 2 - 2) * (node.size / node.tree.root.size) ** 0.25)
    x, y = LEAF_WIDTH / 2, LEAF_HEIGHT / 2 - 2
    shares, svg = node.rates, ""
    # An arc needs two distinct ends, so a whole turn stops just short.
    turns = np.r_[0, shares.cumsum()] * 2 * math.pi * 0.9999
    rim = [f"{x + radius * math.sin(t):.3f} {y - radius * math.cos(t):.3f}" for t in turns]
    for k in np.flatnonzero(shares).tolist():
        arc = f"A{radius:.3f} {radius:.3f} 0 {int(shares[k] > 0.5)} 1 {rim[k + 1]}"
        svg += f'<path d="M{x} {y}L{rim[k]}{arc}z" fill="{class_colour(k)}"/>'
    return svg
