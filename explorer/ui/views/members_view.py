"""Inside a forest: any one member, and all the members' votes on one row."""

import math

import numpy as np
import streamlit as st

from explorer.analysis import forest as analysis
from explorer.analysis.forest import Forest
from explorer.draw import panels
from explorer.draw.charts import forest as charts
from explorer.text import forest as forest_words
from explorer.text import words
from explorer.ui.state import link
from explorer.ui.state.context import Context
from explorer.ui.views import regions_view, tree_view
from explorer.ui.widgets import components, controls, messages, table_view
from explorer.ui.widgets.layout import halves

TILE_PIXELS = 38


def show_members(context: Context, forest: Forest) -> None:
    left, right = halves()
    with left:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            index = _member_picker(forest)
            messages.say(forest_words.member(forest, index))
        fit = context.memo(Forest.member, forest, index)
        node = context.selected(fit)
        st.html(panels.heading(f"Member {index + 1}", fit))
        tree_view.show(context, "member_tree", fit, node)
        wants_rows = controls.on_demand("member_rows", {"rows": "The rows that it drew"})
    with right:
        if forest.n_trees > 1:
            apart = context.memo(analysis.disagreements, forest).mean()
            messages.say(forest_words.resemblance(forest, apart))
        components.chart("roots", charts.roots_figure(forest.trees), "First questions", "170px")
        layout = regions_view.layout(context, fit, node)
        regions_view.show(context, "member_regions", fit, layout, node)
    if wants_rows:
        _show_rows(context, forest.members[index].draws)
    regions_view.footer(context, layout, [fit], mappable=True)


def show_row(context: Context, forest: Forest) -> None:
    prepared = forest.prepared
    if asked := link.get("row", link.between(1, len(context.table.frame)), 0):
        position = int(np.abs(prepared.row_numbers - asked).argmin())  # it may have no target
    else:
        position = context.memo(analysis.disputed_row, forest)
    row, number = prepared.sample.X[[position]], int(prepared.row_numbers[position])
    answers = forest.own_answers(row)[:, 0]
    place = np.flatnonzero(prepared.train == position)
    drew_it = np.array([member.draws[place].any() for member in forest.members])
    left, right = halves()
    with left, st.container(horizontal=True, vertical_alignment="center", wrap=False):
        _row_picker(prepared.row_numbers, number)
        messages.say(*forest_words.ballots(forest, position))
    with right:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            index = _member_picker(forest)
            fit = context.memo(Forest.member, forest, index)
            messages.say(f"This member says {words.answer(fit.tree, answers[index])}.")
        leaf = max(fit.tree.leaf_shares(row[0]), key=lambda reached: reached[1])[0]
        tree_view.show(context, "member_tree", fit, leaf, tree_view.TALL, on_pick=None)
    with left:
        figure = charts.ballots_figure(fit.tree, answers, drew_it, index, context.palette)
        height = f"{TILE_PIXELS * math.ceil(len(answers) / charts.TILES_ACROSS) + 4}px"
        components.chart("ballots", figure, "Each member's answer", height, _open_member)
        st.html(panels.legend(prepared, context.palette, points=False))
        seen = "Round members drew this training row, and square ones never saw it."
        seen = seen if len(place) else "No member has seen this test row."
        st.caption(f"{seen} Click a member for its path.")
        columns = [context.problem.target, *context.problem.features]
        table_view.show(context.table.frame.iloc[[number - 1]][columns], 1)


def _member_picker(forest: Forest) -> int:
    """The member's index."""
    last = forest.n_trees
    number = min(link.get("member", link.between(1), 1), last)
    controls.bound(
        st.number_input, "member", "Member", number, min_value=1, max_value=last, width=130
    )
    return number - 1


def _open_member(index: int) -> None:
    link.put("member", index + 1)


def _row_picker(row_numbers: np.ndarray, number: int) -> None:
    def write(typed: int) -> None:
        """Rows without a target are passed over, in the direction of the change."""
        ahead = (
            row_numbers[row_numbers >= typed]
            if typed > number
            else row_numbers[row_numbers <= typed][::-1]
        )
        link.put("row", int(ahead[0]) if len(ahead) else number)

    span = {"min_value": int(row_numbers[0]), "max_value": int(row_numbers[-1])}
    controls.bound(st.number_input, "row", "Row", number, write, width=130, **span)


def _show_rows(context: Context, draws: np.ndarray) -> None:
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
    table_view.show(rows, len(drawn))
