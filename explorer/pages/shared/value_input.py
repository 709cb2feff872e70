"""A control for one value of one feature, kept in the link."""

import datetime
import math
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from explorer.analysis.prepared import decode
from explorer.cart.features import UNSEEN, Feature
from explorer.choices import Changes, between
from explorer.data.column_format import ColumnFormat
from explorer.pages import parts
from explorer.text.phrases import quoted, shorten
from explorer.visit.context import Context
from explorer.visit.visit import Action, Visit


def read(context: Context, prefix: str) -> dict[int, float]:
    """The values that the link gives as `<prefix><feature>`. An empty one is missing."""
    named = set(context.choices.names(prefix))
    values = {
        index: context.choices.get(name, _parser(feature))
        for index, feature in enumerate(context.prepared.features)
        if (name := prefix + feature.name) in named
    }
    return {index: value for index, value in values.items() if value is not None}


def show(
    context: Context, prefix: str, index: int, value: float, also: Changes | None = None
) -> parts.Field:
    """A change `also` makes these."""
    feature = context.prepared.features[index]
    column, name = context.table.reading.formats[feature.name], prefix + feature.name
    key, label = f"{prefix}{index}.{feature.kind}", shorten(feature.name)

    def setting(text: str | None) -> Changes:
        return {**(also or {}), name: text or ""}

    if feature.kind == "category":
        titles = parts.titled(map(str, feature.categories))
        chosen = None if value == UNSEEN or math.isnan(value) else str(decode(value, feature))
        gap = "a new category" if value == UNSEEN else "missing"
        return parts.select(
            key, label, titles, chosen, setting, placeholder=gap, width=156, index=None
        )
    current = "" if math.isnan(value) else column.written(value)

    def write(typed: str) -> Action:
        if not (text := typed.strip()):
            return setting("")
        if not math.isfinite(read := column.value_of(text)):
            like = f" Write it like {quoted(current)}." * bool(current)
            notice = f"{quoted(text)} cannot be read as a {column.kind}.{like}"
            return partial(Visit.tell, notice=notice)
        # A link has one style, whatever the file's.
        is_gap = read in column.missing_numbers
        return setting("" if is_gap else ColumnFormat(column.kind).written(read))

    return parts.text_box(key, label, current, write, placeholder="missing", width=156)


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
        return between(-1e308)(text)

    return parse
