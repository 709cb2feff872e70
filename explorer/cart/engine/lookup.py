"""Find a category among those that a split lists, with no jump for the processor to mispredict."""

from typing import Any

import numpy as np

from explorer.cart.engine.compiling.jit import Record, step

CODE, BRANCH = 0, 1  # the two columns of a tree's listed categories


@step
def nearest_listed(code: np.int64, node: Record, listed: np.ndarray) -> np.uint64:
    """The place of this code in `listed` if the node lists it, and else that of a neighbour."""
    at, size = np.uint64(node["first_listed"]), np.uint64(node["n_listed"])
    for _ in range(3):  # a binary search, with no test of when to stop for up to 8 categories
        at, size = _halved(at, size, code, listed)
    while size > 1:
        at, size = _halved(at, size, code, listed)
    return at


@step
def _halved(at: np.uint64, size: np.uint64, code: np.int64, listed: np.ndarray) -> tuple[Any, Any]:
    half = size >> np.uint64(1)
    # `if listed code <= code: at += half`, with no jump for the processor to mispredict.
    return at + half * np.uint64(-((listed[at + half, CODE] - code - 1) >> 32)), size - half
