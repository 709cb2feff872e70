"""One run of the app: carry out what the user did, show the screen that follows, write the link."""

import time
from functools import cache, partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.choices import IN_A_LINK, UPLOAD
from explorer.pages.screen import PAGES, WENT_WRONG, Screen, screen_of
from explorer.text.escape import for_markdown
from explorer.text.phrases import listed, shorten
from explorer.ui import browser, mount, uploader
from explorer.ui.hosting import upkeep
from explorer.ui.session import Session, current
from explorer.ui.streamlit_internals import is_history_navigation
from explorer.visit.visit import Visit
from explorer.work import budget
from explorer.work.budget import Turn
from explorer.work.log import log_unexpected

SECONDS_BEFORE_A_STATUS = 0.4
BREATHER_SECONDS = 0.2  # lets a browser on the same computer paint, and a slider move on


def run() -> None:
    st.set_option("client.showErrorDetails", "none")  # here, since hosts override the config file
    try:
        upkeep.start()
    except ValueError as error:
        st.error(for_markdown(str(error)))
        return
    session, status = current(), _Status()
    with budget.taking(Turn(status.show, one_slow_job=session.one_slow_job)):
        frame_in_browser = None
        if session.can_listen:  # first, as these were meant for the page that is being left
            frame_in_browser = browser.listen(session)
            uploader.listen(session)
        pages = _navigation(session)
        top = status.take_place("status")
        _act(session, pages)
        screen = _screen(session)
        _show_notices(session, screen, top)
        browser.send(session, screen, frame_in_browser)
        mount.show(session, screen.layout)
        _publish(session, screen)
        if not session.can_listen:
            session.can_listen = True
            st.rerun()
        if not (screen.is_complete or screen.has_failed or session.has_done_slow_jobs):
            status.take_place("status_of_slow_jobs")
            _do_slow_jobs(session)


class _Status:
    """What long work is doing, and how far it has come."""

    def __init__(self) -> None:
        self.place: DeltaGenerator | None = None
        self.key = ""
        self.box: DeltaGenerator | None = None  # in that place, once there is something to say
        self.shown: tuple[str, float | None] = ("", None)

    def take_place(self, key: str) -> DeltaGenerator:
        self.place, self.key, self.box = st.empty(), key, None
        return self.place

    def show(self, turn: Turn) -> None:
        current()  # raises if the visitor has left, or a newer run has replaced this one
        is_long = time.monotonic() - (turn.started or 0) > SECONDS_BEFORE_A_STATUS
        now = turn.doing, turn.share_done and round(turn.share_done, 2)
        if self.place and turn.doing and now != self.shown and (is_long or turn.is_heavy):
            self.shown, self.box = now, self.box or self.place.container(key=self.key).empty()
            if turn.share_done is None:
                self.box.markdown(for_markdown(turn.doing))
            else:
                self.box.progress(turn.share_done, turn.doing)


def _navigation(session: Session) -> dict[str, st.Page]:
    """Follow the address on arrival and after Back or Forward, and a click on a page's name."""
    pages = {name: st.Page(_nothing, title=name.title(), url_path=name) for name in PAGES}
    page = st.navigation(list(pages.values()), position="top").title.lower()
    logo, wordmark = map(_picture, ("logo.svg", "wordmark.svg"))
    if page != session.page:
        st.set_page_config("Tree Explorer", logo, "wide", initial_sidebar_state=290)
    st.logo(wordmark, icon_image=logo, size="large")
    visit = session.visit
    if session.page is None or is_history_navigation():
        visit.waiting.append(partial(Visit.open, page=page, link=_address()))
    elif page != session.page:
        visit.waiting.append({"page": page})
    if session.page is None:
        visit.waiting.append(partial(_note_arrival, session))
        if st.query_params.get("dataset", UPLOAD) == UPLOAD:
            uploader.open_the_commands_file(session)
    session.page, visit.url = page, st.context.url or ""
    return pages


def _note_arrival(session: Session, visit: Visit) -> None:
    session.arrived_with = visit.choices.among(IN_A_LINK)


def _act(session: Session, pages: dict[str, st.Page]) -> None:
    visit = session.visit
    if visit.waiting and session.screen and not session.screen.is_complete:
        session.screen_is_of = None  # what was refused is tried again
    try:
        visit.act()
    except Exception as error:
        log_unexpected(error)
        visit.tell(WENT_WRONG)
    if visit.choices["page"] != session.page:
        st.switch_page(pages[visit.choices["page"]], query_params=visit.choices.link())


def _screen(session: Session) -> Screen:
    wanted = session.visit.choices, session.visit.belongings
    if session.screen is None or session.screen_is_of != wanted or session.screen.has_failed:
        session.screen, session.screen_is_of = screen_of(*wanted), wanted
        session.has_done_slow_jobs = False
    return session.screen


def _do_slow_jobs(session: Session) -> None:
    """The session keeps the whole screen, so it does not matter what the cache drops meanwhile."""
    wanted = session.visit.choices, session.visit.belongings
    time.sleep(BREATHER_SECONDS)
    budget.current.get().does_slow_jobs = True
    screen = screen_of(*wanted)
    current()
    session.screen, session.screen_is_of, session.has_done_slow_jobs = screen, wanted, True
    st.rerun()


def _show_notices(session: Session, screen: Screen, place: DeltaGenerator) -> None:
    visit = session.visit
    notices = list(visit.notices)
    if screen.unusable and visit.choices.among(IN_A_LINK) == session.arrived_with:
        wrong = [
            f"{shorten(n)} = {shorten(', '.join(visit.choices.texts[n]))}" for n in screen.unusable
        ]
        notices.append(
            f"The link asks for {listed(wrong)}, which cannot be used. Defaults stand in."
        )
    if notices:
        place.container(key="notices").warning(for_markdown(" ".join(notices)))
    else:
        place.empty()


def _publish(session: Session, screen: Screen) -> None:
    # After Back the browser may have been sent an earlier run's address, so it is always written.
    is_stale = is_history_navigation() or not screen.link == session.published == _address()
    if is_stale and session.published is not None:  # our script writes the first
        st.query_params.from_dict(screen.link)
    session.published = screen.link


def _address() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


@cache
def _picture(name: str) -> str:
    return (browser.WEB / name).read_text(encoding="utf-8")


def _nothing() -> None:
    """Streamlit's pages only give the addresses and the menu."""
