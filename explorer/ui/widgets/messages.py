"""Plain sentences on the page. They may hold users' text, so all go through one escape."""

import logging
import traceback

import streamlit as st

from explorer.text.escape import for_html, for_markdown
from explorer.ui.widgets import components


def say(text: str, lead: str = "") -> None:
    """A sentence, after an optional lead in bold."""
    st.markdown(led(text, lead))


def say_live(key: str, text: str, lead: str = "") -> None:
    """Like `say`, for a sentence that follows a live slider."""
    components.html(key, f"<b>{for_html(lead)}</b> {for_html(text)}")


def led(text: str, lead: str) -> str:
    return f"**{for_markdown(lead.strip())}** " * bool(lead.strip()) + for_markdown(text)


def caption(text: str) -> None:
    st.caption(for_markdown(text))


def warn(text: str) -> None:
    st.warning(for_markdown(text))


def refuse(text: str) -> None:
    st.error(for_markdown(text))


def log_unexpected(error: Exception) -> None:
    """The kind of error and where it arose. Its message is left out, as it may quote a cell."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("explorer").error("Unexpected %s\n%s", type(error).__name__, frames)
