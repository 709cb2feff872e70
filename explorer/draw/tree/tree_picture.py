"""What the browser needs to show a tree: SVG that fits its frame, and each node's details."""

import math
import zlib
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from explorer.cart.tree import Path
from explorer.draw.tree import boxes, details, layout, node_charts
from explorer.draw.tree.diagram import Diagram
from explorer.draw.tree.folding import top_splits
from explorer.text.scores import leaf_note

SMALLEST_SCALE = 11.05 / 12  # text is set at 12 px and never opens under 11
EASY_SCALE = 1.1  # room to spare goes to larger text first, and then to longer branches
MOST_UNFOLDED = 100
# Words get less room, in these steps, before a tree of up to three levels loses a leaf.
ROOM_FOR_WORDS, ALWAYS_WHOLE = (330, 270, 220, 185, 155, 130), 3


def fitting(diagram: Diagram, width: float, height: float) -> Diagram:
    """Unfold as many of the largest splits as fit in the frame without shrinking the text."""
    diagram = replace(diagram, room=(width / EASY_SCALE, height / EASY_SCALE))
    width, height = width / SMALLEST_SCALE, height / SMALLEST_SCALE
    if diagram.sideways:
        n_rows = (height - 2 * layout.MARGIN + layout.ROW_GAP) / (boxes.TWO_LINES + layout.ROW_GAP)
        most, deepest = int(n_rows) - 1, int(width / 65)
    else:
        most, deepest = int(width / (node_charts.LEAF_WIDTH + 20)) - 1, int(height / 140)
    while True:
        splits = top_splits(diagram.tree, most, deepest)
        depth = int(diagram.tree.nodes["depth"][splits].max(initial=0)) + 1
        for widest in ROOM_FOR_WORDS if depth <= ALWAYS_WHOLE else ROOM_FOR_WORDS[2:3]:
            diagram = replace(diagram, unfolded=set(splits), widest=widest)
            too_wide, too_tall = diagram.size[0] > width, diagram.size[1] > height
            if not too_wide:
                break
        if len(splits) <= 1 or not (too_wide or too_tall):
            return diagram
        if too_wide if diagram.sideways else too_tall:
            deepest = depth - 1
        else:
            most = max(most - 1, 1)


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
    return diagram if wider.nodes == diagram.nodes else wider


def picture(diagram: Diagram, criterion: str) -> dict[str, Any]:
    """Plain data. Pictures of one tree, however it is folded, have the same `tree`."""
    nodes = {
        node.index: {
            "path": path,
            "parent": node.parent and node.parent.index,
            "folded": diagram.is_stub(node),
            "rule": rule,
            "counts": details.counts(node, diagram.palette),
            "facts": details.facts(node, criterion, diagram.is_leaf(node)),
        }
        for node, path, rule in details.with_rules(diagram.nodes)
    }
    width, height = map(math.ceil, diagram.size)
    return {
        "tree": zlib.crc32(diagram.tree.stats.tobytes()),
        "svg": diagram.svg,
        "width": width,
        "height": height,
        "sideways": diagram.sideways,
        "nodes": nodes,
        "note": leaf_note(diagram.tree),
    }
