"""The three kinds of column."""

from typing import Literal

import pandas as pd

Kind = Literal["number", "category", "date"]


def column_kind(series: pd.Series) -> Kind:
    if pd.api.types.is_datetime64_any_dtype(series):
        return "date"
    if pd.api.types.is_numeric_dtype(series) and not pd.api.types.is_bool_dtype(series):
        return "number"
    return "category"
