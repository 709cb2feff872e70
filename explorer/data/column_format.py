"""What the reader decided about a column. It also reads new rows and shapes exported code."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import pandas as pd

from explorer.data import one_cell
from explorer.data.kinds import Kind
from explorer.text.phrases import date, in_full

# What the categories are to a program that takes the file at face value, such as pandas. Codes
# are digits that must stay as typed, like "00184", but that such a program reads as numbers.
CategoryType = Literal["text", "boolean", "number", "code"]
WORD = re.compile(r"[^\W\d_]{3}")  # three letters in a row
FIRST_YEAR = 1969  # of the century for two-digit years, if nothing shows a better one


@dataclass(frozen=True)
class ColumnFormat:
    kind: Kind
    heading: str | None = None  # as the file has it, if the name is tidier or has a unit added
    has_merged_cells: bool = False  # other programs load all but the first of its rows as gaps
    # The trimmed cells, besides blanks, that this column held for a gap or that the user named.
    missing_words: tuple[str, ...] = ()
    # A cell for each way in which numbers or dates were written: "1/2/24" and "11/2/24" are two.
    examples: tuple[str, ...] = ()

    # Numbers
    missing_numbers: tuple[float, ...] = ()  # such as -999, however it is written
    decimal: str | None = None  # None unless the file or the user settled the mark
    units: tuple[str, ...] = ()  # what was taken off the numbers: "€", "%", "kg". Longest first
    holds_fractions: bool = False  # so a new "25%" is 0.25
    holds_times: bool = False  # such as 9:30, as hours

    # Dates
    day_first: bool | None = None  # None unless the order mattered
    first_year: int = FIRST_YEAR

    # Categories. They are always text in the table.
    category_type: CategoryType = "text"
    spellings: tuple[tuple[str, str], ...] = ()  # (as written, category), where the two differ
    # Shared with the table. None for a long column of identifiers.
    categories: pd.Index | None = field(default=None, compare=False, repr=False)

    @property
    def removable_units(self) -> tuple[str, ...]:
        """A column with no unit can take a percentage."""
        return self.units or ("%",)

    def value_of(self, typed: str) -> float:
        """A number, or a date as seconds, typed in the file's style or plainly. Else NaN."""
        text = one_cell.tidy(typed)
        if self.kind == "date":
            return one_cell.seconds_in(text, self.day_first, self.first_year)
        if self.holds_times and ":" in text:
            return one_cell.hours_in(text)
        # The file's own mark goes first, as it settles "1.234". Only one mark fits "1,5".
        marks = ",." if self.decimal == "," else ".,"
        read = (
            one_cell.number_in(text, m, self.removable_units, self.holds_fractions) for m in marks
        )
        return next((value for value in read if not math.isnan(value)), math.nan)

    def written(self, value: float) -> str:
        """Text from which `value_of` gives the value back."""
        if self.kind == "date":
            return date(value)
        if self.holds_times and (seconds := round(abs(value) * 3600)) / 3600 == abs(value):
            time = (
                f"{seconds // 3600}:{seconds // 60 % 60:02}"
                + f":{seconds % 60:02}".removesuffix(":00")
            )
            return f"-{time}" if value < 0 else time
        return in_full(value).replace(".", self.decimal or ".")

    @cached_property
    def matching(self) -> str:
        """How a new cell finds its category. See `category_key`."""
        if self.category_type in ("number", "code"):  # a spreadsheet saves "00184" as 184
            return "number"
        categories = [] if self.categories is None else self.categories.tolist()

        def keys(matching: str) -> set[str]:
            return {one_cell.category_key(category, matching) for category in categories}

        if 0 < len(categories) <= 2 and len(keys("truth") & {"yes", "no"}) == len(categories):
            return "truth"
        # Case does not tell words apart, but may tell short codes apart.
        has_words = any(WORD.search(category) for category in categories)
        return "word" if has_words and len(keys("word")) == len(categories) else "exact"

    def key(self, text: str) -> str:
        return one_cell.category_key(text, self.matching)

    def typed(self, category: str) -> str | bool | int | float:
        """A category in the column's own type: True for "True", 3 for "3"."""
        if self.category_type == "boolean":
            return category == "True"
        if self.category_type == "number":
            return int(category) if category.lstrip("+-").isdigit() else float(category)
        return category


Formats = Mapping[str, ColumnFormat]  # by column name
