"""The arrays that a tree grows into. Kernels cannot allocate, so Python enlarges them in pauses."""

from typing import NamedTuple

import numpy as np

from explorer.cart.criteria import Criterion
from explorer.cart.engine.compiling.jit import Record, step
from explorer.cart.engine.matrix import as_matrix
from explorer.cart.engine.search import Rules, Search, make_groups, make_scratch
from explorer.cart.engine.sorting import only_rows, sort_sample
from explorer.cart.engine.targets import make_targets
from explorer.cart.features import Sample
from explorer.cart.missing import FRACTIONAL
from explorer.cart.routing import NODE

# Entries of sorted columns between two pauses in growth: a few hundredths of a second.
STRETCH = 8_000_000

# A node that waits its turn. Its rows are `start:stop` of every sorted column and, once they have
# been merged in, `share` of each row in `shared_start:shared_stop`.
_POSITIONS = ["start", "stop", "shared_start", "shared_stop"]
WAITING = np.dtype([*((name, "i8") for name in ("node", *_POSITIONS, "seed")), ("share", "f8")])
USED = np.dtype([(name, "i8") for name in ("nodes", "listed", "waiting", "entries", "widest")])


class Storage(NamedTuple):
    nodes: np.ndarray
    stats: np.ndarray
    listed: np.ndarray
    waiting: np.ndarray  # a stack of jobs
    used: np.ndarray  # one record: how much of each of those, and the most children of any split
    branches: np.ndarray  # for each row, while a node is divided
    goes_right: np.ndarray  # one binary digit of that branch
    buffer: np.ndarray
    shared_fractions: np.ndarray  # by position: how much of a shared row its node held


def prepare(
    sample: Sample,
    criterion: Criterion,
    rules: Rules,
    columns: np.ndarray | None,
    curve: np.ndarray | None,
) -> tuple[Search, Storage]:
    """Sort the columns, unless they come sorted, without the rows of no weight. The root waits."""
    n_rows, n_categories = len(sample.y), sample.n_categories()
    is_borrowed = columns is not None
    columns = sort_sample(sample, criterion.by_rank) if columns is None else columns
    if is_borrowed or not (sample.weights is None or sample.weights.all()):
        columns = only_rows(columns, sample.row_weights > 0)
    if columns.shape[1] == 0:
        raise ValueError("Every row has a weight of zero, so there is nothing to learn from.")
    fractional = rules.missing == FRACTIONAL and bool(np.isnan(sample.X).any())
    targets, most_categories = make_targets(sample, criterion, fractional), int(n_categories.max())
    scratch, groups = (
        make_scratch(n_categories, targets, curve),
        make_groups(most_categories, targets),
    )
    search = Search(rules, as_matrix(sample.X), columns, n_categories, targets, scratch, groups)

    widest = max(2, most_categories + 1)
    space = min(2 * n_rows, 1024) + widest
    storage = Storage(
        nodes=np.zeros(space, NODE),
        stats=np.zeros((space, sample.n_stats)),
        listed=np.zeros((space, 2), np.int32),
        waiting=np.zeros(64 + widest, WAITING),
        used=np.array([(1, 0, 1, 0, widest)], USED),
        branches=np.empty(n_rows, np.uint32),
        goes_right=np.empty(n_rows, np.uint8),
        buffer=np.empty(n_rows, np.int64),
        shared_fractions=np.empty(columns.shape[1] * fractional),
    )
    storage.nodes[0]["parent"] = -1
    storage.waiting[0] = (0, 0, columns.shape[1], 0, 0, rules.seed, 1.0)
    return search, storage


def is_finished(storage: Storage) -> bool:
    return not storage.used[0]["waiting"]


@step
def can_go_on(storage: Storage) -> bool:
    """Whether a node waits, there is space to split it, and it is not yet time for a pause."""
    used = storage.used[0]
    return (
        used["waiting"] > 0
        and used["entries"] < STRETCH
        and used["nodes"] + used["widest"] <= len(storage.nodes)
        and used["listed"] + used["widest"] <= len(storage.listed)
        and used["waiting"] + used["widest"] <= len(storage.waiting)
        and _space_lacking(storage.waiting[used["waiting"] - 1]) <= 0
    )


@step
def _space_lacking(job: Record) -> int:
    """Shared rows are merged in just before a node's own, where finished nodes have left space."""
    return job["shared_stop"] - job["shared_start"] - job["start"]


def make_space(search: Search, storage: Storage) -> tuple[Search, Storage]:
    """Enlarge whatever has run out."""
    used = storage.used[0]
    used["entries"] = 0
    for array, name in (
        (storage.nodes, "nodes"),
        (storage.stats, "nodes"),
        (storage.listed, "listed"),
        (storage.waiting, "waiting"),
    ):
        if used[name] + used["widest"] > len(array):
            _resize(array, used[name] + used[name] // 4 + 1024 + used["widest"])
    lacking = _space_lacking(storage.waiting[used["waiting"] - 1]) if used["waiting"] else 0
    if lacking <= 0:
        return search, storage
    extra = lacking + search.columns.shape[1] // 4
    for name in _POSITIONS:
        storage.waiting[name] += extra
    return (
        search._replace(columns=np.pad(search.columns, ((0, 0), (extra, 0)))),
        storage._replace(shared_fractions=np.pad(storage.shared_fractions, (extra, 0))),
    )


def finished_arrays(storage: Storage) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    used = storage.used[0]
    _resize(storage.nodes, used["nodes"])
    _resize(storage.stats, used["nodes"])
    _resize(storage.listed, used["listed"])
    return storage.nodes, storage.stats, storage.listed


def _resize(array: np.ndarray, length: int) -> None:
    """In place, so that a large tree is never held twice."""
    array.resize((length, *array.shape[1:]), refcheck=False)
