"""The tour: one step of the lesson above the page, with Back and Next."""

from functools import partial

from explorer.choices import Choices
from explorer.pages.parts import Element, Parts, button, popover, row, stack
from explorer.text import lesson
from explorer.visit import tour


def show(choices: Choices) -> Parts:
    if not (step := tour.step_of(choices)):
        return None
    steps = list(lesson.steps().values())
    at, going = steps.index(step), [partial(tour.go_to, each) for each in steps]
    starts = {each.part: place for place, each in reversed(list(enumerate(steps)))}
    chapters = [
        button(f"tour_part_{place}", part, going[place], "plain")
        for part, place in sorted(starts.items(), key=lambda start: start[1])
    ]
    is_last = at == len(steps) - 1
    return row(
        # A key of its own, or an answer that was opened would stay open in the next step.
        stack(
            Element("markdown", step.markdown, {"unsafe_allow_html": True}),
            key=f"tour_text_{step.name}",
        ),
        popover(f"tour_parts_{at}", f"{at + 1} of {len(steps)}", chapters, type="tertiary"),
        button("tour_back", "Back", going[at - 1] if at else None),
        button(
            "tour_next", "Finish" if is_last else "Next", [*going, tour.leave][at + 1], "primary"
        ),
        button("tour_leave", "Leave", tour.leave, "plain"),
        key="tour",
    )
