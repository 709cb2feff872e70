"""The table on show, with its first guesses and the caches that go with it."""

from dataclasses import dataclass

import pandas as pd

from explorer.data.catalogue import CATALOGUE
from explorer.data.dataset import Task
from explorer.data.exclusions import exclusions
from explorer.data.guess import guess_target, guess_task
from explorer.data.kinds import column_kind
from explorer.data.options import ReadOptions
from explorer.data.read import Reading, adjust
from explorer.text.phrases import quoted
from explorer.ui.state.cache import Cache


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    notes: list[str]
    target: str
    task: Task
    excluded: dict[str, str]  # columns that start out unused, each with its reason
    reading: Reading

    def likely_task(self, target: str) -> Task:
        return self.task if target == self.target else guess_task(self.frame[target])


@dataclass(frozen=True)
class Shelves:
    studies: Cache
    fits: Cache
    pictures: Cache


# Built-in data only. An upload has shelves of its own, which only its visitor's session holds.
SHARED = Shelves(studies=Cache(16), fits=Cache(48), pictures=Cache(300))
_EXAMPLES = Cache(16)


def private_shelves(rows: int) -> Shelves:
    return Shelves(Cache(1), Cache(min(max(2_000_000 // rows, 5), 24)), Cache(60))


def example(name: str, size: int, noise: float, options: ReadOptions) -> Table:
    return _EXAMPLES.get(_load_example, name, size, noise, options)


def from_reading(reading: Reading) -> Table:
    """ValueError says why no tree could be grown on it."""
    frame, notes = reading.table, list(reading.notes)
    constant = [name for name in frame if _is_constant(frame[name])]
    if frame.shape[1] - len(constant) < 2:
        raise ValueError(
            f"Column {quoted(constant[-1])} has only one value, or class, so there is nothing to "
            "learn. A tree needs a target and a feature that both vary."
        )
    target = guess_target(frame)
    return Table(frame, notes, target, guess_task(frame[target]), exclusions(frame), reading)


def _is_constant(column: pd.Series) -> bool:
    return column.head(100).nunique(dropna=False) < 2 and column.nunique(dropna=False) < 2


def _load_example(name: str, size: int, noise: float, options: ReadOptions) -> Table:
    entry = CATALOGUE[name]
    reading = adjust(entry.load(size, noise), options)
    task = entry.task if column_kind(reading.table[entry.target]) == "number" else "classification"
    return Table(reading.table, reading.notes, entry.target, task, entry.excluded, reading)
