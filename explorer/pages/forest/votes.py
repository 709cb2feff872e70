"""An ensemble's regions: the answer that wins each spot, in a colour as strong as its vote."""

from typing import NamedTuple

import numpy as np

from explorer.analysis.boosting import Booster
from explorer.analysis.forest import Forest
from explorer.analysis.prepared import Model
from explorer.cart.forest import vote
from explorer.draw.figure import Figure, Trace, axis, figure, line, markers, plotted
from explorer.draw.palette import GREY, Palette, class_colour, translucent
from explorer.draw.regions.plane import Plane
from explorer.draw.regions.points import Points, point_traces
from explorer.draw.regions.regions import shown_rows

MOST_CELLS, MOST_VALUES = 12_000, 2_000_000  # in the grid, and in its rows of all features
STRENGTHS, SHADES = 9, 48
NEAR = 0.1  # of the colour scale: a number this close to the one behind it counts as the same


class Votes(NamedTuple):
    figure: Figure
    n_dividing: int  # the members whose answer changes somewhere in the slice
    solid_share: float  # of the points, which get the answer that is drawn behind them


def votes_figure(forest: Forest, plane: Plane, palette: Palette) -> Votes:
    across, up, X = _grid(forest, plane)
    total, n_dividing = 0.0 * vote(forest.trees[0], X), 0
    for tree in forest.trees:
        own = vote(tree, X)
        total += own
        n_dividing += bool(np.ptp(forest.answers(own)))
    points = _points(forest, plane, palette)
    drawn = _figure(forest, plane, palette, points, across, up, total / forest.n_trees)
    return Votes(drawn, n_dividing, float(points.solid.mean()))


def sum_figure(booster: Booster, plane: Plane, palette: Palette) -> Figure:
    across, up, X = _grid(booster, plane)
    points = _points(booster, plane, palette)
    return _figure(booster, plane, palette, points, across, up, booster.votes(X))


def residuals_figure(booster: Booster, plane: Plane) -> Figure:
    """For a number and one feature. The axes stay still, so the residuals are seen to shrink."""
    prepared, tree, rows = booster.prepared, booster.trees[-1], plotted(booster.prepared.train)
    sample = prepared.for_the_learner(prepared.sample.take(rows))
    residuals = sample.y - booster.first(booster.n_rounds - 1).scores(sample.X)[0]
    across, _, X = plane.grid([tree], MOST_CELLS)
    fitted = tree.predict(X) / booster.learning_rate
    traces = [
        markers(
            "residuals", plane.positions(booster, rows)[0], residuals, {"color": GREY, "size": 5}
        ),
        line(across.repeat(2)[1:-1], fitted.repeat(2), class_colour(1), 3),
    ]
    reach = 1.1 * max(abs(sample.y - booster.start[0]).max(), abs(residuals).max()) or 1
    title = "residual of the log" if prepared.recipe.log else "residual"
    yaxis = axis(title, range=[-reach, reach], zeroline=True, zerolinecolor=GREY)
    return figure(traces, xaxis=plane.scales[0].axis(), yaxis=yaxis)


def solid_share(model: Model, plane: Plane, palette: Palette) -> float:
    return float(_points(model, plane, palette).solid.mean())


def _grid(model: Model, plane: Plane) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    n_features = len(model.prepared.features)
    most = int(min(MOST_CELLS, MOST_VALUES / n_features) ** 0.5) * (6 if n_features == 1 else 1)
    return plane.grid(model.trees, most)


def _figure(
    model: Forest | Booster,
    plane: Plane,
    palette: Palette,
    points: Points,
    across: np.ndarray,
    up: np.ndarray,
    votes: np.ndarray,
) -> Figure:
    answers = model.answers(votes)
    levels, colours = _shades(votes, answers, palette)
    traces = [_heatmap(across, up, levels.reshape(len(up) - 1, -1), colours)]
    traces += point_traces(model, plane, palette, points)
    if len(plane.axes) == 1:
        traces.append(line(across.repeat(2)[1:-1], answers.repeat(2), GREY, 3))
    return plane.figure(traces, max(model.trees, key=lambda tree: len(tree.features_used())))


def _shades(votes: np.ndarray, answers: np.ndarray, palette: Palette) -> tuple[np.ndarray, list]:
    """Some colours, and which of them each cell has."""
    if palette.span:
        low, high = palette.span
        levels = np.rint(((answers - low) / (high - low)).clip(0, 1) * (SHADES - 1)).astype(int)
        return levels, [translucent(palette.hue(v), 0.42) for v in np.linspace(low, high, SHADES)]
    chance = 1 / votes.shape[1]
    lead = (votes[np.arange(len(votes)), answers] - chance) / (1 - chance or 1)
    strengths = np.rint(lead.clip(0) * (STRENGTHS - 1)).astype(int)
    used, levels = np.unique(answers * STRENGTHS + strengths, return_inverse=True)
    return levels, [
        translucent(palette.hue(label), 0.08 + 0.3 * strength / (STRENGTHS - 1))
        for label, strength in (divmod(each, STRENGTHS) for each in used.tolist())
    ]


def _heatmap(across: np.ndarray, up: np.ndarray, levels: np.ndarray, colours: list[str]) -> Trace:
    n = len(colours)
    steps = [[(i + end) / n, colour] for i, colour in enumerate(colours) for end in (0, 1)]
    heatmap = {"type": "heatmap", "name": "votes", "x": across, "y": up, "z": levels}
    scale = {"colorscale": steps, "zmin": -0.5, "zmax": n - 0.5, "showscale": False}
    return heatmap | scale | {"hoverinfo": "skip"}


def _points(model: Model, plane: Plane, palette: Palette) -> Points:
    """A point is solid if it gets the answer behind it, and a click reports its row's number."""
    rows, numbers = shown_rows(model.prepared), model.prepared.row_numbers
    X = model.prepared.sample.X[rows]
    said, slack = model.predict(X), NEAR * np.ptp(palette.span or 0)
    solid = abs(model.predict(plane.onto(X)) - said) <= slack
    return Points(rows, *plane.positions(model, rows), said, solid, numbers[rows])
