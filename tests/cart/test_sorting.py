import numpy as np
import pytest

from explorer.cart.engine.sorting import MISSING, rank_of, row_of, sort_columns

LARGEST = np.finfo(float).max
NEIGHBOURS = 1 + np.arange(300) * 2.0**-52
POOLS = {
    "zeros": [0.0, -0.0, 5e-324, -5e-324, 1e-310],
    "extremes": [LARGEST, -LARGEST, np.nextafter(LARGEST, 0), 1, -1, np.nan],
    "both kinds of NaN": [np.nan, -np.nan, 2.0, -2.0],
    "all missing": [np.nan],
    "constant": [3.3],
    "neighbours": NEIGHBOURS,
    "negative neighbours and gaps": [*-NEIGHBOURS, *[np.nan] * 30],
    "large integers": 2.0**52 + np.arange(50),
    "small integers": np.arange(-5.0, 17),
    "spread": np.random.default_rng(0).normal(size=1000) * 10.0 ** np.arange(-250, 250, 0.5),
}


@pytest.mark.parametrize("pool", POOLS.values(), ids=POOLS)
@pytest.mark.parametrize("n_rows", [1, 2, 3, 255, 256, 257, 3000])
def test_rows_rise_and_equal_values_share_a_rank(pool, n_rows):
    columns = np.random.default_rng(n_rows).choice(pool, (3, n_rows))
    columns[2].sort()
    for values, entries in zip(columns, sort_columns(columns.T, np.zeros(3, int)), strict=True):
        rows, ranks = row_of(entries), rank_of(entries)
        assert rows.tolist() == np.argsort(values, kind="stable").tolist()
        present = ~np.isnan(values[rows])
        assert (ranks[~present] == MISSING).all()
        assert ranks[present].tolist() == np.unique_inverse(values[rows][present])[1].tolist()


def test_a_category_is_ranked_by_its_code():
    columns = np.array([[7, np.nan, 0, 7, 3]])
    assert rank_of(sort_columns(columns.T, np.array([8]))).tolist() == [[0, 3, 7, 7, MISSING]]
