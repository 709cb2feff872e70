"""The width of text, from the font that comes with the app and never from the host's."""

import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from PIL import ImageFont

from explorer.text.phrases import shorten

SIZE = 12
# Streamlit serves the same typeface to the page as "Source Sans".
FAMILY = "'Source Sans', 'Source Sans 3', Calibri, Arial, sans-serif"
FILES = [
    Path(__file__).with_name("fonts") / f"SourceSans3-{w}.ttf" for w in ("Regular", "Semibold")
]
_UNITS = 1000  # the font's own, so that no width is rounded to a pixel


@lru_cache(2048)  # a tree is laid out several times over, with the same few words
def text_width(text: str, bold: bool = False) -> float:
    return sum(_advance(character, bold) for character in text)


def clipped(text: str, widest: float, bold: bool = False) -> str:
    """The text, with as much of its middle left out as it takes to fit."""
    length = len(text)
    while length > 4 and text_width(shorten(text, length), bold) > widest:
        length -= 1
    return shorten(text, length)


def is_measured(text: str) -> bool:
    """Latin, Greek, Cyrillic and signs are in the font. Other scripts' widths are estimates."""
    return all(character < "\u0530" or "\u2000" <= character < "\u2300" for character in text)


@lru_cache(2048)
def _advance(character: str, bold: bool) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return SIZE
    return _face(bold).getlength(character) * SIZE / _UNITS


@cache
def _face(bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FILES[bold], _UNITS, layout_engine=ImageFont.Layout.BASIC)
