"""A tree as a picture to take away: dark on white, with a title and a legend."""

from dataclasses import replace

import resvg_py

from explorer.cart.tree import Tree
from explorer.draw.palette import Palette, class_colour
from explorer.draw.tree import font, tree_picture
from explorer.draw.tree.diagram import Diagram
from explorer.draw.tree.folding import top_splits
from explorer.draw.tree.shapes import Box, moved, rect, text
from explorer.text import words
from explorer.text.phrases import number, shorten
from explorer.text.scores import leaf_note

MOST_SPLITS, MOST_LEVELS = 250, 40  # layout holds the interpreter, and other visitors wait
MOST_TOP_DOWN = 16  # leaves; with more, a tree is narrower left to right
MARGIN, LINE, TITLE_SCALE, NARROWEST = 16, 18, 1.4, 320
SHARPNESS, SLIDE_PIXELS, MOST_PIXELS = 3, 2_000_000, 12_000_000  # of a PNG
INK = "#1f2430"


def to_image(
    tree: Tree, image_format: str, palette: Palette | None = None, target: str = ""
) -> bytes:
    """The tree as "svg" or "png". Past a few hundred nodes, the smaller branches stay folded."""
    palette = palette or Palette.spanning(tree.nodes["value"] if tree.classes is None else None)
    unfolded, sideways = (
        set(top_splits(tree, MOST_SPLITS, MOST_LEVELS)),
        tree.n_leaves > MOST_TOP_DOWN,
    )
    page = _page(Diagram(tree, palette, unfolded, sideways=sideways, widest=420), target)
    if image_format == "svg":
        return page.svg.encode()
    zoom = min(SHARPNESS, (png_pixels(tree) / page.width / page.height) ** 0.5)
    # The host's fonts are read only for a script that ours lacks.
    only_ours = font.is_measured(page.svg)
    files = [str(file) for file in font.FILES]
    return resvg_py.svg_to_bytes(page.svg, zoom=zoom, font_files=files, skip_system_fonts=only_ours)


def for_a_report(
    tree: Tree, palette: Palette, target: str, paper: tuple[int, int]
) -> tuple[str, str]:
    """As SVG: the whole tree, turned if it is too wide for the paper, and one that fits on it."""

    def fits(diagram: Diagram) -> bool:
        return all(own <= most for own, most in zip(diagram.size, paper, strict=True))

    turned = Diagram(tree, palette, set(top_splits(tree, MOST_SPLITS, MOST_LEVELS)), widest=420)
    upright = replace(turned, sideways=False)
    whole = upright if tree.n_leaves <= MOST_TOP_DOWN and fits(upright) else turned
    room = (side * tree_picture.SMALLEST_SCALE for side in paper)
    on_paper = whole if fits(whole) else tree_picture.fitting(turned, *room)
    return _page(whole, target).svg, _page(on_paper, target).svg


def png_pixels(tree: Tree) -> int:
    """The most that its PNG has: those of a slide, or enough to read each level of each leaf."""
    return min(max(SLIDE_PIXELS, 8000 * tree.n_leaves * (tree.depth + 2)), MOST_PIXELS)


def _page(diagram: Diagram, target: str) -> Box:
    tree, (tree_width, tree_height) = diagram.tree, diagram.size
    title = f"Predicting {shorten(target)}" if target else "A decision tree"
    title += f", learnt from {words.rows_text(tree.root)}"
    inside = max(tree_width, font.text_width(title, bold=True) * TITLE_SCALE, NARROWEST)
    legend = _scale(diagram.palette) if diagram.palette.span else _swatches(tree, inside)
    if note := leaf_note(tree):
        svg = legend.svg + text(note, 0, legend.height + LINE / 2)
        legend = Box(max(legend.width, font.text_width(note)), legend.height + LINE, svg)
    top = MARGIN + LINE * TITLE_SCALE + legend.height + MARGIN
    width, height = round(max(inside, legend.width) + 2 * MARGIN), round(top + tree_height + MARGIN)
    heading = f'<g transform="scale({TITLE_SCALE})">{text(title, 0, LINE / 2 - 2, bold=True)}</g>'
    svg = (
        '<?xml version="1.0" encoding="UTF-8"?>\n<svg xmlns="http://www.w3.org/2000/svg" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" fill="{INK}" '
        f'font-family="{font.FAMILY}" font-size="{font.SIZE}">'
        + rect(0, 0, width, height, "#ffffff")
        + moved(heading + moved(legend.svg, 0, LINE * TITLE_SCALE), MARGIN, MARGIN)
        + moved(diagram.svg, (width - tree_width) / 2, top)
        + "</svg>\n"
    )
    return Box(width, height, svg)


def _swatches(tree: Tree, width: float) -> Box:
    assert tree.classes is not None
    svg, x, y, right = "", 0.0, LINE / 2, 0.0
    for label, name in enumerate(map(shorten, tree.classes)):
        length = 14 + font.text_width(name)
        if x and x + length > width:
            x, y = 0, y + LINE
        svg += rect(x, y - 5, 10, 10, class_colour(label), 2) + text(name, x + 14, y)
        x, right = x + length + 14, max(right, x + length)
    return Box(right, y + LINE / 2, svg)


def _scale(palette: Palette, steps: int = 24, step_width: int = 5) -> Box:
    assert palette.span
    low, high = palette.span
    first, last = f"≤ {number(low, 3)}", f"≥ {number(high, 3)}"
    start = font.text_width(first) + 6
    end = start + steps * step_width + 6
    svg = text(first, 0, LINE / 2) + text(last, end, LINE / 2)
    for step in range(steps):
        hue = palette.hue(low + (high - low) * step / (steps - 1))
        svg += rect(start + step * step_width, LINE / 2 - 5, step_width + 0.5, 10, hue)
    return Box(end + font.text_width(last), LINE, svg)
