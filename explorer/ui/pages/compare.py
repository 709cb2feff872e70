"""What does the tree ask, and is it the same as scikit-learn's?"""

from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.analysis.prepared import Fit
from explorer.draw import panels
from explorer.draw.regions.points import Layout
from explorer.text.phrases import duration
from explorer.ui.compute import fits
from explorer.ui.compute.fits import WORKING
from explorer.ui.state.context import Context, current
from explorer.ui.views import intro, live, regions_view, standing_view, tree_view, verdict_view
from explorer.ui.views.every_page import tour_view
from explorer.ui.views.verdict_view import Comparison
from explorer.ui.widgets import components, controls, messages

TITLES = {"ours": "Our tree", "sklearn": "scikit-learn"}
MOST_MARKED = 200
REST_OF_SCREEN = "clamp(216px, 100vh - 552px, 32vh)"  # below the trees


def compare(context: Context) -> None:
    live.follow_depth(context)
    reference = fits.request_reference(context)
    theirs = reference or WORKING
    both = verdict_view.comparison(context, theirs)
    with st.container(key="page_heading", horizontal=True, vertical_alignment="center"):
        intro.heading(intro.what_is_predicted(context))
        tour_view.offer()
        if fits.awaits_a_click(context):
            asked = (context.problem, context.settings)
            st.button("Grow scikit-learn's tree", on_click=fits.ask_for_reference, args=asked)
        chosen = controls.tabs("tree", TITLES if context.projector else {"both": "Both"} | TITLES)
    intro.notes(context)
    with st.container(key="verdict", horizontal=True, vertical_alignment="center"):
        standing_view.announce(context)
        verdict_view.announce(both)
    sides = {chosen: both.sides[chosen]} if chosen in both.sides else both.sides
    grown = [fit for fit in sides.values() if isinstance(fit, Fit)] or [both.ours]
    regions = regions_view.layout(context, grown[0], *both.selected.values(), beside=grown[1:])
    for name, slots in zip(sides, arrange(context, len(sides)), strict=True):
        side(context, name, both, regions, slots)
    regions_view.footer(context, regions, grown, remark=verdict_view.remark(both), mappable=True)
    extras = {"differences": "Where the trees differ", "timings": "How long each took"}
    extra = controls.on_demand("details", extras)
    if extra == "differences":
        verdict_view.list_differences(both)
    elif extra:
        show_timings(context, theirs)


def show_timings(context: Context, theirs: Fit | str) -> None:
    sides = {
        "ours": fits.timed(context.cache, context.prepared, context.settings),
        "sklearn": theirs,
    }
    times = [
        f"{TITLES[name]}: {duration(fit.seconds)}."
        for name, fit in sides.items()
        if isinstance(fit, Fit) and fit.seconds
    ]
    messages.say(" ".join([*times, "Each is one fit on this server, with the sidebar's settings."]))


class SideSlots(NamedTuple):
    """Where one side's tree and regions go."""

    tree: DeltaGenerator
    frame: tree_view.Frame
    regions: DeltaGenerator
    regions_height: str


def arrange(context: Context, n_sides: int) -> list[SideSlots]:
    if context.projector:
        left, right = st.columns([62, 38], gap=16)
        return [SideSlots(left, tree_view.PROJECTED, right, tree_view.PROJECTED.beside)]
    frame, height = tree_view.SHORT, REST_OF_SCREEN
    if n_sides == 1:
        frame, height = tree_view.WIDE, tree_view.BESIDE_TALL
    return [SideSlots(column, frame, column, height) for column in st.columns(n_sides, gap=24)]


def side(context: Context, name: str, both: Comparison, regions: Layout, slots: SideSlots) -> None:
    fit = both.sides[name]
    if isinstance(fit, str):
        with slots.tree:
            components.html(f"{name}_heading", panels.heading(TITLES[name]))
            tree_view.absent(f"{name}_tree", slots.frame, fit)
        with slots.regions:
            components.chart(f"{name}_regions", None, "No regions", slots.regions_height)
        return
    differences = both.verdict.differences[:MOST_MARKED] if both.verdict else []
    marked = [each.ours if name == "ours" else each.theirs for each in differences]
    node, pick = both.selected.get(name), verdict_view.on_pick(both, name)
    with slots.tree:
        components.html(f"{name}_heading", panels.heading(TITLES[name], fit))
        tree_view.show(
            context,
            f"{name}_tree",
            fit,
            node,
            slots.frame,
            marked=marked,
            hint=intro.tree_hint(name),
            on_pick=pick,
        )
    with slots.regions:
        regions_view.show(
            context, f"{name}_regions", fit, regions, node, slots.regions_height, pick
        )


compare(current())
