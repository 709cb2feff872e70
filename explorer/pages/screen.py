"""All that is on the screen for some choices: the sidebar, any notices, and the page."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module

from explorer.cart.engine.compiling.background import is_compiling
from explorer.choices import PAGE_NAMES, UPLOAD, Choices
from explorer.course import folders
from explorer.pages.around import export_menu, first_guesses, notices, sidebar, tour_step
from explorer.pages.layout import Layout
from explorer.pages.parts import Parts, alert, button, options, row, stack
from explorer.visit import tour
from explorer.visit.belongings import Belongings
from explorer.visit.context import NoTree, Setup, context_of, link_of, setup_of
from explorer.visit.sources import SHARED
from explorer.visit.visit import Visit
from explorer.work import budget, costs
from explorer.work.log import WENT_WRONG, log_unexpected

PAGES: dict[str, Callable[..., Parts]] = {
    name: import_module(f"explorer.pages.{name}").page for name in PAGE_NAMES
}
_ABOUT_GROWING = ("splits", "grow", "prune", "forest")
MOST_LIVE_CELLS = 5_000_000  # on a larger table a frame is too much work to do unasked


@dataclass(frozen=True, eq=False)
class Screen:
    layout: Layout
    link: dict[str, list[str]]  # it never shows a choice that the page does not
    unusable: list[str]
    is_live: bool  # whether its sliders get frames
    looks: dict[str, bool]  # classes for the style sheet
    has_failed: bool = False
    is_complete: bool = True  # if not, slow or refused work is missing


@dataclass
class _Draft:
    """Whatever fails, the parts made before it stay, so the user can ask for something else."""

    setup: Setup | None = None
    sidebar: Parts = None
    sliders: Parts = None  # on a phone, where the sidebar would cover what they change
    export: Parts = None
    about_the_table: list[Parts] = field(default_factory=list)
    notices: list[Parts] = field(default_factory=list)
    page: Parts = None


def screen_of(choices: Choices, belongings: Belongings) -> Screen:
    """Call it in a turn. With nothing of the visitor's own on it, it is kept for everyone.

    Nobody waits for another's screen, as that visitor may be waiting for memory or a slow job.
    """
    job = _screen, choices, belongings, folders.course()
    is_shared = belongings == Belongings() and choices["dataset"] != UPLOAD
    if is_shared and SHARED.holds(*job):
        return SHARED.get(*job)
    is_timed, screen = not is_compiling(), _screen(choices, belongings)
    if is_shared and is_timed and screen.is_complete and not screen.has_failed:
        SHARED.put(screen, *job)
    return screen


def _screen(choices: Choices, belongings: Belongings, _course: object = None) -> Screen:
    choices, draft, has_failed = Choices(choices.texts), _Draft(), True
    turn = budget.current.get()
    turn.has_skipped = False
    try:
        _fill(draft, choices, belongings)
        has_failed = False
    except budget.NoRoom as refusal:
        again = button("try_again", "Try again", Visit.keep)
        draft.notices.append(row(alert("warning", str(refusal)), again, key="refusal_of_work"))
    except Exception as error:
        log_unexpected(error)
        draft.notices.append(alert("error", WENT_WRONG))
    is_focused = bool(draft.page) and tour.is_focused(choices)
    layout = _arranged(draft, choices, belongings, is_focused)
    looks = {
        "projected": choices.is_projected,
        "focused": is_focused,
        "narrow": choices.is_on_a_phone,
    }
    link, setup = link_of(choices, draft.setup), draft.setup
    is_live = bool(
        setup and len(setup.table.frame) * len(setup.problem.features) <= MOST_LIVE_CELLS
    )
    unusable = sorted(choices.unusable)
    return Screen(layout, link, unusable, is_live, looks, has_failed, not turn.has_skipped)


def _arranged(draft: _Draft, choices: Choices, belongings: Belongings, is_focused: bool) -> Layout:
    step = tour.step_of(choices)
    if step and is_focused:
        everything = [draft.sidebar, draft.sliders, draft.page]
        return Layout.of(
            None, [draft.notices, tour_step.alone(step, choices, belongings, everything)]
        )
    pages = options("page", "Page", {name: name.title() for name in PAGES}, choices["page"])
    about = stack(draft.about_the_table, key="about_the_table")
    main = [
        draft.export,
        stack(pages, draft.sliders, key="phone_bar") if choices.is_on_a_phone else None,
        tour_step.above_a_page(step, choices, belongings) if step else None,
        draft.notices,
        about if about.parts else None,
        draft.page,
    ]
    return Layout.of(draft.sidebar, main)


def _fill(draft: _Draft, choices: Choices, belongings: Belongings) -> None:
    draft.sidebar = sidebar.of_tables(choices, belongings)
    draft.notices.append(notices.refusal(choices, belongings))
    draft.notices.append(notices.about_the_lesson(choices))
    setup = draft.setup = setup_of(choices, belongings)
    if setup is None:
        draft.notices.append(notices.no_table(choices, belongings))
        return
    draft.sidebar = sidebar.show(setup)
    if choices.is_on_a_phone and choices["page"] != "data":
        draft.sliders = row(sidebar.sliders(setup), key="sliders")
    draft.notices.append(notices.misreading(setup))
    draft.about_the_table.append(first_guesses.about_the_file(setup))
    try:
        context = context_of(setup)
    except NoTree as error:
        draft.notices.append(alert("error", f"{error} The Data page shows how the table was read."))
        draft.page = PAGES["data"](setup) if choices["page"] == "data" else None
        return
    draft.sidebar = [draft.sidebar, sidebar.about_the_rows(context)]
    budget.need(costs.page(context.fit))
    draft.about_the_table += [
        first_guesses.about_rows(context),
        first_guesses.about_a_leak(context),
    ]
    draft.notices.append(notices.edits_made(context))
    draft.export = export_menu.show(context)
    is_idle = context.prepared.is_given and choices["page"] in _ABOUT_GROWING
    draft.page = notices.GROWN_ELSEWHERE if is_idle else PAGES[choices["page"]](context)
