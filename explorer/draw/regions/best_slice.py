"""Choose the axes and the slice on which the most rows lie in the leaf behind them."""

from collections.abc import Collection, Sequence
from itertools import combinations

import numpy as np

from explorer.analysis.prepared import Fit, Model, PreparedTable
from explorer.cart.learn import Settings, learn
from explorer.cart.routing import EVERY_BRANCH
from explorer.cart.tree import Node, Tree
from explorer.draw.figure import plotted

MOST_SPLITS, MOST_SLICES, MOST_FEATURES = 48, 200, 6  # of the largest, and of the most important
MOST_ASKED, MOST_VALUES = 30, 2_000_000  # rows put to an ensemble on each slice; values in all
STEADY_DEPTH = 3
WORTH_MOVING = 0.1  # the share of the rows that other axes must gain over the steady ones
COST_OF_CONTRAST = 3  # a row that two pictures colour differently, in rows explained


class Slices:
    """One tree's slices through some rows."""

    def __init__(self, tree: Tree, rows: np.ndarray) -> None:
        self.tree = largest_splits(tree, MOST_SPLITS)[0]
        nodes = self.tree.nodes
        self._asked = nodes["feature"][nodes["parent"]]  # on the way into each node
        self._entered = np.ones((len(nodes), len(rows)), bool)  # if the slice is at its parent
        for index in np.flatnonzero(self.tree.is_inner).tolist():
            split, first = Node(self.tree, index).question, nodes["first_child"].item(index)
            taken = split.branches(rows[:, split.feature])
            for branch in range(split.n_children):
                self._entered[first + branch] = taken == branch

    def shares(self, axes: Sequence[int]) -> np.ndarray:
        """For each slice along these axes, the share of the training rows that it explains.

        One with the same answer everywhere shows no decision, so it counts half.
        """
        crossed = self._leaves(self._on(axes))
        answers = self.tree.nodes["value"][:, None]
        decides = (crossed & (answers != answers[crossed.argmax(axis=0), 0])).any(axis=0)
        return self.tree.sizes @ crossed / self.tree.root.size * np.where(decides, 1, 0.5)

    def backgrounds(self, axes: Sequence[int]) -> np.ndarray:
        """For each slice along these axes, the answer that is drawn behind each of the rows."""
        on_axes, leaves = self._on(axes), ~self.tree.is_inner
        answers = (self._leaves(on_axes) * self.tree.nodes["value"][:, None])[leaves]
        # Not `@`, whose threads cost more than so small a sum.
        return np.einsum("ls,lr->sr", answers, self._leaves(~on_axes)[leaves] * 1.0)

    def _on(self, axes: Sequence[int]) -> np.ndarray:
        return (self._asked[:, None] == axes).any(axis=1)

    def _leaves(self, is_open: np.ndarray) -> np.ndarray:
        """Which leaves each row reaches, if it may also enter every node that is open."""
        reached = self.tree.passed_down(self._entered | is_open[:, None], np.logical_and)
        return reached & ~self.tree.is_inner[:, None]


def _merits(sides: Sequence[Slices], axes: Sequence[int]) -> np.ndarray:
    """Two trees that agree on the table's rows can look opposite on a slice that suits only one.
    So a shared slice counts for the tree that it serves worse, less the rows that it colours
    differently."""
    merits = np.min([side.shares(axes) for side in sides], axis=0)
    for other in sides[1:]:
        apart = _apart(sides[0].tree, sides[0].backgrounds(axes), other.backgrounds(axes))
        merits -= COST_OF_CONTRAST * apart
    return merits


def _agreement(model: Model, slices: np.ndarray, axes: Sequence[int]) -> np.ndarray:
    """An ensemble has no leaves, so a slice explains the rows that get the answer behind them."""
    asked = plotted(model.prepared.train, min(MOST_ASKED, 1 + MOST_VALUES // slices.size))
    X = model.prepared.sample.X[asked]
    behind = np.repeat(slices, len(X), axis=0)
    behind[:, axes] = np.tile(X[:, axes], (len(slices), 1))
    drawn = model.predict(behind).reshape(len(slices), -1)
    return 1 - _apart(model.trees[0], drawn, model.predict(X))


def _apart(tree: Tree, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """For each slice, the share of the answers that differ. A number counts by how far it does."""
    whole = 1 if tree.classes is not None else np.ptp(tree.nodes["value"]) or 1
    return (np.abs(one - other) / whole).clip(max=1).mean(axis=1)


def _best_axes(
    sides: Sequence[Slices], chosen: Sequence[int], held: Collection[int]
) -> tuple[int, ...]:
    """The `chosen` axes, and the best that make them two. More important features win ties."""
    tree = sides[0].tree
    ranked = dict.fromkeys([*tree.features_used(), *range(len(tree.features))])
    free = sorted((i for i in ranked if i not in chosen), key=lambda i: i in held)
    wanted = min(2 - len(chosen), len(free))
    free = [i for place, i in enumerate(free[:MOST_FEATURES]) if place < wanted or i not in held]
    options = [(*chosen, *more) for more in combinations(free, wanted)]
    return max(options, key=lambda axes: _merits(sides, axes).max())


def steady_tree(prepared: PreparedTable, criterion: str, categorical_splits: str) -> Tree:
    """A small tree that no limit on growth changes. Its best axes are the usual ones."""
    settings = Settings(STEADY_DEPTH, criterion=criterion, categorical_splits=categorical_splits)
    return learn(prepared.sample.take(prepared.glimpse), settings)


def best_slice(
    models: Sequence[Model], steady: Tree, chosen: Sequence[int], held: Collection[int] = ()
) -> tuple[tuple[int, ...], np.ndarray]:
    """Axes that start with the `chosen` and avoid the `held`, and a row to slice through. The
    first model is a single tree, and only single trees have a say in the axes."""
    prepared = models[0].prepared
    rows = np.vstack([prepared.typical, _candidates(prepared, prepared.train)])
    sides = [Slices(each.tree, rows) for each in models if isinstance(each, Fit)]
    axes = _best_axes([Slices(steady, rows)], chosen, held)
    merits = _merits(sides, axes)
    if (enough := merits.max() + WORTH_MOVING) < 1:
        better = _best_axes(sides, chosen, held)
        if (its := _merits(sides, better)).max() > enough:
            axes, merits = better, its
    others = [_agreement(each, rows, axes) for each in models if not isinstance(each, Fit)]
    return axes, rows[np.min([merits, *others], axis=0).argmax()]


def best_slice_through(
    prepared: PreparedTable, node: Node, axes: Sequence[int], beside: Sequence[Tree] = ()
) -> np.ndarray:
    """One of the node's training rows, so the slice crosses every node that holds them all."""
    rows = _candidates(prepared, prepared.train[node.fractions(prepared.training.X) > 0])
    for ancestor, branch in reversed(node.steps()):
        split = ancestor.question
        if split.missing_branch == EVERY_BRANCH:  # a gap would spread the slice over all branches
            taken = [code for code, its in split.listed if its == branch]
            gaps = np.isnan(rows[:, split.feature])
            rows[gaps, split.feature] = taken[0] if taken else (split.low, split.high)[branch]
    return rows[_merits([Slices(tree, rows) for tree in (node.tree, *beside)], axes).argmax()]


def largest_splits(tree: Tree, most: int) -> tuple[Tree, np.ndarray]:
    """The tree cut down to at most this many splits, and the index that each node had before."""
    sizes, indices = tree.nodes["n_samples"] * tree.is_inner, np.arange(len(tree.nodes))
    if np.count_nonzero(sizes) <= most:
        return tree, indices
    kept = sizes > np.sort(sizes)[-most - 1]
    return tree.cut(kept), indices[tree.survivors(kept)]


def _candidates(prepared: PreparedTable, rows: np.ndarray) -> np.ndarray:
    real = prepared.sample.X[plotted(rows, MOST_SLICES)]
    return real[np.argsort(np.isnan(real).sum(axis=1), kind="stable")]  # whole rows win ties
