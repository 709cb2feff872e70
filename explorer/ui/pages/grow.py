"""How is the tree built?"""

import time

import streamlit as st

from explorer.analysis.growth import Growth, growth_of
from explorer.draw import panels
from explorer.draw.palette import Palette
from explorer.draw.tree import tree_picture
from explorer.draw.tree.diagram import Diagram
from explorer.text import growth as growth_words
from explorer.ui.compute import jobs
from explorer.ui.state import link
from explorer.ui.state.context import Context, current
from explorer.ui.state.session import session
from explorer.ui.views import hand_view, intro, live, regions_view, tree_view
from explorer.ui.widgets import components, controls, messages
from explorer.ui.widgets.layout import halves

VIEWS = {"steps": "Step by step", "hand": "Build by hand"}
HEADINGS = {"steps": "How is the tree built?", "hand": "Can you beat the algorithm?"}
# The tree is laid out for this many splits at a time, so that its boxes keep their places.
# A larger one is folded to fit, and opened along the way to its newest split.
STAGES = (8, 20)
SECONDS_PER_STEP = 1.2


def grow(context: Context) -> None:
    with st.container(key="page_heading", horizontal=True, vertical_alignment="center"):
        intro.heading(HEADINGS[link.get("view", link.one_of(VIEWS), "steps")])
        view = controls.tabs("view", VIEWS)
    if view == "hand":
        session().playing = False
        hand_view.show(context)
        return
    growth = jobs.with_status("Ordering the splits…", context.cache, growth_of, context.fit)
    with st.container(horizontal=True, vertical_alignment="center"):
        step = player(len(growth.order))
    live.follow(context, "step", range(len(growth.order) + 1), step)
    show_step(context, growth, step)


def player(last: int) -> int:
    step = min(link.get("step", link.between(0), 1), last)
    playing = session().playing = session().playing and step < last

    def go(to: int, play: bool = False) -> None:
        session().playing = play
        link.put("step", to)

    def advance() -> None:
        time.sleep(SECONDS_PER_STEP)
        go(step + 1, play=True)

    if playing:
        session().run.afterwards.append(advance)
    st.button("Back", on_click=go, args=[step - 1], disabled=step == 0, shortcut="B")
    st.button("Next", on_click=go, args=[step + 1], disabled=step == last, shortcut="N")
    st.button(
        "Pause" if playing else "Play",
        key="play",
        on_click=go,
        args=[step if step < last else 0, not playing],
        type="primary",
        shortcut="P",
    )
    if last:
        options = {"min_value": 0, "max_value": last, "label_visibility": "collapsed"}
        controls.bound(st.slider, "step", "Splits made", step, go, **options)
    return step


def show_step(context: Context, growth: Growth, step: int) -> None:
    """All that depends on the slider."""
    fit, so_far = context.fit, context.memo(Growth.after, growth, step)
    node = growth.split_at(step)
    latest = node and so_far.tree.at(node.path)
    with st.container(key="narration"):
        messages.say_live("step_text", *growth_words.step_text(growth, step))
    layout = regions_view.layout(context, fit, node)
    left, right = halves()
    with left:
        components.html("grow_heading", panels.heading("The tree so far", so_far))
        if step <= STAGES[-1]:
            picture = context.memo(stage_picture, growth, step, context.palette)
            tree_view.show(
                context, "grow_tree", fit, node, tree_view.TALL, picture=picture, on_pick=None
            )
        else:
            tree_view.show(context, "grow_tree", so_far, latest, tree_view.TALL, on_pick=None)
    with right:
        st.html(panels.heading("Its regions"))
        regions_view.show(context, "grow_regions", so_far, layout, latest, tree_view.BESIDE_TALL)
    regions_view.footer(context, layout, [so_far], mappable=True)


def stage_picture(growth: Growth, step: int, palette: Palette) -> dict:
    laid_out = set(growth.order[: next(size for size in STAGES if size >= step)])
    tree, room = growth.fit.tree, tree_view.TALL[:2]
    diagram = Diagram(tree, palette, laid_out, growth.made_by(step), room=room)
    return tree_picture.picture(diagram, growth.fit.settings.criterion)


grow(current())
