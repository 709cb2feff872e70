"""The controls that override the reader."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from explorer.data.options import ReadOptions
from explorer.ui.state.reading_link import OVERRIDES, link_name
from explorer.ui.widgets import controls

_AUTOMATIC = "Work it out"


def show(key: str, options: ReadOptions, change: Callable[[ReadOptions], None]) -> None:
    def override(name: str, label: str, values: dict[str, tuple[str, Any]]) -> None:
        by_title: dict[str, Any] = {_AUTOMATIC: None} | dict(values.values())
        chosen = link_name(options, name)
        controls.bound(
            st.selectbox,
            f"{key}_{name}",
            label,
            values[chosen][0] if chosen else _AUTOMATIC,
            lambda title: change(replace(options, **{name: by_title[title]})),
            options=list(by_title),
            width=150,
        )

    def set_missing_words(text: str) -> None:
        words = tuple(filter(None, map(str.strip, text.split(","))))
        change(replace(options, missing_words=words or None))

    with st.container(horizontal=True):
        for name, (label, values) in OVERRIDES.items():
            override(name, label, values)
        controls.bound(
            st.text_input,
            f"{key}_missing_words",
            "Missing words",
            ", ".join(options.missing_words or ()),
            set_missing_words,
            placeholder=_AUTOMATIC,
            help="Words that mean “no value” in every column, with commas between: NA, -999",
            width=170,
        )
