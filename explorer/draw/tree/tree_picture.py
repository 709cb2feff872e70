"""What the browser needs to show a tree: SVG that fits its frame, and each node's details."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from explorer.analysis.rules import rule_of
from explorer.cart.tree import Node, Path
from explorer.draw.tree.diagram import Diagram
from explorer.draw.tree.folding import top_splits
from explorer.text import words
from explorer.text.phrases import counted

SMALLEST_SCALE = 11.05 / 12  # text is set at 12 px and never opens under 11
LEAST_BOX_WIDTH, LEAST_LEVEL_HEIGHT, MOST_UNFOLDED = 52, 80, 100
_SIZE = re.compile(rb'<svg width="(\d+)pt" height="(\d+)pt"')


def fitting(diagram: Diagram, width: float, height: float) -> Diagram:
    """Unfold as many of the largest splits as fit in the frame without shrinking the text."""
    width, height = width / SMALLEST_SCALE, height / SMALLEST_SCALE
    by_gain = diagram.grown is not None  # those are the splits that outlast pruning
    deepest = int(height / LEAST_LEVEL_HEIGHT - 0.6)
    splits = top_splits(diagram.tree, int(width / LEAST_BOX_WIDTH), deepest, by_gain)
    while True:
        diagram = replace(diagram, unfolded=set(splits))
        drawn_width, drawn_height = _size(diagram.svg)
        if len(splits) <= 1 or (drawn_width <= width and drawn_height <= height):
            return diagram
        if drawn_height > height:
            depths = diagram.tree.nodes["depth"]
            splits = [index for index in splits if depths[index] < depths[splits].max()]
        else:
            splits = splits[: min(len(splits) - 1, int(len(splits) * width / drawn_width) + 1)]


def opened(diagram: Diagram, reveal: Iterable[Path], everything: bool) -> Diagram:
    """Also unfold the way to each path, or as much of the tree as is quick to lay out."""
    tree, unfolded, pinned = diagram.tree, set(diagram.unfolded), set()
    if everything:
        unfolded.update(top_splits(tree, MOST_UNFOLDED))
    for path in reveal:
        node = tree.at(path[:MOST_UNFOLDED])
        way = {ancestor.index for ancestor, _ in node.steps()}
        unfolded |= way
        pinned |= way | {node.index}
    wider = replace(diagram, unfolded=unfolded, pinned=pinned)
    return diagram if wider.nodes() == diagram.nodes() else wider


def picture(diagram: Diagram, criterion: str) -> dict[str, Any]:
    svg = diagram.svg
    width, height = _size(svg)
    body = svg[svg.index(b"<g ") : svg.rindex(b"</svg>")].decode()
    nodes = {
        node.index: {
            "path": node.path,
            "parent": node.parent and node.parent.index,
            "folded": not node.is_leaf and node.index not in diagram.unfolded,
            "details": _details(node, criterion),
        }
        for node in diagram.nodes()
    }
    body = re.sub(r"<title>\w+(&#45;&gt;\w+)?</title>|<!--.*?-->|\n", "", body)
    return {"svg": body, "width": width, "height": height, "nodes": nodes}


def _size(svg: bytes) -> tuple[int, int]:
    width, height = _SIZE.findall(svg)[0]
    return int(width), int(height)


def _details(node: Node, criterion: str) -> list[str]:
    features = node.tree.features
    lines = [
        words.rule_text(rule_of(node), features),
        f"{counted(node.n_samples, 'row')} · {words.shares_text(node)}",
        f"{words.impurity_name(criterion)} {words.number(node.impurity, 3)}",
    ]
    if node.is_leaf:
        return [*lines, f"Predicts {words.answer(node.tree, node.value)}"]
    missing_goes = node.children[node.question.missing_branch]
    return [
        *lines,
        f"Splits on {words.split_text(node)}, gain {words.number(node.gain, 3)}",
        f"A missing value follows the branch of {counted(missing_goes.n_samples, 'row')}",
    ]
