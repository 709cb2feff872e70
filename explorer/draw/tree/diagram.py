"""A tree as a Graphviz diagram."""

import textwrap
import threading
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import graphviz
import numpy as np
import pygraphviz

from explorer.cart.tree import Node, Tree
from explorer.draw.palette import GREY, Palette, class_colour, translucent
from explorer.draw.tree.folding import MOST_BRANCHES, drawn_children, drawn_nodes, top_splits
from explorer.text import words
from explorer.text.escape import for_dot
from explorer.text.phrases import counted

MOST_IN_AN_IMAGE = 250  # splits; layout holds the interpreter, and other visitors wait
LINE, BAR = 15, 44  # characters on a line of a box; width of its bar
_FONT = {"fontname": "Arial", "fontsize": "12", "fontcolor": "#1f2430"}
_GRAPH = {"nodesep": "0.13", "ranksep": "0.17", "ordering": "out", "pad": "0.08"}
_NODE = {"shape": "box", "margin": "0.06,0.03", "width": "0.5", "height": "0.3", **_FONT}
_EDGE = {"arrowhead": "none", "color": translucent(GREY, 0.6), **_FONT}
_LAYOUT_LOCK = threading.Lock()  # Graphviz keeps global state


@dataclass(frozen=True, eq=False)
class Diagram:
    tree: Tree
    palette: Palette
    unfolded: Collection[int]  # the nodes whose children are drawn
    grown: np.ndarray | None = None  # if given, other splits keep their place but are hidden
    ghosts: bool = False  # or they are greyed out
    pinned: Collection[int] = field(default=())  # drawn even among very many branches
    most_branches: int = MOST_BRANCHES

    def nodes(self) -> list[Node]:
        return drawn_nodes(self.tree, self.unfolded, self.pinned, self.most_branches)

    @cached_property
    def svg(self) -> bytes:
        return self.render("svg", bgcolor="transparent")

    def render(self, image_format: str, **graph_options: str) -> bytes:
        # Node by node, because pygraphviz would pass DOT text through a temporary file.
        with _LAYOUT_LOCK:
            graph = pygraphviz.AGraph(directed=True, strict=False)
            graph.graph_attr.update(_GRAPH | graph_options)
            graph.node_attr.update(_NODE)
            graph.edge_attr.update(_EDGE)
            for names, attributes in self._statements():
                (graph.add_node if len(names) == 1 else graph.add_edge)(*names, **attributes)
            image = graph.draw(format=image_format, prog="dot")
            graph.close()
        return image

    def dot(self) -> str:
        graph = graphviz.Digraph("tree", graph_attr=_GRAPH, node_attr=_NODE, edge_attr=_EDGE)
        for names, attributes in self._statements():
            (graph.node if len(names) == 1 else graph.edge)(*names, **attributes)
        return graph.source

    def _statements(self) -> Iterator[tuple[tuple[str, ...], dict[str, Any]]]:
        """Each box, then its branches. A branch is two edges that meet at its words."""
        below = self.tree.summed_up(np.ones(len(self.tree.nodes), int)) - 1
        visible = np.ones(len(below), bool)
        if self.grown is not None:
            visible = self.tree.survivors(self.grown)
        absent = {"class": "cut"} if self.ghosts else {"style": "invis"}
        for node in self.nodes():
            name, parent = f"n{node.index}", node.parent
            look = {} if visible[node.index] else absent
            if parent:
                branch = node.index - int(self.tree.nodes["first_child"][parent.index])
                label = _lines(
                    words.branch_text(parent, branch).replace(" or missing", "\nor missing")
                )
                width = 1 + 6 * node.n_samples / self.tree.root.n_samples
                edge = {"id": f"e{node.index}", "penwidth": f"{width:.1f}", **look}
                yield (f"n{parent.index}", f"b{node.index}"), edge | {"id": f"d{node.index}"}
                yield (f"b{node.index}",), _plain(label) | {"id": f"b{node.index}", **look}
                yield (f"b{node.index}", name), edge
            yield (name,), self._box(node, int(below[node.index]), visible[node.index]) | look
            if node.index in self.unfolded:
                drawn = drawn_children(node, self.pinned, self.most_branches)
                if rest := len(node.children) - len(drawn):
                    style = {"style": "dashed"} | ({} if visible[drawn[0].index] else absent)
                    yield (f"m{node.index}",), _plain(f"+ {rest:,} smaller<BR/>branches") | style
                    yield (name, f"m{node.index}"), style | {"minlen": "2"}

    def _box(self, node: Node, below: int, visible: bool) -> dict[str, str]:
        answer = words.answer(self.tree, node.value)
        question = "" if node.is_leaf else self.tree.features[node.question.feature].name
        as_leaf = node.is_leaf or (
            visible and self.grown is not None and not self.grown[node.index]
        )
        folded = not as_leaf and node.index not in self.unfolded
        title = _lines(answer if as_leaf else words.shorten(question))
        rows = counted(node.n_samples, "row")
        stub = rows if node.is_leaf or node.index in self.unfolded else f"+ {below:,} nodes"
        box = {
            "id": f"n{node.index}",
            "label": _table([f"<B>{title}</B>", stub if folded else rows], self._bar(node)),
            "style": "filled,rounded" if as_leaf else "filled,dashed" if folded else "filled",
            "fillcolor": self.palette.fill(node) if as_leaf else translucent(GREY, 0.1),
            "color": self.palette.hue(node.value) if as_leaf else GREY,
        }
        if self.grown is not None:  # room for either title, so that nothing moves when it changes
            lines = [_wrapped(text) for text in (answer, words.shorten(question))]
            longest = max(len(line) for line in [*lines[0], *lines[1], rows, stub])
            width, height = 6.6 * max(longest, 7) + 9, 14.5 * max(map(len, lines)) + 29
            box |= {"fixedsize": "shape", "width": f"{width / 72}", "height": f"{height / 72}"}
        return box

    def _bar(self, node: Node) -> list[tuple[int, str]]:
        """Class shares as widths and colours; for a number, the colour of the mean."""
        if self.tree.classes is None:
            return [(BAR, self.palette.hue(node.value))]
        widths = np.diff(np.rint(node.stats.cumsum() / node.n_samples * BAR), prepend=0)
        return [(int(widths[k]), class_colour(int(k))) for k in np.flatnonzero(widths)]


def to_image(tree: Tree, image_format: str, palette: Palette | None = None) -> bytes:
    """The tree as "svg" or "png". Past a few hundred nodes, the smaller branches stay folded."""
    palette = palette or Palette.spanning(tree.nodes["value"] if tree.classes is None else None)
    diagram = Diagram(tree, palette, set(top_splits(tree, MOST_IN_AN_IMAGE)))
    sharp = {"dpi": "200", "size": "60,40"} if image_format == "png" else {}
    return diagram.render(image_format, **sharp)


def to_dot(tree: Tree, palette: Palette) -> str:
    """The whole tree, however large."""
    everything = set(np.flatnonzero(tree.is_inner).tolist())
    return Diagram(tree, palette, everything, most_branches=len(tree.nodes)).dot()


def _wrapped(text: str) -> list[str]:
    """Lines break at spaces. A long name such as bill_length_mm stays whole."""
    wrap = textwrap.TextWrapper(LINE, break_long_words=False, break_on_hyphens=False).wrap
    return [line for part in text.split("\n") for line in wrap(part)] or [" "]


def _lines(text: str) -> str:
    return "<BR/>".join(map(for_dot, _wrapped(text)))


def _plain(label: str) -> dict[str, str]:
    return {"label": f"<{label}>", "shape": "plain"}


def _table(rows: list[str], bar: list[tuple[int, str]]) -> str:
    table = '<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0"{}>{}</TABLE>'
    cell = '<TD WIDTH="{}" HEIGHT="5" FIXEDSIZE="TRUE" BGCOLOR="{}"></TD>'
    cells = "".join(cell.format(width, colour) for width, colour in bar)
    shares = table.format(f' FIXEDSIZE="TRUE" WIDTH="{BAR}" HEIGHT="5"', f"<TR>{cells}</TR>")
    body = "".join(f"<TR><TD>{row}</TD></TR>" for row in rows)
    body += f'<TR><TD HEIGHT="8">{shares}</TD></TR>'
    return f"<{table.format('', body)}>"
