"""Work that may take a while. It shows a status, and a visitor runs one piece at a time."""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.ui.state.cache import Cache
from explorer.ui.state.session import session

Value = TypeVar("Value")
Job = tuple[Any, ...]  # a function, then its arguments
BREATHER_SECONDS = 0.2  # lets a browser on the same computer paint, and a slider move on
SECONDS_BEFORE_A_BAR = 0.4


def with_status(message: str, cache: Cache, make: Callable[..., Value], *arguments: Any) -> Value:
    if cache.holds(make, *arguments):
        return cache.get(make, *arguments)
    with session().run.notices, st.spinner(message, show_time=True):
        return _in_turn(session().turn, partial(cache.get, make, *arguments))


def with_progress(message: str, cache: Cache, make: Callable[..., Value], *arguments: Any) -> Value:
    """For work that reports the share it has done to a function in `progress`."""
    started, bars = time.monotonic(), list[DeltaGenerator]()

    def progress(share: float) -> None:
        if time.monotonic() - started > SECONDS_BEFORE_A_BAR:
            if not bars:
                bars.append(session().run.notices.empty())
            bars[0].progress(share, message)

    result = _in_turn(session().turn, partial(cache.get, make, *arguments, progress=progress))
    for bar in bars:
        bar.empty()
    return result


def after_the_page(cache: Cache, *jobs: Job) -> None:
    """Fill the cache once the page is drawn, and then draw it again."""

    def work() -> None:
        time.sleep(BREATHER_SECONDS)
        for job in jobs:
            _in_turn(session().background_turn, partial(cache.get, *job))

    session().run.afterwards.append(work)


def _in_turn(turn: threading.RLock, work: Callable[[], Value]) -> Value:
    with turn:
        session()  # ends this run if a newer one has replaced it while it waited
        return work()
