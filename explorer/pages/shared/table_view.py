"""Rows of a table on the page."""

import pandas as pd

from explorer.pages.parts import Element, Parts, caption, titled

MOST_ROWS, MOST_CELLS = 1000, 20_000


def show(rows: pd.DataFrame, total: int, height: int = 280) -> Parts:
    """The first of `total` rows, numbered from 1 as everywhere else."""
    shown = rows.head(min(MOST_ROWS, MOST_CELLS // rows.shape[1])).copy()  # a view would hold all
    # A category column would send all of its categories to the browser, used or not.
    shown = shown.astype(dict.fromkeys(shown.select_dtypes("category"), "string"))
    for name, moments in shown.select_dtypes("datetime").items():
        if moments.dt.normalize().equals(moments):
            shown[name] = moments.dt.date
    shown = shown.rename(columns=titled(shown.columns)).set_axis(shown.index + 1)
    table = Element(
        "dataframe", shown, {"height": min(height, 31 * len(shown) + 33), "placeholder": ""}
    )
    return table, caption(f"The first {len(shown):,} of {total:,} rows." * (len(shown) < total))
