"""Inside a forest: any one member, and how alike they all are."""

import numpy as np

from explorer.analysis import forest as analysis
from explorer.analysis.forest import Forest
from explorer.draw import panels
from explorer.pages import parts
from explorer.pages.forest import charts
from explorer.pages.forest import sentences as forest_words
from explorer.pages.parts import Parts, html, say
from explorer.pages.shared import forest_view, regions_view, table_view, tree_view
from explorer.visit.context import Context

EXTRAS = {"rows": "The rows that it drew"}


def show(context: Context, forest: Forest) -> Parts:
    picker, index = forest_view.member_picker(context, forest)
    fit = context.work(Forest.member, forest, index)
    node, resemblance = context.selected(fit), ""
    if forest.n_trees > 1:
        apart = context.work(analysis.disagreements, forest).mean()
        resemblance = forest_words.resemblance(forest, apart)
    layout = regions_view.layout(context, fit, node)
    extra = parts.chosen(context.choices, "details", EXTRAS, None)
    left: Parts = [
        parts.row(picker, say(forest_words.member(forest, index)), wrap=False),
        html(panels.heading(f"Member {index + 1}", fit, context.goal)),
        tree_view.show(context, "member_tree", fit, node),
        parts.options("details", "Show more", EXTRAS, extra, look="extras"),
    ]
    right = [
        say(resemblance, key="resemblance"),
        parts.chart("roots", charts.roots_figure(forest.trees), "First questions", "170px"),
        regions_view.show(context, "member_regions", fit, layout, node),
    ]
    return [
        parts.columns(left, right),
        _rows(context, forest.members[index].draws) if extra else None,
        regions_view.footer(context, layout, [fit], mappable=True),
    ]


def _rows(context: Context, draws: np.ndarray) -> Parts:
    drawn = np.flatnonzero(draws)
    first = drawn[: table_view.MOST_ROWS]
    numbers = context.prepared.row_numbers[context.prepared.train[first]]
    rows = context.table.frame.iloc[numbers - 1][
        [context.problem.target, *context.problem.features]
    ]
    title = "times drawn"
    while title in rows:
        title += " "
    rows.insert(0, title, draws[first])
    return table_view.show(rows, len(drawn))
