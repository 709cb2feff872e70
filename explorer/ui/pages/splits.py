"""Why this split?"""

import inspect

import streamlit as st

from explorer.analysis.editing.by_hand import try_split
from explorer.analysis.editing.own_split import on_known_rows, outcome
from explorer.analysis.prepared import Fit
from explorer.analysis.rivals import Rival, rivals_at
from explorer.cart import split_search
from explorer.cart.tree import Node, Path
from explorer.draw import panels
from explorer.draw.charts.split_data import split_figure
from explorer.draw.impurity_key import impurity_key
from explorer.text import splits as sentences
from explorer.text.arithmetic import arithmetic
from explorer.ui.compute import jobs
from explorer.ui.state import link
from explorer.ui.state.context import Context, current
from explorer.ui.views import intro, tree_view
from explorer.ui.widgets import components, controls, messages, split_picker, table_view
from explorer.ui.widgets.layout import halves


def splits(context: Context) -> None:
    fit = context.fit
    node = context.selected(fit) or fit.tree.root
    rivals = jobs.with_status("Trying every split…", context.cache, search, fit, node.path)
    names = [feature.name for feature in fit.prepared.features]
    index = link.get("feature", names.index, usual_feature(node, rivals))
    with st.container(key="page_heading", horizontal=True, vertical_alignment="center"):
        remark = "It tries every split of a node's rows, and keeps the one that sorts them best."
        intro.heading("How does a tree choose its questions?", remark)
    left, right = halves()
    with left:
        st.html(panels.heading("Select a node"))
        tree_view.show(context, "splits_tree", fit, node)
        st.html(panels.legend(fit.prepared, context.palette, points=False))
        if rivals:
            table = panels.rivals_table(rivals, index, fit.settings.measure.by_ratio)
            components.mount("panel", "rivals", table, pick=lambda i: link.put("feature", names[i]))
    with right:
        st.html(panels.heading("Why no split?" if node.is_leaf else "Why this split?"))
        st.html(impurity_key(fit.settings.measure))
        messages.say(sentences.story(fit, node, rivals))
        working(context, fit, node, index, rivals)
    on_demand(context, fit, node)


def search(fit: Fit, path: Path) -> list[Rival]:
    return rivals_at(fit, fit.tree.at(path))


def usual_feature(node: Node, rivals: list[Rival]) -> int:
    if not node.is_leaf:
        return node.question.feature
    if rivals:
        return rivals[0].feature
    return node.parent.question.feature if node.parent else 0


def working(context: Context, fit: Fit, node: Node, index: int, rivals: list[Rival]) -> None:
    """The rows along one feature, then the arithmetic of a split of it."""
    rival = next((rival for rival in rivals if rival.feature == index), None)
    stump, role = rival and rival.stump, "unmade" if node.is_leaf else "rival"
    with st.container(horizontal=True, vertical_alignment="center"):
        if trying := bool(rivals) and st.toggle("Try your own split", key="trying"):
            titles = controls.titled(feature.name for feature in fit.prepared.features)
            name, look = fit.prepared.features[index].name, {"label_visibility": "collapsed"}
            controls.choice(st.selectbox, "feature", "Feature", titles, name, width=220, **look)
    picture, own = st.container(), None
    split = trying and split_picker.show(context, fit, node, index, "own", from_best=False)
    sums = st.container(key="working")
    if split:
        own = try_split(fit, node, split)
        judged = outcome(fit, node, own, rivals)
        lead, sentence = sentences.own_split(judged, rivals[0].stump, fit.settings)
        sums.markdown(messages.led(sentence, lead))
    elif index == node.feature_idx and node.path in fit.by_hand:
        own = try_split(fit, node, node.question)
    if own or index == node.feature_idx:
        stump, role = own or stump, "asked"
    with picture:
        figure = split_figure(fit, node, index, rival, own, context.palette)
        components.chart("split_data", figure, "The node's rows, and the gain", "max(230px, 29vh)")
    if stump:
        known = on_known_rows(fit, node, stump)
        with sums:
            messages.caption(sentences.arithmetic_title(stump, role, fit, known is not None))
            root = fit.tree.root if sentences.weighs_by_share(fit.settings, stump) else None
            st.latex(arithmetic(stump, fit.settings.measure, known, root))


def on_demand(context: Context, fit: Fit, node: Node) -> None:
    titles = {"rows": "The rows in this node", "source": "The source of the search"}
    chosen = controls.on_demand("node_details", titles)
    if chosen == "rows":
        numbers = fit.prepared.row_numbers[fit.training_rows(node)]
        rows = context.table.frame.iloc[numbers[: table_view.MOST_ROWS] - 1]
        table_view.show(rows[[context.problem.target, *context.problem.features]], len(numbers))
        if abs(node.size - len(numbers)) > 1e-6:
            st.caption(f"Of these {len(numbers):,} rows, those with a gap higher up count in part.")
    if chosen == "source":
        st.caption("This is the code that is running now: explorer/cart/split_search.py.")
        st.code(inspect.getsource(split_search), line_numbers=True, height=480)


splits(current())
