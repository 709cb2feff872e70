"""A typed answer to an exercise, and the report of all of them."""

from functools import partial
from typing import Any

from explorer.choices import Choices
from explorer.course import lesson
from explorer.course.lesson import Step
from explorer.export.report import pictures
from explorer.export.report.answers import Answer, answers_report
from explorer.pages.parts import Drawn, Parts, button, row
from explorer.text.phrases import file_name
from explorer.visit.belongings import Belongings
from explorer.visit.visit import Visit

LONGEST_ANSWER, LONGEST_NAME = 4000, 80


def answer_box(step: Step, choices: Choices, belongings: Belongings) -> Parts:
    if not step.is_exercise:
        return None
    key = choices["lesson"], step.name
    given = dict(belongings.answers).get(key)
    data = {"label": "Your answer", "value": given.text if given else "", "most": LONGEST_ANSWER}
    return Drawn("writing", f"answer_{step.name}", data | {"lines": 3}, partial(_answering, key))


def hand_in(choices: Choices, belongings: Belongings) -> Parts:
    if not any(name == choices["lesson"] for (name, _), _ in belongings.answers):
        return None
    data = {"label": "Your name", "value": belongings.student, "most": LONGEST_NAME, "lines": 1}
    name = Drawn("writing", "student", data, _naming)
    download = button("hand_in", "Download your answers", _download)
    return row(name, download, vertical_alignment="bottom")


def _answering(key: tuple[str | None, str], sent: dict[str, Any]) -> Any:
    text, seen = str(sent["text"])[:LONGEST_ANSWER], pictures.from_browser(sent.get("pictures"))

    def keep(visit: Visit) -> None:
        answers = dict(visit.belongings.answers) | {key: Answer(text, seen, visit.address())}
        visit.keep(answers=tuple(each for each in answers.items() if each[1].text.strip()))

    return keep


def _naming(sent: dict[str, Any]) -> Any:
    return partial(Visit.keep, student=str(sent["text"])[:LONGEST_NAME])


def _download(visit: Visit) -> None:
    name, student = visit.choices["lesson"], visit.belongings.student.strip()
    if not student:
        visit.tell("Type your name first.")
        return
    answers = {step: answer for (own, step), answer in visit.belongings.answers if own == name}
    report = answers_report(lesson.named(name), student, answers)
    visit.downloads.append((file_name(student, name or "lesson", "answers.html"), report))
