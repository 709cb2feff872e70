"""About how much memory a result holds, with each large part counted once however it is shared."""

import gc
import sys
from collections.abc import Mapping
from itertools import islice
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

SAMPLED = 40  # of a longer collection, this many items stand for all
_ATOMS, _COLLECTIONS = {str, int, float, bool, type(None)}, {dict, list, tuple, set}


def footprint(result: Any, known: Mapping[int, int]) -> tuple[int, dict[int, int]]:
    """The bytes in small objects, and those of each large part by its `id`.

    Parts whose size is `known` are not measured again. Small objects are taken a level at a time,
    as one by one they would cost as much to measure as to make.
    """
    small_bytes, parts, seen, level = 0, dict[int, int](), set[int](), [result]
    while level:
        small_bytes += sum(item.__sizeof__() for item in level if type(item) in _ATOMS)
        holders = []
        for item in [item for item in level if type(item) not in _ATOMS]:
            while type(item) is np.ndarray and isinstance(item.base, np.ndarray):
                item = item.base  # a view keeps the whole array alive
            if id(item) in seen:
                continue
            seen.add(id(item))
            if type(item) in _COLLECTIONS and len(item) <= SAMPLED:
                holders.append(item)
            elif (size := known.get(id(item)) or _size_of_part(item)) is not None:
                parts[id(item)] = size
            elif not isinstance(item, (type, FunctionType, ModuleType)):
                holders.append(getattr(item, "__dict__", item))
        small_bytes += sum(map(sys.getsizeof, holders))
        level = gc.get_referents(*holders)
    return small_bytes, parts


def _size_of_part(item: Any) -> int | None:
    """None for an object that is small, or that only points to others."""
    if isinstance(item, np.ndarray):
        return item.nbytes
    if isinstance(item, (pd.DataFrame, pd.Series)):
        return int(np.sum(item.memory_usage(deep=True)))
    if isinstance(item, bytes):
        return len(item)
    if type(item) in _COLLECTIONS:
        items = item.values() if isinstance(item, dict) else item
        sample = list(islice(items, 0, None, -(-len(item) // SAMPLED)))
        # What the items share, such as the tree of many nodes, is counted where it is made.
        one, all_of_them = (_total(sample[:count]) for count in (1, len(sample)))
        return sys.getsizeof(item) + (all_of_them - one) * len(item) // (len(sample) - 1)
    return None


def _total(item: Any) -> int:
    small, parts = footprint(item, {})
    return small + sum(parts.values())
