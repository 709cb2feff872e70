"""Why this answer? The smallest change to one feature that would give another."""

from collections.abc import Iterator
from decimal import ROUND_FLOOR, Decimal
from typing import NamedTuple

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.analysis.rules import ANYTHING, Condition, leaf_rules
from explorer.cart.features import DAY
from explorer.cart.tree import Tree


class Change(NamedTuple):
    size: float  # in standard deviations; a new category or a filled gap counts as one
    feature: int
    value: float  # a value that does it
    answer: float


def smallest_changes(fit: Fit, row: np.ndarray) -> list[Change]:
    """The smallest change of each feature that can alter the answer by itself, least first."""
    tree, changes = fit.tree, []
    answer = tree.predict(row[None, :])[0]
    asked = {node.question.feature for leaf, _ in tree.leaf_shares(row) for node, _ in leaf.steps()}
    for index in sorted(asked):
        values, sizes = _candidates(fit, row, index)
        tried = np.tile(row, (len(values), 1))
        tried[:, index] = values
        answers = tree.predict(tried)
        for at in np.flatnonzero(~np.isclose(answers, answer, rtol=1e-13, atol=0))[:1]:
            changes.append(Change(sizes[at], index, float(values[at]), float(answers[at])))
    return sorted(changes, key=lambda change: change.size)


def _candidates(fit: Fit, row: np.ndarray, index: int) -> tuple[np.ndarray, np.ndarray]:
    """The values of one feature that might alter the answer, and how far off each is, nearest
    first. A gap comes last."""
    column, feature = fit.prepared.training.X[:, index], fit.prepared.features[index]
    known, now = column[~np.isnan(column)], float(row[index])
    if feature.kind == "category":
        values = np.argsort(-np.bincount(known.astype(np.intp), None, len(feature.categories)))
        sizes = np.ones(len(values))
    else:
        start = float(fit.prepared.typical[index]) if np.isnan(now) else now
        unit = DAY if feature.kind == "date" else 1
        unit *= not (known % unit).any()  # 0 unless all values are whole
        spans = [c for c in _conditions_in_reach(fit.tree, row, index) if c.low < c.high]
        values = np.array([_nearest(span, start, unit) for span in spans])
        with np.errstate(over="ignore", invalid="ignore"):
            values = values[np.argsort(np.abs(values - start), kind="stable")]
            sizes = np.nan_to_num(np.abs(values - now) / (np.std(known) or 1.0), nan=1.0)
    if feature.has_missing:
        return np.append(values, np.nan), np.append(sizes, 1.0)
    return values, sizes


def _conditions_in_reach(tree: Tree, row: np.ndarray, index: int) -> Iterator[Condition]:
    """On one feature, those of every leaf that the row could reach by changing it."""
    fixed = {other: value for other, value in enumerate(row.tolist()) if other != index}
    if tree.fractional:  # a gap, or a category that a question has not met, takes every branch
        is_number = [feature.kind != "category" for feature in tree.features]
        fixed = {i: value for i, value in fixed.items() if is_number[i] and not np.isnan(value)}
    return (rule.get(index, ANYTHING) for _, rule in leaf_rules(tree, fixed))


def _nearest(condition: Condition, start: float, unit: int) -> float:
    """The value closest to `start` that meets the condition."""
    if start > condition.high:
        return _just_beyond(condition, -1, unit)
    return start if start > condition.low else _just_beyond(condition, 1, unit)


def _just_beyond(condition: Condition, direction: int, whole: int) -> float:
    """A short number just inside the condition, coming from below (1) or from above (−1)."""
    if whole:
        value = (condition.low // whole + 1 if direction > 0 else condition.high // whole) * whole
        if condition.low < value <= condition.high:
            return value
    edge = Decimal(repr(condition.low if direction > 0 else condition.high))
    for digits in range(4, 18):
        unit = Decimal(1).scaleb(min(edge.adjusted() - digits + 1, 0))
        value = float((edge / unit).to_integral_value(ROUND_FLOOR) * unit + unit * (direction > 0))
        if condition.low < value <= condition.high:
            return value
    return float(np.nextafter(condition.low, np.inf)) if direction > 0 else condition.high
