"""A side's median in log n steps, as rows come and go: a Fenwick tree over the targets' ranks.

Slot s holds the weight, and the sum of weight × y, of the `s & -s` ranks that end at rank s − 1.
"""

import numpy as np

from explorer.cart.engine.compiling.jit import long_step, step


@step
def cells_for(n_ranks: int) -> int:
    return 2 * (n_ranks + 1)


@long_step
def add_at_rank(tree: np.ndarray, rank: int, weight: float, weighted_y: float) -> None:
    slot = rank + 1
    while 2 * slot < len(tree):
        tree[2 * slot] += weight
        tree[2 * slot + 1] += weighted_y
        slot += slot & -slot


@long_step
def below_median(tree: np.ndarray, total_weight: float) -> tuple[int, float, float]:
    """The median's rank, with the weight and the weighted sum of all lower ranks."""
    highest, stride = len(tree) // 2 - 2, 1
    while 2 * stride <= highest:
        stride *= 2
    rank, weight, weighted_sum = 0, 0.0, 0.0
    while stride:
        slot = rank + stride
        if slot <= highest and weight + tree[2 * slot] < total_weight / 2:
            rank = slot
            weight += tree[2 * slot]
            weighted_sum += tree[2 * slot + 1]
        stride //= 2
    return rank, weight, weighted_sum
