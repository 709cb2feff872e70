"""Does the tree still hold? Each leaf on new rows, against what it was."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from explorer.analysis.prepared import Fit
from explorer.analysis.scoring.leaves import outcomes, worth_of_a_row
from explorer.analysis.scoring.standing import scored_rows

FALSE_ALARMS = 0.05  # the chance that any leaf is named, if nothing has changed


def drift_table(fit: Fit, positive: int, leaves: np.ndarray, y: np.ndarray) -> pd.DataFrame:
    """For new rows in these `leaves`, with these true answers. It is indexed as `leaf_table` is.

    What a leaf was is read from the test rows, as its training rows flatter it.
    """
    prepared, rows = fit.prepared, scored_rows(fit)[0]
    index = np.flatnonzero(~fit.tree.is_inner)
    sides = (fit.leaves[rows], prepared.sample.y[rows]), (leaves, y)
    then, now = (
        pd.Series(outcomes(fit, positive, answers))
        .groupby(reached)
        .agg(["size", "mean", "std"])
        .reindex(index)
        .fillna({"size": 0})
        for reached, answers in sides
    )
    worth = worth_of_a_row(fit, positive, rows)  # new rows are taken to go together as these do
    n_then, n_now = then["size"] * worth, now["size"] * worth
    if prepared.regression:
        summaries = [
            each.to_numpy()
            for side, n in ((then, n_then), (now, n_now))
            for each in (side["mean"], side["std"], n.where(n > 1))
        ]
        with np.errstate(all="ignore"):
            rate_chance = stats.ttest_ind_from_stats(*summaries, equal_var=False).pvalue
    else:
        rate_chance = _chance(n_then * then["mean"], n_then, n_now * now["mean"], n_now)
    units = prepared.independent(rows)  # a group mostly goes to one leaf, whatever its answers
    per_row = 1.0 if units is None else len(np.unique(units)) / len(rows)
    in_then, in_now = then["size"] * per_row, now["size"] * per_row
    share_chance = _chance(in_then, in_then.sum(), in_now, in_now.sum())
    limit = FALSE_ALARMS / (2 * len(index))
    columns = {
        "share": then["size"] / len(rows),
        "new_share": now["size"] / len(leaves),
        "old_rate": then["mean"],
        "new_rate": now["mean"],
        "share_moved": share_chance < limit,
        "rate_moved": rate_chance < limit,
    }
    return pd.DataFrame(columns, index)


def _chance(hits: pd.Series, rows: Any, new_hits: pd.Series, new_rows: Any) -> np.ndarray:
    """Of two rates this far apart, if they are really one: Fisher's exact test, doubled."""
    a, n, b, m = (np.nan_to_num(np.round(each)) for each in (hits, rows, new_hits, new_rows))
    drawn = n + m, a + b, n
    return 2 * np.minimum(stats.hypergeom.cdf(a, *drawn), stats.hypergeom.sf(a - 1, *drawn))
