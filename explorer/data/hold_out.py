"""Which rows are held out together: a group, copies, a stretch of time, or a second file.

The test rows, the folds, the rows set aside for pruning and the count of luck all follow one rule.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold, GroupShuffleSplit, TimeSeriesSplit

from explorer.data.kinds import column_kind
from explorer.text.phrases import quoted

Way = Literal["random", "group", "copies", "latest", "file"]
WAYS: tuple[Way, ...] = ("random", "group", "copies", "latest", "file")
FEWEST_UNITS = 4
Positions = tuple[np.ndarray, np.ndarray]  # of the rows to learn from, and of those held


@dataclass(frozen=True)
class HoldOut:
    way: Way = "random"
    # The column of groups or of times. For copies, all the columns that are compared.
    columns: tuple[str, ...] = ()
    first_row: int | None = None  # of the second file's, which follow the table's own

    @property
    def group(self) -> str | None:
        return self.columns[0] if self.way == "group" else None

    def units(self, table: pd.DataFrame) -> "Units | None":
        """None if each row goes its own way. ValueError if the column cannot serve."""
        if self.way in ("random", "file"):
            return None
        if self.way == "copies":
            return Units(pd.factorize(row_hashes(table[list(self.columns)]))[0])
        column, in_time = table[self.columns[0]], self.way == "latest"
        if in_time and column_kind(column) == "category":
            raise ValueError(f"{quoted(column.name)} holds no dates or numbers, so it has no end.")
        if column.nunique() < FEWEST_UNITS:
            raise ValueError(
                f"To hold out rows by {quoted(column.name)}, it needs at least {FEWEST_UNITS} "
                "different values."
            )
        # Rows with no time count as the earliest.
        return Units(pd.factorize(column, sort=in_time)[0] + 1, in_time)


@dataclass(frozen=True, eq=False)
class Units:
    """For each row, the number of its group, or the rank of its time."""

    numbers: np.ndarray
    in_time: bool = False

    def of(self, rows: np.ndarray) -> "Units":
        return replace(self, numbers=np.unique(self.numbers[rows], return_inverse=True)[1])

    @property
    def count(self) -> int:
        return len(np.unique(self.numbers))

    def parted(self, share: float, seed: int = 0) -> Positions:
        """About this share is held. With two units or more, neither side is empty."""
        if self.in_time:
            times = np.sort(self.numbers)
            is_held = self.numbers >= times[min(int(len(times) * (1 - share)), len(times) - 1)]
            is_held &= self.numbers > times[0]
            if not is_held.any():
                is_held = self.numbers == times[-1]
            return np.flatnonzero(~is_held), np.flatnonzero(is_held)
        held = min(max(round(share * self.count), 1), self.count - 1)
        splitter = GroupShuffleSplit(1, test_size=held, random_state=seed)
        return next(splitter.split(self.numbers, groups=self.numbers))

    def folds(self, most: int) -> Iterator[Positions]:
        """In time, each fold learns only from what came before its rows."""
        if not self.in_time:
            splitter = GroupKFold(min(most, self.count), shuffle=True, random_state=0)
            yield from splitter.split(self.numbers, groups=self.numbers)
            return
        times = np.unique(self.numbers)
        for earlier, later in TimeSeriesSplit(min(most, len(times) - 1)).split(times):
            is_earlier = self.numbers <= times[earlier[-1]]
            is_held = ~is_earlier & (self.numbers <= times[later[-1]])
            yield np.flatnonzero(is_earlier), np.flatnonzero(is_held)

    def independent(self) -> np.ndarray:
        """Numbers the sets of rows whose luck is their own: groups, or about √n runs of time."""
        if not self.in_time:
            return np.unique(self.numbers, return_inverse=True)[1]
        places = np.argsort(np.argsort(self.numbers, kind="stable"))
        return places * int(np.sqrt(len(places))) // max(len(places), 1)


def row_hashes(table: pd.DataFrame) -> np.ndarray:
    return pd.util.hash_pandas_object(table, index=False).to_numpy()
