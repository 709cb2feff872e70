"""One browser tab: its visit, and what it has been shown."""

import gc
import secrets
import threading
import weakref
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from explorer.choices import DECLARED, Choices, family
from explorer.export.report.answers import Answer
from explorer.export.saved.work import from_bytes
from explorer.pages.screen import Screen
from explorer.ui.streamlit_internals import is_connected, session_id
from explorer.visit.belongings import Belongings
from explorer.visit.sources import File
from explorer.visit.visit import Visit

BY_TOKEN: "weakref.WeakValueDictionary[str, Session]" = weakref.WeakValueDictionary()


@dataclass(eq=False)
class Session:
    visit: Visit = field(default_factory=Visit)
    token: str = field(default_factory=secrets.token_urlsafe)  # lets the tab ask for frames
    resume_key: str = field(default_factory=secrets.token_urlsafe)  # and go on after a reload
    id: str = ""  # Streamlit's
    screen: Screen | None = None
    screen_is_of: tuple[Choices, Belongings] | None = None
    has_done_slow_jobs: bool = False  # for this screen
    page: str | None = None  # as Streamlit last reported it
    arrived_with: dict[str, list[str]] | None = None
    published: dict[str, list[str]] | None = None
    can_listen: bool = True  # new code cannot, until it has shown a screen with its own handlers
    last_event: int = 0  # the browser numbers them
    files_received: int = 0
    files_saved: int = 0
    uploaders: dict[str, Callable[[File], Any]] = field(default_factory=dict)
    listening: threading.Lock = field(default_factory=threading.Lock)
    one_slow_job: threading.Lock = field(default_factory=threading.Lock)

    def let_go(self) -> None:
        """Of all but the choices and the answers to exercises, which take little room."""
        had, choices = self.visit.belongings, self.visit.choices.changed({"kept": None})
        self.visit = Visit(choices, Belongings(answers=had.answers, student=had.student))
        self.screen = self.screen_is_of = None

    def hear(self, handler: Callable[[Any], Any], answer: Any) -> None:
        """An answer that does not fit was given to an earlier screen, and is dropped."""
        with suppress(ValueError, TypeError, LookupError):
            self.visit.waiting.append(handler(answer))


def resume(key: str, visit: Visit) -> None:
    """Take over the visit that this tab had before a reload. A duplicated tab gets a copy."""
    for earlier in _all():
        if secrets.compare_digest(earlier.resume_key.encode(), key.encode()):
            visit.take_over(earlier.visit)
            if not is_connected(earlier.id):
                earlier.let_go()


def make_room_for_files(bytes_lacking: Callable[[], float]) -> bool:
    """The files of visitors who have left give way, the earliest first, if that would be enough."""
    absent = [each for each in _all() if each.visit.belongings.files and not is_connected(each.id)]
    if bytes_lacking() > sum(len(f.data) for each in absent for f in each.visit.belongings.files):
        return False
    for session in absent:
        if bytes_lacking() > 0:
            session.let_go()
            gc.collect()
    return bytes_lacking() <= 0


def _all() -> list[Session]:
    return [session for each in BY_TOKEN.valuerefs() if (session := each())]


def current() -> Session:
    """Streamlit also takes this moment to end a run that a newer one has replaced."""
    session = st.session_state.get("tab")
    if not isinstance(session, Session):
        session = st.session_state["tab"] = _carried_over(session) if session else Session()
        BY_TOKEN[session.token], session.id = session, session_id()
    return session


def _carried_over(old: Any) -> Session:
    """From a session that the code before a push made, keep what is plain data."""
    texts = {
        name: texts for name, texts in old.visit.choices.texts.items() if family(name) in DECLARED
    }
    had = old.visit.belongings
    belongings = Belongings(
        tuple(File(each.name, each.data, each.code_page) for each in had.files),
        work=from_bytes(had.work_file) if had.work else None,
        work_file=had.work_file,
        work_is_waiting=had.work_is_waiting,
        answers=tuple((key, Answer(*each)) for key, each in had.answers),
        student=had.student,
    )
    # The old code's functions cannot work on the new code's visit. Changes of choices still fit.
    waiting = deque(action for action in old.visit.waiting if not callable(action))
    kept = {name: getattr(old, name) for name in ("page", "last_event", "files_received")}
    visit = Visit(Choices(texts), belongings, waiting=waiting)
    return Session(visit, can_listen=False, **kept)
