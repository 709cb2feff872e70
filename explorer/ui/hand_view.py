"""A student builds a tree by hand, against the algorithm."""

import weakref
from dataclasses import dataclass, replace

import streamlit as st

from explorer.analysis import by_hand
from explorer.analysis.study import Fit, Study
from explorer.analysis.validation import unpruned
from explorer.cart.learn import Settings
from explorer.cart.tree import Node, Path, Split
from explorer.draw import panels, regions
from explorer.draw.arithmetic import gain_text
from explorer.ui import components, controls, link, regions_view, split_picker, tree_view
from explorer.ui.lesson import Lesson, halves, select

Moves = tuple[tuple[Path, Split], ...]


@dataclass
class _Game:
    moves: Moves = ()
    finished: bool = False

    def make(self, path: Path, split: Split) -> None:
        self.moves += ((path, split),)
        select((*path, 0))

    def undo(self) -> None:
        if self.moves and not self.finished:
            select(self.moves[-1][0])
            self.moves = self.moves[:-1]
        self.finished = False

    def finish(self) -> None:
        self.finished = True


def show(lesson: Lesson) -> None:
    study, settings, game = lesson.study, lesson.settings, _game(lesson)
    mine = lesson.slowly("Growing…", _built, study, settings, game.moves, game.finished)
    node = lesson.selected(mine) or mine.tree.root
    with st.container(horizontal=True, vertical_alignment="bottom"):
        split = _controls(lesson, game, mine, node)
    plane = regions_view.plane(lesson, lesson.fit)
    left, right = halves()
    with left:
        st.html(panels.heading("The algorithm, same size", _greedy(lesson, mine.tree.n_leaves)))
        st.html(panels.heading("Your tree", mine))
        tree_view.show(lesson, "hand_tree", mine, node, tree_view.TALL)
    with right:
        hint = "The dashed outline is your next split." if split else "&nbsp;"
        st.html(f"<div class='legend key'>{hint}</div>")
        st.html(panels.heading("Your regions"))
        figure = regions.highlighted(regions_view.figure(lesson, mine, plane), mine, plane, node)
        if split:
            moves = (*game.moves, (node.path, split))
            child = lesson.memo(_built, study, settings, moves, False).tree.at((*node.path, 0))
            figure = regions.with_outline(figure, plane, child, "dash")
        height = tree_view.BESIDE_TALL
        components.chart("hand_regions", figure, "Your regions", height)
    regions_view.footer(lesson, plane, [mine])


def _game(lesson: Lesson) -> _Game:
    """Moves mean something only on the rows that they were made on."""
    work, rows = link.table_work(), (weakref.ref(lesson.table), lesson.question, lesson.validated)
    return work.setdefault("games", {}).setdefault(rows, _Game())


def _built(study: Study, settings: Settings, moves: Moves, finished: bool) -> Fit:
    tree = by_hand.tree_by_hand(study.training, settings, dict(moves), finished)
    return Fit(study, settings, tree)


def _greedy(lesson: Lesson, n_leaves: int) -> Fit:
    """The algorithm gets as many leaves as the student, and no other limit on its size."""
    if n_leaves == 1:
        return lesson.memo(_built, lesson.study, lesson.settings, (), False)
    settings = replace(unpruned(lesson.settings), max_leaf_nodes=n_leaves)
    return lesson.fit_with(lesson.study, settings)


def _controls(lesson: Lesson, game: _Game, mine: Fit, node: Node) -> Split | None:
    split, label = None, "Split"
    with st.container(horizontal=True, vertical_alignment="center", key="hand"):
        if game.finished:
            st.markdown("The algorithm grew on from your splits, under the sidebar's settings.")
        elif not node.is_leaf:
            st.markdown("This node is split already. Click a leaf, or undo.")
        else:
            titles = controls.titled(feature.name for feature in mine.study.features)
            name = st.selectbox("Feature", **controls.listing(titles), width=170)
            split = split_picker.show(lesson, mine, node, list(titles).index(name), "hand")
    if split:
        gain = by_hand.try_split(mine, mine.training_rows(node), split).gain
        label += f" (gain {gain_text(gain)})"
    arguments = [node.path, split]
    st.button(
        label, "split", on_click=game.make, args=arguments, disabled=not split, type="primary"
    )
    st.button("Undo", "undo", on_click=game.undo, disabled=not (game.moves or game.finished))
    st.button("Let it finish", "finish", on_click=game.finish, disabled=game.finished)
    return split
