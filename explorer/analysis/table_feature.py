"""A feature that knows its whole column, test rows too, for rounding thresholds safely."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from explorer.cart.features import Feature


@dataclass(frozen=True)
class TableFeature(Feature):
    column: np.ndarray = field(kw_only=True, compare=False, repr=False)

    @classmethod
    def of(cls, feature: Feature, column: np.ndarray) -> "TableFeature":
        described = {name: getattr(feature, name) for name in Feature.__dataclass_fields__}
        return cls(**described, column=column)

    def values_around(self, threshold: float) -> tuple[float, float]:
        """The largest value at or below the threshold, and the smallest above it."""
        above = int(np.searchsorted(self._distinct, threshold, "right"))
        return float(self._distinct[above - 1]), float(self._distinct[above])

    @cached_property
    def _distinct(self) -> np.ndarray:
        return np.r_[-np.inf, np.unique(self.column[~np.isnan(self.column)]), np.inf]
