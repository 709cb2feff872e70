"""A tree's decision regions: the exact rectangle of every leaf, with the rows on top."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

import numpy as np

from explorer.analysis.rules import ANYTHING, Rule, leaf_rules, rule_of
from explorer.analysis.study import Fit, Study
from explorer.cart.features import Feature
from explorer.cart.tree import Node, Tree
from explorer.draw import words
from explorer.draw.figure import (
    CLEAR,
    Figure,
    Trace,
    figure,
    hover,
    hovering,
    line,
    markers,
    plotted,
)
from explorer.draw.palette import ACCENT, GREY, MISTAKE, Palette, translucent
from explorer.draw.scale import Scale, Span

MOST_HOVERED = 300  # the largest regions answer the mouse; slivers are only painted
FEW = 60  # more regions than this are drawn with finer lines
Box = tuple[Span, Span]


@dataclass(frozen=True, eq=False)
class Plane:
    """A slice of feature space: one or two features vary and the others are held."""

    study: Study
    axes: tuple[int, ...]
    held: dict[int, float]

    @cached_property
    def scales(self) -> tuple[Scale, Scale]:
        """With one feature, the target takes the vertical axis."""
        study, sample = self.study, self.study.sample
        scales = [Scale.of(study.features[index], sample.X[:, index]) for index in self.axes]
        target = Feature(study.target)
        if sample.classes is not None:
            target = Feature(study.target, "category", tuple(sample.classes.tolist()))
        if len(scales) == 1:
            scales.append(Scale.of(target, sample.y * 1.0, sample.n_stats))
        return scales[0], scales[1]

    @cached_property
    def rows(self) -> np.ndarray:
        return plotted(np.arange(len(self.study.sample.y)))

    @cached_property
    def positions(self) -> list[np.ndarray]:
        sample = self.study.sample
        columns = [*(sample.X[self.rows, index] for index in self.axes), sample.y[self.rows] * 1.0]
        spreads = np.random.RandomState(0).uniform(-1, 1, (2, len(self.rows)))
        return [self.scales[i].place(columns[i], spreads[i]) for i in (0, 1)]

    @cached_property
    def captions(self) -> list[str]:
        columns = [[f"Row {number:,}" for number in self.study.row_numbers[self.rows].tolist()]]
        for index in self.axes:
            feature, values = self.study.features[index], self.study.sample.X[self.rows, index]
            name = words.shorten(feature.name)
            columns.append([f"{name}: {words.value_text(v, feature)}" for v in values.tolist()])
        return [hover(*lines) for lines in zip(*columns, strict=True)]

    def boxes(self, rule: Rule) -> list[Box]:
        conditions = [rule.get(index, ANYTHING) for index in self.axes] + [ANYTHING]
        across, up = (self.scales[i].spans(conditions[i]) for i in (0, 1))
        return list(product(across, up))

    def regions(self, tree: Tree) -> list[tuple[Box, Node, Rule]]:
        leaves = leaf_rules(tree, self.held)
        return [(box, leaf, rule) for leaf, rule in leaves for box in self.boxes(rule)]

    def slice_text(self, features: list[int], most: int) -> str:
        values = [
            f"{words.shorten(feature.name, 20)} = {words.value_text(self.held[index], feature)}"
            for index in features
            for feature in [self.study.features[index]]
        ]
        return words.series(values, "and", most)

    def figure(self, traces: list[Trace], tree: Tree) -> Figure:
        view = str([self.axes, *((scale.low, scale.end) for scale in self.scales)])  # keeps a zoom
        x, y = (scale.axis() for scale in self.scales)
        if held := [index for index in tree.features_used() if index in self.held]:
            x["title"]["text"] += f"  <i>(slice at {hover(self.slice_text(held, 2))})</i>"
        return figure(traces, xaxis=x, yaxis=y, barmode="overlay", uirevision=view)


def regions_figure(fit: Fit, plane: Plane, palette: Palette) -> Figure:
    regions = plane.regions(fit.tree)
    steps = (
        [steps_of(regions, GREY, 3 if len(regions) <= FEW else 1.5)] if len(plane.axes) == 1 else []
    )
    regions.sort(key=lambda region: -_area(region[0]))
    slivers, fill = defaultdict(list), cache(palette.fill)
    for box, leaf, _ in regions[MOST_HOVERED:]:
        slivers[fill(leaf)].append(box)
    fills = [
        outlines(boxes, CLEAR, 0) | {"fill": "toself", "fillcolor": colour}
        for colour, boxes in slivers.items()
    ]
    bars = _bars(regions[:MOST_HOVERED], palette)
    return plane.figure([bars, *fills, *points(fit, plane, palette), *steps], fit.tree)


def points(fit: Fit, plane: Plane, palette: Palette) -> list[Trace]:
    """Training rows are dots, the others diamonds, and mistakes are ringed."""
    study, (x, y) = fit.study, plane.positions
    truth, predicted = study.sample.y[plane.rows], fit.predicted[plane.rows]
    held_out = ~np.isin(plane.rows, study.train, kind="table")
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
    if not study.regression:
        wrong = truth != predicted
        ring = {"symbol": "circle-open", "size": size + 6, "color": MISTAKE, "line": {"width": 1.2}}
        traces.append(markers("misclassified", x[wrong], y[wrong], ring))
    return traces


def highlighted(regions: Figure, fit: Fit, plane: Plane, node: Node) -> Figure:
    """The figure with a node's region outlined, and the points outside the node dimmed."""
    if node.parent is None:
        return regions
    inside = node.holds(fit.leaves[plane.rows])
    held_out = ~np.isin(plane.rows, fit.study.train, kind="table")
    wrong = fit.predicted[plane.rows] != fit.study.sample.y[plane.rows]
    members = {"train": ~held_out, "test": held_out, "misclassified": wrong}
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


def steps_of(regions: list[tuple[Box, Node, Rule]], colour: str, width: float) -> Trace:
    """The prediction along one feature."""
    flats = sorted((box[0], leaf.value) for box, leaf, _ in regions)
    x = [at for span, _ in flats for at in span]
    return line(x, [value for _, value in flats for _ in (0, 1)], colour, width)


def _bars(regions: list[tuple[Box, Node, Rule]], palette: Palette) -> Trace:
    """Bars rather than shapes: they are quick, and they report hovers and clicks."""
    (left, right), (bottom, top) = np.array([box for box, _, _ in regions]).transpose(1, 2, 0)
    text = {
        leaf: hover(
            f"{words.answer(leaf.tree, leaf.value)} ({words.count(leaf.n_samples, 'row')})",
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


def _area(box: Box) -> float:
    (left, right), (bottom, top) = box
    return (right - left) * (top - bottom)
