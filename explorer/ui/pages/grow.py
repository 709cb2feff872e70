"""How is the tree built?"""

import time

import streamlit as st

from explorer.analysis.prepared import Fit
from explorer.cart import prune
from explorer.cart.tree import Node
from explorer.draw import panels
from explorer.draw.palette import Palette
from explorer.draw.tree import tree_picture
from explorer.draw.tree.diagram import Diagram
from explorer.text import narration
from explorer.ui.state import link
from explorer.ui.state.context import Context, current
from explorer.ui.state.session import session
from explorer.ui.views import hand_view, regions_view, tree_view
from explorer.ui.widgets import controls, messages
from explorer.ui.widgets.layout import halves

# The tree is laid out for this many splits at a time, so that its boxes keep their places.
STAGES = (8, 20, 60)
SECONDS_PER_STEP = 1.2


def grow(context: Context) -> None:
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        view = controls.tabs("view", {"steps": "Step by step", "hand": "Build by hand"})
    if view == "steps":
        order = context.memo(growth_order, context.fit)
        with bar:
            step = player(context, len(order))
        show_step(context, order, step)
    else:
        session().playing = False
        bar.markdown("Click a leaf, choose its question, and split it. Can you beat the algorithm?")
        hand_view.show(context)


def growth_order(fit: Fit) -> list[int]:
    """Largest improvement first. The order does not change the finished tree."""
    return prune.best_first(fit.tree, fit.tree.n_leaves)


def player(context: Context, n_splits: int) -> int:
    last = min(n_splits, STAGES[-1])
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


def show_step(context: Context, order: list[int], step: int) -> None:
    fit = context.fit
    node = Node(fit.tree, order[step - 1]) if step else None
    sentence = narration.before_growth(fit.tree.root)
    if node:
        sentence = narration.growth_step(node, fit.settings.criterion)
    if step == len(order):
        sentence += " No leaf may be split further, so the tree is finished."
    elif step == STAGES[-1]:
        sentence += " The rest follow in the same way."
    with st.container(key="narration"):
        messages.say(sentence, f"Split {step} of {len(order):,}." if step else "Start.")
    so_far = context.memo(cut_after, fit, tuple(order[:step]))
    picture = context.memo(stage_picture, fit, tuple(order[: STAGES[-1]]), step, context.palette)
    latest = node and so_far.tree.at(node.path)
    plane = regions_view.layout(context, fit, latest)
    left, right = halves()
    with left:
        st.html(panels.heading("The tree so far", so_far))
        tree_view.show(
            context, "grow_tree", fit, node, tree_view.TALL, picture=picture, on_pick=None
        )
    with right:
        st.html(panels.heading("Its regions"))
        regions_view.show(context, "grow_regions", so_far, plane, latest, tree_view.BESIDE_TALL)
    regions_view.footer(context, plane, [so_far], mappable=True)


def cut_after(fit: Fit, splits: tuple[int, ...]) -> Fit:
    return fit.cut(prune.only(fit.tree, list(splits)))


def stage_picture(fit: Fit, order: tuple[int, ...], step: int, palette: Palette) -> dict:
    laid_out = set(order[: next(size for size in STAGES if size >= step)])
    grown = prune.only(fit.tree, list(order[:step]))
    diagram = Diagram(fit.tree, palette, laid_out, grown, room=tree_view.TALL[:2])
    return tree_picture.picture(diagram, fit.settings.criterion)


grow(current())
