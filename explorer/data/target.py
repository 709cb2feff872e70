"""What a tree predicts: a column as it stands, cut into two classes, or logged."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from explorer.text.phrases import quoted

BELOW, ABOVE = "No", "Yes"


@dataclass(frozen=True)
class Target:
    column: str
    cut: float | None = None  # the classes answer "is it above this?"
    log: bool = False  # the learner gets its natural log

    @property
    def name(self) -> str:
        if self.cut is not None:
            return f"{self.column} > {repr(self.cut + 0.0).removesuffix('.0')}"
        return self.column

    def values(self, table: pd.DataFrame) -> pd.Series:
        """Gaps stay gaps. ValueError if a value has no log."""
        column = table[self.column]
        if self.cut is not None:
            answers = np.where(column > self.cut, ABOVE, BELOW)
            return pd.Series(answers, column.index, name=self.name).mask(column.isna())
        if self.log and (column <= 0).any():
            raise ValueError(f"{quoted(self.column)} has values of 0 or less, which have no log.")
        return column
