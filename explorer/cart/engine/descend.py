"""Send many rows down a finished tree."""

from collections.abc import Iterator

import numpy as np

from explorer.cart.engine.compiling.jit import kernel
from explorer.cart.engine.matrix import Matrix, as_matrix, value_at
from explorer.cart.routing import EVERY_BRANCH, branch_of

BATCH = 512
Arrivals = tuple[np.ndarray, np.ndarray, np.ndarray]  # rows, their leaves, and how much of each


def route(X: np.ndarray, nodes: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """The leaf that each row reaches, in a tree that sends no row down every branch."""
    reached = np.zeros(len(X), np.uintp)
    moving, at = np.empty((2, BATCH), np.uintp)
    _descend(as_matrix(X), nodes, listed, reached, moving, at, np.empty(BATCH))
    return reached.view(np.intp)


@kernel
def _descend(
    X: Matrix,
    nodes: np.ndarray,
    listed: np.ndarray,
    reached: np.ndarray,
    moving: np.ndarray,
    at: np.ndarray,
    values: np.ndarray,
) -> None:
    """A batch of rows takes each step together, so that their waits for memory overlap."""
    for first in range(0, len(reached), BATCH):
        n_moving = min(BATCH, len(reached) - first)
        for i in range(n_moving):
            moving[i], at[i] = first + i, 0
        while n_moving:
            n_before, n_moving = n_moving, 0
            for i in range(n_before):  # drop the rows that have reached a leaf
                row, index, slot = moving[i], at[i], np.uint64(n_moving)
                moving[slot], at[slot], reached[row] = row, index, index
                n_moving += nodes[index]["n_children"] > 0
            for i in range(n_moving):
                values[i] = value_at(X, moving[i], nodes[at[i]]["feature"])
            for i in range(n_moving):
                node = nodes[at[i]]
                at[i] = node["first_child"] + branch_of(values[i], node, listed)


def spread(X: np.ndarray, nodes: np.ndarray, listed: np.ndarray) -> Iterator[Arrivals]:
    """Every leaf that each row reaches. One row may reach them all, so they come in blocks."""
    matrix, row, size = as_matrix(X), 0, 2 * len(nodes) + min(len(X), 2**16)
    waiting, waiting_shares = np.empty(len(nodes), np.intp), np.empty(len(nodes))
    while row < len(X):
        found = np.empty(size, np.intp), np.empty(size, np.intp), np.empty(size)
        row, count = _spread(matrix, row, len(X), nodes, listed, waiting, waiting_shares, *found)
        yield found[0][:count], found[1][:count], found[2][:count]


@kernel
def _spread(
    X: Matrix,
    row: int,
    n_rows: int,
    nodes: np.ndarray,
    listed: np.ndarray,
    waiting: np.ndarray,
    waiting_shares: np.ndarray,
    rows: np.ndarray,
    leaves: np.ndarray,
    shares: np.ndarray,
) -> tuple[int, int]:
    count = 0
    while row < n_rows and count + len(nodes) <= len(rows):
        waiting[0], waiting_shares[0], n_waiting = 0, 1.0, 1
        while n_waiting:
            n_waiting -= 1
            index, share = waiting[n_waiting], waiting_shares[n_waiting]
            node = nodes[index]
            if node["n_children"] == 0:
                rows[count], leaves[count], shares[count] = row, index, share
                count += 1
                continue
            first = node["first_child"]
            branch = branch_of(value_at(X, row, node["feature"]), node, listed)
            if branch != EVERY_BRANCH:
                waiting[n_waiting] = first + branch
                n_waiting += 1
                continue
            for child in range(first + node["n_children"] - 1, first - 1, -1):
                waiting[n_waiting] = child
                waiting_shares[n_waiting] = share * nodes[child]["weight"] / node["weight"]
                n_waiting += 1
        row += 1
    return row, count
