"""The controls that override the reader."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from explorer.data.options import ROW_CHOICES, ReadOptions
from explorer.ui.state.reading_link import OVERRIDES, link_name
from explorer.ui.widgets import controls, messages

_AUTOMATIC = "Work it out"
_BETWEEN_WORDS = r"(?<!\d),|,(?!\d)"  # the comma in -99,0 is part of the word


def show_left_out(
    key: str, left_out: dict[str, str], options: ReadOptions, change: Callable[[ReadOptions], None]
) -> None:
    """A line for each kind of rows that is not in the table, with a click to keep them."""
    for kind, sentence in left_out.items():
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            st.markdown(messages.led(sentence, ""), width="content")
            if kind in ROW_CHOICES["keep"]:
                keep = partial(change, options.keeping(kind))
                st.button(
                    ":primary[Keep in the table]",
                    key=f"{key}_{kind}",
                    on_click=keep,
                    type="tertiary",
                )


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
        words = tuple(filter(None, map(str.strip, re.split(_BETWEEN_WORDS, text))))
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
            help="Words that mean “no value” in every column. Write them like this: NA, -999, -99",
            width=170,
        )
