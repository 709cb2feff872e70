"""A tree on the page. All pages share its look, its folding and its selected node."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from explorer.analysis.prepared import Fit
from explorer.cart.tree import Node, Path
from explorer.choices import LAPTOP_WIDTH, Changes, Choices
from explorer.draw.palette import Palette
from explorer.draw.tree import tree_picture
from explorer.draw.tree.diagram import Diagram
from explorer.pages.parts import Drawn
from explorer.visit import tour
from explorer.visit.context import Context

Picture = dict[str, Any]
OnPick = Callable[[Path | None], Changes]
Marks = Mapping[Node, Callable[[], str]]  # each gives the reason for its mark
MOST_OPENED = 20
BESIDE_THE_PAGE, NARROWEST = 335, 280  # in pixels: the sidebar with the margins, and a room


class Room(NamedTuple):
    """What a tree is folded to fit, in pixels on a 1366 × 768 screen."""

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


SHORT, TALL = Room(490, 276, 36), Room(490, 378, 49)
WIDE, PROJECTED = Room(1020, 480, 62, with_data=True), Room(620, 420, 54, magnified=1.28)
PHONE, TOUR = Room(358, 330, 0), Room(820, 400, 54, magnified=1.3)


def room_for(choices: Choices, usual: Room) -> Room:
    if choices.is_on_a_phone:
        return PHONE
    room = TOUR if tour.is_focused(choices) else usual
    share = (choices["screen_width"] - BESIDE_THE_PAGE) / (LAPTOP_WIDTH - BESIDE_THE_PAGE)
    return room._replace(width=max(int(room.width * share), NARROWEST))


def selecting(path: Path | None) -> Changes:
    return {"node": path}


def show(
    context: Context,
    key: str,
    fit: Fit,
    selected: Node | None,
    room: Room = SHORT,
    *,
    marked: Marks | None = None,
    also: Sequence[Node] = (),
    hint: str = "Select a node to read its rule.",
    on_pick: OnPick | None = selecting,
    picture: Picture | None = None,
) -> Drawn:
    """A stub that hides a `marked` node is marked in its place.

    The ways to the nodes in `also` light up like that to the selected one.
    """
    opened, everything, unfold = context.choices["opened"], context.choices["unfolded"], ""
    room = room_for(context.choices, room)
    if picture is None:
        reveal = tuple((*path, 0) for path in [*opened, *(n.path for n in [*also, selected] if n)])
        base = context.work(_fitting, fit, context.palette, room)
        picture = context.work(_picture, base, fit.settings.criterion, reveal, everything)
        if any(node["folded"] for node in picture["nodes"].values()):
            unfold = "Unfold"
        if everything:
            unfold = "Fold"
    drawn = picture["nodes"]

    def act(event: dict[str, Any]) -> Changes:
        if "unfold" in event:
            return {"unfolded": event["unfold"] == "Unfold", "opened": None}
        path = None if event["path"] is None else tuple(map(int, event["path"]))
        opening = {"opened": [*opened, path][-MOST_OPENED:]} if event.get("folded") else {}
        return {**opening, **(on_pick(path) if on_pick else {})}

    data = {
        "picture": picture,
        "selected": selected and _drawn_for(selected, drawn),
        "also": [_drawn_for(node, drawn) for node in also],
        "hint": hint,
        "marked": {_drawn_for(node, drawn): "They differ further down." for node in marked or {}}
        | {node.index: why() for node, why in (marked or {}).items() if node.index in drawn},
        "pickable": on_pick is not None,
        "clearable": on_pick is not None and context.selected(fit) is not None,
        "unfold": unfold,
        "smallest": tree_picture.SMALLEST_SCALE * room.magnified,
        "height": room.css_height,
        "label": "Decision tree. Arrow keys move between nodes, Enter selects and Escape clears.",
    }
    return Drawn("tree", key, data, act)


def still(context: Context, fit: Fit, room: Room) -> Picture:
    """A picture to keep, and to `show` when the tree is gone."""
    return _picture(
        _fitting(fit, context.palette, room_for(context.choices, room)),
        fit.settings.criterion,
        (),
        False,
    )


def absent(context: Context, key: str, room: Room, message: str) -> Drawn:
    """The empty box, so that no earlier tree stays beside new settings."""
    height = room_for(context.choices, room).css_height
    return Drawn("tree", key, {"message": message, "height": height, "label": "No tree"})


def _fitting(fit: Fit, palette: Palette, room: Room) -> Diagram:
    look: dict[str, Any] = (
        {"sideways": False, "rows_of": fit} if room.with_data and not fit.prepared.is_given else {}
    )
    diagram = Diagram(fit.tree, palette, (), **look)
    return tree_picture.fitting(diagram, room.width / room.magnified, room.height / room.magnified)


def _picture(base: Diagram, criterion: str, reveal: tuple[Path, ...], everything: bool) -> Picture:
    return tree_picture.picture(tree_picture.opened(base, reveal, everything), criterion)


def _drawn_for(node: Node, drawn: dict[int, Any]) -> int:
    while node.index not in drawn and node.parent:
        node = node.parent
    return node.index
