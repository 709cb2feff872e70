"""How mixed a group of rows is, from its summed statistics.

For classes the statistics are the count of each class. For a numeric target they are the
moments (n, Σy, Σy²).
"""

import math
from collections.abc import Callable
from functools import cache

import numba
import numpy as np

Impurity = Callable[[np.ndarray], float]


def gini(counts: np.ndarray) -> float:
    """1 − Σ p²: the chance that two rows drawn at random differ in class."""
    n = squares = 0.0
    for count in counts:
        n += count
        squares += count * count
    return 1.0 - squares / (n * n)


def entropy(counts: np.ndarray) -> float:
    """−Σ p log₂ p: the bits needed to name a row's class."""
    n = bits = 0.0
    for count in counts:
        n += count
    for count in counts:
        if count > 0:
            bits -= count / n * math.log2(count / n)
    return bits


def variance(moments: np.ndarray) -> float:
    """Σy²/n − (Σy/n)²: the mean squared error of predicting the mean."""
    return moments[2] / moments[0] - (moments[1] / moments[0]) ** 2


CRITERIA: dict[str, Impurity] = {
    "gini": gini,
    "entropy": entropy,
    "gain_ratio": entropy,
    "squared_error": variance,
}

# The search scores millions of splits, so for these three it keeps one running number per side,
# the tally, in place of calling the function. Any other impurity is called as it is.
GINI, ENTROPY, VARIANCE, CUSTOM = range(4)
SHORTCUTS: dict[Impurity, int] = {gini: GINI, entropy: ENTROPY, variance: VARIANCE}


def entropy_terms(n_rows: int) -> tuple[np.ndarray, float]:
    """c log₂ c for every count c up to `n_rows`, and the unit that it is counted in.

    The terms are whole numbers, so a tally is the same in whatever order rows join it.
    """
    terms = np.arange(n_rows + 1.0)
    terms[1:] *= np.log2(terms[1:])
    unit = 2.0 ** (math.ceil(math.log2(terms[-1] + 1)) - 62)
    terms /= unit
    return np.rint(terms, out=terms).astype(np.int64), unit


@cache
def compile_impurity(impurity: Impurity) -> Impurity:
    """Turn a plain function into a pointer that the compiled search can call."""
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return impurity
    built_in = impurity in SHORTCUTS
    return numba.cfunc("float64(float64[::1])", cache=built_in, error_model="numpy")(impurity)
