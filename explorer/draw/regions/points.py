"""The table's rows as points over a model's regions."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.analysis.prepared import Fit, Model
from explorer.draw.figure import Trace, hover, markers
from explorer.draw.palette import Palette
from explorer.draw.regions.leaf_map import LeafMap
from explorer.draw.regions.plane import Plane
from explorer.text import words

Layout = Plane | LeafMap
LARGEST_STACK = 24  # pixels across
FEWEST_NUMBERED, MOST_NUMBERED = 5, 14  # the rows in a stack, and the stacks


class Points(NamedTuple):
    """Some rows on a layout, and what a model makes of them."""

    rows: np.ndarray
    x: np.ndarray
    y: np.ndarray
    predicted: np.ndarray
    solid: np.ndarray  # whether the region behind a row is its own
    picks: np.ndarray  # what a click reports


def leaf_points(fit: Fit, layout: Layout, rows: np.ndarray) -> Points:
    """A point is solid if it lies in the leaf behind it, and a click reports its leaf."""
    solid = layout.over_own_leaf(fit, rows)
    return Points(rows, *layout.positions(fit, rows), fit.predicted[rows], solid, fit.leaves[rows])


def point_traces(
    model: Model, layout: Layout, palette: Palette, points: Points, name: str = "rows"
) -> list[Trace]:
    """Test rows are diamonds, and mistakes crosses. Solid rows on one spot make one disc, with a
    ring for each class.

    On a plane, the points' order, places, colours and captions are the same for every model.
    """
    prepared = model.prepared
    spots = pd.factorize(points.x + 1j * points.y, use_na_sentinel=False)[0]
    order = np.lexsort((prepared.sample.y[points.rows], spots, -np.bincount(spots)[spots]))
    rows, x, y, predicted, solid, picks = (each[order] for each in points)
    truth, spots, solid = prepared.sample.y[rows], spots[order], solid & ~np.isnan(x + y)
    held_out = ~np.isin(rows, prepared.train, kind="table")

    # The solid rows from each one to the top of its stack. Their number is its area.
    onwards = solid[::-1].cumsum()[::-1]
    beyond = np.full(len(rows), len(rows))
    np.minimum.at(beyond, spots, onwards - solid)
    upwards = onwards - beyond[spots]
    dot = 6 if len(prepared.sample.y) < 400 else 4.5
    growth = min(0.4, np.log(LARGEST_STACK / dot) / np.log(max(upwards.max(initial=0), 2)))
    wrong = (truth != predicted) & (not prepared.regression)
    symbols = np.select(
        [~solid, wrong & (upwards == 1), held_out & (upwards == 1)],
        ["circle-open", "x", "diamond"],
        "circle",
    )
    sizes = np.where(solid, dot * np.maximum(upwards, 1) ** growth, dot) + (symbols == "x")
    stacked = np.bincount(spots, solid)[spots].astype(int)
    rims = np.where(solid, 0.6 * (upwards == stacked), 1)  # or a point is lost on its own colour
    marker = {
        "color": list(map(cache(palette.hue), truth.tolist())),
        "symbol": symbols.tolist(),
        "size": sizes.round(1).tolist(),
        "opacity": np.where(solid, 1, 0.8).tolist(),
        "line": {"width": rims.tolist()},
    }

    @cache
    def outcome(answer: float, is_solid: bool, count: int) -> str:
        return (
            hover(f"Predicted: {words.answer(prepared.sample, answer)}")
            + "<br>Not in the region behind it" * (not is_solid)
            + f"<br>{count:,} solid points on this spot" * (count > 1)
        )

    trace = markers(name, x, y, marker) | {
        "customdata": picks.tolist(),
        "hovertext": _captions(model, layout, rows, held_out),
        "text": list(map(outcome, predicted.tolist(), solid.tolist(), stacked.tolist())),
        "hoverinfo": "all",
        "hovertemplate": "%{hovertext}<br>%{text}<extra></extra>",
    }
    bottoms = np.flatnonzero(solid & (upwards == stacked) & (stacked >= FEWEST_NUMBERED))
    return [trace, _numbers(x, y, stacked, bottoms, name)]


def _captions(model: Model, layout: Layout, rows: np.ndarray, held_out: np.ndarray) -> list[str]:
    prepared, roles = model.prepared, np.where(held_out, "held out", "training").tolist()
    numbers = prepared.row_numbers[rows].tolist()
    columns = [[f"Row {number:,} ({role})" for number, role in zip(numbers, roles, strict=True)]]
    for index in layout.axes:
        feature, values = prepared.features[index], prepared.sample.X[rows, index].tolist()
        name = words.shorten(feature.name)
        texts = {each: hover(f"{name}: {words.value_text(each, feature)}") for each in set(values)}
        columns.append([texts[value] for value in values])
    actual = cache(lambda value: hover(f"Actual: {words.answer(prepared.sample, value)}"))
    columns.append(list(map(actual, prepared.sample.y[rows].tolist())))
    return ["<br>".join(lines) for lines in zip(*columns, strict=True)]


def _numbers(
    x: np.ndarray, y: np.ndarray, stacked: np.ndarray, bottoms: np.ndarray, name: str
) -> Trace:
    """The count on each of the largest stacks, where it keeps clear of the larger ones'."""
    numbered: list[int] = []
    across, up = (np.nanmax(at, initial=-np.inf) - np.nanmin(at, initial=np.inf) for at in (x, y))
    for i in bottoms[np.argsort(-stacked[bottoms], kind="stable")].tolist():
        near = (abs(x[numbered] - x[i]) <= across / 25) & (abs(y[numbered] - y[i]) <= up / 14)
        if len(numbered) < MOST_NUMBERED and not near.any():
            numbered.append(i)
    return markers(f"{name} stacked", x[numbered], y[numbered], {}) | {
        "mode": "text",
        "text": [f"{count:,}" for count in stacked[numbered].tolist()],
        "textfont": {"color": "#ffffff", "size": 11, "shadow": "0 0 2px #000, 0 0 2px #000"},
    }
