"""A student builds a tree by hand, against the algorithm."""

from dataclasses import dataclass, replace

import streamlit as st

from explorer.analysis import by_hand
from explorer.analysis.prepared import Fit, PreparedTable
from explorer.analysis.validation import unpruned
from explorer.cart.learn import Settings
from explorer.cart.tree import Node, Path, Split
from explorer.draw import panels
from explorer.draw.regions import regions
from explorer.text.arithmetic import gain_text
from explorer.ui.state import fits, jobs, link, reading_link
from explorer.ui.state.context import Context, select
from explorer.ui.views import regions_view, tree_view
from explorer.ui.widgets import components, controls, split_picker
from explorer.ui.widgets.layout import halves

Moves = tuple[tuple[Path, Split], ...]


@dataclass
class Game:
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


def show(context: Context) -> None:
    prepared, settings, game = context.prepared, context.settings, _game(context)
    mine = jobs.with_status(
        "Growing…", context.cache, _built, prepared, settings, game.moves, game.finished
    )
    node = context.selected(mine) or mine.tree.root
    with st.container(horizontal=True, vertical_alignment="bottom"):
        split = _controls(context, game, mine, node)
    plane = regions_view.layout(context, context.fit, node)
    left, right = halves()
    with left:
        st.html(panels.heading("The algorithm, same size", _greedy(context, mine.tree.n_leaves)))
        st.html(panels.heading("Your tree", mine))
        tree_view.show(context, "hand_tree", mine, node, tree_view.TALL)
    with right:
        hint = "The dashed outline is your next split." if split else "&nbsp;"
        st.html(f"<div class='legend key'>{hint}</div>")
        st.html(panels.heading("Your regions"))
        figure = regions_view.figure(context, mine, plane, node)
        if split:
            moves = (*game.moves, (node.path, split))
            child = context.memo(_built, prepared, settings, moves, False).tree.at((*node.path, 0))
            figure = regions.with_outline(figure, plane, child, "dash")
        height = tree_view.BESIDE_TALL
        components.chart("hand_regions", figure, "Your regions", height)
    regions_view.footer(context, plane, [mine], mappable=True)


def _game(context: Context) -> Game:
    """Moves mean something only on the rows that they were made on."""
    rows = (
        reading_link.from_link(),
        link.get("size", str, ""),
        link.get("noise", str, ""),
        context.problem,
    )
    return link.table_work().games.setdefault(rows, Game())


def _built(prepared: PreparedTable, settings: Settings, moves: Moves, finished: bool) -> Fit:
    tree = by_hand.tree_by_hand(prepared.training, settings, dict(moves), finished)
    return Fit(prepared, settings, tree)


def _greedy(context: Context, n_leaves: int) -> Fit:
    """The algorithm gets as many leaves as the student, and no other limit on its size."""
    if n_leaves == 1:
        return context.memo(_built, context.prepared, context.settings, (), False)
    settings = replace(unpruned(context.settings), max_leaf_nodes=n_leaves)
    return fits.grow(context.cache, context.prepared, settings)


def _controls(context: Context, game: Game, mine: Fit, node: Node) -> Split | None:
    split, label = None, "Split"
    with st.container(horizontal=True, vertical_alignment="center", key="hand"):
        if game.finished:
            st.markdown("The algorithm grew on from your splits, under the sidebar's settings.")
        elif not node.is_leaf:
            st.markdown("This node is split already. Click a leaf, or undo.")
        else:
            titles = controls.titled(feature.name for feature in mine.prepared.features)
            name = st.selectbox("Feature", **controls.listing(titles), width=170)
            split = split_picker.show(context, mine, node, list(titles).index(name), "hand")
    if split:
        gain = by_hand.try_split(mine, node, split).gain
        label += f" (gain {gain_text(gain)})"
    arguments = [node.path, split]
    st.button(
        label, "split", on_click=game.make, args=arguments, disabled=not split, type="primary"
    )
    st.button("Undo", "undo", on_click=game.undo, disabled=not (game.moves or game.finished))
    st.button("Let it finish", "finish", on_click=game.finish, disabled=game.finished)
    return split
