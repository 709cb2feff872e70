"""C4.5's choice of feature, which does not favour a split for having many branches."""

import math

import numpy as np

from explorer.cart.engine.compiling.jit import long_step, step
from explorer.cart.engine.search import NO_GAIN, NO_SPLIT, Candidate, load


@long_step
def highest_gain_ratio(candidates: np.ndarray, tie: float) -> Candidate:
    """Of the features with at least average gain, the one of highest gain ÷ split information."""
    best, best_ratio, enough = NO_SPLIT, NO_GAIN, average_gain(candidates) - tie
    for i in range(len(candidates)):
        gain, bits = candidates[i]["gain"], candidates[i]["split_information"]
        if gain >= enough and (gain - tie) / bits > best_ratio:
            best, best_ratio = load(candidates[i]), gain / bits
    return best


@step
def average_gain(candidates: np.ndarray) -> float:
    """Over the features that can split at all."""
    total, count = 0.0, 0
    for i in range(len(candidates)):
        if candidates[i]["gain"] > NO_GAIN:
            total += candidates[i]["gain"]
            count += 1
    return total / max(count, 1)


@step
def information(branch_weight: float, node_weight: float) -> float:
    """One branch's term of the split information, −Σ share × log₂ share."""
    share = branch_weight / node_weight
    return -share * math.log2(share) if share > 0 else 0.0
