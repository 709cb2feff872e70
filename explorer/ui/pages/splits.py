"""Why this split?"""

import inspect

import streamlit as st

from explorer.analysis.by_hand import try_split
from explorer.analysis.prepared import Fit
from explorer.analysis.rivals import Rival, are_tied, rivals_at
from explorer.cart import split_search
from explorer.cart.tree import Node, Path
from explorer.draw import panels
from explorer.draw.charts.split_data import split_figure
from explorer.text import narration, words
from explorer.text.arithmetic import arithmetic, gain_text
from explorer.ui.state import jobs, link
from explorer.ui.state.context import Context, current
from explorer.ui.views import tree_view
from explorer.ui.widgets import components, controls, messages, split_picker, table_view
from explorer.ui.widgets.layout import halves


def splits(context: Context) -> None:
    fit = context.fit
    node = context.selected(fit) or fit.tree.root
    rivals = jobs.with_status("Trying every split…", context.cache, search, fit, node.path)
    names = [feature.name for feature in fit.prepared.features]
    usual = rivals[0].feature if rivals else (node.parent and node.parent.feature_idx) or 0
    index = link.get("feature", names.index, usual)
    left, right = halves()
    with left:
        st.html(panels.heading("Click a node to see why it splits"))
        tree_view.show(context, "splits_tree", fit, node)
        st.html(panels.legend(fit.prepared, context.palette, points=False))
        if rivals:
            table = panels.rivals_table(rivals, index, fit.settings.measure.by_ratio)
            components.mount("panel", "rivals", table, pick=lambda i: link.put("feature", names[i]))
    with right:
        st.html(panels.heading("Why no split?" if node.is_leaf else "Why this split?"))
        messages.say(explanation(fit, node))
        working(context, fit, node, index, rivals)
    on_demand(context, fit, node)


def search(fit: Fit, path: Path) -> list[Rival]:
    return rivals_at(fit, fit.tree.at(path))


def explanation(fit: Fit, node: Node) -> str:
    criterion = fit.settings.criterion
    sentences = [f"This node holds {narration.place(node)} ({words.shares_text(node)})."]
    if node.is_leaf:
        sentences.append(narration.why_stopped(node.stop, fit.settings))
    sentences.append(narration.same_answer_twice((node.is_leaf and node.parent) or node, criterion))
    return " ".join(sentences)


def working(context: Context, fit: Fit, node: Node, index: int, rivals: list[Rival]) -> None:
    """The rows along one feature, then the arithmetic of its best split or of the user's."""
    rival = next((rival for rival in rivals if rival.feature == index), None)
    rows, own = fit.training_rows(node), None
    picture = st.container()
    if rivals and st.toggle("Try your own split", key="trying"):
        with st.container(horizontal=True):
            titles = controls.titled(feature.name for feature in fit.prepared.features)
            name = fit.prepared.features[index].name
            controls.choice(st.selectbox, "feature", "Feature", titles, name, width=170)
            split = split_picker.show(context, fit, node, index, "own")
        if split:
            own = try_split(fit, node, split)
            best = rivals[0].stump
            outcome = "as good as" if are_tied(own, best) else "against"
            messages.say(
                f"{outcome} {gain_text(best.gain)} for the search's “{words.split_text(best)}”.",
                f"Yours gains {gain_text(own.gain)},",
            )
    with picture:
        figure = split_figure(fit.prepared, rows, index, rival, own, context.palette)
        components.chart("split_data", figure, "The node's rows, and the gain")
    if stump := own or (rival and rival.stump):
        name = words.impurity_name(fit.settings.criterion)
        messages.caption(
            f"The {name} before and after asking “{words.split_text(stump)}”, rounded:"
        )
        st.latex(arithmetic(stump, fit.settings.criterion))


def on_demand(context: Context, fit: Fit, node: Node) -> None:
    titles = {"rows": "The rows in this node", "source": "The source of the search"}
    chosen = controls.on_demand("node_details", titles)
    if chosen == "rows":
        numbers = fit.prepared.row_numbers[fit.training_rows(node)]
        rows = context.table.frame.iloc[numbers[: table_view.MOST_ROWS] - 1]
        table_view.show(rows[[context.problem.target, *context.problem.features]], len(numbers))
    if chosen == "source":
        st.caption("This is the code that is running now: explorer/cart/split_search.py.")
        st.code(inspect.getsource(split_search), line_numbers=True, height=480)


splits(current())
