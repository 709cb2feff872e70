"""How well a tree does, and which features it leans on."""

import numpy as np

from explorer.analysis.prepared import Fit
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
)
from explorer.draw.palette import GREY, Palette, class_colour, translucent
from explorer.text import words
from explorer.text.phrases import percent

MOST_FEATURES, MOST_LABELLED = 12, 12


def confusion_figure(fit: Fit, rows: np.ndarray) -> Figure:
    size = fit.prepared.sample.n_stats
    names = [words.answer(fit.tree, label) for label in range(size)]
    cells = fit.prepared.sample.y[rows].astype(int) * size + fit.predicted[rows].astype(int)
    counts = np.bincount(cells, minlength=size * size).reshape(size, size)
    text = [
        [hover(f"Actual: {actual}", f"Predicted: {said}", f"{n:,}") for said, n in zip(names, row)]  # noqa: B905
        for actual, row in zip(names, counts.tolist(), strict=True)
    ]
    shades = [[0, translucent(GREY, 0.06)], [1, translucent(class_colour(0), 0.6)]]
    heatmap = {"type": "heatmap", "z": counts, "colorscale": shades, "showscale": False}
    heatmap |= {"xgap": 2, "ygap": 2, "zmin": 0, "hovertext": text, "hoverinfo": "text"}
    labels = [
        {"x": said, "y": actual, "text": f"{counts[actual, said]:,}", "showarrow": False}
        for actual, said in np.argwhere(counts if size <= MOST_LABELLED else []).tolist()
    ]
    return figure(
        [heatmap],
        xaxis=named_axis("predicted", names),
        yaxis=named_axis("actual", names, autorange="reversed"),
        annotations=labels,
    )


def residuals_figure(fit: Fit, rows: np.ndarray, palette: Palette) -> Figure:
    rows = plotted(rows)
    truth, predicted = fit.prepared.sample.y[rows], fit.predicted[rows]
    marker = {"color": [palette.hue(value) for value in truth], "size": 6, "opacity": 0.8}
    text = [hover(f"Row {number:,}") for number in fit.prepared.row_numbers[rows]]
    dots = markers("rows", predicted, truth - predicted, marker) | hovering(text)
    zero = line([predicted.min(), predicted.max()], [0, 0], GREY, 1)
    return figure([zero, dots], xaxis=axis("predicted"), yaxis=axis("actual − predicted"))


def importances_figure(fit: Fit) -> Figure:
    importances = fit.tree.importances()
    order = np.argsort(-importances, kind="stable")[:MOST_FEATURES]
    names = [fit.prepared.features[index].name for index in order]
    texts = [percent(share) for share in importances[order]]
    return ranked_bars(names, importances[order], texts, "share of the impurity removed", ".0%")


def ranked_bars(
    names: list[str], sizes: np.ndarray, texts: list[str], title: str, tick_format: str = ""
) -> Figure:
    bars: Trace = {"type": "bar", "orientation": "h", "x": sizes, "y": list(range(len(names)))}
    bars |= {"marker": {"color": translucent(GREY, 0.45)}, "hoverinfo": "skip", "width": 0.6}
    bars |= {"text": [hover(text) for text in texts], "constraintext": "none", "cliponaxis": False}
    bars["textposition"] = np.where(
        sizes > 0.6 * sizes.max(initial=0), "inside", "outside"
    ).tolist()
    return figure(
        [bars],
        xaxis=axis(title, tickformat=tick_format, rangemode="tozero"),
        yaxis=named_axis("", names, autorange="reversed"),
    )
