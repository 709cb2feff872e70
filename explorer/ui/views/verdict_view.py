"""How our tree and scikit-learn's compare: the verdict, each difference, and a shared selection."""

import math
from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from explorer.analysis.prepared import Fit
from explorer.cart.tree import Node, Path
from explorer.compare.differences import Difference, Verdict, judge
from explorer.compare.twins import counterpart, smallest_above
from explorer.text import verdict as verdict_words
from explorer.text.escape import for_html
from explorer.ui.state import link
from explorer.ui.state.context import Context, select
from explorer.ui.widgets import components

PER_PAGE = 25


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
    selected, path = {}, link.get("sklearn_node", link.path, None)
    if node and path is not None and counterpart(theirs.tree.at(path), theirs, ours) == node:
        selected = {"sklearn": theirs.tree.at(path), "ours": node}
    elif node:
        selected = {"ours": node, "sklearn": counterpart(node, ours, theirs)}
    return Comparison(ours, theirs, context.memo(judge, ours, theirs), selected)


def announce(both: Comparison) -> None:
    """In no colour, as two equal trees may both be bad ones."""
    sign, line, detail = "…", "", both.theirs if isinstance(both.theirs, str) else ""
    if verdict := both.verdict:
        sign = "≠" if verdict.differences or verdict.disagreements else "="
        line, detail = verdict_words.headline(verdict)
        lacking = verdict_words.without_counterpart(verdict, both.ours.prepared, both.ours.settings)
        detail = f"{detail} {lacking}"
    text = (
        f'<i aria-hidden="true">{sign}</i><span><b>{for_html(line)}</b> {for_html(detail)}</span>'
    )
    components.html("verdict_line", f'<p class="verdict" role="status">{text}</p>')


def remark(both: Comparison) -> str:
    """Why two selected nodes differ in size, and how scikit-learn gets categories."""
    sentences = [verdict_words.encoding_text(both.ours.prepared, both.ours.settings)]
    if len(both.selected) == 2:
        (_, picked), (side, other) = both.selected.items()
        sentences.insert(0, verdict_words.no_twin(picked, other, side == "ours"))
    return " ".join(filter(None, sentences))


def on_pick(both: Comparison, side: str) -> Callable[[Path | None], None]:
    """What a click in one side's tree does. The link's `node` is always one of ours."""
    if side == "ours" or isinstance(both.theirs, str):
        return _select_ours
    # Streamlit keeps a handler for the whole visit, so it must not hold a Fit, with its table.
    our_tree, their_tree = both.ours.tree.skeleton(), both.theirs.tree.skeleton()
    train = both.ours.prepared.train
    our_leaves, their_leaves = both.ours.leaves[train], both.theirs.leaves[train]

    def pick(path: Path | None) -> None:
        if path is None:
            _select_ours(None)
            return
        select(smallest_above(our_tree, our_leaves[their_tree.at(path).holds(their_leaves)]).path)
        link.put("sklearn_node", path)

    return pick


def list_differences(both: Comparison) -> None:
    verdict, tree = both.verdict, both.ours.tree
    if not (verdict and verdict.differences):
        st.caption("Nowhere." if verdict else "There is no second tree to compare with.")
        return
    differences = verdict.differences
    pages = math.ceil(len(differences) / PER_PAGE)
    page = st.pagination(pages, key=f"differences_page_{pages}") if pages > 1 else 1

    def show(index: int) -> None:
        if 0 <= index < len(tree.nodes):  # the tree may have changed since the click
            _select_ours(Node(tree, index).path)

    listed = differences[(page - 1) * PER_PAGE : page * PER_PAGE]
    components.mount(
        "panel", "differences", _table(listed, verdict.elsewhere * (page == pages)), pick=show
    )


def _select_ours(path: Path | None) -> None:
    select(path)
    link.put("sklearn_node", None)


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
