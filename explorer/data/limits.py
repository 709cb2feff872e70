"""How large a table may be. The limits follow from the memory that the app may use."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import psutil

MEGABYTE = 2**20

_BUDGET_VARIABLE = "TREE_EXPLORER_MEMORY_MB"
_LEAST_BUDGET_MB = 500
_LAPTOP_MB = 7_000  # a machine sold with 8 GB reports a little less
_OWN_GROUPS, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def memory_budget() -> int:
    """The bytes that the app may use: as set, else the container's limit, else the machine's."""
    if setting := os.environ.get(_BUDGET_VARIABLE, "").strip():
        if not setting.isdecimal() or int(setting) < _LEAST_BUDGET_MB:
            raise ValueError(
                f"{_BUDGET_VARIABLE} must be a whole number of megabytes, at least "
                f'{_LEAST_BUDGET_MB}, such as 1000. It is "{setting}".'
            )
        return int(setting) * MEGABYTE
    stated = [path.read_text().strip() for path in _limit_files() if os.access(path, os.R_OK)]
    return min([psutil.virtual_memory().total, *map(int, filter(str.isdecimal, stated))])


def _limit_files() -> Iterator[Path]:
    """Those of this process's cgroup and of each above it. With no limit one holds "max"."""
    for line in _OWN_GROUPS.read_text().splitlines() if _OWN_GROUPS.exists() else ():
        _, controllers, group = line.split(":", 2)
        own = Path(group.lstrip("/"))
        for folder in (own, *own.parents):
            if not controllers:  # version 2
                yield _GROUPS / folder / "memory.max"
            elif "memory" in controllers.split(","):
                yield _GROUPS / "memory" / folder / "memory.limit_in_bytes"


@dataclass(frozen=True)
class Limits:
    megabytes: int = 200
    rows: int = 2_000_000
    columns: int = 2_000
    cells: int = 50_000_000
    classes: int = 100
    unpacked_megabytes: int = 400  # that may come out of a workbook or a Parquet file
    reading_megabytes: int = 4_000  # of memory, to read one file


def limits_for(budget: int) -> Limits:
    """A laptop has the full limits. Below that they shrink in step with the budget."""
    full, budget_mb = Limits(), budget // MEGABYTE
    if budget_mb >= _LAPTOP_MB:
        return Limits(reading_megabytes=max(full.reading_megabytes, budget_mb // 2))
    share = max(0, budget_mb - _LEAST_BUDGET_MB) / (_LAPTOP_MB - _LEAST_BUDGET_MB)
    megabytes = 2 + int(share * (full.megabytes - 2))
    cells = full.cells * megabytes // full.megabytes
    return Limits(
        megabytes=megabytes,
        rows=min(full.rows, cells // 2),
        cells=cells,
        unpacked_megabytes=min(full.unpacked_megabytes, 10 * megabytes),
        reading_megabytes=20 * (megabytes + 1),
    )


try:
    LIMITS = limits_for(memory_budget())
except ValueError:  # importing the learner must not fail; the app and `check_bytes` report it
    LIMITS = limits_for(0)


def check_bytes(size: int, what: str = "The file") -> None:
    memory_budget()  # raises if its setting is wrong
    if size > LIMITS.megabytes * MEGABYTE:
        raise ValueError(f"{what} is larger than the limit of {LIMITS.megabytes:,} MB.")


def check_unpacked_bytes(size: int) -> None:
    most = LIMITS.unpacked_megabytes
    if size > most * MEGABYTE:
        raise ValueError(f"The file unpacks to more than the limit of {most:,} MB.")


def check_memory(size: int) -> None:
    if size > LIMITS.reading_megabytes * MEGABYTE:
        raise ValueError(
            f"Reading the file would take more than the limit of {LIMITS.reading_megabytes:,} MB "
            "of memory. Save the table as CSV, or with fewer rows or columns."
        )


def check_rows(rows: Iterable[object], columns: int) -> None:
    """Count before a slow reader starts, and no further than the limit."""
    check_shape(sum(1 for _ in islice(rows, LIMITS.rows + 1)), columns)


def fits_shape(rows: int, columns: int) -> bool:
    return columns <= LIMITS.columns and rows <= LIMITS.rows and rows * columns <= LIMITS.cells


def check_shape(rows: int, columns: int) -> None:
    for count, most, unit in (
        (columns, LIMITS.columns, "columns"),
        (rows, LIMITS.rows, "rows"),
        (rows * columns, LIMITS.cells, "cells"),
    ):
        if count > most:
            raise ValueError(f"The table has more than the limit of {most:,} {unit}.")
