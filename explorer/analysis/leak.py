"""Find a feature that gives the answer away, as one recorded after the outcome does.

A strong feature still makes some mistakes. A leak makes next to none, or is filled in for one
outcome only, like the lifeboat of a Titanic passenger.
"""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from explorer.analysis.prepared import PreparedTable
from explorer.cart.features import Sample
from explorer.cart.learn import Settings, learn
from explorer.text.phrases import quoted

# The share of guessing's mistakes that a leak still makes, by its values or by its gaps alone.
_BY_VALUES, _BY_GAPS = 0.01, 0.1
_RANK_CORRELATION = 0.995
_CANDIDATES, _MOST_PAIRED = 5, 12
_FEWEST_ROWS, _FEWEST_MISTAKES, _ROWS_PER_CATEGORY = 20, 10, 5  # with fewer, luck could do it


@dataclass(frozen=True)
class Leak:
    features: tuple[str, ...]  # one, or two that tell it together
    evidence: str  # a sentence


def find_leak(prepared: PreparedTable) -> Leak | None:
    """Looks at a few thousand training rows at most. A table's only feature is never a leak."""
    if len(prepared.features) < 2 or len(prepared.glimpse) < _FEWEST_ROWS:
        return None
    sample = prepared.sample.take(prepared.glimpse)
    if prepared.regression:
        return _copy_of_number(sample, prepared.target)
    return _copy_of_classes(sample, prepared.target)


def _copy_of_classes(sample: Sample, target: str) -> Leak | None:
    guessing = _mistakes(np.zeros(len(sample.y)), sample.y)
    if guessing < _FEWEST_MISTAKES:
        return None
    if leak := _told_by_gaps(sample, target, guessing):
        return leak
    deep_enough = Settings(max_depth=sample.n_stats)  # to set every class apart
    for index in learn(sample, deep_enough).features_used()[:_CANDIDATES]:
        alone = replace(sample, X=sample.X[:, [index]], features=(sample.features[index],))
        if sample.features[index].kind == "category":
            groups, most = alone.X[:, 0], len(sample.y) // _ROWS_PER_CATEGORY
        else:
            groups, most = learn(alone, deep_enough).apply(alone.X), 2 * sample.n_stats
        if len(np.unique(groups)) <= most and _mistakes(groups, sample.y) <= _BY_VALUES * guessing:
            evidence = f"It alone tells {quoted(target)} with next to no mistakes."
            return Leak((sample.features[index].name,), evidence)
    return None


def _told_by_gaps(sample: Sample, target: str, guessing: int) -> Leak | None:
    gaps = np.isnan(sample.X)
    alone = {i: _mistakes(gaps[:, i], sample.y) for i in np.flatnonzero(gaps.any(axis=0)).tolist()}
    likeliest = sorted(alone, key=alone.__getitem__)[:_MOST_PAIRED]
    for columns in [*combinations(likeliest, 1), *combinations(sorted(likeliest), 2)]:
        if _mistakes(gaps[:, columns] @ [1, 2][: len(columns)], sample.y) <= _BY_GAPS * guessing:
            what = "Whether it is" if len(columns) == 1 else "Which of them is"
            names = tuple(sample.features[index].name for index in columns)
            return Leak(names, f"{what} filled in nearly always tells {quoted(target)}.")
    return None


def _mistakes(groups: np.ndarray, y: np.ndarray) -> int:
    """How many rows are wrong if each group answers its commonest class."""
    _, codes = np.unique(groups, return_inverse=True)
    counts = np.zeros((codes.max() + 1, y.max() + 1), int)
    np.add.at(counts, (codes, y), 1)
    return int(len(y) - counts.max(axis=1).sum())


def _copy_of_number(sample: Sample, target: str) -> Leak | None:
    """The target in another unit, or on another scale, puts the rows in the same order."""
    for index in learn(sample, Settings(2, criterion="squared_error")).features_used():
        pair = pd.DataFrame({"x": sample.X[:, index], "y": sample.y})
        correlation = pair.corr("spearman", min_periods=max(_FEWEST_ROWS, len(pair) // 2))
        if sample.features[index].kind == "number" and abs(correlation.x.y) >= _RANK_CORRELATION:
            evidence = f"It follows {quoted(target)} almost exactly."
            return Leak((sample.features[index].name,), evidence)
    return None
