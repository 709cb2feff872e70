"""Trees that the user shapes: split by split, finished by the algorithm, or pruned at a node."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.analysis.editing import by_hand
from explorer.analysis.editing.graft import grafted
from explorer.analysis.log_target import as_grown
from explorer.analysis.prepared import Fit, PreparedTable
from explorer.cart import prune
from explorer.cart.build import build, fitted_to
from explorer.cart.grow import Pause, grow
from explorer.cart.learn import Settings, pruned
from explorer.cart.routing import Stop
from explorer.cart.tree import Node, Path, Split, Tree


class Move(NamedTuple):
    """A split as a student states it. With no threshold and no group, each category branches."""

    path: Path
    feature: int
    threshold: float | None = None
    group: tuple[int, ...] = ()  # the categories that take the first branch


def move_of(path: Path, split: Split) -> Move:
    if not split.listed:
        return Move(path, split.feature, float(split.threshold))
    if split.n_children > 2:
        return Move(path, split.feature)
    first = min(branch for _, branch in split.listed)  # the other may hold only missing values
    return Move(
        path, split.feature, group=tuple(c for c, branch in split.listed if branch == first)
    )


def built(prepared: PreparedTable, settings: Settings, moves: Iterable[Move]) -> Fit:
    """The tree of just these splits, without any that the rows do not allow."""
    prepared = prepared.split_for(settings)
    root = build(prepared.for_the_learner(prepared.training), settings, (), lambda *_: Stop.CHOSEN)
    fit = Fit(prepared, settings, prepared.in_own_units(root), by_hand=frozenset({()}))
    for move in sorted(moves, key=lambda move: len(move.path)):
        with suppress(ValueError):
            fit = with_move(fit, move)
    return fit


def with_move(fit: Fit, move: Move) -> Fit:
    """ValueError if the tree has no such leaf, or the split leaves a branch with no rows."""
    leaf = fit.tree.at(move.path)
    if leaf.path != move.path or not leaf.is_leaf:
        raise ValueError("The tree has no such leaf.")
    values = fit.prepared.sample.X[fit.training_rows(leaf), move.feature]
    if move.threshold is not None:
        split = fitted_to(Split(move.feature, move.threshold), values)
    elif move.group:
        split = by_hand.subset_split(move.feature, move.group, values)
    else:
        split = by_hand.multiway_split(move.feature, values, fit.settings)
    stump = by_hand.try_split(fit, leaf, by_hand.with_missing_rule(split, fit, leaf))
    children = {(*move.path, branch) for branch in range(len(stump.children))}
    tree = grafted(fit.tree, {leaf.index: stump.tree})
    return replace(fit, tree=tree, by_hand=fit.by_hand | children)


def finished(fit: Fit, pause: Pause | None = None) -> Fit:
    """The learner grows on from each leaf, then prunes as the settings say, but only its own."""
    own, settings, rules, shoots = fit.tree, fit.settings, fit.rules, {}
    for index in np.flatnonzero(~own.is_inner).tolist():
        leaf = Node(own, index)
        remaining = rules._replace(max_depth=rules.max_depth - leaf.depth)
        shoots[index] = grow(fit.sample_at(leaf), settings.measure, remaining, pause)
    prepared, forced = fit.prepared, np.flatnonzero(own.is_inner).tolist()
    held = prepared.for_the_learner(prepared.sample.take(prepared.validation))
    whole = grafted(as_grown(own), shoots)
    tree = prepared.in_own_units(pruned(whole, settings, held, settings.measure.loss, forced))
    paths = frozenset(path for path in fit.by_hand if not own.at(path).is_leaf)
    return replace(fit, tree=tree, by_hand=paths)


def pruned_at(fit: Fit, paths: Iterable[Path]) -> Fit:
    """These nodes become leaves. A path that leads to no split of this tree changes nothing."""
    nodes = [node for path in paths if (node := fit.tree.at(path)).children and node.path == path]
    if not nodes:
        return fit
    tree = fit.tree.cut(~prune.only(fit.tree, [node.index for node in nodes]), Stop.CHOSEN)
    decided = fit.by_hand | {node.path for node in nodes}
    return replace(fit, tree=tree, by_hand=frozenset(p for p in decided if tree.at(p).path == p))


def most_mixed_leaf(tree: Tree) -> Node:
    """Where a split has the most to gain."""
    totals = tree.nodes["impurity"] * tree.nodes["weight"]
    return Node(tree, int(np.where(tree.is_inner, -1, totals).argmax()))
