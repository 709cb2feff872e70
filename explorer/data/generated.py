"""Seeded toy tables. RandomState's stream is frozen, so they are the same on every machine."""

import numpy as np
import pandas as pd

_DECIMALS = 3


def moons(size: int, noise: float) -> pd.DataFrame:
    random = np.random.RandomState(0)
    upper = np.arange(size) % 2 == 0
    angle = random.uniform(0, np.pi, size)
    x = np.where(upper, np.cos(angle), 1 - np.cos(angle)) + random.normal(0, noise, size)
    y = np.where(upper, np.sin(angle), 0.5 - np.sin(angle)) + random.normal(0, noise, size)
    moon = np.where(upper, "upper", "lower")
    return pd.DataFrame({"x": x, "y": y, "moon": moon}).round(_DECIMALS)


def xor(size: int, noise: float) -> pd.DataFrame:
    random = np.random.RandomState(0)
    # Each point is mirrored into all four quadrants, so no first cut gains more than luck gives.
    corners = np.resize([[1, 1], [-1, 1], [-1, -1], [1, -1]], (size, 2))
    offsets = random.uniform(0.05, 1, (size, 2))[np.arange(size) // 4]
    x, y = (corners * offsets + random.normal(0, noise / 2, (size, 2))).T
    signs = np.where(corners[:, 0] == corners[:, 1], "same", "different")
    return pd.DataFrame({"x": x, "y": y, "signs": signs}).round(_DECIMALS)


def sine(size: int, noise: float) -> pd.DataFrame:
    random = np.random.RandomState(0)
    x = np.sort(random.uniform(0, 2 * np.pi, size))
    return pd.DataFrame({"x": x, "y": np.sin(x) + random.normal(0, noise, size)}).round(_DECIMALS)


def customers() -> pd.DataFrame:
    """Six monthly rows for each of 200. A coin decides who defaults, so nothing can be learned."""
    random, count, months = np.random.RandomState(0), 200, 6
    each = {
        "customer": [f"C{number:03}" for number in range(1, count + 1)],
        "age": random.randint(20, 70, count),
        "income": random.randint(200, 900, count) * 100,
        "defaults": random.choice(["no", "yes"], count),
    }
    table = pd.DataFrame(each).loc[np.arange(count).repeat(months)].reset_index(drop=True)
    table.insert(3, "balance", random.randint(0, 3000, len(table)))
    return table
