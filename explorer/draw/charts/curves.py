"""Training and cross-validated score against the size of the tree."""

import numpy as np

from explorer.analysis.validation import Curve
from explorer.draw.figure import CLEAR, Figure, axis, figure, hover, hovering, line, markers
from explorer.draw.palette import ACCENT, GREY, class_colour, translucent
from explorer.text import words


def curve_figure(curve: Curve, name: str, regression: bool, current: int | None) -> Figure:
    """Settings are evenly spaced, from small trees to large. Bands are ± one standard deviation."""
    x, labels = np.arange(len(curve.settings)), [f"{value:g}" for value in curve.settings]
    traces = []
    for title, scores, colour in (
        ("training", curve.train, GREY),
        ("cross-validated", curve.validation, class_colour(0)),
    ):
        mean, spread = scores.mean(axis=0), scores.std(axis=0, ddof=1)
        edge = np.append(np.minimum(mean + spread, 1), (mean - spread)[::-1])
        band = line(np.append(x, x[::-1]), edge, CLEAR, 0) | {"showlegend": False}
        text = [
            hover(f"{name} = {label}", f"{title}: {words.score(value, regression)}")
            for label, value in zip(labels, mean, strict=True)
        ]
        traces.append(band | {"fill": "toself", "fillcolor": translucent(colour, 0.16)})
        traces.append(line(x, mean, colour) | hovering(text) | {"name": title})
    for title, at, symbol in (
        ("best", curve.best, "circle"),
        ("simplest good", curve.simplest_good, "square-open"),
    ):
        marker = {"symbol": symbol, "size": 9 if title == "best" else 14, "color": ACCENT}
        traces.append(
            markers(title, [at], [mean[at]], marker | {"line": {"width": 2 * (title != "best")}})
        )
    here = {"type": "line", "x0": current, "x1": current, "yref": "paper", "y0": 0, "y1": 1}
    every = -(-len(x) // (10 if max(map(len, labels)) < 4 else 7))
    return figure(
        traces,
        xaxis=axis(f"{name} (larger trees →)", tickvals=x[::every], ticktext=labels[::every]),
        yaxis=axis(words.score_name(regression), tickformat="" if regression else ".0%"),
        showlegend=True,
        shapes=[] if current is None else [here | {"line": {"color": GREY, "dash": "dot"}}],
    )
