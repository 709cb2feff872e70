"""The tour: one step of the lesson, with only the picture and the controls that it names."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from explorer.choices import Choices
from explorer.course import lesson
from explorer.course.lesson import Step
from explorer.pages.around import exercises
from explorer.pages.around.flowers import flowers
from explorer.pages.parts import (
    Box,
    Drawn,
    Part,
    Parts,
    button,
    caption,
    columns,
    flat,
    html,
    popover,
    row,
    stack,
)
from explorer.text.markup import lesson_html
from explorer.visit import tour
from explorer.visit.belongings import Belongings

ONE_CHART = "min(max(340px, 56vh), 90vw)"


def above_a_page(step: Step, choices: Choices, belongings: Belongings) -> Parts:
    return stack(_words(step, choices), _onward(step, choices, belongings), key="tour")


def alone(step: Step, choices: Choices, belongings: Belongings, screen: Parts) -> Parts:
    """`screen` is all that there would be without the tour."""
    by_key = dict(_keyed([screen, html(flowers(), "flowers")]))
    pictures, controls = (
        [by_key[key] for key in keys if key in by_key] for keys in (step.pictures, step.controls)
    )
    for at, part in enumerate(pictures):
        if isinstance(part, Drawn) and part.kind == "chart":
            pictures[at] = replace(part, data=part.data | {"height": ONE_CHART})
    words, onward = _words(step, choices), _onward(step, choices, belongings)
    if choices.is_on_a_phone:
        return stack(words, controls, pictures, onward, key="tour")
    return columns(stack(words, controls, onward, key="tour"), pictures, widths=[34, 66])


def _keyed(parts: Parts) -> Iterator[tuple[str, Part]]:
    for part in flat(parts):
        yield getattr(part, "key", ""), part
        if isinstance(part, Box):
            yield from _keyed(part.parts)


def _words(step: Step, choices: Choices) -> Parts:
    chapters = lesson.named(choices["lesson"]).chapters
    chapter = chapters[step.chapter]
    place = caption(f"{step.chapter} · {chapter.index(step) + 1} of {len(chapter)}")
    # Keys of their own close the menu, and an answer that was opened, at the next step.
    menu = popover(
        f"tour_chapters_{step.line}", "Chapters", _chapters(chapters, "menu"), type="tertiary"
    )
    answer = f"<details><summary>Answer</summary>{lesson_html(step.answer)}</details>"
    text = html(
        f"<p>{lesson_html(step.text)}</p>{answer * bool(step.answer)}", f"tour_text_{step.line}"
    )
    return row(place, menu if len(chapters) > 1 else None, key="tour_place", wrap=False), text


def _onward(step: Step, choices: Choices, belongings: Belongings) -> Parts:
    """A teacher's lesson is taken in order. Each chapter of ours ends in the list of all."""
    own = lesson.named(choices["lesson"])
    steps = list(own.steps.values()) if choices["lesson"] else own.chapters[step.chapter]
    going, at = [None, *(partial(tour.go_to, each) for each in steps), None], steps.index(step)
    before, after = going[at], going[at + 2]
    buttons = row(
        button("tour_back", "Back", before),
        button("tour_next", "Next" if after else "Finish", after or tour.leave, "primary"),
        button("tour_leave", "Leave", tour.leave, "plain") if after else None,
    )
    others = [caption("Or choose a chapter:"), _chapters(own.chapters, "end")]
    return [
        exercises.answer_box(step, choices, belongings),
        None if after else exercises.hand_in(choices, belongings),
        buttons,
        None if after or choices["lesson"] else others,
    ]


def _chapters(chapters: dict[str, list[Step]], where: str) -> Parts:
    links = [
        button(f"tour_{where}_{at}", title, partial(tour.go_to, steps[0]), "plain")
        for at, (title, steps) in enumerate(chapters.items())
    ]
    return stack(links, key=f"chapters_{where}")
