"""A student builds a tree by hand, against the algorithm."""

from dataclasses import replace

from explorer.analysis.editing import edits
from explorer.analysis.editing.edits import Move
from explorer.analysis.prepared import Fit
from explorer.analysis.scoring.decision import decided
from explorer.analysis.scoring.validation import unpruned
from explorer.cart.tree import Node, Path
from explorer.draw import panels
from explorer.draw.palette import ACCENT
from explorer.draw.regions import regions
from explorer.draw.regions.best_slice import best_slice_through
from explorer.draw.regions.plane import Plane
from explorer.pages import parts
from explorer.pages.parts import Parts, button, caption, html, row, say
from explorer.pages.shared import regions_view, split_picker, tree_view
from explorer.text.arithmetic import gain_text
from explorer.text.edits import unmade
from explorer.visit import edits as edit_choices
from explorer.visit.context import Context


def show(context: Context) -> Parts:
    choices = context.choices
    built = edit_choices.hand_built(
        choices, context.source.cache, context.prepared, context.settings
    )
    if choices["by_hand"]:
        built = context.work(edits.pruned_at, built, edit_choices.pruned_paths(choices))
    mine = context.work(decided, built, context.goal)
    node = context.selected(mine) or (
        None if choices["finish"] else edits.most_mixed_leaf(mine.tree)
    )
    controls, move = _proposal(context, built, node)
    proposed = context.work(edits.with_move, built, move) if move else None
    left = [
        html(panels.heading(*_opponent(context, built), context.goal), "opponent_heading"),
        html(panels.heading("Your tree", mine, context.goal), "hand_heading"),
        tree_view.show(context, "hand_tree", mine, node, tree_view.TALL),
        _use_button(context, built),
    ]
    return [
        row(controls, _buttons(context, move, proposed), key="hand", vertical_alignment="bottom"),
        parts.columns(
            left, [html(panels.heading("Your regions")), _regions(context, mine, node, proposed)]
        ),
    ]


def _proposal(context: Context, fit: Fit, node: Node | None) -> tuple[Parts, Move | None]:
    """The controls start at the split that the algorithm would make."""
    if node is None or context.choices["finish"]:
        return say("The algorithm grew on from your splits, under the sidebar's settings."), None
    if not node.is_leaf:
        return say("This node is split already. Click a leaf, or undo."), None
    rivals = split_picker.rivals(context, fit, node)
    names = [feature.name for feature in fit.prepared.features]
    index = context.choices.get("feature", names.index, rivals[0].feature if rivals else 0)
    feature = parts.select("feature", "Ask about", parts.titled(names), names[index], width=170)
    picker, split = split_picker.show(context, fit, fit.tree.at(node.path), index)
    return [feature, picker], edits.move_of(node.path, split) if split else None


def _buttons(context: Context, move: Move | None, proposed: Fit | None) -> Parts:
    choices, label, splitting, note = context.choices, "Split", None, None
    if move and proposed:
        label = f"Split (gain {gain_text(proposed.tree.at(move.path).gain)})"
        if edit_choices.has_room_for(choices, move):
            splitting = edit_choices.splitting(
                choices, move, proposed.prepared.features[move.feature]
            )
        else:
            note = caption(
                f"A link holds {edit_choices.MOST_SPLITS} splits made by hand, which may name "
                f"{edit_choices.MOST_CATEGORIES} categories in all."
            )
    return [
        note,
        button("make_split", label, splitting, "primary"),
        button("undo", "Undo", edit_choices.taking_back(choices)),
        button(
            "finish", "Let it finish", None if choices["finish"] else {"finish": True, "node": None}
        ),
    ]


def _use_button(context: Context, built: Fit) -> Parts:
    if context.choices["by_hand"]:
        return caption("Every page uses this tree, and the link holds it.")
    advice = "Score it, predict with it and export it. The link holds it either way."
    use = button("use_tree", "Use this tree", {"by_hand": True}, help=advice)
    lacking = caption(unmade(edit_choices.n_unmade(context.choices, built)))
    return lacking, None if built.tree.root.is_leaf else use


def _opponent(context: Context, mine: Fit) -> tuple[str, Fit]:
    """Until it is asked to finish, the algorithm gets as many leaves as the student has."""
    n_leaves, title = mine.tree.n_leaves, "The algorithm, same size"
    if context.choices["finish"]:
        title, fit = "The algorithm alone", context.grow(context.prepared, context.settings)
    elif n_leaves == 1:
        fit = mine
    else:
        settings = replace(unpruned(context.settings), max_leaf_nodes=n_leaves)
        fit = context.grow(mine.prepared, settings)
        if fit.tree.n_leaves != n_leaves:
            title = f"The algorithm, allowed {n_leaves:,} leaves"
    return title, context.work(decided, fit, context.goal)


def _regions(context: Context, mine: Fit, node: Node | None, proposed: Fit | None) -> Parts:
    plane, boxes = regions_view.plane(context, mine, node), []
    if node and proposed:
        split = proposed.tree.at(node.path)
        if split.question.feature not in plane.axes:
            axes = (split.question.feature, plane.axes[0])
            plane = context.work(_plane_through, mine, node.path, axes)
        boxes = [box for child in split.children[:-1] for box in plane.boxes_of(child)]
    figure = regions_view.figure(context, mine, plane, node)
    figure = figure | {"data": [*figure["data"], regions.outlines(boxes, ACCENT, 3, "dash")]}
    chart = parts.chart("hand_regions", figure, "Your regions", tree_view.TALL.beside)
    remark = "The dashes are your next split." if proposed else ""
    return chart, regions_view.footer(context, plane, [mine], remark=remark)


def _plane_through(fit: Fit, path: Path, axes: tuple[int, int]) -> Plane:
    row = best_slice_through(fit.prepared, fit.tree.at(path), axes)
    return Plane.through(fit.prepared, axes, row)
