"""A student builds a tree by hand, against the algorithm."""

from dataclasses import replace

import streamlit as st

from explorer.analysis.editing import edits
from explorer.analysis.editing.edits import Move
from explorer.analysis.prepared import Fit
from explorer.analysis.rivals import Rival, rivals_at
from explorer.analysis.scoring.decision import decided
from explorer.analysis.scoring.validation import unpruned
from explorer.cart.tree import Node, Path
from explorer.draw import panels
from explorer.draw.palette import ACCENT
from explorer.draw.regions import regions
from explorer.draw.regions.best_slice import best_slice_through
from explorer.draw.regions.plane import Plane
from explorer.text.arithmetic import gain_text
from explorer.ui.compute import fits, jobs
from explorer.ui.state import edits as edit_state
from explorer.ui.state.context import Context
from explorer.ui.views import regions_view, tree_view
from explorer.ui.widgets import components, controls, split_picker
from explorer.ui.widgets.layout import halves


def show(context: Context) -> None:
    built = edit_state.hand_built(context.cache, context.prepared, context.settings)
    mine, finished = context.memo(decided, built, context.goal), edit_state.is_finished()
    node = context.selected(mine) or (None if finished else edits.most_mixed_leaf(mine.tree))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(horizontal=True, vertical_alignment="center", key="hand"):
            move = _proposal(context, built, node)
        proposed = context.memo(edits.with_move, built, move) if move else None
        _buttons(move, proposed)
    left, right = halves()
    with left:
        st.html(panels.heading(*_opponent(context, built)))
        st.html(panels.heading("Your tree", mine))
        tree_view.show(context, "hand_tree", mine, node, tree_view.TALL)
        _use_button(context, built)
    with right:
        st.html(panels.heading("Your regions"))
        _show_regions(context, mine, node, proposed)


def _proposal(context: Context, fit: Fit, node: Node | None) -> Move | None:
    """The controls start at the split that the algorithm would make."""
    if node is None or edit_state.is_finished():
        st.markdown("The algorithm grew on from your splits, under the sidebar's settings.")
        return None
    if not node.is_leaf:
        st.markdown("This node is split already. Click a leaf, or undo.")
        return None
    rivals = jobs.with_status("Trying every split…", context.cache, _rivals, fit, node.path)
    names = [feature.name for feature in fit.prepared.features]
    usual = names[rivals[0].feature if rivals else 0]
    titles = controls.titled(names)
    name = controls.choice(st.selectbox, "feature", "Ask about", titles, usual, width=170)
    split = split_picker.show(context, fit, fit.tree.at(node.path), names.index(name), "hand")
    return edits.move_of(node.path, split) if split else None


def _rivals(fit: Fit, path: Path) -> list[Rival]:
    return rivals_at(fit, fit.tree.at(path))


def _buttons(move: Move | None, proposed: Fit | None) -> None:
    if move and proposed:
        texts = edit_state.spelled(move, proposed.prepared.features[move.feature])
        has_room = edit_state.has_room_for(move)
        st.button(
            f"Split (gain {gain_text(proposed.tree.at(move.path).gain)})",
            "make_split",
            on_click=edit_state.add_split,
            args=[move.path, texts],
            disabled=not has_room,
            type="primary",
        )
        if not has_room:
            st.caption(
                f"A link holds {edit_state.MOST_SPLITS} splits made by hand, which may name "
                f"{edit_state.MOST_CATEGORIES} categories in all."
            )
    else:
        st.button("Split", "make_split", disabled=True, type="primary")
    st.button(
        "Undo", "undo", on_click=edit_state.take_back, disabled=not edit_state.can_take_back()
    )
    st.button(
        "Let it finish", "finish", on_click=edit_state.finish, disabled=edit_state.is_finished()
    )


def _use_button(context: Context, built: Fit) -> None:
    if edit_state.is_built_by_hand() and not edit_state.pruned_paths():
        st.caption("Every page uses this tree, and the link holds it.")
    elif not built.tree.root.is_leaf:
        advice = "Score it, predict with it and export it. The link holds it either way."
        st.button("Use this tree", "use_tree", on_click=edit_state.use_hand_built, help=advice)


def _opponent(context: Context, mine: Fit) -> tuple[str, Fit]:
    """Until it is asked to finish, the algorithm gets as many leaves as the student has."""
    n_leaves, title = mine.tree.n_leaves, "The algorithm, same size"
    if edit_state.is_finished():
        title, fit = (
            "The algorithm alone",
            fits.grow(context.cache, context.prepared, context.settings),
        )
    elif n_leaves == 1:
        fit = mine
    else:
        settings = replace(unpruned(context.settings), max_leaf_nodes=n_leaves)
        fit = fits.grow(context.cache, mine.prepared, settings)
        if fit.tree.n_leaves != n_leaves:
            title = f"The algorithm, allowed {n_leaves:,} leaves"
    return title, context.memo(decided, fit, context.goal)


def _show_regions(context: Context, mine: Fit, node: Node | None, proposed: Fit | None) -> None:
    plane, boxes = regions_view.plane(context, mine, node), []
    if node and proposed:
        split = proposed.tree.at(node.path)
        if split.question.feature not in plane.axes:
            axes = (split.question.feature, plane.axes[0])
            plane = context.memo(_plane_through, mine, node.path, axes)
        boxes = [box for child in split.children[:-1] for box in plane.boxes_of(child)]
    figure = regions_view.figure(context, mine, plane, node)
    figure = figure | {"data": [*figure["data"], regions.outlines(boxes, ACCENT, 3, "dash")]}
    components.chart("hand_regions", figure, "Your regions", tree_view.BESIDE_TALL)
    remark = "The dashes are your next split." if proposed else ""
    regions_view.footer(context, plane, [mine], remark=remark)


def _plane_through(fit: Fit, path: Path, axes: tuple[int, int]) -> Plane:
    row = best_slice_through(fit.prepared, fit.tree.at(path), axes)
    return Plane.through(fit.prepared, axes, row)
