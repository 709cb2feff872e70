"""Training and cross-validated score against the number of leaves."""

import math

import numpy as np

from explorer.analysis.scoring.validation import Curve, Sizes
from explorer.draw.figure import CLEAR, Figure, axis, figure, hover, hovering, line, markers
from explorer.draw.palette import ACCENT, GREY, class_colour, translucent
from explorer.pages.prune.sentences import setting_text
from explorer.text.phrases import leaves
from explorer.text.scores import TITLES, measure_text

MOST_TICKS = 11


def curve_figure(sizes: Sizes, curve: Curve, shown_leaves: int) -> Figure:
    """The band is ± one standard error. A click on a point reports its step."""
    x, mean, spread = sizes.n_leaves, curve.mean, curve.standard_error
    colour, sign = class_colour(0), -1 if curve.measure == "cost" else 1  # a cost is a loss
    band = line(
        np.append(x, x[::-1]), sign * np.append(mean + spread, (mean - spread)[::-1]), CLEAR
    )
    traces = [
        band | {"fill": "toself", "fillcolor": translucent(colour, 0.16), "showlegend": False}
    ]
    for name, scores, shade in (
        ("training rows", curve.train, GREY),
        ("unseen rows", mean, colour),
    ):
        text = [
            hover(
                f"{leaves(n)}, at {setting_text(sizes, value)}",
                f"On {name}: {measure_text(curve.measure, score)}",
            )
            for n, value, score in zip(x.tolist(), sizes.values, scores.tolist(), strict=True)
        ]
        points = {"name": name, "mode": "lines+markers", "marker": {"size": 4}}
        steps = {"customdata": list(range(len(x)))}
        traces.append(line(x, sign * scores, shade) | hovering(text) | points | steps)
    marks = {curve.best: ("best", "circle"), curve.simplest_good: ("suggested", "star")}
    for at, (name, symbol) in marks.items():
        marker = {"symbol": symbol, "size": 14 if symbol == "star" else 9, "color": colour}
        traces.append(markers(name, [x[at]], [sign * mean[at]], marker))
    here = {"type": "line", "x0": shown_leaves, "x1": shown_leaves, "yref": "paper"}
    here |= {"y0": 0, "y1": 1, "line": {"color": ACCENT, "dash": "dot"}}
    percent = curve.measure in ("accuracy", "balanced_accuracy")
    return figure(
        traces,
        xaxis=_leaves_axis(sizes, shown_leaves),
        yaxis=axis(TITLES[curve.measure], tickformat=".0%" * percent),
        showlegend=True,
        shapes=[here],
    )


def _leaves_axis(sizes: Sizes, shown_leaves: int) -> dict:
    """Logarithmic, as the choice lies among the small trees. Ticks stand at trees on offer."""
    width = math.log10(max(sizes.n_leaves[-1], shown_leaves, 2))
    ticks: dict[int, str] = {}
    for n, value in zip(sizes.n_leaves.tolist(), sizes.values, strict=True):
        if not ticks or math.log10(n / max(ticks)) >= width / MOST_TICKS:
            ticks[n] = f"{n:,}" + f"<br>({value})" * (sizes.limit == "max_depth")
    return axis(
        "leaves (max_depth)" if sizes.limit == "max_depth" else "leaves",
        type="log",
        range=[-0.03 * width, 1.03 * width],
        tickvals=list(ticks),
        ticktext=list(ticks.values()),
        automargin=True,
    )
