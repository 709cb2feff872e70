"""A control for one value of one feature, kept in the link."""

import datetime
import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from explorer.analysis.prepared import decode
from explorer.cart.features import UNSEEN, Feature
from explorer.data.column_format import ColumnFormat
from explorer.text.escape import for_markdown
from explorer.text.phrases import quoted, shorten
from explorer.ui.state import link
from explorer.ui.widgets import controls


def read(prefix: str, features: tuple[Feature, ...]) -> dict[int, float]:
    """The values that the link gives as `<prefix><feature>`. An empty one is missing."""
    named = set(link.names(prefix))
    values = {
        index: link.get(name, _parser(feature), None)
        for index, feature in enumerate(features)
        if (name := prefix + feature.name) in named
    }
    return {index: value for index, value in values.items() if value is not None}


def show(
    prefix: str,
    index: int,
    feature: Feature,
    column: ColumnFormat,
    value: float,
    also: dict[str, Any] | None = None,
) -> None:
    """A change `also` writes these names into the link."""
    name, is_new = feature.name, feature.kind == "category" and value == UNSEEN
    widget: Callable[..., Any]
    if feature.kind == "category":
        titles = controls.titled(map(str, feature.categories))
        widget, options = st.selectbox, controls.listing(titles) | {"index": None}
        current = None if is_new or math.isnan(value) else str(decode(value, feature))
    else:
        widget, options = st.text_input, {}
        current = "" if math.isnan(value) else column.written(value)
    # Streamlit keeps `write` for the whole visit, so it must not hold the table's categories.
    style = replace(column, categories=None)

    def write(typed: str | None) -> None:
        text = typed or ""
        if style.kind != "category" and (text := text.strip()):
            if not math.isfinite(read := style.value_of(text)):
                like = f" Write it like {quoted(current)}." * bool(current)
                st.toast(for_markdown(f"{quoted(text)} cannot be read as a {style.kind}.{like}"))
                return
            # A link has one style, whatever the file's.
            is_gap = read in style.missing_numbers
            text = "" if is_gap else ColumnFormat(style.kind).written(read)
        for key, written in {**(also or {}), prefix + name: text}.items():
            link.put(key, written)

    controls.bound(
        widget,
        f"{prefix}{index}.{feature.kind}",
        for_markdown(shorten(name)),
        current,
        write,
        placeholder="a new category" if is_new else "missing",
        width=156,
        **options,
    )


def _parser(feature: Feature) -> Callable[[str], float | None]:
    def parse(text: str) -> float:
        if text == "":
            return np.nan
        if feature.kind == "category":
            return float([*map(str, feature.categories)].index(text))
        if feature.kind == "date":
            return float(
                feature.encode(pd.Series([datetime.datetime.fromisoformat(text.strip())]))[0]
            )
        return link.between(-1e308)(text)

    return parse
