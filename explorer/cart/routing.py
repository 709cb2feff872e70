"""How a tree is stored, and the one rule that sends a row down a branch."""

import math
from enum import IntEnum

import numpy as np

from explorer.cart.engine.compiling.jit import Record, step
from explorer.cart.engine.lookup import BRANCH, CODE, nearest_listed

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
        ("stop", "i8"),
        ("weight", "f8"),
        ("known", "f8"),  # the share of its weight that its split sends down a single branch
        ("low", "f8"),  # the training values just below and above the threshold
        ("high", "f8"),
        ("impurity", "f8"),
        ("gain", "f8"),
        ("value", "f8"),  # the class number, mean or median that the node would predict
    ]
)
LEFT, RIGHT = 0, 1
EVERY_BRANCH = -1  # where a missing value goes under missing="fractional"


class Stop(IntEnum):
    """Why a node is a leaf."""

    NONE = 0  # it is not
    PURE = 1
    MAX_DEPTH = 2
    MIN_SAMPLES_SPLIT = 3
    SAME_VALUES = 4
    MIN_SAMPLES_LEAF = 5
    MIN_IMPURITY_DECREASE = 6
    CUT = 7  # by max_leaf_nodes or by pruning
    CHOSEN = 8  # by a student or by another library


@step
def branch_of(value: float, node: Record, listed: np.ndarray) -> int:
    """Which of the node's children a row with this value goes to."""
    if node["n_listed"] == 0:
        side, if_missing = int(value > node["threshold"]), node["missing_branch"]  # ≤ goes left
        return if_missing if math.isnan(value) else side
    if math.isnan(value):
        return node["missing_branch"]
    code = np.int64(value)
    at = nearest_listed(code, node, listed)
    return listed[at, BRANCH] if listed[at, CODE] == code else node["unlisted_branch"]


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
