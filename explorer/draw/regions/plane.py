"""A slice of feature space, and where rows and rules lie on it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from explorer.analysis.prepared import PreparedTable
from explorer.analysis.rules import ANYTHING, Rule, leaf_rules
from explorer.cart.features import Feature
from explorer.cart.tree import Node, Tree
from explorer.draw.figure import (
    Figure,
    Trace,
    figure,
    hover,
    plotted,
)
from explorer.draw.scale import Scale, Span
from explorer.text import words

Box = tuple[Span, Span]
Region = tuple[Box, Node, Rule]


@dataclass(frozen=True, eq=False)
class Plane:
    """A slice of feature space: one or two features vary and the others are held."""

    prepared: PreparedTable
    axes: tuple[int, ...]
    held: dict[int, float]

    @cached_property
    def scales(self) -> tuple[Scale, Scale]:
        """With one feature, the target takes the vertical axis."""
        prepared, sample = self.prepared, self.prepared.sample
        scales = [Scale.of(prepared.features[index], sample.X[:, index]) for index in self.axes]
        target = Feature(prepared.target)
        if sample.classes is not None:
            target = Feature(prepared.target, "category", tuple(sample.classes.tolist()))
        if len(scales) == 1:
            scales.append(Scale.of(target, sample.y * 1.0, sample.n_stats))
        return scales[0], scales[1]

    @cached_property
    def rows(self) -> np.ndarray:
        return plotted(np.arange(len(self.prepared.sample.y)))

    @cached_property
    def held_out(self) -> np.ndarray:
        """Which of the plotted rows the tree did not train on."""
        return ~np.isin(self.rows, self.prepared.train, kind="table")

    @cached_property
    def positions(self) -> list[np.ndarray]:
        sample = self.prepared.sample
        columns = [*(sample.X[self.rows, index] for index in self.axes), sample.y[self.rows] * 1.0]
        spreads = np.random.RandomState(0).uniform(-1, 1, (2, len(self.rows)))
        return [self.scales[i].place(columns[i], spreads[i]) for i in (0, 1)]

    @cached_property
    def captions(self) -> list[str]:
        columns = [[f"Row {number:,}" for number in self.prepared.row_numbers[self.rows].tolist()]]
        for index in self.axes:
            feature, values = (
                self.prepared.features[index],
                self.prepared.sample.X[self.rows, index],
            )
            name = words.shorten(feature.name)
            columns.append([f"{name}: {words.value_text(v, feature)}" for v in values.tolist()])
        return [hover(*lines) for lines in zip(*columns, strict=True)]

    def boxes(self, rule: Rule) -> list[Box]:
        conditions = [rule.get(index, ANYTHING) for index in self.axes] + [ANYTHING]
        across, up = (self.scales[i].spans(conditions[i]) for i in (0, 1))
        return list(product(across, up))

    def regions(self, tree: Tree) -> list[Region]:
        return self.regions_of(leaf_rules(tree, self.held))

    def regions_of(self, leaves: Iterable[tuple[Node, Rule]]) -> list[Region]:
        return [(box, leaf, rule) for leaf, rule in leaves for box in self.boxes(rule)]

    def slice_text(self, features: list[int], most: int) -> str:
        values = [
            f"{words.shorten(feature.name, 20)} = {words.value_text(self.held[index], feature)}"
            for index in features
            for feature in [self.prepared.features[index]]
        ]
        return words.series(values, "and", most)

    def figure(self, traces: list[Trace], tree: Tree) -> Figure:
        view = str([self.axes, *((scale.low, scale.end) for scale in self.scales)])  # keeps a zoom
        x, y = (scale.axis() for scale in self.scales)
        if held := [index for index in tree.features_used() if index in self.held]:
            x["title"]["text"] += f"  <i>(slice at {hover(self.slice_text(held, 2))})</i>"
        return figure(traces, xaxis=x, yaxis=y, barmode="overlay", uirevision=view)
