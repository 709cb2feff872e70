"""About how much memory a result holds, with each large part counted once however it is shared."""

import sys
from collections.abc import Mapping
from itertools import islice
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

SAMPLED = 40  # of a longer collection, this many items stand for all


def footprint(result: Any, known: Mapping[int, int]) -> tuple[int, dict[int, int]]:
    """The bytes in small objects, and those of each large part by its `id`.

    Parts whose size is `known` are not measured again.
    """
    small, parts, seen, waiting = 0, dict[int, int](), set[int](), [result]
    while waiting:
        item = waiting.pop()
        while isinstance(item, np.ndarray) and isinstance(item.base, np.ndarray):
            item = item.base  # a view keeps the whole array alive
        if id(item) in seen or isinstance(item, type | FunctionType | ModuleType):
            continue
        seen.add(id(item))
        if (size := known.get(id(item)) or _size_of_part(item)) is not None:
            parts[id(item)] = size
        else:
            small += sys.getsizeof(item)
            waiting += _contents(item)
    return small, parts


def _size_of_part(item: Any) -> int | None:
    """None for an object that is small, or that only points to others."""
    if isinstance(item, np.ndarray):
        return item.nbytes
    if isinstance(item, pd.DataFrame | pd.Series):
        return int(np.sum(item.memory_usage(deep=True)))
    if isinstance(item, bytes):
        return len(item)
    if isinstance(item, dict | list | tuple | set) and len(item) > SAMPLED:
        items = item.values() if isinstance(item, dict) else item
        sample = list(islice(items, 0, None, -(-len(item) // SAMPLED)))
        # What the items share, such as the tree of many nodes, is counted where it is made.
        one, all_of_them = (_total(sample[:count]) for count in (1, len(sample)))
        return sys.getsizeof(item) + (all_of_them - one) * len(item) // (len(sample) - 1)
    return None


def _total(item: Any) -> int:
    small, parts = footprint(item, {})
    return small + sum(parts.values())


def _contents(item: Any) -> list[Any]:
    if isinstance(item, dict):
        return list(item.values())
    if isinstance(item, list | tuple | set):
        return list(item)
    return list(getattr(item, "__dict__", {}).values())
