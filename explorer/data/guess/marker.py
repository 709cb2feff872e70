"""A number such as -200 that may stand for a gap: far from all else, and in several columns."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.data.kinds import column_kind

_FEWEST_ROWS, _FEWEST_OTHERS, _MOST_ROWS = 3, 4, 20_000


class Marker(NamedTuple):
    value: float
    columns: list[str]


def find_marker(table: pd.DataFrame) -> Marker | None:
    found: dict[float, list[str]] = {}
    for name, column in table.iloc[:: 1 + len(table) // _MOST_ROWS].items():
        if column_kind(column) == "number":
            values = np.sort(column.dropna().to_numpy(float))
            for sign, ordered in ((1, values), (-1, -values[::-1])):
                if _lowest_stands_apart(ordered):
                    found.setdefault(sign * float(ordered[0]), []).append(name)
    value = max(found, key=lambda each: len(found[each]), default=0.0)
    return Marker(value, found[value]) if len(found.get(value, ())) > 1 else None


@np.errstate(over="ignore", invalid="ignore")
def _lowest_stands_apart(values: np.ndarray) -> bool:
    """Zero is left alone: it mostly means none, as of a garage's area."""
    others = values[values > values[0]] if len(values) else values
    distinct = np.unique(others)
    if len(distinct) < _FEWEST_OTHERS or len(values) - len(others) < _FEWEST_ROWS or not values[0]:
        return False
    gap, (low, high) = others[0] - values[0], np.quantile(others, [0.05, 0.95])
    return bool(gap > (high - low) / 2 and gap > 10 * np.median(np.diff(distinct)))
