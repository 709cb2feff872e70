"""The table of leaves beside the tree. Selecting in one selects in the other."""

from explorer.analysis.prepared import Fit
from explorer.analysis.scoring.leaves import leaf_table, trusted_first
from explorer.choices import LEAF_COLUMNS
from explorer.draw import panels, score_tables
from explorer.export.rules import few_short_lines
from explorer.pages import parts
from explorer.pages.parts import Parts, caption, html
from explorer.pages.score import new_file_view, steadiness
from explorer.pages.shared import regions_view, tree_view
from explorer.text import scores as score_words
from explorer.text.escape import for_html
from explorer.visit.context import Context
from explorer.visit.visit import Action

EXTRAS = {"new": "Does it still hold on a new file?"}
_THEN = "“Then” is on the test rows, if there are any. Marked figures moved by more than chance."
_ROOM = tree_view.TALL._replace(width=430)


def show(context: Context) -> Parts:
    fit, positive, order = context.fit, context.goal.positive, context.choices["sort"]
    selected, select = context.selected(fit), regions_view.picking_by_index(fit.tree)
    table = context.work(leaf_table, fit, positive).sort_values(
        order.removeprefix("-"), ascending=order in LEAF_COLUMNS, kind="stable"
    )
    table = trusted_first(table) if order.endswith(("rate", "lift")) else table
    extra, new_file = parts.chosen(context.choices, "details", EXTRAS, None), None
    if extra:
        new_file, drift = new_file_view.show(context)
        table = table if drift is None else table.join(drift)

    def pick(picked: str) -> Action:
        """A heading gives its column, and a row its leaf."""
        if picked not in LEAF_COLUMNS:
            return select(picked)
        first = picked if picked in ("leaf", "answer") else f"-{picked}"
        second = f"-{picked}" if first == picked else picked
        return {"sort": second if order == first else first}

    markup = score_tables.leaves_table(fit, table, positive, selected, order)
    left = [
        html(panels.heading("The tree", fit, context.goal), "score_heading"),
        tree_view.show(context, "score_tree", fit, selected, _ROOM),
        steadiness.show(context),
    ]
    right = [
        parts.panel(markup, "leaves_table", pick, "tall"),
        caption(_THEN if "new_rate" in table else score_words.about_leaves(fit, positive)),
        _in_short(context),
    ]
    return [
        parts.options("details", "Show more", EXTRAS, extra, look="extras"),
        new_file,
        parts.columns(left, right, widths=[43, 57]),
    ]


def _in_short(context: Context) -> Parts:
    lines = context.work(_short_lines, context.fit)
    items = "".join(f"<li>{for_html(line)}</li>" for line in lines)
    if not lines:
        return caption("Even in short, this tree has too many rules for a page. Export gives them.")
    return html(f"{panels.heading('Its rules, in short')}<ul>{items}</ul>", "short_rules")


def _short_lines(fit: Fit) -> list[str]:
    return few_short_lines(fit.tree, fit.prepared.target)
