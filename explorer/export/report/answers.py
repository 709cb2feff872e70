"""A student's answers to a lesson's exercises, for the teacher to mark."""

import html
from collections.abc import Mapping
from typing import NamedTuple

from explorer.course.lesson import Lesson
from explorer.export.report import pictures
from explorer.export.report.page import document
from explorer.export.report.pictures import Picture
from explorer.text.escape import for_html
from explorer.text.markup import lesson_html


class Answer(NamedTuple):
    text: str
    pictures: tuple[Picture, ...]
    link: str  # reopens the view in which it was written


def answers_report(lesson: Lesson, student: str, answers: Mapping[str, Answer]) -> str:
    """`answers` are by the step's name."""
    exercises = [step for step in lesson.steps.values() if step.is_exercise]
    done = sum(step.name in answers for step in exercises)
    body = f'<p class="verdict"><b>{for_html(student)}</b> answered {done} of {len(exercises)}.</p>'
    for number, step in enumerate(exercises, 1):
        body += (
            f"<section><h2>{number}. {for_html(step.chapter)}</h2><p>{lesson_html(step.text)}</p>"
        )
        if answer := answers.get(step.name):
            address = html.escape(answer.link)
            body += f"<blockquote>{for_html(answer.text)}</blockquote>"
            body += f'{pictures.as_html(answer.pictures)}<p><a href="{address}">{address}</a></p>'
        else:
            body += '<p class="quiet">Not answered.</p>'
        body += "</section>"
    return document(f"{lesson.title}: {student}", body)
