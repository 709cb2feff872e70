"""Where boxes and branches go. Graphviz spreads the boxes across the tree.

Boxes reach Graphviz as bare sizes, so it never sees a user's text or asks the host for a font.
"""

import threading
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby, pairwise

import pygraphviz

from explorer.draw.tree.font import text_width

MARGIN = 4
ROW_GAP, STEM, CORNER, LEAD = 4, 11, 7, 10  # left to right
COLUMN_GAP, LEVEL_GAP, LABEL_HEIGHT = 14, 46, 16  # top down
WIDEST_ROW_GAP, LONGEST_LEAD, MOST_STRETCH = 24, 44, 1.5  # where there is room to spare
PHONE_WIDTH = 360  # longer branches must not push the leaves off a phone's screen
_POINTS_PER_INCH = 72
_GRAPHVIZ_LOCK = threading.Lock()  # it keeps global state


@dataclass(eq=False)
class Place:
    """A box with the branch that leads to it. Laying out fills in the fields from `x` on."""

    width: float
    height: float
    label: str
    parent: "Place | None"
    children: list["Place"] = field(default_factory=list)
    depth: int = 0
    x: float = 0  # the top left corner
    y: float = 0
    label_at: tuple[float, float] = (0, 0)  # the middle of the words
    branch: str = ""  # an SVG path that leaves room for the words

    def __post_init__(self) -> None:
        if self.parent:
            self.depth = self.parent.depth + 1
            self.parent.children.append(self)


def left_to_right(places: list[Place], room: tuple[float, float]) -> None:
    """Each leaf has a row, and each question the line between two rows. So no words can collide,
    and a level is only as wide as the words on its branch. A small tree spreads out into
    the `room`. Parents must come first."""
    last = max(place.depth for place in places)
    heights = {place: 0 if place.children else place.height for place in places}
    ranks = {place: place.depth if place.children else last for place in places}
    n_gaps = max(sum(not place.children for place in places) - 1, 1)
    gap = (room[1] - 2 * MARGIN - sum(heights.values())) / n_gaps
    middle = _spread(heights, ranks, min(max(gap, ROW_GAP), WIDEST_ROW_GAP))
    first_row, last_row = dict(middle), dict(middle)
    for place in reversed(places):
        if children := place.children:
            first_row[place], last_row[place] = first_row[children[0]], last_row[children[-1]]
            half = len(children) // 2
            middle[place] = (last_row[children[half - 1]] + first_row[children[half]]) / 2
    spare = min(room[0], PHONE_WIDTH) - _place_along(places, LEAD)
    _place_along(places, min(LEAD + max(spare, 0) / max(last, 1), LONGEST_LEAD))
    top = min(middle[place] - place.height / 2 for place in places)
    for place in places:
        place.y = middle[place] - place.height / 2 - top + MARGIN
        if place.parent:
            _elbow(place.parent, place)


def top_down(places: list[Place], room: tuple[float, float]) -> None:
    """The words of a branch stand right above its box. Places must come level by level."""
    widths = {place: max(place.width, text_width(place.label)) for place in places}
    middle = _spread(widths, {place: place.depth for place in places}, COLUMN_GAP)
    levels = [list(level) for _, level in groupby(places, lambda place: place.depth)]
    for level in reversed(levels):
        _centre_over_children(level, middle, widths)
    breadth = max(middle.values()) - min(middle.values())
    stretch = min(max((room[0] - max(widths.values())) / (breadth or 1), 1), MOST_STRETCH)
    middle = {place: across * stretch for place, across in middle.items()}
    top, left = MARGIN + 0.0, min(middle[place] - widths[place] / 2 for place in places)
    for level in levels:
        for place in level:
            place.x, place.y = middle[place] - place.width / 2 - left + MARGIN, top
            if place.parent:
                _curve(place.parent, place)
        top += max(place.height for place in level) + LEVEL_GAP


def extent(places: list[Place]) -> tuple[float, float]:
    right = max(max(p.x + p.width, p.label_at[0] + text_width(p.label) / 2) for p in places)
    return right + MARGIN, max(place.y + place.height for place in places) + MARGIN


def _spread(sizes: dict[Place, float], ranks: dict[Place, int], gap: float) -> dict[Place, float]:
    """The middle of each box across the tree, in order and with no overlap."""
    names = {place: str(number) for number, place in enumerate(sizes)}
    scale = 10 / _POINTS_PER_INCH  # Graphviz rounds to whole points, so it works ten times larger
    lines = [f"ordering=out splines=none nodesep={gap * scale:f}"]
    lines.append('node [label="" shape=box fixedsize=true]')
    for place, name in names.items():
        lines.append(f"{name} [width={max(sizes[place], 1) * scale:f}]")
        if place.parent:
            lines.append(
                f"{names[place.parent]} -> {name} [minlen={ranks[place] - ranks[place.parent]}]"
            )
    across = _laid_out("digraph {" + "\n".join(lines) + "}")
    return {place: across[name] / scale for place, name in names.items()}


@lru_cache(256)  # many trees have one shape, and a tree is tried with more or less room for words
def _laid_out(dot: str) -> dict[str, float]:
    with _GRAPHVIZ_LOCK:
        graph = pygraphviz.AGraph(string=dot)
        lines = graph.draw(format="plain", prog="dot").decode().splitlines()
        graph.close()
    return {line.split()[1]: float(line.split()[2]) for line in lines if line.startswith("node")}


def _centre_over_children(
    level: list[Place], middle: dict[Place, float], widths: dict[Place, float]
) -> None:
    """Graphviz leaves a parent anywhere over its children. Move it as far as neighbours allow."""
    before, after = {b: a for a, b in pairwise(level)}, dict(pairwise(level))
    for place in [*level, *reversed(level)]:
        if place.children:
            wanted = (middle[place.children[0]] + middle[place.children[-1]]) / 2
            if other := before.get(place):
                wanted = max(
                    wanted, middle[other] + (widths[other] + widths[place]) / 2 + COLUMN_GAP
                )
            if other := after.get(place):
                wanted = min(
                    wanted, middle[other] - (widths[other] + widths[place]) / 2 - COLUMN_GAP
                )
            middle[place] = wanted


def _place_along(places: list[Place], lead: float) -> float:
    """Each question follows its branch's words, and the leaves form a column. Gives the width."""
    for place in places:
        place.x = MARGIN
        if place.parent:
            place.x = place.parent.x + STEM + CORNER + text_width(place.label) + 6 + lead
    column = max(place.x + (place.width + lead / 2) * bool(place.children) for place in places)
    for place in places:
        if not place.children:
            place.x = column
    return max(place.x + place.width for place in places) + MARGIN


def _elbow(parent: Place, child: Place) -> None:
    x, y = parent.x + STEM, child.y + child.height / 2
    down = y > parent.y + parent.height / 2
    start = parent.y + parent.height * down
    corner = min(CORNER, abs(y - start)) * (1 if down else -1)
    width = text_width(child.label)
    child.label_at = (x + CORNER + 3 + width / 2, y)
    resumes = x + CORNER + (width + 6) * bool(child.label)
    child.branch = (
        f"M{x:.1f} {start:.1f}V{y - corner:.1f}Q{x:.1f} {y:.1f} {x + CORNER:.1f} {y:.1f}"
        f"M{resumes:.1f} {y:.1f}H{child.x:.1f}"
    )


def _curve(parent: Place, child: Place) -> None:
    x0, y0 = parent.x + parent.width / 2, parent.y + parent.height
    x1, y1 = child.x + child.width / 2, child.y - LABEL_HEIGHT - 1
    bend = (y0 + y1) / 2
    child.label_at = (x1, child.y - LABEL_HEIGHT / 2 - 1)
    child.branch = f"M{x0:.1f} {y0:.1f}C{x0:.1f} {bend:.1f} {x1:.1f} {bend:.1f} {x1:.1f} {y1:.1f}"
