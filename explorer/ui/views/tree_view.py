"""A tree on the page. All pages share its look, its folding and its selected node."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.cart.tree import Node, Path
from explorer.draw.palette import Palette
from explorer.draw.tree import tree_picture
from explorer.draw.tree.diagram import Diagram
from explorer.ui.state import link
from explorer.ui.state.context import Context, select
from explorer.ui.widgets import components

Picture = dict[str, Any]
MOST_OPENED = 20
# The frame that a tree is folded to fit, in pixels on a 1366 × 768 screen, and its CSS height.
SHORT, TALL, PROJECTED = (498, 312), (498, 420), (720, 390)
_HEIGHTS = {SHORT: "max(314px, 40vh)", TALL: "max(422px, 55vh)", PROJECTED: "max(420px, 70vh)"}
BESIDE_TALL = _HEIGHTS[TALL]


def show(
    context: Context,
    key: str,
    fit: Fit,
    selected: Node | None,
    frame: tuple[int, int] = SHORT,
    *,
    marked: Iterable[Node] = (),
    kept: np.ndarray | None = None,
    on_pick: Callable[[Path], object] | None = select,
    picture: Picture | None = None,
) -> None:
    """A stub that hides a `marked` node is marked in its place. Splits not `kept` are grey."""
    work = link.table_work()
    opened, everything, unfold = work.opened, work.unfolded, ""
    if picture is None:
        reveal = (*[(*path, 0) for path in opened], *([(*selected.path, 0)] if selected else []))
        base = context.memo(
            _fitting, fit, context.palette, frame, None if kept is None else kept.tobytes()
        )
        picture = context.memo(_picture, base, fit.settings.criterion, reveal, everything)
        if any(node["folded"] for node in picture["nodes"].values()):
            unfold = "Unfold"
        if everything:
            unfold = "Fold"
    drawn = picture["nodes"]

    def pick(node: dict[str, Any]) -> None:
        path = tuple(map(int, node["path"]))
        if node["folded"]:
            work.opened = (*opened, path)[-MOST_OPENED:]
        if on_pick:
            on_pick(path)

    def fold_or_unfold(_: object) -> None:
        work.unfolded, work.opened = not everything, ()

    data = {
        "picture": picture,
        "selected": selected and _drawn_for(selected, drawn),
        "marked": sorted({_drawn_for(node, drawn) for node in marked}),
        "pickable": on_pick is not None,
        "unfold": unfold,
        "smallest": tree_picture.SMALLEST_SCALE * (1.35 if frame == PROJECTED else 1),
        "height": _HEIGHTS[frame],
        "label": "Decision tree. Arrow keys move between nodes, and Enter selects one.",
    }
    components.mount(
        "tree",
        key,
        data,
        pick=pick,
        unfold=fold_or_unfold,
    )


def absent(key: str, frame: tuple[int, int], message: str) -> None:
    """The empty frame, so that no earlier tree stays beside new settings."""
    data = {"message": message, "height": _HEIGHTS[frame]}
    components.mount("tree", key, data, pick=lambda _: None, unfold=lambda _: None)


def _fitting(fit: Fit, palette: Palette, frame: tuple[int, int], kept: bytes | None) -> Diagram:
    grown = np.frombuffer(kept, bool) if kept else None
    return tree_picture.fitting(Diagram(fit.tree, palette, (), grown, ghosts=True), *frame)


def _picture(base: Diagram, criterion: str, reveal: tuple[Path, ...], everything: bool) -> Picture:
    return tree_picture.picture(tree_picture.opened(base, reveal, everything), criterion)


def _drawn_for(node: Node, drawn: dict[int, Any]) -> int:
    while node.index not in drawn and node.parent:
        node = node.parent
    return node.index
