"""Time `read_bytes` against `pandas.read_csv` on 100 MB files: python -m benchmarks.reading"""

import io
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from explorer.data.limits import MEGABYTE
from explorer.data.read import read_bytes

SIZE = 100 * MEGABYTE
REPEATS = 3


def numeric_table(rows: int) -> pd.DataFrame:
    values = np.random.default_rng(0).normal(size=(rows, 20)).round(5)
    return pd.DataFrame(values).add_prefix("x")


def mixed_table(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    gaps = random.random(rows) < 0.05
    return pd.DataFrame(
        {
            "order": [f"ORD-{number:08d}" for number in random.permutation(rows)],
            "day": np.datetime64("2020-01-01") + random.integers(0, 1500, rows),
            "time": np.datetime64("2020-01-01T00:00:00") + random.integers(0, 10**8, rows),
            "city": random.choice(["Zürich", "São Paulo", "Austin, TX", "Oslo", "Lagos"], rows),
            "product": random.choice([f"product {number}" for number in range(500)], rows),
            "quantity": random.integers(1, 50, rows),
            "price": random.lognormal(3, 1, rows).round(2),
            "weight": np.where(gaps, np.nan, random.lognormal(0, 1, rows).round(3)),
            "age": random.integers(18, 90, rows),
            "returned": random.choice(["yes", "no"], rows),
        }
    )


def as_csv(make: Callable[[int], pd.DataFrame], **dialect: Any) -> bytes:
    def write(rows: int) -> bytes:
        return make(rows).to_csv(index=False, na_rep="NA", **dialect).encode()

    return write(SIZE * 10_000 // len(write(10_000)))


def compare(name: str, data: bytes, **arguments: Any) -> str:
    ours, theirs = [], []
    for _ in range(REPEATS):  # in turns, so that a busy machine slows both alike
        start = time.perf_counter()
        table = read_bytes(data).table
        middle = time.perf_counter()
        reference = pd.read_csv(io.BytesIO(data), **arguments)
        ours.append(middle - start)
        theirs.append(time.perf_counter() - middle)
    pd.testing.assert_frame_equal(
        table.tail(1000).astype(object), reference.tail(1000).astype(object)
    )
    return (
        f"| {name} | {len(data) / MEGABYTE:.0f} | {len(table):,} x {table.shape[1]} "
        f"| {min(ours):.2f} s | {min(theirs):.2f} s | {min(ours) / min(theirs):.2f}x |"
    )


def main() -> None:
    print("| File | MB | Rows x columns | Ours | pandas.read_csv | Ratio |")
    print("|---|---|---|---|---|---|")
    print(compare("Numbers", as_csv(numeric_table)))
    european = {"sep": ";", "decimal": ","}
    print(compare("Numbers, decimal commas", as_csv(numeric_table, **european), **european))
    dates = ["day", "time"]
    mixed = as_csv(lambda rows: mixed_table(rows).drop(columns="order"))
    print(compare("Text, numbers, dates", mixed, parse_dates=dates))
    print(compare("The same with a text id", as_csv(mixed_table), parse_dates=dates))


if __name__ == "__main__":
    main()
