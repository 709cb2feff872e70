"""Streamlit's controls, made to show the screen's value and to report only the user's changes."""

from typing import Any

import streamlit as st

from explorer.pages.parts import Field
from explorer.text.escape import for_markdown
from explorer.ui.session import Session
from explorer.ui.streamlit_internals import is_history_navigation


def show(session: Session, field: Field) -> None:
    key, shown, handler = field.key, field.value, field.on
    if field.titles is not None:
        # The browser answers with an option's title. Other titles must make another widget, or
        # an answer in the old ones would count as a change. So would one from before an upload.
        key += f"~{hash((*field.titles.items(), session.files_received))}"
    if key not in st.session_state or st.session_state[key] != shown:
        st.session_state[key] = shown
    last_heard = shown

    def changed() -> None:
        nonlocal last_heard
        value = st.session_state[key]
        # Streamlit reports a change of any widget that it has removed and the browser still shows.
        # Back can carry a value that the browser has yet to update.
        if value != last_heard and not is_history_navigation():
            session.hear(handler, value)
        last_heard = value

    look = _starting_at(field) | field.look
    getattr(st, field.kind)(for_markdown(field.label), key=key, on_change=changed, **look)


def _starting_at(field: Field) -> dict[str, Any]:
    """The default. A browser that draws a widget anew shows this, and sends it as the answer."""
    if (titles := field.titles) is None:
        # A box that is cleared returns to its default, so one that may be empty has none.
        may_be_empty = field.kind == "number_input" and "placeholder" in field.look
        return {"value": None if may_be_empty else field.value}
    # Streamlit also asks for the title of a value that is no longer an option.
    listing = {"options": list(titles), "format_func": lambda value: titles.get(value, str(value))}
    if field.kind == "multiselect":
        return listing | {"default": field.value}
    return listing | {"index": list(titles).index(field.value) if field.value in titles else None}
