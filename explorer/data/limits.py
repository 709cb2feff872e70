"""How large a table may be. A small host lowers the numbers in `Limits`."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice


@dataclass(frozen=True)
class Limits:
    megabytes: int = 200
    rows: int = 2_000_000
    columns: int = 2_000
    cells: int = 50_000_000
    classes: int = 100


LIMITS = Limits()

MEGABYTE = 2**20
# Workbooks and Parquet files are compressed: this many times `megabytes` may come out of one.
UNPACKED_FACTOR = 2


def check_bytes(size: int) -> None:
    if size > LIMITS.megabytes * MEGABYTE:
        raise ValueError(f"The file is larger than the limit of {LIMITS.megabytes:,} MB.")


def check_unpacked_bytes(size: int) -> None:
    most = LIMITS.megabytes * UNPACKED_FACTOR
    if size > most * MEGABYTE:
        raise ValueError(f"The file unpacks to more than the limit of {most:,} MB.")


def check_rows(rows: Iterable[object], columns: int) -> None:
    """Count before a slow reader starts, and no further than the limit."""
    check_shape(sum(1 for _ in islice(rows, LIMITS.rows + 1)), columns)


def check_shape(rows: int, columns: int) -> None:
    for count, most, unit in (
        (columns, LIMITS.columns, "columns"),
        (rows, LIMITS.rows, "rows"),
        (rows * columns, LIMITS.cells, "cells"),
    ):
        if count > most:
            raise ValueError(f"The table has more than the limit of {most:,} {unit}.")
