"""How the values of a table's columns are spread."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.cart.features import Feature, describe_and_encode
from explorer.draw.figure import Figure, Trace, axis, figure, hover, hovering, ranked_bars
from explorer.draw.palette import GREY, class_colour, translucent
from explorer.draw.scale import Scale
from explorer.text import words
from explorer.text.phrases import counted, listed, number, percent

BINS, MOST_CATEGORIES = 24, 15


class Spread(NamedTuple):
    feature: Feature
    gaps: int
    counts: np.ndarray  # per category, or per bin
    edges: np.ndarray  # of the bins; empty for categories

    @classmethod
    def of(cls, column: pd.Series, as_categories: bool = False) -> "Spread":
        (feature,), encoded = describe_and_encode(column.to_frame())
        if as_categories:
            codes, numbers = pd.factorize(column, sort=True)
            feature = Feature(feature.name, "category", tuple(number(n, 7) for n in numbers))
            encoded = np.where(codes < 0, np.nan, codes)[:, None]
        values = encoded[:, 0][~np.isnan(encoded[:, 0])]
        gaps = len(column) - len(values)
        if feature.kind == "category" or len(values) == 0:
            return cls(feature, gaps, np.bincount(values.astype(np.intp)), np.empty(0))
        low, high = values.min(), values.max()
        shares = (values / 2 - low / 2) / (high / 2 - low / 2 or 1)  # halved against overflow
        counts = np.bincount(np.minimum(shares * BINS, BINS - 1).astype(np.intp), minlength=BINS)
        steps = np.linspace(0, 1, BINS + 1)
        return cls(feature, gaps, counts, low * (1 - steps) + high * steps)

    @property
    def summary(self) -> str:
        if len(self.edges):
            return " to ".join(words.value_text(self.edges[at], self.feature) for at in (0, -1))
        names = [words.value_text(code, self.feature) for code in self.commonest[:3]]
        return listed(names, len(self.counts))

    @property
    def commonest(self) -> np.ndarray:
        return np.argsort(-self.counts, kind="stable")[:MOST_CATEGORIES]

    @property
    def bars(self) -> list[int]:
        return (
            self.counts.reshape(-1, 2).sum(1) if len(self.edges) else self.counts[self.commonest]
        ).tolist()


def spread_figure(spread: Spread, as_classes: bool) -> Figure:
    feature, _, counts, edges = spread
    if len(edges) == 0:
        shown = spread.commonest
        names = [words.value_text(code, feature) for code in shown]
        texts = [f"{n:,} ({percent(n / counts.sum())})" for n in counts[shown]]
        title = "rows" if len(shown) == len(counts) else f"rows, in the {len(shown)} commonest"
        bars = ranked_bars(names, counts[shown], texts, title)
        if as_classes:
            bars["data"][0]["marker"] = {
                "color": [translucent(class_colour(k), 0.6) for k in shown]
            }
        return bars
    scale = Scale.of(Feature(feature.name, feature.kind), edges)
    middles = scale.place(edges[:-1] / 2 + edges[1:] / 2)
    histogram: Trace = {"type": "bar", "x": middles[counts > 0], "y": counts[counts > 0]}
    histogram |= {"width": (scale.high - scale.low) / BINS * 0.85}
    histogram |= {"marker": {"color": translucent(GREY, 0.6)}}
    text = [hover(counted(n, "row")) for n in counts[counts > 0]]
    return figure([histogram | hovering(text)], xaxis=scale.axis(), yaxis=axis("rows"))
