"""Where a feature's values, and the conditions on them, lie along an axis."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.analysis.rules import Condition
from explorer.cart.features import DAY, Feature
from explorer.draw.figure import axis, named_axis
from explorer.text import words
from explorer.text.phrases import shorten

Span = tuple[float, float]
MOST_BANDS = 40  # of more categories than this, the commonest are shown
FARTHEST = 1e306  # leaves room to subtract two positions


@dataclass(frozen=True)
class Scale:
    """Numbers and dates lie as they are, categories in bands. Missing values get a last band."""

    feature: Feature
    low: float
    high: float
    band: float
    codes: tuple[int, ...] = ()  # the categories that have a band

    @classmethod
    def of(
        cls,
        feature: Feature,
        values: np.ndarray,
        most_bands: int = MOST_BANDS,
        keep: float | None = None,
    ) -> "Scale":
        """The value `keep` has a place, however rare or far out it is, and even if it is a gap."""
        if keep is not None:
            values = np.append(values, keep)
            feature = replace(feature, has_missing=True) if np.isnan(keep) else feature
        if feature.kind == "category":
            counts = np.bincount(values[values >= 0].astype(np.intp), None, len(feature.categories))
            counts[np.arange(len(counts)) == keep] = len(values)
            codes = np.sort(np.argsort(-counts, kind="stable")[:most_bands]).tolist()
            return cls(feature, -0.5, len(codes) - 0.5, 1.0, tuple(codes))
        present = np.clip(values[~np.isnan(values)], -FARTHEST, FARTHEST)
        low, high = (float(present.min()), float(present.max())) if len(present) else (0.0, 0.0)
        margin = (high - low) * 0.05 or abs(low) * 0.05 or 0.5
        return cls(feature, low - margin, high + margin, margin * 2.6)

    @property
    def end(self) -> float:
        return self.high + self.band * self.feature.has_missing

    def place(self, values: np.ndarray, spread: np.ndarray | float = 0.0) -> np.ndarray:
        """`spread`, from −1 to 1, scatters the rows that share a band. NaN is off the axis."""
        offset, placed = spread * self.band * 0.38, np.clip(values, -FARTHEST, FARTHEST)
        if self.codes:
            bands = np.searchsorted(self.codes, values) + offset
            placed = np.where(np.isin(values, self.codes), bands, np.nan)
        return np.where(np.isnan(values), self.high + self.band / 2 + offset, placed)

    def spans(self, condition: Condition) -> list[Span]:
        if condition.categories is None:
            low, high = max(condition.low, self.low), min(condition.high, self.high)
            spans = [(low, high)] if low < high else []
        else:
            edges = np.flatnonzero(np.diff([False, *condition.categories[list(self.codes)], False]))
            spans = [(start - 0.5, stop - 0.5) for start, stop in edges.reshape(-1, 2).tolist()]
        if condition.missing and self.feature.has_missing:
            start = spans.pop()[0] if spans and spans[-1][1] == self.high else self.high
            spans.append((start, self.end))
        return spans

    def axis(self, **options: Any) -> dict[str, Any]:
        feature = self.feature
        options = {"range": [self.low, self.end], "showgrid": False} | options
        if feature.kind == "category":
            names = [str(feature.categories[code]) for code in self.codes]
            title = feature.name
            if len(names) < len(feature.categories):
                title = (
                    f"{shorten(title, 20)}: {len(names)} commonest of {len(feature.categories):,}"
                )
            return named_axis(title, names + ["missing"] * feature.has_missing, **options)
        if feature.kind == "number" and not feature.has_missing:
            return axis(feature.name, automargin=max(-self.low, self.high) >= 1000, **options)
        ticks = self._round_ticks()
        labels = [words.value_text(tick, feature) for tick in ticks]
        if feature.has_missing:
            ticks, labels = [*ticks, self.high + self.band / 2], [*labels, "missing"]
        return axis(feature.name, tickvals=ticks, ticktext=labels, automargin=True, **options)

    def _round_ticks(self) -> list[float]:
        rough = (self.high - self.low) / 5
        if self.feature.kind == "date":
            unit = next((unit for unit in (DAY, 3600, 60) if rough >= unit), 1)
            step = np.ceil(rough * 1.3 / unit) * unit
        else:
            power = 10 ** np.floor(np.log10(rough))
            step = min(size * power for size in (1, 2, 5, 10) if size * power >= rough * 0.8)
        last = self.high - self.band * 0.3 * self.feature.has_missing
        return (np.arange(np.ceil(self.low / step), last / step) * step).tolist()
