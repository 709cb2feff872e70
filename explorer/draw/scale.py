"""Where a feature's values, and the conditions on them, lie along an axis."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.analysis.rules import Condition
from explorer.cart.features import Feature
from explorer.draw import words
from explorer.draw.figure import axis, named_axis

Span = tuple[float, float]
FARTHEST = 1e306  # leaves room to subtract two positions


@dataclass(frozen=True)
class Scale:
    """Numbers and dates lie as they are, categories in bands. Missing values get a last band."""

    feature: Feature
    low: float
    high: float
    band: float

    @classmethod
    def of(cls, feature: Feature, values: np.ndarray) -> "Scale":
        if feature.kind == "category":
            return cls(feature, -0.5, len(feature.categories) - 0.5, 1.0)
        present = np.clip(values[~np.isnan(values)], -FARTHEST, FARTHEST)
        low, high = (float(present.min()), float(present.max())) if len(present) else (0.0, 0.0)
        margin = (high - low) * 0.05 or abs(low) * 0.05 or 0.5
        return cls(feature, low - margin, high + margin, margin * 2.6)

    @property
    def end(self) -> float:
        return self.high + self.band * self.feature.has_missing

    def place(self, values: np.ndarray, spread: np.ndarray | float = 0.0) -> np.ndarray:
        """`spread`, from −1 to 1, scatters the rows that share a band."""
        offset = spread * self.band * 0.38
        placed = values + offset if self.feature.kind == "category" else values
        placed = np.clip(placed, -FARTHEST, FARTHEST)
        return np.where(np.isnan(values), self.high + self.band / 2 + offset, placed)

    def spans(self, condition: Condition) -> list[Span]:
        if condition.categories is None:
            low, high = max(condition.low, self.low), min(condition.high, self.high)
            spans = [(low, high)] if low < high else []
        else:
            edges = np.flatnonzero(np.diff(condition.categories, prepend=False, append=False))
            spans = [(start - 0.5, stop - 0.5) for start, stop in edges.reshape(-1, 2).tolist()]
        if condition.missing and self.feature.has_missing:
            start = spans.pop()[0] if spans and spans[-1][1] == self.high else self.high
            spans.append((start, self.end))
        return spans

    def axis(self, **options: Any) -> dict[str, Any]:
        feature = self.feature
        options = {"range": [self.low, self.end], "showgrid": False} | options
        if feature.kind == "category":
            names = [*map(str, feature.categories), *["missing"] * feature.has_missing]
            return named_axis(feature.name, names, **options)
        if feature.kind == "number" and not feature.has_missing:
            return axis(feature.name, **options)
        ticks = self._round_ticks()
        labels = [words.value_text(tick, feature) for tick in ticks]
        if feature.has_missing:
            ticks, labels = [*ticks, self.high + self.band / 2], [*labels, "missing"]
        return axis(feature.name, tickvals=ticks, ticktext=labels, automargin=True, **options)

    def _round_ticks(self) -> list[float]:
        rough = (self.high - self.low) / 5
        if self.feature.kind == "date":
            unit = next((unit for unit in (words.DAY, 3600, 60) if rough >= unit), 1)
            step = np.ceil(rough * 1.3 / unit) * unit
        else:
            power = 10 ** np.floor(np.log10(rough))
            step = min(size * power for size in (1, 2, 5, 10) if size * power >= rough * 0.8)
        last = self.high - self.band * 0.3 * self.feature.has_missing
        return (np.arange(np.ceil(self.low / step), last / step) * step).tolist()
