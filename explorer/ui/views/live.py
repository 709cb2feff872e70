"""Sliders whose pictures follow the thumb.

Streamlit's slider reports only on release. So once a page is painted, the browser asks for the
frames of the neighbouring values, and shows them itself as the thumb moves.
"""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from explorer.ui.compute import frames
from explorer.ui.hosting import reloading
from explorer.ui.state.context import Context
from explorer.ui.state.session import LinkValues, session
from explorer.ui.widgets import components, messages

MOST_CELLS = 5_000_000  # on a larger table a frame is too much work to do unasked
SECONDS_PER_ANSWER = 0.25


def follow(context: Context, name: str, values: Sequence[Any], current: Any) -> None:
    """Make the slider with this link name live. `values` are its stops, from the left."""
    if current in values and context.prepared.sample.X.size <= MOST_CELLS:
        session().run.live_sliders[name] = values, values.index(current)


def follow_depth(context: Context) -> None:
    depth = context.settings.max_depth
    follow(context, "max_depth", range(1, max(20, depth or 0) + 1), depth)


def send_frames(page: Path) -> None:
    """Call this once the page is drawn."""
    _answer(page, dict(session().link.values), str(time.monotonic()))


@st.fragment
def _answer(page: Path, drawn_for: LinkValues, run_id: str) -> None:
    """The browser's request for frames reruns this function alone."""
    run = session().run
    # A control's change may have come with the request, or a push since the page was drawn.
    if session().link.values != drawn_for or reloading.is_outdated(send_frames):
        st.rerun()
    sliders = {
        name: {"count": len(values), "position": position, "basis": _basis(page, drawn_for, name)}
        for name, (values, position) in run.live_sliders.items()
    }
    data = {"run": run_id, "sliders": sliders, "frames": _frames(page)}
    components.mount("live", "live", data, want=_note_request)


def _basis(page: Path, link: LinkValues, name: str) -> str:
    """Stands for all that a slider's frames depend on, apart from the slider."""
    return str(hash((page, frozenset(pair for pair in link.items() if pair[0] != name))))


def _note_request(request: dict[str, Any]) -> None:
    session().run.wanted_frames = [(str(name), int(at)) for name, at in request["frames"]]


def _frames(page: Path) -> list[tuple[str, int, frames.Frame | None]]:
    """As many of the wanted frames as are quick to make. The browser asks again for the rest."""
    run, made, started = session().run, [], time.monotonic()
    wanted, run.wanted_frames = run.wanted_frames, []
    for name, position in wanted:
        values, _ = run.live_sliders.get(name, ((), 0))
        frame = None  # then the page answers on release, and says what is wrong
        try:
            if 0 <= position < len(values):
                frame = frames.frame(page, name, values[position])
        except Exception as error:
            messages.log_unexpected(error)
        made.append((name, position, frame))
        if time.monotonic() - started > SECONDS_PER_ANSWER:
            break
    return made
