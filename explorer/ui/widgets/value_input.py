"""A control for one value of one feature, kept in the link."""

import datetime
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from explorer.analysis.prepared import decode
from explorer.cart.features import UNSEEN, Feature
from explorer.text import words
from explorer.text.escape import for_markdown
from explorer.text.phrases import shorten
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
    prefix: str, index: int, feature: Feature, value: float, also: dict[str, Any] | None = None
) -> None:
    """A change `also` writes these names into the link."""
    is_new = feature.kind == "category" and value == UNSEEN
    current = None if is_new else decode(value, feature)
    widget: Callable[..., Any]
    options: dict[str, Any]
    if feature.kind == "category":
        titles = controls.titled(map(str, feature.categories))
        widget, current = st.selectbox, None if current is None else str(current)
        options = controls.listing(titles) | {"index": None}
    elif feature.kind == "date":
        widget, current = st.text_input, "" if current is None else words.date(value)
        options = {"help": "Year, month and day, as in 2024-01-31."}
    else:
        widget = st.number_input
        options = {"value": None, "format": "%.10g", "step": _step(value)}

    # Streamlit keeps `write` for the whole visit, and a table's feature holds its column.
    plain = Feature(**{name: getattr(feature, name) for name in Feature.__dataclass_fields__})

    def write(typed: Any) -> None:
        text = "" if typed is None else str(typed)
        try:
            _parser(plain)(text)
        except ValueError:
            st.toast(f"That is not a {plain.kind}, so the value stays as it was.")
        else:
            for name, written in {**(also or {}), prefix + plain.name: text}.items():
                link.put(name, written)

    controls.bound(
        widget,
        f"{prefix}{index}.{feature.kind}",
        for_markdown(shorten(feature.name)),
        current,
        write,
        placeholder="a new category" if is_new else "missing",
        width=156,
        **options,
    )


def _step(value: float) -> float:
    return 10.0 ** (np.floor(np.log10(abs(value))) - 1) if abs(value) > 1e-9 else 1.0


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
