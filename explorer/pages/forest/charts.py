"""An ensemble's scores as trees join, and a forest's first questions."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from explorer.analysis.forest import Record
from explorer.cart.tree import Node, Tree
from explorer.draw.figure import (
    Figure,
    axis,
    figure,
    hover,
    hovering,
    line,
    markers,
    ranked_bars,
)
from explorer.draw.palette import GREY, class_colour
from explorer.text import words
from explorer.text.phrases import counted
from explorer.text.scores import TITLES, measure_text

MOST_ROOTS = 6
COUNTS = [1, 2, 5, 10, 20, 50, 100, 200, 500]  # on a log axis, as the first trees matter most


def record_figure(record: Record, n_trees: int, single: float, most: int) -> Figure:
    """The axes stay still as trees join. `single` is one tree's test score, or NaN."""
    measure, x = record.measure, np.arange(1, n_trees + 1)
    sign, traces = -1 if measure == "cost" else 1, []
    for name, scores, colour in (
        ("forest, test", record.test, class_colour(0)),
        ("forest, out of bag", record.out_of_bag, class_colour(1)),
    ):
        if not np.isnan(scores).all():
            text = [
                hover(counted(n, "tree"), f"{name}: {measure_text(measure, scores[n - 1])}")
                for n in x.tolist()
            ]
            look = {
                "name": name,
                "mode": "lines+markers",
                "marker": {"size": 3 + 4 * (x == n_trees)},
            }
            traces.append(line(x, sign * scores[:n_trees], colour) | hovering(text) | look)
    if not math.isnan(single):
        level = line([0, most], [sign * single] * 2, GREY, dash="dash")
        traces.append(level | {"name": "one tree, test"})
    every = sign * np.concatenate([record.test, record.out_of_bag, [single]])
    low, high = (np.nanmin(every), np.nanmax(every)) if np.isfinite(every).any() else (0, 1)
    margin, ticks = (high - low) * 0.08 or 0.01, ".2~%" if measure.endswith("accuracy") else ""
    return figure(
        traces,
        xaxis=axis("trees", range=[0, most + 0.5]),
        yaxis=axis(
            TITLES[measure], tickformat=ticks, automargin=True, range=[low - margin, high + margin]
        ),
        showlegend=True,
    )


def errors_figure(
    curves: dict[str, np.ndarray], single: float, across: str, title: str, mark: int = 0
) -> Figure:
    """Each curve has the error of one tree, of two, and so on. `mark` puts a dot at that count."""
    traces = []
    for place, (name, errors) in enumerate(curves.items()):
        if not np.isnan(errors).all():
            x, colour = np.arange(1, len(errors) + 1), class_colour(place)
            value = "%{y:.1%}" if title.endswith("rate") else "%{y:,.4~r}"
            label = f"{name}, at %{{x}}: {value}<extra></extra>"
            look = {"name": name, "hoverinfo": "all", "hovertemplate": label}
            traces.append(line(x, errors, colour) | look)
            dot = markers(name, x[x == mark], errors[x == mark], {"color": colour, "size": 9})
            traces.append(dot | {"showlegend": False, "cliponaxis": False})
    most = max(map(len, curves.values()))
    if not math.isnan(single):
        traces.append(line([1, most], [single] * 2, GREY, dash="dash") | {"name": "one tree, test"})
    ticks = ".2~%" if title.endswith("rate") else ""
    return figure(
        traces,
        xaxis=axis(across, type="log", range=[0, math.log10(most) + 0.02], tickvals=COUNTS),
        yaxis=axis(title, tickformat=ticks, automargin=True, rangemode="tozero"),
        showlegend=True,
    )


def roots_figure(trees: Sequence[Tree]) -> Figure:
    by_feature = defaultdict(list)
    for root in (tree.root for tree in trees):
        name = "no split" if root.is_leaf else root.tree.features[root.question.feature].name
        by_feature[name].append(root)
    names = sorted(by_feature, key=lambda name: -len(by_feature[name]))
    names, others = (
        (names, [])
        if len(names) <= MOST_ROOTS
        else (names[: MOST_ROOTS - 1], names[MOST_ROOTS - 1 :])
    )
    counts = [len(by_feature[name]) for name in names]
    texts = [_variety(by_feature[name]) for name in names]
    if others:
        names.append(f"{len(others)} other features")
        counts.append(len(trees) - sum(counts))
        texts.append(counted(counts[-1], "tree"))
    return ranked_bars(names, np.array(counts), texts, "members that ask about it first")


def _variety(roots: list[Node]) -> str:
    cuts = [root for root in roots if root.split is not None and math.isfinite(root.split)]
    if not cuts:
        return counted(len(roots), "tree")
    cuts.sort(key=lambda root: root.question.threshold)
    feature = cuts[0].tree.features[cuts[0].question.feature]
    ends = dict.fromkeys(
        words.threshold_text(root.question, feature) for root in (cuts[0], cuts[-1])
    )
    return f"{counted(len(roots), 'tree')}, at {' to '.join(ends)}"
