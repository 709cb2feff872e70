"""Pictures that the browser took of what was on its screen."""

import base64
import html
from typing import NamedTuple

MOST_PICTURES, MOST_BYTES = 4, 1_500_000  # in all


class Picture(NamedTuple):
    label: str
    svg: bytes


def from_browser(sent: object) -> tuple[Picture, ...]:
    """As many of them as there is room for."""
    pictures, room = list[Picture](), MOST_BYTES
    for label, svg in sent[:MOST_PICTURES] if isinstance(sent, list) else ():
        picture = Picture(str(label)[:200], str(svg).encode(errors="replace"))
        if len(picture.svg) <= room:
            pictures.append(picture)
            room -= len(picture.svg)
    return tuple(pictures)


def as_html(pictures: tuple[Picture, ...]) -> str:
    """As images, in which no script runs and nothing is fetched."""
    return "".join(
        f'<figure class="picture"><img alt="{html.escape(label)}" '
        f'src="data:image/svg+xml;base64,{base64.b64encode(svg).decode()}">'
        f'<figcaption class="quiet">{html.escape(label)}</figcaption></figure>'
        for label, svg in pictures
    )
