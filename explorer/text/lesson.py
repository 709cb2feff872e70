"""The steps of docs/lesson.md, which the app shows as a tour.

A step is a paragraph whose link has a `tour` name, together with the answer below it, if any.
"""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from explorer.app_folder import APP_FOLDER

_LINK = re.compile(r"\[([^\]]+)\]\(([^)]*[?&]tour=[^)]+)\)")
_HEADING = re.compile(r"^## (.*?)(?: \(\d+ minutes\))?$", re.MULTILINE)


class Step(NamedTuple):
    name: str
    part: str
    markdown: str  # with the link's words, but not the link
    page: str
    link: dict[str, tuple[str, ...]]


def steps() -> dict[str, Step]:
    """By name, in order."""
    _, *pieces = _HEADING.split((APP_FOLDER / "docs" / "lesson.md").read_text("utf-8"))
    found = [
        _step(part, paragraph, link[2])
        for part, text in zip(pieces[::2], pieces[1::2], strict=True)
        for paragraph in re.split(r"\n\n(?!<details>)", text)
        if (link := _LINK.search(paragraph))
    ]
    return {step.name: step for step in found}


def _step(part: str, paragraph: str, address: str) -> Step:
    url = urlsplit(address)
    link = {name: tuple(texts) for name, texts in parse_qs(url.query, True).items()}
    markdown = _LINK.sub(r"\1", paragraph).strip()
    return Step(link["tour"][0], part, markdown, url.path.strip("/") or "compare", link)
