"""How well a tree does, and which features it leans on."""

from collections.abc import Mapping, Sequence

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.analysis.scoring.scores import Scores
from explorer.cart.features import Feature
from explorer.draw.figure import (
    Figure,
    Trace,
    axis,
    figure,
    hover,
    hovering,
    line,
    markers,
    named_axis,
    plotted,
    ranked_bars,
)
from explorer.draw.palette import GREY, Palette, class_colour, translucent
from explorer.text.phrases import percent

MOST_FEATURES = 8
MOST_PAIRS = 10
_SIDES = (translucent(GREY, 0.6), class_colour(0))  # what the forest is held against, then itself


def roc_figure(scores: Scores) -> Figure | None:
    curves, positive = scores.curves, scores.standing.goal.positive
    if curves is None or scores.confusion is None:
        return None
    others = np.delete(scores.confusion, positive, axis=0)
    here = others[:, positive].sum() / others.sum(), _recall_and_precision(scores)[0]
    curve = line(curves.false_alarm_rates, curves.roc_recalls, class_colour(positive))
    return _curve_figure(curve, [0, 1], here, "false alarms, of the other rows", "recall")


def precision_figure(scores: Scores) -> Figure | None:
    curves, standing = scores.curves, scores.standing
    if curves is None:
        return None
    # The last point stands for no threshold, and between two others precision is not a line.
    precisions = np.append(curves.precisions[:-1], curves.precisions[-2])
    curve = line(curves.recalls, precisions, class_colour(standing.goal.positive))
    curve["line"]["shape"] = "hv"
    rate = standing.class_rows[standing.goal.positive] / standing.n_rows
    return _curve_figure(curve, [rate, rate], _recall_and_precision(scores), "recall", "precision")


def predicted_figure(fit: Fit, rows: np.ndarray, palette: Palette) -> Figure:
    rows = plotted(rows)
    truth, predicted = fit.prepared.sample.y[rows], fit.predicted[rows]
    marker = {"color": [palette.hue(value) for value in predicted], "size": 6, "opacity": 0.8}
    text = [hover(f"Row {number:,}") for number in fit.prepared.row_numbers[rows]]
    dots = markers("rows", truth, predicted, marker) | hovering(text)
    ends = [min(truth.min(), predicted.min()), max(truth.max(), predicted.max())]
    across = axis(f"true {fit.prepared.target}")
    return figure([line(ends, ends, GREY, 1), dots], xaxis=across, yaxis=axis("predicted"))


def _recall_and_precision(scores: Scores) -> tuple[float, float]:
    assert scores.recall is not None and scores.precision is not None
    positive = scores.standing.goal.positive
    return scores.recall[positive], scores.precision[positive]


def _curve_figure(
    curve: Trace, guessing: list[float], here: tuple[float, float], across: str, up: str
) -> Figure:
    marker = {"color": curve["line"]["color"], "size": 11}
    dot = markers("this tree", [here[0]], [here[1]], marker) | hovering([hover("This tree")])
    shares = {"range": [-0.04, 1.04], "tickformat": ".0%", "dtick": 0.25}
    traces = [line([0, 1], guessing, GREY, 1.5, "dot"), curve, dot]
    return figure(traces, xaxis=axis(across, **shares), yaxis=axis(up, **shares))


def importances_figure(fit: Fit) -> Figure:
    importances = fit.tree.importances()
    order = fit.tree.features_used()[:MOST_FEATURES]
    names = [fit.prepared.features[index].name for index in order]
    texts = [percent(share) for share in importances[order]]
    return ranked_bars(names, importances[order], texts, "share of the impurity removed", ".0%")


def paired_importances_figure(
    features: Sequence[Feature], sides: Mapping[str, np.ndarray]
) -> Figure:
    """Two sets of importances, feature by feature, in the order of the second."""
    one, other = sides.values()
    shown = np.argsort(-np.maximum(one, other), kind="stable")[:MOST_PAIRS]
    shown = shown[np.argsort(-other[shown], kind="stable")]
    bars = [
        {"type": "bar", "orientation": "h", "name": name, "x": shares[shown]}
        | {"y": list(range(len(shown))), "marker": {"color": colour}, "hoverinfo": "skip"}
        | {
            "text": [percent(s) for s in shares[shown]],
            "textposition": "outside",
            "cliponaxis": False,
            "constraintext": "none",
        }
        for (name, shares), colour in zip(sides.items(), _SIDES, strict=True)
    ]
    top = max(one.max(), other.max()) or 1
    return figure(
        bars,
        xaxis=axis("share of the impurity removed", tickformat=".0%", range=[0, 1.12 * top]),
        yaxis=named_axis("", [features[index].name for index in shown], autorange="reversed"),
        showlegend=True,
    )
