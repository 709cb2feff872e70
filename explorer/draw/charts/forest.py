"""A forest's scores, its members' first questions and votes, and what it leans on."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from explorer.analysis.forest import Record
from explorer.cart.features import Feature
from explorer.cart.tree import Node, Tree
from explorer.draw.charts.quality import ranked_bars
from explorer.draw.figure import Figure, axis, figure, hover, hovering, line, markers, named_axis
from explorer.draw.palette import ACCENT, GREY, Palette, class_colour, translucent
from explorer.text import words
from explorer.text.phrases import counted, percent
from explorer.text.scores import TITLES, measure_text

MOST_ROOTS, MOST_FEATURES, TILES_ACROSS = 6, 10, 10
_SIDES = (translucent(GREY, 0.6), class_colour(0))  # what the forest is held against, then itself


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


def ballots_figure(
    tree: Tree, answers: np.ndarray, drew_it: np.ndarray, chosen: int, palette: Palette
) -> Figure:
    """A numbered tile for each member, in the colour of its answer. A click reports its index."""
    index = np.arange(len(answers))
    marker = {
        "symbol": np.where(drew_it, "circle", "square").tolist(),
        "size": 30,
        "color": [translucent(palette.hue(value), 0.6) for value in answers.tolist()],
        "line": {"color": ACCENT, "width": 3 * (index == chosen)},
    }
    text = [
        hover(f"Member {i + 1} says {words.answer(tree, v)}")
        for i, v in enumerate(answers.tolist())
    ]
    tiles = markers("members", index % TILES_ACROSS, index // TILES_ACROSS, marker) | hovering(text)
    tiles |= {
        "mode": "markers+text",
        "text": list(map(str, index + 1)),
        "customdata": index.tolist(),
    }
    hidden = {"visible": False, "fixedrange": True}
    return figure(
        [tiles],
        xaxis=hidden | {"range": [-0.5, TILES_ACROSS - 0.5]},
        yaxis=hidden | {"range": [math.ceil(len(answers) / TILES_ACROSS) - 0.5, -0.5]},
        margin=dict.fromkeys("lrtb", 2),
    )


def importances_figure(features: Sequence[Feature], sides: Mapping[str, np.ndarray]) -> Figure:
    """Two sets of importances, feature by feature, in the order of the second."""
    one, other = sides.values()
    shown = np.argsort(-np.maximum(one, other), kind="stable")[:MOST_FEATURES]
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
