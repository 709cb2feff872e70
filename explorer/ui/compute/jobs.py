"""Work that may take a while. It waits for memory, shows a status, and ends with its visitor.

`needs` is the most memory that a job will take, where `costs.usual` would judge it wrongly. A job
with a parameter named `pause` is given a function to call now and then, which raises once the
visitor has left or asked for something else.
"""

import inspect
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.ui.compute import costs
from explorer.ui.compute.cache import Cache, Hold
from explorer.ui.hosting import admission
from explorer.ui.hosting.admission import NoRoom, Turn
from explorer.ui.state.session import Run, session

Value = TypeVar("Value")
BREATHER_SECONDS = 0.2  # lets a browser on the same computer paint, and a slider move on
SECONDS_BEFORE_A_BAR = 0.4
WAITING = "The server is busy. Waiting for your turn…"


@contextmanager
def running(run: Run) -> Iterator[None]:
    """Around a whole run of the app.

    The rerun that shows work done after the page keeps that work and its place in the queue. At
    the back of a long queue it would find the work dropped, and start again without end.
    """
    state = session()
    hold, state.hold = state.hold, None

    @contextmanager
    def status() -> Iterator[None]:
        with run.notices, st.spinner(WAITING, show_time=True):
            yield

    with admission.taking(Turn(status, _pause, started=time.monotonic() if hold else None)):
        try:
            yield
            if not run.afterwards:
                session().refusals.clear()  # the visitor's next move tries again
        finally:
            run.release()
            del hold


def finish(run: Run) -> None:
    """Do the work that was left for after the page, and then draw the page again."""
    for work in run.afterwards:
        work()
    if run.afterwards:
        session().hold = Hold()
        st.rerun()


def with_status(
    message: str,
    cache: Cache,
    make: Callable[..., Value],
    *arguments: Any,
    needs: int | None = None,
) -> Value:
    if cache.holds(make, *arguments):
        return cache.get(make, *arguments)
    _reserve(arguments, needs)
    with session().run.notices, st.spinner(message, show_time=True):
        return _made(session().turn, cache, make, arguments)


def with_progress(
    message: str,
    cache: Cache,
    make: Callable[..., Value],
    *arguments: Any,
    needs: int | None = None,
) -> Value:
    """For work that reports the share it has done to a function in `progress`."""
    if cache.holds(make, *arguments):
        return cache.get(make, *arguments)
    _reserve(arguments, needs)
    started, bars = time.monotonic(), list[DeltaGenerator]()

    def progress(share: float) -> None:
        if time.monotonic() - started > SECONDS_BEFORE_A_BAR:
            if not bars:
                bars.append(session().run.notices.empty())
            bars[0].progress(share, message)

    result = _made(session().turn, cache, make, arguments, progress=progress)
    for bar in bars:
        bar.empty()
    return result


def after_the_page(
    cache: Cache, make: Callable[..., Any], *arguments: Any, needs: int | None = None
) -> str | None:
    """Fill the cache once the page is drawn, and then draw it again.

    If there turns out to be no room, the call in that second run returns the refusal.
    """
    refusals = session().refusals

    def work() -> None:
        try:
            _reserve(arguments, needs)
        except NoRoom as refusal:
            refusals[make.__name__] = str(refusal)
        else:
            _made(session().background_turn, cache, make, arguments)

    if not cache.holds(make, *arguments) and make.__name__ not in refusals:
        afterwards = session().run.afterwards
        if not afterwards:
            afterwards.append(partial(time.sleep, BREATHER_SECONDS))
        afterwards.append(work)
    return refusals.get(make.__name__)


def download(file_name: str, make: Callable[[], Value]) -> Value:
    """Streamlit makes a download when it is clicked, in a thread of its own and outside any run."""
    with admission.taking(Turn()):
        admission.need(costs.download(file_name, make.args if isinstance(make, partial) else ()))
        return make()


def _reserve(arguments: tuple, needs: int | None) -> None:
    admission.need(costs.usual(arguments) if needs is None else needs)


def _made(
    one_at_a_time: threading.RLock,
    cache: Cache,
    make: Callable[..., Value],
    arguments: tuple,
    **callbacks: Any,
) -> Value:
    if "pause" in inspect.signature(make).parameters:
        callbacks["pause"] = _pause
    with one_at_a_time:
        _pause()
        return cache.get(make, *arguments, **callbacks)


def _pause() -> None:
    session()  # raises if the visitor has left, or a newer run has replaced this one
