"""The line to our script in the browser: what it is to draw, and what the user did there."""

import zlib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import plotly
import streamlit as st
from streamlit.components.v1 import declare_component

from explorer.pages.layout import Slot
from explorer.pages.screen import Screen
from explorer.ui import frames
from explorer.ui.session import Session, resume
from explorer.visit.belongings import Belongings

WEB = Path(__file__).parent / "web"


def listen(session: Session) -> str | None:
    """Take each new event once. The browser repeats an event until it hears that it was taken.

    Gives the digest of the frame that the browser has for the last of them, if it has one.
    """
    events, digest = st.session_state.get("line", {}).get("events") or (), None
    with session.listening:
        for event in events:
            if event["number"] <= session.last_event:
                continue
            session.last_event, digest = event["number"], event.get("frame")
            if event["key"] == "saved":
                del session.visit.downloads[:1]
                session.files_saved += 1
            elif event["key"] == "resume":
                session.visit.waiting.append(partial(resume, str(event.get("value"))))
            elif event["key"] == "screen_width":
                session.hear(lambda width: {"screen_width": int(width)}, event.get("value"))
            elif session.screen and (handler := session.screen.layout.handlers.get(event["key"])):
                session.hear(handler, event.get("value"))
    return digest


def send(session: Session, screen: Screen, frame_in_browser: str | None) -> None:
    layout = screen.layout
    data = {
        **_scripts(),
        "token": session.token,
        "resumeKey": session.visit.belongings != Belongings() and session.resume_key,
        "heard": session.last_event,
        "digest": layout.digest,
        "frame": None if layout.digest == frame_in_browser else layout.frame.decode(),
        "bases": {name: frames.basis(session, name) for name in layout.sliders if screen.is_live},
        # Streamlit would write it as a second step of the history, before our script is there.
        "firstAddress": session.published is None and urlencode(screen.link, doseq=True),
        "screenWidth": session.visit.choices["screen_width"],
        "looks": screen.looks,
    }
    _component("line")(key="line", data=data, on_events_change=lambda: None)


def slot(slot: Slot) -> None:
    _component("slot")(
        key=slot.key, data=slot.key, width="content" if slot.is_narrow else "stretch"
    )


def offer_download(session: Session) -> None:
    """Our script clicks the button, and then reports that the file is saved."""
    for file_name, data in session.visit.downloads[:1]:
        key = f"save_{hash((session.token, session.files_saved))}"  # a tab can outlive a session
        st.download_button("Save", data, file_name, key=key, on_click="ignore")


@cache
def _component(name: str) -> Callable[..., Any]:
    script = (WEB / "components" / f"{name}.js").read_text(encoding="utf-8")
    return st.components.v2.component(name, js=script, isolate_styles=False)


@cache
def _scripts() -> dict[str, str]:
    """Have Streamlit serve our folder and Plotly's. Gives their addresses below the app's."""
    version = zlib.crc32(b"".join(file.read_bytes() for file in sorted(WEB.glob("*.*"))))
    ours = declare_component(f"web_{version:x}", path=WEB)
    folder = Path(plotly.__file__).parent / "package_data"
    theirs = declare_component(f"plotly_{plotly.__version__}", path=folder)
    return {
        "script": f"component/{ours.name}/screen.js",
        "plotly": f"component/{theirs.name}/plotly.min.js",
    }
