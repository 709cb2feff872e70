"""A tree on the page. All pages share its look, its folding and its selected node."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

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


class Frame(NamedTuple):
    """The room that a tree is folded to fit, in pixels on a 1366 × 768 screen."""

    width: int
    height: int
    screen_share: int  # of a taller screen's height, in percent
    magnified: float = 1
    with_data: bool = False  # top down, with a chart in each node

    @property
    def css_height(self) -> str:
        return f"max({self.height}px, {self.screen_share}vh)"

    @property
    def beside(self) -> str:
        """The CSS height of a chart that stands beside the tree and its details."""
        return f"calc({self.css_height} + 3rem + 2px)"


SHORT, TALL = Frame(490, 276, 36), Frame(490, 378, 49)
WIDE, PROJECTED = Frame(1020, 480, 62, with_data=True), Frame(620, 420, 54, magnified=1.28)
BESIDE_TALL = TALL.beside


def show(
    context: Context,
    key: str,
    fit: Fit,
    selected: Node | None,
    frame: Frame = SHORT,
    *,
    marked: Iterable[Node] = (),
    also: Sequence[Node] = (),
    hint: str = "Select a node to read its rule.",
    on_pick: Callable[[Path | None], object] | None = select,
    picture: Picture | None = None,
) -> None:
    """A stub that hides a `marked` node is marked in its place.

    The ways to the nodes in `also` light up like that to the selected one.
    """
    work = link.table_work()
    opened, everything, unfold = work.opened, work.unfolded, ""
    if picture is None:
        reveal = tuple((*path, 0) for path in [*opened, *(n.path for n in [*also, selected] if n)])
        base = context.memo(_fitting, fit, context.palette, frame)
        picture = context.memo(_picture, base, fit.settings.criterion, reveal, everything)
        if any(node["folded"] for node in picture["nodes"].values()):
            unfold = "Unfold"
        if everything:
            unfold = "Fold"
    drawn = picture["nodes"]

    def pick(node: dict[str, Any]) -> None:
        path = None if node["path"] is None else tuple(map(int, node["path"]))
        if path is not None and node["folded"]:
            work.opened = (*opened, path)[-MOST_OPENED:]
        if on_pick:
            on_pick(path)

    def fold_or_unfold(_: object) -> None:
        work.unfolded, work.opened = not everything, ()

    data = {
        "picture": picture,
        "selected": selected and _drawn_for(selected, drawn),
        "also": [_drawn_for(node, drawn) for node in also],
        "hint": hint,
        "marked": sorted({_drawn_for(node, drawn) for node in marked}),
        "pickable": on_pick is not None,
        "clearable": on_pick is not None and context.selected(fit) is not None,
        "unfold": unfold,
        "smallest": tree_picture.SMALLEST_SCALE * frame.magnified,
        "height": frame.css_height,
        "label": "Decision tree. Arrow keys move between nodes, Enter selects and Escape clears.",
    }
    components.mount(
        "tree",
        key,
        data,
        pick=pick,
        unfold=fold_or_unfold,
    )


def still(context: Context, fit: Fit, frame: Frame) -> Picture:
    """A picture to keep, and to `show` when the tree is gone."""
    return _picture(_fitting(fit, context.palette, frame), fit.settings.criterion, (), False)


def absent(key: str, frame: Frame, message: str) -> None:
    """The empty frame, so that no earlier tree stays beside new settings."""
    data = {"message": message, "height": frame.css_height, "label": "No tree"}
    components.mount("tree", key, data, pick=lambda _: None, unfold=lambda _: None)


def _fitting(fit: Fit, palette: Palette, frame: Frame) -> Diagram:
    look: dict[str, Any] = {"sideways": False, "rows_of": fit} if frame.with_data else {}
    diagram = Diagram(fit.tree, palette, (), **look)
    width, height = frame.width / frame.magnified, frame.height / frame.magnified
    return tree_picture.fitting(diagram, width, height)


def _picture(base: Diagram, criterion: str, reveal: tuple[Path, ...], everything: bool) -> Picture:
    return tree_picture.picture(tree_picture.opened(base, reveal, everything), criterion)


def _drawn_for(node: Node, drawn: dict[int, Any]) -> int:
    while node.index not in drawn and node.parent:
        node = node.parent
    return node.index
