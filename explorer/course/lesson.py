"""A lesson in Markdown, which the app shows as a tour: ours in docs/lesson.md, or a teacher's.

A step is a paragraph whose link has a `tour` name, together with the answer below it, if any.
The link's `show` and `control` are the keys of the only parts of the screen that the step needs.
"""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qs

from explorer.app_folder import APP_FOLDER
from explorer.course import folders
from explorer.course.folders import CourseFile

_LINK = re.compile(r"\[([^\]]+)\]\(([^)\s]*)\)")
_PARAGRAPH = re.compile(r"^(#+) +(.*)|^\S.*(?:\n(?!#).*\S.*|\n\s*\n<details>.*)*", re.MULTILINE)
_ANSWER = re.compile(r"\s*<details>\s*<summary>.*?</summary>(.*?)(?:</details>|$)", re.DOTALL)
EXERCISE = "**Exercise.**"


class Step(NamedTuple):
    name: str
    chapter: str
    line: int  # of its link
    text: str  # with the link's words, but not the link
    answer: str
    page: str
    link: dict[str, list[str]]
    pictures: list[str]  # with none, the step stands above the whole page
    controls: list[str]

    @property
    def is_exercise(self) -> bool:
        return self.text.startswith(EXERCISE)


class Lesson(NamedTuple):
    title: str
    steps: dict[str, Step]
    problems: list[tuple[int, str]]  # by line

    @property
    def chapters(self) -> dict[str, list[Step]]:
        found: dict[str, list[Step]] = {}
        for step in self.steps.values():
            found.setdefault(step.chapter, []).append(step)
        return found


def named(name: str | None) -> Lesson:
    """With no name, ours."""
    path = APP_FOLDER / "docs" / "lesson.md"
    return _read(folders.lessons()[name] if name else CourseFile(path, path.stat().st_mtime_ns))


@lru_cache(64)
def _read(file: CourseFile) -> Lesson:
    text = file.path.read_text("utf-8-sig", errors="replace")
    title = chapter = file.path.stem
    steps, problems = dict[str, Step](), list[tuple[int, str]]()
    for paragraph in _PARAGRAPH.finditer(text):
        if paragraph[1]:
            chapter = re.sub(r" \(\d+ minutes\)$", "", paragraph[2].strip())
            title = chapter if paragraph[1] == "#" else title
            continue
        links = [
            link
            for link in _LINK.finditer(paragraph[0])
            if re.search(r"[?&](tour|dataset)=", link[2])
        ]
        if not links and paragraph[0].startswith(EXERCISE):
            line = 1 + text.count("\n", 0, paragraph.start())
            problems.append((line, "This exercise needs a link to the view that it is about."))
        for place, link in enumerate(links):
            line = 1 + text.count("\n", 0, paragraph.start() + link.start())
            step = _step(chapter, line, paragraph[0], link)
            if place:
                problems.append((line, "A step has one link. Give this one its own paragraph."))
            elif step is None:
                problems.append((line, "The link needs a name for its step, such as &tour=first."))
            elif steps.setdefault(step.name, step) is not step:
                problems.append((line, f"Another step is called tour={step.name} already."))
    if not steps:
        problems.append(
            (1, "No paragraph has a link with a name for its step, such as tour=first.")
        )
    return Lesson(title, steps, problems)


def _step(chapter: str, line: int, paragraph: str, found: re.Match) -> Step | None:
    path, _, query = found[2].partition("#")[0].partition("?")
    link, page = parse_qs(query, True), re.sub(r"^\w+://[^/]*", "", path).rpartition("/")[2]
    if not any(link.get("tour", ())):
        return None
    text = _ANSWER.sub("", paragraph.replace(found[0], found[1])).strip()
    answer = match[1].strip() if (match := _ANSWER.search(paragraph)) else ""
    pictures, controls = link.pop("show", []), link.pop("control", [])
    return Step(
        link["tour"][-1], chapter, line, text, answer, page or "compare", link, pictures, controls
    )
