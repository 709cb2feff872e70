"""Starting, following and leaving the tour."""

from explorer.choices import UPLOAD, Choices, one_of
from explorer.course import lesson
from explorer.visit.visit import Visit


def step_of(choices: Choices) -> lesson.Step | None:
    steps = lesson.named(choices["lesson"]).steps if choices["tour"] else {}
    return choices.get("tour", lambda name: steps[one_of(steps)(name)])


def is_focused(choices: Choices) -> bool:
    """Whether a step has the screen to itself."""
    step = step_of(choices)
    return bool(step and step.pictures and step.page == choices["page"])


def start(visit: Visit, at: str | None = None, name: str | None = None) -> None:
    """At a step of a lesson, or else the first of ours."""
    visit.before_tour = visit.choices, visit.shelf
    visit.change({"lesson": name})
    if steps := lesson.named(name).steps:
        go_to(steps[at or next(iter(steps))], visit)


def go_to(step: lesson.Step, visit: Visit) -> None:
    """Whatever was tried on the way, a step opens as it was written."""
    own = {name: texts for name, texts in step.link.items() if name != "lesson"}
    visit.open(step.page, own | visit.choices.among(["projector", "lesson"]))
    visit.keep(refusal=None)


def leave(visit: Visit) -> None:
    """Go back to where the tour was started, unless a file uploaded since then is on show."""
    now = visit.choices
    if visit.before_tour and now["file"] in (None, visit.before_tour[0]["file"]):
        choices, shelf = visit.before_tour
        on_files = {key: values for key, values in visit.shelf.items() if UPLOAD in key[1]}
        visit.choices = choices.changed({name: now[name] for name in ("projector", "screen_width")})
        visit.shelf, visit.facts = shelf | on_files, {}
    visit.change({"tour": None, "lesson": None})
