"""A tree as a diagram: which boxes it has, what they and their branches say, and its SVG."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.cart.tree import Node, Tree
from explorer.draw.palette import GREY, Palette, translucent
from explorer.draw.tree import boxes, font, layout, node_charts
from explorer.draw.tree.folding import drawn_nodes
from explorer.draw.tree.layout import Place
from explorer.draw.tree.shapes import Box, line, moved, text
from explorer.text.questions import question_at

THICKEST_BRANCH = 7


@dataclass(frozen=True, eq=False)
class Diagram:
    tree: Tree
    palette: Palette
    unfolded: Collection[int]  # the nodes whose children are drawn
    grown: np.ndarray | None = None  # if given, other splits keep their place but are hidden
    pinned: Collection[int] = ()  # drawn even among very many branches
    sideways: bool = True  # left to right, which suits half a page; otherwise top down
    rows_of: Fit | None = None  # top down, each box can hold a chart of its rows
    widest: float = 220  # the room for a question, in pixels. An answer gets half of it
    room: tuple[float, float] = (0, 0)  # a tree that is smaller than this spreads out

    @cached_property
    def nodes(self) -> list[Node]:
        return drawn_nodes(self.tree, self.unfolded, self.pinned)

    @cached_property
    def visible(self) -> np.ndarray:
        if self.grown is None:
            return np.ones(len(self.tree.nodes), bool)
        return self.tree.survivors(self.grown)

    def is_leaf(self, node: Node) -> bool:
        """Whether it is drawn as one."""
        is_cut = self.grown is not None and self.visible[node.index] and not self.grown[node.index]
        return node.is_leaf or bool(is_cut)

    def is_stub(self, node: Node) -> bool:
        return not self.is_leaf(node) and node.index not in self.unfolded

    @cached_property
    def size(self) -> tuple[float, float]:
        return layout.extent([place for _, _, place in self._laid_out])

    @cached_property
    def svg(self) -> str:
        """A group in which node 5 has the id n5, and the branch that leads to it b5."""
        branches, drawn = [], []
        for node, box, place in self._laid_out:
            if node:
                is_visible, ids = self.visible[node.index], [f'id="{k}{node.index}"' for k in "nb"]
            else:
                is_visible, ids = self._shows_children(place), ["", ""]
            if is_visible:
                top = place.y + (place.height - box.height) / 2
                drawn.append(moved(box.svg, place.x, top, ids[0]))
                if place.parent:
                    branches.append(f"<g {ids[1]}>{self._branch(node, place)}</g>")
        type_style = f'font-family="{font.FAMILY}" font-size="{font.SIZE}"'
        return f"<g {type_style}>{''.join(branches + drawn)}</g>"

    @cached_property
    def _laid_out(self) -> list[tuple[Node | None, Box, Place]]:
        """Level by level. A note that stands for a split's smallest branches has no node."""
        drawn = {node.index for node in self.nodes}
        laid_out = [self._placed(self.tree.root, "", None)]
        for node, _, place in laid_out:
            if node and node.index in self.unfolded and not node.is_leaf:
                children = node.children
                for child, answer in zip(children, question_at(node).answers, strict=True):
                    if child.index in drawn:
                        label = font.clipped(answer, self._answer_width)
                        laid_out.append(self._placed(child, label, place))
                if rest := len(children) - len(place.children):
                    note = boxes.more_branches(rest)
                    laid_out.append((None, note, Place(note.width, note.height, "", place)))
        arrange = layout.left_to_right if self.sideways else layout.top_down
        arrange([place for _, _, place in laid_out], self.room)
        return laid_out

    def _placed(
        self, node: Node, label: str, parent: Place | None
    ) -> tuple[Node | None, Box, Place]:
        box = room = self._box(node, self.is_leaf(node))
        width = box.width
        if self.grown is not None and not node.is_leaf:  # nothing moves when a leaf is split
            room = self._box(node, as_leaf=False)
            width = max(room.width, self._end_width)
        return node, box, Place(width, room.height, label, parent)

    def _box(self, node: Node, as_leaf: bool) -> Box:
        fit, palette = self.rows_of, self.palette
        if as_leaf:
            chart = node_charts.of_leaf(fit, node, palette) if fit else None
            return boxes.leaf(node, palette, self._end_width, chart)
        if node.index not in self.unfolded:
            return boxes.stub(node, palette, self._end_width, int(self._hidden[node.index]))
        if self.sideways:
            return boxes.slim_question(node, self._asked(node), palette)
        chart = node_charts.of_question(fit, node, palette) if fit else None
        return boxes.question(node, self._asked(node), palette, chart)

    @cached_property
    def _end_width(self) -> float:
        """All leaves and stubs are equally wide, so that they read as a table."""
        leaves = [node for node in self.nodes if node.is_leaf or self.grown is not None]
        stubs = [n for n in self.nodes if not n.is_leaf and n.index not in self.unfolded]
        return max(
            [boxes.leaf_width(node, self._answer_width) for node in leaves]
            + [boxes.stub_width(node, len(self.tree.nodes)) for node in stubs]
            + [node_charts.LEAF_WIDTH + 2 * boxes.PAD]
        )

    @cached_property
    def _hidden(self) -> np.ndarray:
        """How many nodes lie below each."""
        return self.tree.summed_up(self.visible * 1) - 1

    @property
    def _answer_width(self) -> float:
        return max(self.widest / 2, font.text_width("yes or missing"))

    def _asked(self, node: Node) -> str:
        """The fullest wording that fits, or else the shortest."""
        for wording in question_at(node).wordings():
            if font.text_width(wording, bold=True) <= self.widest:
                break
        return wording

    def _shows_children(self, note: Place) -> bool:
        sibling = next(n for n, _, place in self._laid_out if n and place.parent is note.parent)
        return bool(self.visible[sibling.index])

    def _branch(self, node: Node | None, place: Place) -> str:
        """As thick as its share of the rows, in the colour of the answer that it leans to."""
        if node is None:
            return line(place.branch, GREY, 1, 'stroke-dasharray="3 2"')
        thickness = 1.2 + (THICKEST_BRANCH - 1.2) * node.size / self.tree.root.size
        stroke = line(place.branch, translucent(self.palette.hue(node.value), 0.6), thickness)
        return stroke + text(place.label, *place.label_at, 0.5) * bool(place.label)
