"""Pieces of SVG. They use only what slides and drawing programs read as well as browsers."""

from typing import NamedTuple

from explorer.draw.tree.font import is_measured, text_width
from explorer.text.escape import for_html


class Box(NamedTuple):
    """A drawing whose top left corner is at (0, 0)."""

    width: float
    height: float
    svg: str


def text(
    words: str, x: float, y: float, align: float = 0, bold: bool = False, muted: bool = False
) -> str:
    """Centred on y. With an `align` of 0 it starts at x, and with 1 it ends there."""
    width = text_width(words, bold)
    look = ' font-weight="600"' * bold + ' fill-opacity=".72"' * muted
    if is_measured(words):  # a viewer that lacks the font squeezes its own into the same room
        look += f' textLength="{width:.1f}" lengthAdjust="spacingAndGlyphs"'
    return f'<text x="{x - width * align:.1f}" y="{y + 4:.1f}"{look}>{for_html(words)}</text>'


def rect(
    x: float,
    y: float,
    width: float,
    height: float,
    fill: str,
    radius: float = 0,
    attributes: str = "",
) -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
    corners = f' rx="{radius}"' * bool(radius)
    return f"<rect {place}{corners} {paint('fill', fill)} {attributes}/>"


def line(path: str, colour: str, width: float = 1, attributes: str = "") -> str:
    stroke = f'{paint("stroke", colour)} stroke-width="{width:.1f}"'
    return f'<path d="{path}" fill="none" {stroke} {attributes}/>'


def moved(svg: str, x: float, y: float, attributes: str = "") -> str:
    return f'<g transform="translate({x:.1f} {y:.1f})" {attributes}>{svg}</g>'


def paint(part: str, colour: str) -> str:
    """The attributes of a fill or a stroke, from "#rrggbb" or "#rrggbbaa"."""
    opacity = f' {part}-opacity="{int(colour[7:], 16) / 255:.2f}"' if colour[7:] else ""
    return f'{part}="{colour[:7]}"{opacity}'
