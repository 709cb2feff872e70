"""Which features a node tries: all of them in turn or, for a random forest, a random few."""

from explorer.cart.engine.compiling.jit import step
from explorer.cart.engine.search import NO_GAIN, Candidate, Parent, Search


@step
def feature_to_try(turn: int, parent: Parent, search: Search) -> int:
    """The features in column order or, under `max_features`, shuffled afresh for each node."""
    features = search.scratch.features
    if not search.rules.max_features:
        return turn
    if turn == 0:
        for i in range(len(features)):
            features[i] = i
    drawn = turn + scrambled(parent.seed + turn) % (len(features) - turn)
    features[turn], features[drawn] = features[drawn], features[turn]
    return features[turn]


@step
def scrambled(number: int) -> int:
    """A 32-bit hash. A node's draws depend on its path alone, whatever else has been grown."""
    number &= 0xFFFFFFFF
    for _ in range(2):
        number = ((number >> 16) ^ number) * 0x45D9F3B & 0xFFFFFFFF
    return (number >> 16) ^ number


@step
def has_tried_enough(n_tried: int, best: Candidate, parent: Parent, search: Search) -> bool:
    """`max_features` are enough once one of them splits. So is a split into pure children."""
    if best.gain > NO_GAIN and 0 < search.rules.max_features <= n_tried:
        return True
    zero_is_best = not (search.rules.by_ratio or search.targets.hook)
    return zero_is_best and best.gain >= parent.impurity - parent.tie
