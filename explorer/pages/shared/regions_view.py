"""Decision regions on the page, and the controls of the slice that they show."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from explorer.analysis.prepared import Fit, Model, PreparedTable
from explorer.cart.tree import Node, Tree
from explorer.choices import Changes, between
from explorer.draw import panels
from explorer.draw.figure import Figure
from explorer.draw.regions import regions
from explorer.draw.regions.best_slice import best_slice, best_slice_through, steady_tree
from explorer.draw.regions.leaf_map import LeafMap
from explorer.draw.regions.plane import Plane
from explorer.draw.regions.points import Layout
from explorer.pages import parts
from explorer.pages.parts import HALF_SCREEN, Handler, Parts, button, caption, html, row
from explorer.pages.shared import value_input
from explorer.pages.shared.tree_view import OnPick, selecting
from explorer.visit.context import Context
from explorer.visit.problem import usual_features, with_features

MOST_HELD = 24
VIEWS = {"slice": "Slice", "leaves": "Map of leaves"}
ENOUGH_EXPLAINED = 0.5  # if the best slice explains fewer rows, the map is shown first


def layout(context: Context, fit: Fit, *nodes: Node | None, beside: Sequence[Fit] = ()) -> Layout:
    """The plane, or the map of leaves if the link asks for it or no plane shows the tree.

    The plane passes through the smallest of `nodes`, which may be of any tree, and through any
    others that hold all its training rows. It also suits the trees drawn `beside` this one.
    """
    if context.choices["regions"] == "leaves" or has_no_good_slice(context, fit, beside):
        return context.work(_leaf_map, fit.prepared)
    return plane(context, fit, *nodes, beside=beside)


def has_no_good_slice(context: Context, fit: Fit, beside: Sequence[Fit] = ()) -> bool:
    """False once the user has asked for one."""
    if asks_for_a_slice(context):
        return False
    usual = plane(context, fit, beside=beside)
    return min(explained_by(context, each, usual) for each in (fit, *beside)) < ENOUGH_EXPLAINED


def explains_too_few(context: Context, plane: Plane, ensembles_share: float) -> bool:
    """For the current tree or the ensemble beside it. False once the user asks for a slice."""
    explained = min(ensembles_share, explained_by(context, context.fit, plane))
    return explained < ENOUGH_EXPLAINED and not asks_for_a_slice(context)


def explained_by(context: Context, fit: Fit, layout: Layout) -> float:
    """The share of the points that lie in the leaf behind them."""
    return context.work(_explained, fit, layout)


def asks_for_a_slice(context: Context) -> bool:
    choices = context.choices
    is_placed = choices.names("at.") or _chosen_axes(context) != [None, None]
    return bool(is_placed) or choices["regions"] == "slice"


def offer_a_slice() -> Parts:
    label = "Two axes explain few of these rows. Show a slice anyway"
    return button("regions_anyway", label, {"regions": "slice"}, "plain")


def plane(
    context: Context,
    fit: Fit,
    *nodes: Node | None,
    through: np.ndarray | None = None,
    beside: Sequence[Model] = (),
) -> Plane:
    """The slice that the link asks for. What it leaves open is chosen to explain the most rows."""
    prepared, settings, fits = fit.prepared, fit.settings, (fit, *beside)
    held = value_input.read(context, "at.")
    steady = context.work(steady_tree, prepared, settings.criterion, settings.categorical_splits)
    x, y = _chosen_axes(context)
    axes, usual = context.work(_usual_slice, fits, steady, x, y, ())
    if held.keys() & set(axes):
        axes, usual = context.work(_usual_slice, fits, steady, x, y, tuple(held))

    def at(row: np.ndarray) -> Plane:
        moved = row.copy()
        if through is None:
            moved[list(held)] = list(held.values())
        return context.work(_plane, prepared, axes, moved.tobytes())

    shown, selected = at(usual if through is None else through), [node for node in nodes if node]
    if prepared.is_given:  # no row may reach the node
        selected = [node for node in selected if node.fractions(prepared.sample.X).any()]
    if all(shown.boxes_of(node) for node in selected):
        return shown
    smallest = min(selected, key=lambda node: node.n_samples)
    others = [node.tree for node in selected if node is not smallest]
    return at(best_slice_through(prepared, smallest, axes, others))


def show(
    context: Context,
    key: str,
    fit: Fit,
    layout: Layout,
    node: Node | None,
    height: str = HALF_SCREEN,
    on_pick: OnPick | None = selecting,
) -> Parts:
    pick = on_pick and picking_by_index(fit.tree, on_pick)
    chart = parts.chart(key, figure(context, fit, layout, node), "Decision regions", height, pick)
    if node and context.choices.names("at.") and not layout.boxes_of(node):
        label = "The selected node is not in this slice. Go to it"
        return chart, button(f"{key}_go", label, {"at.": None})
    return chart


def picking_by_index(tree: Tree, on_pick: OnPick = selecting) -> Handler:
    bare = tree.skeleton()
    return lambda index: on_pick(Node(bare, between(0, len(bare.nodes) - 1)(index)).path)


def figure(context: Context, fit: Fit, layout: Layout, node: Node | None = None) -> Figure:
    base = context.work(regions.regions_figure, fit, layout, context.palette)
    return regions.highlighted(base, fit, layout, node, context.palette) if node else base


def footer(
    context: Context,
    layout: Layout,
    fits: Sequence[Fit],
    movable: bool = True,
    remark: str = "",
    mappable: bool = False,
) -> Parts:
    """The legend, what the slice holds still, and the controls that change it."""
    prepared = layout.prepared
    used = dict.fromkeys(index for fit in fits for index in fit.tree.features_used())
    held = [index for index in used if isinstance(layout, Plane) and index in layout.held]
    explained = [explained_by(context, fit, layout) for fit in fits]
    legend = html(panels.legend(prepared, context.palette, hollow=min(explained) < 1), "legend")
    views, view = None, "leaves" if isinstance(layout, LeafMap) else "slice"
    if mappable and (held or view == "leaves" or context.choices["regions"]):
        views = parts.options("regions", "View", VIEWS, view)
    menu = None
    if len(prepared.features) > 1:
        shown = layout if isinstance(layout, Plane) else plane(context, fits[0], beside=fits[1:])
        controls = _controls(context, shown, held[:MOST_HELD] * movable)
        menu = parts.expander("slice", "Axes and slice", controls, views, type="compact")
    mixes = any(
        fit.tree.fractional and prepared.features[i].has_missing for fit in fits for i in used
    )
    notes = " ".join(filter(None, [*_notes(layout, held, explained, mixes), remark]))
    return legend, caption(notes, "about_regions"), menu or views


def _notes(layout: Layout, held: list[int], explained: list[float], mixes: bool) -> list[str]:
    notes = []
    if isinstance(layout, LeafMap):
        notes.append(
            "Each box is a leaf, with an area by its training rows. The rows that reach it are "
            "scattered inside."
        )
    elif held:
        shares = " and ".join(
            dict.fromkeys(f"{min(s, 0.99) if s < 1 else 1:.0%}" for s in explained)
        )
        notes.append(
            f"Two axes show one slice of the tree, at {layout.slice_text(held, 4)}. The solid "
            f"points ({shares}) lie in the leaf behind them."
        )
    if mixes:
        notes.append("A row with a gap may reach several leaves, and gets a mix of their answers.")
    shown, rows = len(regions.shown_rows(layout.prepared)), len(layout.prepared.sample.y)
    if shown < rows:
        notes.append(f"The points are {shown:,} of {rows:,} rows.")
    return notes


def _controls(context: Context, plane: Plane, held: list[int]) -> Parts:
    features = plane.prepared.features
    titles = parts.titled(feature.name for feature in features)
    shown = [features[index].name for index in plane.axes]

    def set_axis(position: int, name: str) -> Changes:
        other = shown[position] if name == shown[1 - position] else shown[1 - position]
        return {"xy"[position]: name, "yx"[position]: other, "regions": None}

    axes = [
        parts.select("xy"[i], label, titles, shown[i], partial(set_axis, i), width=156)
        for i, label in enumerate(("Across", "Up"))
    ]
    values = [value_input.show(context, "at.", index, plane.held[index]) for index in held]
    retrain = button(
        "retrain",
        "Retrain on just these two",
        with_features(usual_features(context.table, context.problem.target), shown),
        help="Then the picture is the whole tree, not a slice of it.",
    )
    return row(axes, values), retrain if len(features) > 2 else None


def _chosen_axes(context: Context) -> list[int | None]:
    names = [feature.name for feature in context.prepared.features]
    x, y = (context.choices.get(axis, names.index) for axis in "xy")
    return [x, None if y == x else y]


def _usual_slice(
    fits: tuple[Model, ...], steady: Tree, x: int | None, y: int | None, held: tuple[int, ...]
) -> tuple[tuple[int, ...], np.ndarray]:
    chosen = [index for index in (x, y) if index is not None]
    axes, row = best_slice(fits, steady, chosen, held)
    if not chosen:  # in column order, but names of categories read better on the upright axis
        features = steady.features
        axes = tuple(sorted(axes, key=lambda index: (len(features[index].categories), index)))
    return axes[::-1] if x is None and y is not None else axes, row


def _explained(fit: Fit, layout: Layout) -> float:
    return float(layout.over_own_leaf(fit, regions.shown_rows(fit.prepared)).mean())


def _plane(prepared: PreparedTable, axes: tuple[int, ...], row: bytes) -> Plane:
    return Plane.through(prepared, axes, np.frombuffer(row))


def _leaf_map(prepared: PreparedTable) -> LeafMap:
    return LeafMap(prepared)
