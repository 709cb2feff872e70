"""Starting, following and leaving the tour."""

from explorer.choices import UPLOAD, Choices, one_of
from explorer.text import lesson
from explorer.visit.visit import Visit


def step_of(choices: Choices) -> lesson.Step | None:
    return choices.get("tour", lambda name: lesson.steps()[one_of(lesson.steps())(name)])


def is_focused(choices: Choices) -> bool:
    """Whether a step has the screen to itself."""
    step = step_of(choices)
    return bool(step and step.pictures and step.page == choices["page"])


def start(visit: Visit, at: str = "table") -> None:
    visit.before_tour = visit.choices, visit.shelf
    go_to(lesson.steps()[at], visit)


def go_to(step: lesson.Step, visit: Visit) -> None:
    """Whatever was tried on the way, a step opens as it was written."""
    visit.open(step.page, step.link | visit.choices.among(["projector"]))
    visit.keep(refusal=None)


def leave(visit: Visit) -> None:
    """Go back to where the tour was started, unless a file uploaded since then is on show."""
    now = visit.choices
    if visit.before_tour and now["file"] in (None, visit.before_tour[0]["file"]):
        choices, shelf = visit.before_tour
        on_files = {key: values for key, values in visit.shelf.items() if UPLOAD in key[1]}
        visit.choices = choices.changed({name: now[name] for name in ("projector", "screen_width")})
        visit.shelf, visit.facts = shelf | on_files, {}
    visit.change({"tour": None})
