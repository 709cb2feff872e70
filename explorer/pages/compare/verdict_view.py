"""How our tree and scikit-learn's compare: the verdict, each difference, and a shared selection."""

import math
from functools import partial
from typing import NamedTuple

from explorer.analysis.prepared import Fit
from explorer.cart.tree import Node, Path
from explorer.choices import Changes
from explorer.compare.differences import Difference, Verdict, judge
from explorer.compare.twins import counterpart, smallest_above
from explorer.pages import parts
from explorer.pages.compare import sentences as verdict_words
from explorer.pages.parts import Parts, caption
from explorer.pages.shared.regions_view import picking_by_index
from explorer.pages.shared.tree_view import Marks, OnPick, selecting
from explorer.text.escape import for_html
from explorer.visit.context import Context

PER_PAGE, MOST_MARKED = 25, 200


class Comparison(NamedTuple):
    ours: Fit
    theirs: Fit | str  # or why there is no tree
    verdict: Verdict | None
    selected: dict[str, Node]  # by side; the node that was picked comes first

    @property
    def sides(self) -> dict[str, Fit | str]:
        return {"ours": self.ours, "sklearn": self.theirs}


def comparison(context: Context, theirs: Fit | str) -> Comparison:
    """A node picked in one tree selects, in the other, the smallest that holds all its rows."""
    ours, node = context.fit, context.selected(context.fit)
    if isinstance(theirs, str):
        return Comparison(ours, theirs, None, {"ours": node} if node else {})
    selected, path = {}, context.choices["sklearn_node"]
    if node and path is not None and counterpart(theirs.tree.at(path), theirs, ours) == node:
        selected = {"sklearn": theirs.tree.at(path), "ours": node}
    elif node:
        selected = {"ours": node, "sklearn": counterpart(node, ours, theirs)}
    return Comparison(ours, theirs, context.work(judge, ours, theirs), selected)


def in_words(both: Comparison) -> str:
    assert both.verdict
    fit = both.ours
    lacking = verdict_words.without_counterpart(both.verdict, fit.prepared, fit.settings)
    return " ".join(filter(None, [*verdict_words.headline(both.verdict), lacking]))


def marks(both: Comparison, side: str) -> Marks:
    differences = both.verdict.differences[:MOST_MARKED] if both.verdict else []
    return {
        each.ours if side == "ours" else each.theirs: partial(verdict_words.why_they_differ, each)
        for each in differences
    }


def remark(both: Comparison) -> str:
    """Why two selected nodes differ in size."""
    if len(both.selected) < 2:
        return ""
    (_, picked), (side, other) = both.selected.items()
    return verdict_words.no_twin(picked, other, side == "ours")


def on_pick(both: Comparison, side: str) -> OnPick:
    """What a click in one side's tree does. The link's `node` is always one of ours."""
    if side == "ours" or isinstance(both.theirs, str):
        return selecting
    our_tree, their_tree = both.ours.tree.skeleton(), both.theirs.tree.skeleton()
    train = both.ours.prepared.train
    our_leaves, their_leaves = both.ours.leaves[train], both.theirs.leaves[train]

    def pick(path: Path | None) -> Changes:
        if path is None:
            return selecting(None)
        ours = smallest_above(our_tree, our_leaves[their_tree.at(path).holds(their_leaves)])
        return {"node": ours.path, "sklearn_node": path}

    return pick


def differences(context: Context, both: Comparison) -> Parts:
    verdict = both.verdict
    if not (verdict and verdict.differences):
        return caption("Nowhere." if verdict else "There is no second tree to compare with.")
    pages = math.ceil(len(verdict.differences) / PER_PAGE)
    page = min(context.choices["differences_page"], pages)
    listed = verdict.differences[(page - 1) * PER_PAGE : page * PER_PAGE]
    table = _table(listed, verdict.elsewhere * (page == pages))
    pager = parts.number("differences_page", f"Page, of {pages:,}", page, (1, pages), width=130)
    return [
        parts.panel(table, "differences", picking_by_index(both.ours.tree)),
        pager if pages > 1 else None,
        caption(verdict_words.encoding_text(both.ours.prepared, both.ours.settings)),
    ]


def _table(differences: list[Difference], elsewhere: int) -> str:
    rows = "".join(
        f'<tr data-pick="{each.ours.index}" data-scroll-to=".tree">'
        f'<td><button class="link">Show</button></td>'
        f"<td>{for_html(verdict_words.explanation(each))}</td>"
        f'<td class="figure">{each.rows:,}</td><td class="figure">{each.disagreements:,}</td></tr>'
        for each in differences
    )
    if elsewhere:
        rows += (
            f"<tr><td></td><td>Where both ask the same question. {verdict_words.SAME_QUESTION}</td>"
            f'<td></td><td class="figure">{elsewhere:,}</td></tr>'
        )
    figures = '<th class="figure">rows here</th><th class="figure">sent to different answers</th>'
    return f"<table><tr><th></th><th>Nearest the root first</th>{figures}</tr>{rows}</table>"
