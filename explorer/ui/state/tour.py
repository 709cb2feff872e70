"""Where the visitor is in the tour, and what they were doing before it."""

from copy import deepcopy

from explorer.text import lesson
from explorer.ui.state import link
from explorer.ui.state.session import session


def step() -> lesson.Step | None:
    if not link.get("tour", str, ""):
        return None
    steps = lesson.steps()
    return steps.get(link.get("tour", link.one_of(steps), ""))


def start() -> None:
    session().before_tour = deepcopy(session().link)
    go_to(next(iter(lesson.steps().values())))


def go_to(step: lesson.Step) -> None:
    """Whatever was tried on the way, a step opens as it was written."""
    session().attempt, session().playing = None, False
    link.open_view(step.page.title(), step.link, carried=["projector"])


def leave() -> None:
    """Go back to where the tour was started, unless a file uploaded since then is on show."""
    state, before, on_show = session().link, session().before_tour, link.table_key()
    if (
        before
        and before.page
        and (not on_show.file or (on_show.file,) == before.values.get("file"))
    ):
        link.open_view(before.page, before.values, carried=["projector"])
        files = {key: values for key, values in state.left_tables.items() if key.file}
        state.left_tables, state.left_views = before.left_tables | files, dict(before.left_views)
        state.criteria = before.criteria
    link.put("tour", None)
