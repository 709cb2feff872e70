"""The most memory that work will take, in bytes, known beforehand. The factors are measured."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from explorer.analysis.prepared import Fit, PreparedTable
from explorer.cart.learn import Settings
from explorer.cart.routing import NODE
from explorer.cart.tree import Tree
from explorer.data.limits import MEGABYTE
from explorer.ui.state.sources import Table


def usual(arguments: Iterable[Any]) -> int:
    """For work on these: enough to copy the rows, and to grow and prune one tree at a time."""
    given = {type(argument): argument for argument in arguments}
    if fit := given.get(Fit):
        return _rows(fit.prepared, copies=2) + 3 * _nodes(fit.prepared, len(fit.tree.nodes))
    if prepared := given.get(PreparedTable):
        return growing(prepared, given.get(Settings) or Settings(max_depth=1))
    if table := given.get(Table):
        return 12 * table.frame.size + 64 * len(table.frame)
    return 0


def growing(prepared: PreparedTable, settings: Settings) -> int:
    return _rows(prepared, copies=2) + 2 * tree(prepared, settings)


def tree(prepared: PreparedTable, settings: Settings) -> int:
    """The largest tree that these settings could give."""
    rows, widest = len(prepared.train), 2
    if settings.categorical_splits == "multiway":
        widest += max(len(feature.categories) for feature in prepared.features)
    leaves = min(rows, widest ** min(settings.max_depth or 32, 32))
    return _nodes(prepared, 2 * leaves)


def page(fit: Fit) -> int:
    """What a page works out and draws, apart from the jobs that it names."""
    return _rows(fit.prepared, copies=1) + 400 * len(fit.tree.nodes)


def download(file_name: str, arguments: Iterable[Any]) -> int:
    """For writing out the tree or the table among these."""
    given = {type(argument): argument for argument in arguments}
    if pd.DataFrame in given:
        return (220 if file_name.endswith(".xlsx") else 60) * given[pd.DataFrame].size
    tree = given[Fit].tree if Fit in given else given.get(Tree)
    if tree is None:
        return 0
    if file_name.endswith(".png"):
        return min(15 + 3 * tree.n_leaves, 130) * MEGABYTE
    cells = given[Fit].prepared.training.X.size if file_name.startswith("sklearn") else 0
    return 700 * len(tree.nodes) + 60 * cells


def _rows(prepared: PreparedTable, copies: int) -> int:
    return copies * prepared.sample.X.nbytes + 64 * len(prepared.sample.y)


def _nodes(prepared: PreparedTable, count: int) -> int:
    return count * (NODE.itemsize + 8 * prepared.sample.n_stats)
