"""A slice of feature space, and where rows and rules lie on it."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, product

import numpy as np

from explorer.analysis.prepared import Fit, Model, PreparedTable
from explorer.analysis.rules import ANYTHING, Rule, leaf_rules, rule_of
from explorer.cart.features import Feature
from explorer.cart.tree import Node, Tree
from explorer.draw.figure import Figure, Trace, figure, hover, spread
from explorer.draw.scale import Scale, Span
from explorer.text import words
from explorer.text.phrases import listed

Box = tuple[Span, Span]
Region = tuple[Box, Node, Rule]


@dataclass(frozen=True, eq=False)
class Plane:
    """A slice of feature space: one or two features vary and the others are held."""

    prepared: PreparedTable
    axes: tuple[int, ...]
    held: dict[int, float]
    in_view: dict[int, float] = field(default_factory=dict)  # a value that each axis must show

    @classmethod
    def through(cls, prepared: PreparedTable, axes: tuple[int, ...], row: np.ndarray) -> "Plane":
        held = dict(enumerate(row.tolist()))
        in_view = {index: held.pop(index) for index in axes}
        return cls(prepared, axes, held, in_view)

    @cached_property
    def scales(self) -> tuple[Scale, Scale]:
        """With one feature, the target takes the vertical axis."""
        prepared, sample = self.prepared, self.prepared.sample
        scales = [
            Scale.of(prepared.features[index], sample.X[:, index], keep=self.in_view.get(index))
            for index in self.axes
        ]
        target = Feature(prepared.target)
        if sample.classes is not None:
            target = Feature(prepared.target, "category", tuple(sample.classes.tolist()))
        if len(scales) == 1:
            scales.append(Scale.of(target, sample.y * 1.0, sample.n_stats))
        return scales[0], scales[1]

    def positions(self, model: Model, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        sample, spreads = self.prepared.sample, spread(rows)
        columns = [*(sample.X[rows, index] for index in self.axes), sample.y[rows] * 1.0]
        x, y = (self.scales[i].place(columns[i], spreads[i]) for i in (0, 1))
        return x, y

    def onto(self, X: np.ndarray) -> np.ndarray:
        """The spot on the plane behind each row."""
        moved = X.copy()
        moved[:, list(self.held)] = list(self.held.values())
        return moved

    def over_own_leaf(self, fit: Fit, rows: np.ndarray) -> np.ndarray:
        """Which rows really lie in the leaf that is drawn behind them."""
        moved = self.onto(self.prepared.sample.X[rows])
        is_whole = reaches_one_leaf(fit.tree, self.prepared.sample.X[rows])
        return (
            (fit.tree.apply(moved) == fit.leaves[rows])
            & is_whole
            & reaches_one_leaf(fit.tree, moved)
        )

    def grid(self, trees: list[Tree], most: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The edges of cells across and up, and a row inside each cell, line by line."""
        cells = [_cells(trees, index, self.scales[i], most) for i, index in enumerate(self.axes)]
        spots = np.meshgrid(*(values for _, values in cells))
        X = np.empty((spots[0].size, len(self.prepared.features)))
        X[:, list(self.axes)] = np.transpose([spot.ravel() for spot in spots])
        up = cells[1][0] if cells[1:] else np.array([self.scales[1].low, self.scales[1].end])
        return cells[0][0], up, self.onto(X)

    def crosses(self, node: Node) -> bool:
        """Whether the slice passes through the node."""
        return all(
            ancestor.question.branches(np.array([self.held[ancestor.question.feature]])) == branch
            for ancestor, branch in node.steps()
            if ancestor.question.feature in self.held
        )

    def boxes_of(self, node: Node) -> list[Box]:
        return self._boxes(rule_of(node)) if self.crosses(node) else []

    def regions(self, tree: Tree, most: int | None = None) -> list[Region]:
        """Those of every leaf in the slice, or of the first `most` leaves."""
        leaves = islice(leaf_rules(tree, self.held), most)
        return [(box, leaf, rule) for leaf, rule in leaves for box in self._boxes(rule)]

    def slice_text(self, features: list[int], most: int) -> str:
        values = [
            f"{words.shorten(feature.name, 20)} = {words.value_text(self.held[index], feature)}"
            for index in features
            for feature in [self.prepared.features[index]]
        ]
        return listed(values, most=most)

    def figure(self, traces: list[Trace], tree: Tree) -> Figure:
        view = str([self.axes, *((scale.low, scale.end) for scale in self.scales)])  # keeps a zoom
        x, y = (scale.axis() for scale in self.scales)
        if held := [index for index in tree.features_used() if index in self.held]:
            where = words.shorten(self.slice_text(held[:1], 1), 34)
            more = f" and {len(held) - 1:,} more" * (len(held) > 1)
            x["title"]["text"] += f"  <i>(slice at {hover(where)}{more})</i>"
        return figure(traces, xaxis=x, yaxis=y, barmode="overlay", uirevision=view)

    def _boxes(self, rule: Rule) -> list[Box]:
        conditions = [rule.get(index, ANYTHING) for index in self.axes] + [ANYTHING]
        across, up = (self.scales[i].spans(conditions[i]) for i in (0, 1))
        return list(product(across, up))


def _cells(
    trees: list[Tree], feature: int, scale: Scale, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """The edges of the cells along one axis, and a value inside each. While the trees have few
    thresholds, those are the edges, and the picture is exact."""
    if scale.feature.kind == "category":
        edges, values = np.arange(len(scale.codes) + 1) - 0.5, np.array(scale.codes, float)
    else:
        used = [t.nodes["threshold"][t.is_inner & (t.nodes["feature"] == feature)] for t in trees]
        edges = np.unique(np.concatenate([[-np.inf, np.inf], *used]).clip(scale.low, scale.high))
        if len(edges) > most:
            edges = np.linspace(scale.low, scale.high, most)
        values = edges[:-1] / 2 + edges[1:] / 2
    if scale.feature.has_missing:
        return np.append(edges, scale.end), np.append(values, np.nan)
    return edges, values


def reaches_one_leaf(tree: Tree, X: np.ndarray) -> np.ndarray:
    """False for the rows that a gap sends down every branch of some split."""
    if not tree.fractional:
        return np.ones(len(X), bool)
    counts = [np.bincount(rows, minlength=len(X)) for rows, _, _ in tree.arrivals(X)]
    return np.sum(counts, axis=0) == 1
