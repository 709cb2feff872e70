"""What the reader decided about a column. It also reads new rows and shapes exported code."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from explorer.data.kinds import Kind

# What the categories are to a program that takes the file at face value, such as pandas. Codes
# are digits that must stay as typed, like "00184", but that such a program reads as numbers.
CategoryType = Literal["text", "boolean", "number", "code"]


@dataclass(frozen=True)
class ColumnFormat:
    kind: Kind
    # The trimmed cells, besides blanks, that this column held for a gap or that the user named.
    missing_words: tuple[str, ...] = ()

    # Numbers
    missing_numbers: tuple[float, ...] = ()  # such as -999, however it is written
    decimal: str | None = None  # None unless the file or the user settled the mark
    units: tuple[str, ...] = ()  # what was taken off the numbers: "€", "%", "kg"
    percent_scale: float = 1.0  # 0.01 in a column of fractions, where a new "25%" is 0.25

    # Dates
    day_first: bool | None = None  # None unless the order mattered

    # Categories. They are always text in the table.
    category_type: CategoryType = "text"
    spellings: tuple[tuple[str, str], ...] = ()  # (as written, category), where the two differ
    # Shared with the table. None for a long column of identifiers.
    categories: pd.Index | None = field(default=None, compare=False, repr=False)

    def typed(self, category: str) -> str | bool | int | float:
        """A category in the column's own type: True for "True", 3 for "3"."""
        if self.category_type == "boolean":
            return category == "True"
        if self.category_type == "number":
            return int(category) if category.lstrip("+-").isdigit() else float(category)
        return category


Formats = Mapping[str, ColumnFormat]  # by column name
