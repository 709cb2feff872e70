"""Decision regions on the page, and the controls of the slice that they show."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import streamlit as st

from explorer.analysis.prepared import Fit, PreparedTable
from explorer.analysis.rivals import rivals_at
from explorer.cart.tree import Node
from explorer.draw import panels
from explorer.draw.figure import Figure
from explorer.draw.regions import regions
from explorer.draw.regions.plane import Plane
from explorer.ui.state import choices, link
from explorer.ui.state.context import Context, select
from explorer.ui.widgets import components, controls, messages, value_input

MOST_HELD = 24


def plane(
    context: Context, fit: Fit, node: Node | None = None, through: np.ndarray | None = None
) -> Plane:
    """The slice that the link asks for. By default it passes through `node` of `fit`."""
    prepared = fit.prepared
    names = [feature.name for feature in prepared.features]
    chosen = [link.get(axis, names.index, None) for axis in "xy"]
    spare = [index for index in context.memo(_usual_axes, fit) if index not in chosen]
    axes = [spare.pop(0) if index is None and spare else index for index in chosen]
    if axes[0] == axes[1]:
        axes[1] = spare[0] if spare else None
    row = prepared.typical.copy() if through is None else through
    if through is None:
        for ancestor, branch in node.steps() if node else ():
            index = ancestor.question.feature
            if node and index not in axes and ancestor.question.branches(row[[index]]) != branch:
                row[index] = prepared.typical_of(index, fit.training_rows(node))
        for index, value in value_input.read("at.", prepared.features).items():
            row[index] = value
    return context.memo(_plane, prepared, tuple(i for i in axes if i is not None), row.tobytes())


def show(
    context: Context,
    key: str,
    fit: Fit,
    plane: Plane,
    node: Node | None,
    height: str = components.HALF_SCREEN,
) -> None:
    base, tree = figure(context, fit, plane), fit.tree

    def pick(leaf: int) -> None:
        if 0 <= leaf < len(tree.nodes):  # the tree may have changed since the click
            select(Node(tree, leaf).path)

    shown = regions.highlighted(base, fit, plane, node) if node else base
    components.chart(key, shown, "Decision regions", height, pick)


def figure(context: Context, fit: Fit, plane: Plane) -> Figure:
    return context.memo(regions.regions_figure, fit, plane, context.palette)


def footer(
    context: Context,
    plane: Plane,
    fits: Sequence[Fit],
    movable: bool = True,
    keys: bool = True,
    remark: str = "",
) -> None:
    """The legend, what the slice holds still, and the controls that change it."""
    prepared = plane.prepared
    used = dict.fromkeys(index for fit in fits for index in fit.tree.features_used())
    held = [index for index in used if index in plane.held]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(context.memo(panels.legend, prepared, context.palette, keys))
        if len(prepared.features) > 1:
            menu = st.popover("Axes and slice", key="slice", on_change="rerun", type="tertiary")
            if menu.open:
                with menu:
                    _controls(context, plane, held[:MOST_HELD] * movable)
    notes = [remark]
    if held:
        notes.append(
            f"The regions are a slice at {plane.slice_text(held, 6)}. Each point keeps its own "
            "values, so its prediction may differ from the region behind it."
        )
    if len(plane.rows) < len(prepared.sample.y):
        notes.append(f"The points are {len(plane.rows):,} of {len(prepared.sample.y):,} rows.")
    messages.caption(" ".join(notes))


def _controls(context: Context, plane: Plane, held: list[int]) -> None:
    features = plane.prepared.features
    titles = controls.titled(feature.name for feature in features)
    shown = [features[index].name for index in plane.axes]

    def set_axis(position: int, name: str) -> None:
        other = shown[position] if name == shown[1 - position] else shown[1 - position]
        link.put("xy"[position], name)
        link.put("yx"[position], other)

    with st.container(horizontal=True, width=340):
        for position, label in enumerate(("Across", "Up")):
            options = controls.listing(titles) | {"width": 156}
            write = partial(set_axis, position)
            controls.bound(st.selectbox, "xy"[position], label, shown[position], write, **options)
        for index in held:
            value_input.show("at.", index, features[index], plane.held[index])
    if len(features) > 2:
        st.button(
            "Retrain on just these two",
            on_click=choices.put_features,
            args=(choices.usual_features(context.table, context.problem.target), shown),
            help="Then the picture is the whole tree, not a slice of it.",
        )


def _usual_axes(fit: Fit) -> list[int]:
    """The two most important features, in column order. The root's rivals fill a gap."""
    best = fit.tree.features_used()
    if len(best) < 2:
        best += [rival.feature for rival in rivals_at(fit, fit.prepared.glimpse)]
    return sorted(list(dict.fromkeys([*best, *range(len(fit.prepared.features))]))[:2])


def _plane(prepared: PreparedTable, axes: tuple[int, ...], row: bytes) -> Plane:
    values = enumerate(np.frombuffer(row).tolist())
    return Plane(prepared, axes, {index: value for index, value in values if index not in axes})
