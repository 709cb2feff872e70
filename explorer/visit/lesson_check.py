"""What is wrong with a teacher's lesson, by line."""

from collections.abc import Collection

from explorer.choices import IN_A_LINK, UPLOAD, Choices, family
from explorer.course import folders, lesson
from explorer.course.lesson import Step
from explorer.text.phrases import listed, quoted, shorten
from explorer.visit.belongings import Belongings
from explorer.visit.context import NoTree, context_of, setup_of, why_no_table
from explorer.visit.sources import SHARED


def problems(name: str | None, pages: Collection[str]) -> list[str]:
    return SHARED.get(_problems, name, tuple(pages), folders.course())


def _problems(name: str | None, pages: tuple[str, ...], _course: folders.Course) -> list[str]:
    own = lesson.named(name)
    found = own.problems + [
        (s.line, what) for s in own.steps.values() if (what := _wrong(s, pages))
    ]
    return [f"{shorten(name or 'lesson')}.md, line {line}: {what}" for line, what in sorted(found)]


def _wrong(step: Step, pages: tuple[str, ...]) -> str:
    if step.page not in pages:
        return f"There is no page {quoted(step.page)}."
    if unknown := [quoted(name) for name in step.link if family(name) not in IN_A_LINK]:
        return f"A link has no name {listed(unknown)}."
    choices = Choices().changed(step.link)
    if choices["dataset"] == UPLOAD:
        return "Students will not have an uploaded file. Put the table in datasets/."
    if "dataset" in choices.unusable:
        return f"There is no table {quoted(step.link['dataset'][-1])} in datasets/."
    if (setup := setup_of(choices, Belongings())) is None:
        return why_no_table(choices, Belongings())
    try:
        context_of(setup)
    except NoTree as error:
        return str(error)
    choices.link()  # checks the type of every value
    wrong = [f"{name} = {shorten(', '.join(step.link[name]))}" for name in sorted(choices.unusable)]
    return f"{listed(wrong)} cannot be used." if wrong else ""
