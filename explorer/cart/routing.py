"""How a tree is stored, and the one rule that sends a row down a branch."""

import math

import numpy as np

from explorer.cart.compiled import Record, kernel, step
from explorer.cart.matrix import Matrix, as_matrix, value_at

# A node's children stand side by side, after their parent.
NODE = np.dtype(
    [
        ("threshold", "f8"),  # infinite: "is missing"
        ("feature", "i4"),
        ("first_child", "i4"),
        ("n_children", "i4"),  # 0: a leaf
        ("missing_branch", "i4"),
        ("n_listed", "i4"),  # a split on categories lists (code, branch) pairs, by rising code
        ("first_listed", "i4"),
        ("unlisted_branch", "i4"),
        ("parent", "i4"),
        ("depth", "i4"),
        ("n_samples", "i4"),
        ("low", "f8"),  # the training values just below and above the threshold
        ("high", "f8"),
        ("impurity", "f8"),
        ("gain", "f8"),
        ("value", "f8"),  # the class number or the mean that the node would predict
    ]
)
CODE, BRANCH = 0, 1
BATCH = 512


@step
def branch_of(value: float, node: Record, listed: np.ndarray) -> int:
    """Which of the node's children a row with this value goes to."""
    if math.isnan(value):
        return node["missing_branch"]
    if node["n_listed"] == 0:
        return int(value > node["threshold"])  # ≤ goes left
    code, at, size = np.int64(value), np.uint64(node["first_listed"]), np.uint64(node["n_listed"])
    while size > 1:  # binary search
        half = size >> np.uint64(1)
        # `if listed code <= code: at += half`, with no jump for the processor to mispredict.
        at += half * np.uint64(-((listed[at + half, CODE] - code - 1) >> 32))
        size -= half
    return listed[at, BRANCH] if listed[at, CODE] == code else node["unlisted_branch"]


def route(X: np.ndarray, nodes: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """The leaf that each row reaches."""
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


@step
def midpoint(low: float, high: float) -> float:
    """The threshold between two neighbouring values: low ≤ threshold < high."""
    middle = low / 2 + high / 2  # low + high could overflow
    # In floats, halfway from 1.2 to 1.4 is 1.2999999999999998. People will type 1.3.
    size = max(abs(low), abs(high))
    scale = 10.0 ** (14 - np.floor(math.log10(1e14 if size > 1e14 else max(size, 2e-8))))
    decimal = np.rint(middle * scale) / scale
    if abs(decimal - middle) <= 4e-16 * size and low <= decimal < high:
        return decimal
    return middle if low <= middle < high else low
