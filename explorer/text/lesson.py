"""The steps of docs/lesson.md, which the app shows as a tour.

A step is a paragraph whose link has a `tour` name, together with the answer below it, if any.
The link's `show` and `control` are the keys of the only parts of the screen that the step needs.
"""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from explorer.app_folder import APP_FOLDER

_LINK = re.compile(r"\[([^\]]+)\]\(([^)]*[?&]tour=[^)]+)\)")
_HEADING = re.compile(r"^## (.*?)(?: \(\d+ minutes\))?$", re.MULTILINE)


class Step(NamedTuple):
    name: str
    chapter: str
    markdown: str  # with the link's words, but not the link
    page: str
    link: dict[str, list[str]]
    pictures: list[str]  # with none, the step stands above the whole page
    controls: list[str]


def chapters() -> dict[str, list[Step]]:
    """By title, in order."""
    _, *pieces = _HEADING.split((APP_FOLDER / "docs" / "lesson.md").read_text("utf-8"))
    return {
        title: [
            _step(title, paragraph, link[2])
            for paragraph in re.split(r"\n\n(?!<details>)", text)
            if (link := _LINK.search(paragraph))
        ]
        for title, text in zip(pieces[::2], pieces[1::2], strict=True)
    }


def steps() -> dict[str, Step]:
    return {step.name: step for chapter in chapters().values() for step in chapter}


def _step(chapter: str, paragraph: str, address: str) -> Step:
    url = urlsplit(address)
    link, page = parse_qs(url.query, True), url.path.strip("/") or "compare"
    markdown = _LINK.sub(r"\1", paragraph).strip()
    pictures, controls = link.pop("show", []), link.pop("control", [])
    return Step(link["tour"][0], chapter, markdown, page, link, pictures, controls)
