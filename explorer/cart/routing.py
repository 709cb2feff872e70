"""How a tree is stored, and the one rule that sends a row down a branch."""

import math

import numpy as np

from explorer.cart.compiled import Record, kernel, step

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


@step
def branch_of(value: float, node: Record, listed: np.ndarray) -> int:
    """Which of the node's children a row with this value goes to."""
    if np.isnan(value):
        return node["missing_branch"]
    if node["n_listed"] == 0:
        return int(value > node["threshold"])  # ≤ goes left
    at, size = node["first_listed"], node["n_listed"]
    while size > 1:  # binary search
        half = size // 2
        at += half * (listed[at + half, CODE] <= value)
        size -= half
    return listed[at, BRANCH] if listed[at, CODE] == value else node["unlisted_branch"]


def route(X: np.ndarray, nodes: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """The leaf that each row reaches."""
    X, reached = X.view(), np.zeros(len(X), np.uintp)
    X.flags.writeable = False  # or the kernel would be compiled for both kinds of array
    if nodes[0]["n_children"]:
        _descend(X, nodes, listed, reached, np.empty(128, np.uintp))
    return reached.view(np.intp)


@kernel
def _descend(
    X: np.ndarray, nodes: np.ndarray, listed: np.ndarray, reached: np.ndarray, moving: np.ndarray
) -> None:
    """A batch of rows takes each step together, so that their waits for memory overlap."""
    for first in range(0, len(X), len(moving)):
        n_moving = min(len(moving), len(X) - first)
        for i in range(n_moving):
            moving[i] = first + i
        while n_moving:
            batch, n_moving = moving[:n_moving], 0
            for i in range(len(batch)):
                row = moving[n_moving] = batch[i]
                node = nodes[reached[row]]
                child = node["first_child"] + branch_of(X[row, node["feature"]], node, listed)
                reached[row] = child
                n_moving += nodes[child]["n_children"] > 0


@step
def midpoint(low: float, high: float) -> float:
    """The threshold between two neighbouring values: low ≤ threshold < high."""
    middle = low / 2 + high / 2  # low + high could overflow
    # In floats, halfway from 1.2 to 1.4 is 1.2999999999999998. People will type 1.3.
    size = max(abs(low), abs(high), 1e-300)
    scale = 10.0 ** min(max(14 - math.floor(math.log10(size)), 0), 22)
    decimal = np.rint(middle * scale) / scale
    if abs(decimal - middle) <= 4e-16 * size and low <= decimal < high:
        return decimal
    return middle if low <= middle < high else low
