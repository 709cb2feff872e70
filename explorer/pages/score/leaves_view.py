"""The table of leaves beside the tree. Selecting in one selects in the other."""

from explorer.analysis.scoring.leaves import leaf_table
from explorer.choices import LEAF_COLUMNS
from explorer.draw import panels, score_tables
from explorer.pages import parts
from explorer.pages.parts import Parts, caption, html
from explorer.pages.shared import regions_view, tree_view
from explorer.text import scores as score_words
from explorer.visit.context import Context
from explorer.visit.visit import Action

_ROOM = tree_view.TALL._replace(width=430)


def show(context: Context) -> Parts:
    fit, positive, order = context.fit, context.goal.positive, context.choices["sort"]
    selected, select = context.selected(fit), regions_view.picking_by_index(fit.tree)
    table = context.work(leaf_table, fit, positive).sort_values(
        order.removeprefix("-"), ascending=order in LEAF_COLUMNS, kind="stable"
    )

    def pick(picked: str) -> Action:
        """A heading gives its column, and a row its leaf."""
        if picked not in LEAF_COLUMNS:
            return select(picked)
        first = picked if picked in ("leaf", "answer") else f"-{picked}"
        second = f"-{picked}" if first == picked else picked
        return {"sort": second if order == first else first}

    markup = score_tables.leaves_table(fit, table, positive, selected, order)
    return parts.columns(
        [
            html(panels.heading("The tree", fit), "score_heading"),
            tree_view.show(context, "score_tree", fit, selected, _ROOM),
        ],
        [
            parts.panel(markup, "leaves_table", pick, "tall"),
            caption(score_words.about_leaves(fit, positive)),
        ],
        widths=[43, 57],
    )
