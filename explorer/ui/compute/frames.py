"""A frame is what a page's pictures and scores would be at another value of a slider.

It is made by the page's own script, run on a copy of the visitor's choices in a thread that
Streamlit does not know. There Streamlit's elements do nothing, and our components are recorded.
"""

import runpy
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st

from explorer.ui.compute import costs, fits
from explorer.ui.hosting import admission
from explorer.ui.hosting.admission import NoRoom, Turn
from explorer.ui.state import choices, link, reading_link, tables
from explorer.ui.state.session import STAND_IN, Run, Session, session
from explorer.ui.streamlit_internals import allow_elements_in_threads

Frame = dict[str, Any]  # each component's data, by its key
_THREAD = "frame"

allow_elements_in_threads(_THREAD)


def frame(page: Path, name: str, value: Any) -> Frame | None:
    """The page with one name of the link changed. None if the server has no room to spare."""
    real = session()
    copy = Session(
        link=deepcopy(real.link),
        files=real.files,
        pin=real.pin,
        work={key: replace(work) for key, work in real.work.items()},
    )
    with ThreadPoolExecutor(1, _THREAD) as thread:
        return thread.submit(_record, copy, page, name, value).result()


def skip_if_unasked() -> None:
    """Call this before long work. A frame that would need it is not made."""
    if STAND_IN.get():
        _give_way()


def _record(copy: Session, page: Path, name: str, value: Any) -> Frame | None:
    STAND_IN.set(copy)
    run = copy.run = Run(st.container())
    link.put(name, value)
    source = tables.source()
    assert source, "A page with a slider has a table."
    try:
        with admission.taking(Turn(pause=_give_way)):
            run.choices = choices.of(source.read(reading_link.from_link()), source.cache)
            run.context = fits.make_context(run.choices, link.get("projector", link.flag, False))
            admission.need(costs.page(run.context.fit))
            runpy.run_path(str(page))
    except NoRoom:
        return None
    finally:
        run.release()
    return run.recorded


def _give_way() -> None:
    raise NoRoom("Nobody has asked for this yet, so it does not join the queue.")
