"""Find a feature that gives the answer away, as one recorded after the outcome does.

A strong feature still makes some mistakes. A leak makes next to none, or is filled in for one
outcome only, like the lifeboat of a Titanic passenger.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from explorer.analysis.prepared import PreparedTable
from explorer.cart.features import Sample
from explorer.cart.learn import Settings, learn
from explorer.text.phrases import quoted

# The share of guessing's mistakes that a leak still makes, by its values or by its gaps alone.
_BY_VALUES, _BY_GAPS = 0.01, 0.1
_RANK_CORRELATION = 0.995
_CANDIDATES = 5
_FEWEST_ROWS, _FEWEST_MISTAKES, _ROWS_PER_CATEGORY = 20, 10, 5  # with fewer, luck could do it


@dataclass(frozen=True)
class Leak:
    feature: str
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
    for index, feature in enumerate(sample.features):
        gaps = np.isnan(sample.X[:, index])
        if gaps.any() and _mistakes(gaps, sample.y) <= _BY_GAPS * guessing:
            evidence = f"Whether it is filled in nearly always tells {quoted(target)}."
            return Leak(feature.name, evidence)
    deep_enough = Settings(max_depth=sample.n_stats)  # to set every class apart
    for index in learn(sample, deep_enough).features_used()[:_CANDIDATES]:
        alone = replace(sample, X=sample.X[:, [index]], features=(sample.features[index],))
        if sample.features[index].kind == "category":
            groups, most = alone.X[:, 0], len(sample.y) // _ROWS_PER_CATEGORY
        else:
            groups, most = learn(alone, deep_enough).apply(alone.X), 2 * sample.n_stats
        if len(np.unique(groups)) <= most and _mistakes(groups, sample.y) <= _BY_VALUES * guessing:
            evidence = f"It alone tells {quoted(target)} with next to no mistakes."
            return Leak(sample.features[index].name, evidence)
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
            return Leak(sample.features[index].name, evidence)
    return None
