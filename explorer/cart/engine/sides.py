"""Move rows into and out of a side, by the running form of whichever criterion is in use.

Compiled code knows a criterion by its number.
"""

from collections.abc import Callable

import numpy as np

from explorer.cart.criteria import CRITERIA, Criterion, Row, Side
from explorer.cart.engine.compiling.hooks import HOOKED_CLASSES, HOOKED_NUMBERS
from explorer.cart.engine.compiling.jit import by_number, step

# Criteria that differ only in how features compete, such as entropy and gain ratio, share a number.
_DISTINCT = {(c.update, c.total): c for c in (*CRITERIA.values(), HOOKED_CLASSES, HOOKED_NUMBERS)}
NUMBERED = dict(enumerate(_DISTINCT.values()))

update_tally = by_number({number: c.update for number, c in NUMBERED.items()})
total_impurity: Callable[[int, Side], float] = by_number({n: c.total for n, c in NUMBERED.items()})


def number_of(criterion: Criterion) -> int:
    return list(_DISTINCT).index((criterion.update, criterion.total))


@step
def add(criterion: int, side: Side, row: Row) -> Side:
    """The side with one more row. It shares its counts with the old one, which is now spent."""
    tally = update_tally(criterion, side, row)
    size, weight = side.size + row.size, side.weight + row.weight
    return Side(size, weight, tally, side.counts, side.lookup, side.hook)


@step
def remove(criterion: int, side: Side, row: Row) -> Side:
    return add(criterion, side, Row(row.label, row.y, -row.weight, -row.size))


@step
def empty_side(like: Side, memory: np.ndarray) -> Side:
    counts = memory[: len(like.counts)]
    for k in range(len(counts)):
        counts[k] = 0.0
    return Side(0.0, 0.0, 0.0, counts, like.lookup, like.hook)


@step
def copy_of(side: Side, memory: np.ndarray) -> Side:
    counts = memory[: len(side.counts)]
    for k in range(len(counts)):
        counts[k] = side.counts[k]
    return Side(side.size, side.weight, side.tally, counts, side.lookup, side.hook)
