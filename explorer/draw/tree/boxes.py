"""The boxes of a tree: a question, a leaf, and a stub that stands for what is folded away."""

from explorer.cart.tree import Node
from explorer.draw.palette import GREY, Palette, class_colour, translucent
from explorer.draw.tree.font import clipped, text_width
from explorer.draw.tree.shapes import Box, moved, paint, rect, text
from explorer.text import words
from explorer.text.phrases import percent

PAD, GAP = 6, 7
ONE_LINE, TWO_LINES = 20, 29  # heights
FIRST_LINE, SECOND_LINE = 8.3, 20.7
SHORTEST_BAR = 24
_PLAIN = translucent(GREY, 0.1)


def slim_question(node: Node, asked: str, palette: Palette) -> Box:
    """One line, which fits between two branches' words."""
    width = text_width(asked, bold=True) + 2 * PAD
    svg = _outline(width, ONE_LINE) + text(asked, PAD, 8, bold=True)
    return Box(width, ONE_LINE, svg + _bar(node, palette, PAD, 15.3, width - 2 * PAD, 2.7))


def question(node: Node, asked: str, palette: Palette, chart: Box | None) -> Box:
    """Above a chart of the rows, or else above their bar and their number."""
    if chart is None:
        width = max(text_width(asked, bold=True) + 2 * PAD, _footer_width(node))
        svg = _outline(width, TWO_LINES) + text(asked, width / 2, FIRST_LINE, 0.5, bold=True)
        return Box(width, TWO_LINES, svg + _footer(node, palette, width))
    width, height = (
        max(text_width(asked, bold=True), chart.width) + 2 * PAD,
        ONE_LINE + chart.height,
    )
    svg = _outline(width, height) + text(asked, width / 2, 10, 0.5, bold=True)
    return Box(width, height, svg + moved(chart.svg, (width - chart.width) / 2, ONE_LINE))


def leaf_width(node: Node, widest: float) -> float:
    answer = clipped(words.answer(node.tree, node.value), widest, bold=True)
    title = text_width(answer, bold=True) + GAP + text_width(_share(node)) + 2 * PAD
    return max(title, _footer_width(node))


def leaf(node: Node, palette: Palette, width: float, chart: Box | None = None) -> Box:
    """The answer with its share, or the mean, then a bar and the rows."""
    share, height = _share(node), TWO_LINES + (chart.height if chart else 0)
    room = width - 2 * PAD - GAP - text_width(share) + 0.01
    answer = clipped(words.answer(node.tree, node.value), room, bold=True)
    svg = rect(0, 0, width, height, palette.fill(node), 7, paint("stroke", palette.hue(node.value)))
    svg += text(answer, PAD, FIRST_LINE, bold=True)
    svg += text(share, width - PAD, FIRST_LINE, 1, muted=node.tree.classes is None)
    if chart is None:
        return Box(width, height, svg + _footer(node, palette, width))
    svg += text(words.rows_text(node), PAD, SECOND_LINE, muted=True)
    return Box(width, height, svg + moved(chart.svg, (width - chart.width) / 2, TWO_LINES))


def stub_width(node: Node, hidden: int) -> float:
    return max(text_width(_hidden(hidden), bold=True) + 2 * PAD, _footer_width(node))


def stub(node: Node, palette: Palette, width: float, hidden: int) -> Box:
    svg = _outline(width, TWO_LINES, dashed=True) + text(
        _hidden(hidden), PAD, FIRST_LINE, bold=True
    )
    return Box(width, TWO_LINES, svg + _footer(node, palette, width))


def more_branches(count: int) -> Box:
    note = f"+ {count:,} smaller branch{'es' * (count > 1)}"
    return Box(text_width(note) + PAD, ONE_LINE, text(note, PAD / 2, ONE_LINE / 2, muted=True))


def _hidden(count: int) -> str:
    return f"+ {count:,} nodes"


def _share(node: Node) -> str:
    if node.tree.classes is None:
        return node.tree.centre.replace("geometric", "geo.")
    return percent(node.rates[int(node.value)], decimals=0)


def _outline(width: float, height: float, dashed: bool = False) -> str:
    stroke = paint("stroke", translucent(GREY, 0.75)) + ' stroke-dasharray="3 2"' * dashed
    return rect(0, 0, width, height, _PLAIN, 3, stroke)


def _footer_width(node: Node) -> float:
    return SHORTEST_BAR + GAP + text_width(words.rows_text(node)) + 2 * PAD


def _footer(node: Node, palette: Palette, width: float) -> str:
    """The bar leaves room for the root's rows where it can, so that all bars are as long."""
    rows, inside = words.rows_text(node), width - 2 * PAD - GAP
    longest = words.rows_text(node.tree.root) + ".00" * node.tree.fractional
    length = max(inside - text_width(longest), SHORTEST_BAR)
    bar = _bar(node, palette, PAD, SECOND_LINE - 2.2, length, 5)
    return bar + text(rows, width - PAD, SECOND_LINE, 1, muted=True)


def _bar(node: Node, palette: Palette, x: float, y: float, length: float, height: float) -> str:
    """Class shares side by side. For a number, the bar is filled as far as the mean."""
    if palette.span:
        low, high = palette.span
        filled = length * min(max((node.value - low) / (high - low), 0.05), 1)
        track = rect(x, y, length, height, translucent(GREY, 0.25))
        return track + rect(x, y, filled, height, palette.hue(node.value))
    parts = []
    for label, width in enumerate((node.rates * length).tolist()):
        if width >= 0.05:
            parts.append(rect(x, y, width, height, class_colour(label)))
        x += width
    return "".join(parts)
