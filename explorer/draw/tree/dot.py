"""The whole tree in Graphviz's own language, for people to restyle."""

import graphviz
import numpy as np

from explorer.cart.tree import Node, Tree
from explorer.draw.palette import GREY, Palette, translucent
from explorer.text import words
from explorer.text.escape import for_dot
from explorer.text.phrases import percent
from explorer.text.questions import Question, question_at
from explorer.text.scores import leaf_note

_FONT = {"fontname": "Arial", "fontsize": "12"}


def to_dot(tree: Tree, palette: Palette) -> str:
    graph = graphviz.Digraph(
        "tree",
        graph_attr={"ordering": "out"},
        node_attr={"shape": "box", "style": "filled", **_FONT},
        edge_attr={"arrowhead": "none", "color": GREY, **_FONT},
    )
    if note := leaf_note(tree):
        graph.attr(label=f"<{for_dot(note)}>", labelloc="t", **_FONT)
    asked = {i: question_at(Node(tree, i)) for i in np.flatnonzero(tree.is_inner).tolist()}
    for index in range(len(tree.nodes)):
        graph.node(f"n{index}", **_box(Node(tree, index), asked.get(index), palette))
    for index, question in asked.items():
        for child, answer in zip(Node(tree, index).children, question.answers, strict=True):
            thickness = f"{1 + 6 * child.size / tree.root.size:.1f}"
            label = f"<{for_dot(answer) or ' '}>"
            graph.edge(f"n{index}", f"n{child.index}", label, penwidth=thickness)
    return graph.source


def _box(node: Node, question: Question | None, palette: Palette) -> dict[str, str]:
    if question:
        title = next(question.wordings())
        look = {"fillcolor": translucent(GREY, 0.1), "color": GREY}
    else:
        title, hue = words.answer(node.tree, node.value), palette.hue(node.value)
        look = {"style": "filled,rounded", "fillcolor": palette.fill(node), "color": hue}
    rows = words.rows_text(node)
    if node.is_leaf and node.tree.classes is not None:
        rows = f"{percent(node.rates[int(node.value)])} of {rows}"
    return {"label": f"<<B>{for_dot(title) or ' '}</B><BR/>{rows}>", **look}
