"""What all Plotly figures share.

Figures are plain dicts, as validating a `go.Figure` takes longer than drawing it. Tests validate.
"""

from typing import Any

import numpy as np

from explorer.draw.palette import GREY, translucent
from explorer.text.escape import for_html
from explorer.text.phrases import shorten

Figure = dict[str, Any]
Trace = dict[str, Any]
CLEAR = "rgba(0,0,0,0)"
MOST_POINTS, MOST_NAMES = 600, 41


def figure(traces: list[Trace], **layout: Any) -> Figure:
    shared = {
        "margin": {"l": 52, "r": 8, "t": 24 if layout.get("showlegend") else 6, "b": 40},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "showlegend": False,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "hovermode": "closest",
        "hoverlabel": {"align": "left", "bgcolor": "#1f2430", "font": {"color": "#ffffff"}},
    }
    return {"data": traces, "layout": shared | layout}


def axis(title: str, **options: Any) -> dict[str, Any]:
    return {
        "title": {"text": for_html(shorten(title)), "standoff": 8},
        "type": "linear",
        "gridcolor": translucent(GREY, 0.18),
        "zeroline": False,
        "ticklabelstandoff": 4,
    } | options


def named_axis(title: str, names: list[str], **options: Any) -> dict[str, Any]:
    """An axis with a name at 0, 1, 2 and so on. Unlike Plotly's own, two names may be alike."""
    every = -(-len(names) // MOST_NAMES)
    ticks = {
        "tickvals": list(range(0, len(names), every)),
        "ticktext": [for_html(shorten(name, 22)) for name in names[::every]],
    }
    return axis(title, showgrid=False, automargin=True, **ticks) | options


def hover(*lines: str) -> str:
    return "<br>".join(map(for_html, lines))


def line(x: Any, y: Any, colour: str, width: float = 2, dash: str = "solid") -> Trace:
    style = {"color": colour, "width": width, "dash": dash}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style, "hoverinfo": "skip"}


def plotted(rows: np.ndarray, most: int = MOST_POINTS) -> np.ndarray:
    """All the rows, or a fixed sample if they are too many to draw quickly."""
    if len(rows) <= most:
        return rows
    # Not the generator that holds out the test rows, or the same seed would pick just those.
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def spread(rows: np.ndarray) -> np.ndarray:
    """Two numbers from −1 to 1 for each row, always the same, that scatter rows over an area."""
    turns = np.outer([0.754877666, 0.569840291], rows * (rows % 97 + 1) + 0.5)
    return (turns % 1 * 2 - 1).round(3)


def markers(name: str, x: Any, y: Any, marker: dict) -> Trace:
    trace = {"type": "scatter", "mode": "markers", "name": name, "x": x, "y": y, "marker": marker}
    return trace | {"hoverinfo": "skip"}


def hovering(text: list[str]) -> Trace:
    return {"hovertext": text, "hoverinfo": "text"}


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
