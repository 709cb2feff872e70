"""How is the tree built?"""

import time
from dataclasses import replace

import streamlit as st

from explorer.analysis import by_hand
from explorer.analysis.study import Fit
from explorer.cart import prune
from explorer.cart.tree import Node, Path, Split
from explorer.draw import narration, panels, tree_picture
from explorer.draw.arithmetic import gain_text
from explorer.draw.palette import Palette
from explorer.draw.tree import Diagram
from explorer.ui import controls, link, regions_view, split_picker, text, tree_view
from explorer.ui.lesson import Lesson, current, select

# The tree is laid out for this many splits at a time, so that its boxes keep their places.
STAGES = (8, 20, 60)
SECONDS_PER_STEP = 1.2
Moves = tuple[tuple[Path, Split], ...]


def grow(lesson: Lesson) -> None:
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        view = controls.views({"steps": "Step by step", "hand": "Build by hand"})
    if view == "steps":
        order = lesson.memo(growth_order, lesson.fit)
        with bar:
            step = player(lesson, len(order))
        show_step(lesson, order, step)
    else:
        st.session_state["_playing"] = False
        build(lesson)


def growth_order(fit: Fit) -> list[int]:
    """Largest improvement first. The order does not change the finished tree."""
    return prune.best_first(fit.tree, fit.tree.n_leaves)


def player(lesson: Lesson, n_splits: int) -> int:
    last = min(n_splits, STAGES[-1])
    step = min(link.get("step", link.between(0), 1), last)
    playing = st.session_state["_playing"] = st.session_state.get("_playing") and step < last

    def go(to: int, play: bool = False) -> None:
        st.session_state["_playing"] = play
        link.put("step", to)

    def advance() -> None:
        time.sleep(SECONDS_PER_STEP)
        go(step + 1, play=True)

    if playing:
        lesson.afterwards.append(advance)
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


def show_step(lesson: Lesson, order: list[int], step: int) -> None:
    fit = lesson.fit
    node = Node(fit.tree, order[step - 1]) if step else None
    sentence = narration.before_growth(fit.tree.root)
    if node:
        sentence = narration.growth_step(node, fit.settings.criterion)
    if step == len(order):
        sentence += " No leaf may be split further, so the tree is finished."
    elif step == STAGES[-1]:
        sentence += " The rest follow in the same way."
    with st.container(key="narration"):
        text.say(sentence, f"Split {step} of {len(order):,}." if step else "Start.")
    so_far = lesson.memo(cut_after, fit, tuple(order[:step]))
    picture = lesson.memo(stage_picture, fit, tuple(order[: STAGES[-1]]), step, lesson.palette)
    plane = regions_view.plane(lesson, fit)
    st.html(panels.heading("The tree so far", so_far))
    left, right = lesson.halves()
    with left:
        tree_view.show(
            lesson, "grow_tree", fit, node, tree_view.TALL, picture=picture, on_pick=None
        )
    with right:
        latest = node and so_far.tree.at(node.path)
        regions_view.show(lesson, "grow_regions", so_far, plane, latest, tree_view.height(lesson))
    regions_view.footer(lesson, plane, [fit])


def cut_after(fit: Fit, splits: tuple[int, ...]) -> Fit:
    return fit.cut(prune.only(fit.tree, list(splits)))


def stage_picture(fit: Fit, order: tuple[int, ...], step: int, palette: Palette) -> dict:
    laid_out = set(order[: next(size for size in STAGES if size >= step)])
    diagram = Diagram(fit.tree, palette, laid_out, prune.only(fit.tree, list(order[:step])))
    return tree_picture.picture(diagram, fit.settings.criterion)


def build(lesson: Lesson) -> None:
    work = link.table_work()
    built_for = (lesson.question, lesson.validated, lesson.table)
    if work.get("built_for") != built_for:
        work.update(built_for=built_for, moves=(), finished=False)
    moves: Moves = work["moves"]
    mine = lesson.slowly("Growing…", built, lesson.fit, moves, work["finished"])
    node = lesson.selected(mine) or mine.tree.root
    st.markdown("Click a leaf, choose its question, and split it. Can you beat the algorithm?")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hand_controls(lesson, mine, node)
    plane = regions_view.plane(lesson, lesson.fit)
    left, right = lesson.halves()
    with left:
        st.html(panels.heading("Yours", mine))
        tree_view.show(lesson, "hand_tree", mine, node, tree_view.TALL)
    with right:
        # The algorithm gets as many leaves as the student, and no other limit on its size.
        size = replace(lesson.settings, max_depth=None, ccp_alpha=0.0)
        greedy = lesson.memo(cut_after, lesson.fit, ())
        if mine.tree.n_leaves > 1:
            greedy = lesson.fit_with(lesson.study, replace(size, max_leaf_nodes=mine.tree.n_leaves))
        st.html(panels.heading("The algorithm, same size", greedy))
        regions_view.show(lesson, "hand_regions", mine, plane, node, tree_view.height(lesson))
    regions_view.footer(lesson, plane, [mine])


def built(fit: Fit, moves: Moves, finished: bool) -> Fit:
    tree = by_hand.tree_by_hand(fit.study.training, fit.settings, dict(moves), finished)
    return Fit(fit.study, fit.settings, tree)


def hand_controls(lesson: Lesson, mine: Fit, node: Node) -> None:
    work, split = link.table_work(), None
    moves: Moves = work["moves"]

    def make(split: Split) -> None:
        work["moves"] = (*moves, (node.path, split))
        select((*node.path, 0))

    def undo() -> None:
        if not work["finished"]:
            work["moves"] = moves[:-1]
            select(moves[-1][0])
        work["finished"] = False

    with st.container(horizontal=True):
        if work["finished"]:
            st.caption("The algorithm grew on from your splits, under the sidebar's settings.")
        elif not node.is_leaf:
            st.caption("This node is split already. Click a leaf, or undo.")
        else:
            titles = controls.titled(feature.name for feature in mine.study.features)
            name = st.selectbox("Feature", titles, format_func=titles.__getitem__, width=170)
            split = split_picker.show(lesson, mine, node, list(titles).index(name), "hand")
    label = "Split"
    if split:
        gain = by_hand.try_split(mine, mine.training_rows(node), split).gain
        label += f" (gain {gain_text(gain)})"
    st.button(label, "split", on_click=make, args=[split], disabled=not split, type="primary")
    st.button("Undo", on_click=undo, disabled=not (moves or work["finished"]))
    st.button("Let it finish", on_click=work.update, kwargs={"finished": True})


grow(current())
