"""How a file is read: the options in the link, and the controls that override the reader."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from explorer.data.options import KINDS, ReadOptions
from explorer.ui.state import link
from explorer.ui.widgets import controls

_AUTOMATIC = "Work it out"
# For each option: its label, and for each name in a link, the title and the value.
_OVERRIDES: dict[str, tuple[str, dict[str, tuple[str, Any]]]] = {
    "separator": (
        "Separator",
        {
            "comma": ("Comma", ","),
            "semicolon": ("Semicolon", ";"),
            "tab": ("Tab", "\t"),
            "pipe": ("Pipe", "|"),
            "spaces": ("Spaces", " "),
        },
    ),
    "decimal": ("Decimal mark", {"point": ("Point: 1.5", "."), "comma": ("Comma: 1,5", ",")}),
    "header": ("First row", {"1": ("Names the columns", True), "0": ("Is data", False)}),
    "day_first": ("Dates", {"1": ("Day first", True), "0": ("Month first", False)}),
    "encoding": (
        "Encoding",
        {
            code: (title, code)
            for code, title in {
                "utf-8": "UTF-8",
                "utf-16": "UTF-16",
                "cp1252": "Western (1252)",
                "cp1250": "Central European (1250)",
                "cp1251": "Cyrillic (1251)",
                "cp1253": "Greek (1253)",
                "cp1254": "Turkish (1254)",
                "cp1255": "Hebrew (1255)",
                "cp1256": "Arabic (1256)",
                "mac_roman": "Mac Roman",
                "cp932": "Japanese (Shift JIS)",
                "gb18030": "Chinese (GB18030)",
                "big5": "Chinese (Big5)",
                "cp949": "Korean (949)",
            }.items()
        },
    ),
}


def from_link() -> ReadOptions:
    overrides = {
        name: values[chosen][1]
        for name, (_, values) in _OVERRIDES.items()
        if (chosen := link.get(name, link.one_of(values), ""))
    }
    kinds = {name: link.get(name, link.one_of(KINDS), "") for name in link.names("type.")}
    return ReadOptions(
        sheet=link.get("sheet", str, None),
        missing_words=link.get_all("missing_words", tuple, None),
        types=tuple((name.removeprefix("type."), kind) for name, kind in kinds.items() if kind),
        drop_duplicates=link.get("unique", link.flag, False),
        **overrides,
    )


def to_link(options: ReadOptions) -> None:
    for name in _OVERRIDES:
        link.put(name, _chosen(options, name))
    link.put("sheet", options.sheet)
    link.put("missing_words", list(options.missing_words or ()) or None)
    link.put("unique", options.drop_duplicates or None)
    link.forget("type.")
    for name, kind in options.types:
        link.put(f"type.{name}", kind)


def with_type(options: ReadOptions, column: str, kind: str) -> ReadOptions:
    return replace(options, types=(*options.types, (column, kind)))


def show(key: str, options: ReadOptions, change: Callable[[ReadOptions], None]) -> None:
    def override(name: str, label: str, values: dict[str, tuple[str, Any]]) -> None:
        by_title: dict[str, Any] = {_AUTOMATIC: None} | dict(values.values())
        chosen = _chosen(options, name)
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
        for name, (label, values) in _OVERRIDES.items():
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


def _chosen(options: ReadOptions, name: str) -> str | None:
    values = _OVERRIDES[name][1].items()
    return next((key for key, (_, value) in values if value == getattr(options, name)), None)
