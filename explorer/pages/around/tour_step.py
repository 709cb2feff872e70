"""The tour: one step of the lesson, with only the picture and the controls that it names."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from explorer.pages.around.flowers import flowers
from explorer.pages.parts import (
    Box,
    Drawn,
    Element,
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
from explorer.text import lesson
from explorer.text.lesson import Step
from explorer.visit import tour

ONE_CHART = "min(max(340px, 56vh), 90vw)"


def above_a_page(step: Step) -> Parts:
    return stack(_place(step), _words(step), _onward(step), key="tour")


def alone(step: Step, screen: Parts, is_narrow: bool) -> Parts:
    """`screen` is all that there would be without the tour."""
    by_key = dict(_keyed([screen, html(flowers(), "flowers")]))
    pictures, controls = (
        [by_key[key] for key in keys if key in by_key] for keys in (step.pictures, step.controls)
    )
    for at, part in enumerate(pictures):
        if isinstance(part, Drawn) and part.kind == "chart":
            pictures[at] = replace(part, data=part.data | {"height": ONE_CHART})
    if is_narrow:
        return stack(_place(step), _words(step), controls, pictures, _onward(step), key="tour")
    return columns(
        stack(_place(step), _words(step), controls, _onward(step), key="tour"),
        pictures,
        widths=[34, 66],
    )


def _keyed(parts: Parts) -> Iterator[tuple[str, Part]]:
    for part in flat(parts):
        yield getattr(part, "key", ""), part
        if isinstance(part, Box):
            yield from _keyed(part.parts)


def _place(step: Step) -> Parts:
    chapter = lesson.chapters()[step.chapter]
    place = f"{step.chapter} · {chapter.index(step) + 1} of {len(chapter)}"
    # A key of its own closes the menu at the next step.
    menu = popover(f"tour_chapters_{step.name}", "Chapters", _chapters("menu"), type="tertiary")
    return row(caption(place), menu, key="tour_place", wrap=False)


def _words(step: Step) -> Parts:
    """With a key of its own, or an answer that was opened would stay open in the next step."""
    text = Element("markdown", step.markdown, {"unsafe_allow_html": True})
    return stack(text, key=f"tour_text_{step.name}")


def _onward(step: Step) -> Parts:
    """A chapter ends in the list of all."""
    going = [None, *(partial(tour.go_to, each) for each in lesson.chapters()[step.chapter]), None]
    at = lesson.chapters()[step.chapter].index(step)
    before, after = going[at], going[at + 2]
    buttons = row(
        button("tour_back", "Back", before),
        button("tour_next", "Next" if after else "Finish", after or tour.leave, "primary"),
        button("tour_leave", "Leave", tour.leave, "plain") if after else None,
    )
    return buttons, None if after else [caption("Or choose a chapter:"), _chapters("end")]


def _chapters(where: str) -> Parts:
    links = [
        button(f"tour_{where}_{at}", title, partial(tour.go_to, steps[0]), "plain")
        for at, (title, steps) in enumerate(lesson.chapters().items())
    ]
    return stack(links, key=f"chapters_{where}")
