"""Hand a screen's parts to Streamlit."""

from typing import Any

import streamlit as st

from explorer.pages.layout import Layout, Slot
from explorer.pages.parts import Box, Element, Field
from explorer.ui import browser, fields, uploader
from explorer.ui.session import Session


def show(session: Session, layout: Layout) -> None:
    with st.sidebar:
        _show(session, layout.sidebar)
    _show(session, layout.main)
    browser.offer_download(session)


def _show(session: Session, placed: list[Any]) -> None:
    for part in placed:
        if isinstance(part, Slot):
            browser.slot(part)
        elif isinstance(part, Field):
            (uploader if part.kind == "file_uploader" else fields).show(session, part)
        elif isinstance(part, Element):
            _element(part)
        else:
            _box(session, part)


def _element(element: Element) -> None:
    look = dict(element.look)
    if column := look.pop("bars", None):
        bars = st.column_config.BarChartColumn(y_min=0, width=80, color="gray")
        look["column_config"] = {column: bars}
    getattr(st, element.kind)(element.body, **look)


def _box(session: Session, box: Box) -> None:
    key = box.key or None
    if box.kind == "columns":
        for column, side in zip(st.columns(box.look["widths"], gap=24), box.parts, strict=True):
            with column:
                _show(session, side.parts if isinstance(side, Box) else [side])
    elif box.kind in ("stack", "row"):
        look: dict[str, Any] = (
            {"horizontal": True, "vertical_alignment": "center"} if box.kind == "row" else {}
        )
        with st.container(key=key, **look | box.look):
            _show(session, box.parts)
    else:
        # A drawer of many elements is filled only while it is open.
        is_light = all(isinstance(part, Slot) for part in box.parts)
        if box.kind == "expander" and key in st.session_state:  # or another page would close it
            st.session_state[box.key] = st.session_state[box.key]
        drawer = getattr(st, box.kind)(
            key=key, on_change="ignore" if is_light else "rerun", **box.look
        )
        if is_light or drawer.open:
            with drawer:
                _show(session, box.parts)
