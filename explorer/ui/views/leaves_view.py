"""The table of leaves beside the tree. Selecting in one selects in the other."""

import streamlit as st

from explorer.analysis.scoring.leaves import leaf_table
from explorer.cart.tree import Node
from explorer.draw import panels, score_tables
from explorer.text import scores as score_words
from explorer.ui.state import link
from explorer.ui.state.context import Context, select
from explorer.ui.views import tree_view
from explorer.ui.widgets import components, messages

_COLUMNS = ("leaf", "answer", "rows", "rate", "lift", "test_rate")
_ORDERS = [sign + name for name in _COLUMNS for sign in ("", "-")]
_FRAME = tree_view.TALL._replace(width=430)


def show(context: Context) -> None:
    fit, positive = context.fit, context.goal.positive
    tree, selected = fit.tree, context.selected(fit)
    order = link.get("sort", link.one_of(_ORDERS), "-rate")
    table = context.memo(leaf_table, fit, positive).sort_values(
        order.removeprefix("-"), ascending=order in _COLUMNS, kind="stable"
    )

    def pick(index: int) -> None:
        if 0 <= index < len(tree.nodes):  # the tree may have changed since the click
            select(Node(tree, index).path)

    def sort(column: str) -> None:
        first = column if column in ("leaf", "answer") else f"-{column}"
        second = f"-{column}" if first == column else column
        link.put("sort", second if order == first else first)

    left, right = st.columns([43, 57], gap=16)
    with left:
        components.html("leaves_heading", panels.heading("The tree", fit))
        tree_view.show(context, "score_tree", fit, selected, _FRAME)
    with right:
        markup = score_tables.leaves_table(fit, table, positive, selected, order)
        components.mount("leaves", "leaves_table", markup, pick=pick, sort=sort)
        messages.caption(score_words.about_leaves(fit, positive))
