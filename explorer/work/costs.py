"""The most memory that work will take, in bytes, known beforehand. The factors are measured."""

import pandas as pd

from explorer.analysis.prepared import Fit, PreparedTable
from explorer.cart.learn import Settings
from explorer.cart.routing import NODE


def of_a_fit(fit: Fit) -> int:
    """Enough to copy the rows, and to grow and prune one tree of this size at a time."""
    return _rows(fit.prepared, copies=2) + 3 * _nodes(fit.prepared, len(fit.tree.nodes))


def of_a_table(frame: pd.DataFrame) -> int:
    return 12 * frame.size + 64 * len(frame)


def growing(prepared: PreparedTable, settings: Settings) -> int:
    return _rows(prepared, copies=2) + 2 * tree(prepared, settings)


def tree(prepared: PreparedTable, settings: Settings) -> int:
    """The largest tree that these settings could give."""
    rows, widest = len(prepared.train), 2
    if settings.categorical_splits == "multiway":
        widest += max(len(feature.categories) for feature in prepared.features)
    leaves = min(rows, widest ** min(settings.max_depth or 32, 32))
    return _nodes(prepared, 2 * leaves)


def voting(prepared: PreparedTable) -> int:
    """A copy of the rows, and a few numbers for each row and class."""
    return prepared.sample.X.nbytes + 5 * 8 * len(prepared.sample.y) * prepared.sample.n_stats


def page(fit: Fit) -> int:
    """What a page works out and draws, apart from the jobs that it names."""
    return _rows(fit.prepared, copies=1) + 400 * len(fit.tree.nodes)


def _rows(prepared: PreparedTable, copies: int) -> int:
    return copies * prepared.sample.X.nbytes + 64 * len(prepared.sample.y)


def _nodes(prepared: PreparedTable, count: int) -> int:
    return count * (NODE.itemsize + 8 * prepared.sample.n_stats)
