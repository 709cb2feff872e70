"""What scikit-learn's tree will take, known before it is fitted. The factors are measured."""

import math
from typing import NamedTuple

from explorer.analysis.prepared import PreparedTable
from explorer.cart.learn import Settings, as_rows
from explorer.compare.encoding import Encoding


class Cost(NamedTuple):
    peak_bytes: int  # errs on the high side
    seconds: float  # on one core; right to within a factor of about three


def estimate(prepared: PreparedTable, settings: Settings) -> Cost:
    encoding, rows = Encoding.best_for(prepared, settings), len(prepared.train)
    indicators = sum(column.kind == "indicator" for column in encoding.columns)
    sorted_columns = len(encoding.columns) - indicators

    # One-hot columns split off one category at a time, which makes long chains.
    levels = min(settings.max_depth or rows, 1.5 * math.log2(rows + 1) + indicators / 8)
    leaves = min(
        2 ** min(levels, 40),
        settings.max_leaf_nodes or rows,
        rows / as_rows(settings.min_samples_leaf, rows) / (1 if prepared.regression else 2),
    )
    if encoding.is_sparse:
        row_bytes, per_indicator = 32 * (sorted_columns + len(encoding.one_hot)), 1e-9
    else:  # native categories are encoded once more, through several copies
        row_bytes, per_indicator = (32 if encoding.native else 8) * len(encoding.columns), 1e-8
    leaf_bytes = 1400 + 64 * prepared.sample.n_stats
    return Cost(
        int(len(prepared.sample.y) * (row_bytes + 64) + leaves * leaf_bytes),
        rows * levels * (sorted_columns * 9e-8 + indicators * per_indicator) + leaves * 1.2e-4,
    )
