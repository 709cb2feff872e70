"""Why this answer? The smallest change to one feature that would give another."""

from collections.abc import Iterator
from decimal import ROUND_FLOOR, Decimal
from typing import NamedTuple

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.analysis.rules import Condition, leaf_rules
from explorer.cart.features import DAY, Feature
from explorer.cart.tree import Node


class Change(NamedTuple):
    size: float  # in standard deviations; a new category or a filled gap counts as one
    feature: int
    value: float  # a value that does it
    leaf: Node


def leaf_of(fit: Fit, row: np.ndarray) -> Node:
    return Node(fit.tree, int(fit.tree.apply(row[None, :])[0]))


def rows_worst_first(fit: Fit) -> np.ndarray:
    """Misclassified rows, or the largest errors, first. Test rows go before training rows."""
    prepared = fit.prepared
    error = np.abs(fit.predicted - prepared.sample.y)
    if not prepared.regression:
        error = 2.0 * (error > 0)
        error[prepared.test] += 1
    return np.argsort(-error, kind="stable")


def smallest_changes(fit: Fit, row: np.ndarray) -> list[Change]:
    """The smallest change of each feature that can alter the answer by itself, least first."""
    leaf, changes = leaf_of(fit, row), []
    for index in sorted({ancestor.question.feature for ancestor, _ in leaf.steps()}):
        others = {other: value for other, value in enumerate(row.tolist()) if other != index}
        column, feature = fit.prepared.training.X[:, index], fit.prepared.features[index]
        now = float(row[index])
        start = float(fit.prepared.typical[index]) if np.isnan(now) else now
        with np.errstate(over="ignore", invalid="ignore"):
            spread = float(np.nanstd(column)) or 1.0
        unit = DAY if feature.kind == "date" else 1
        unit *= not (column[~np.isnan(column)] % unit).any()  # 0 unless all values are whole
        best = None
        for other, rule in leaf_rules(fit.tree, others):
            if other.value != leaf.value:
                for value in _nearest(rule[index], feature, start, unit):
                    measurable = feature.kind != "category" and not np.isnan(value - now)
                    size = abs(value - start) / spread if measurable else 1.0
                    if best is None or size < best.size:
                        best = Change(size, index, value, other)
        if best:
            changes.append(best)
    return sorted(changes, key=lambda change: change.size)


def _nearest(condition: Condition, feature: Feature, start: float, unit: int) -> Iterator[float]:
    """The value closest to `start` that meets the condition, if any does."""
    if condition.among and condition.among.size:
        yield float(condition.among.first(1)[0])
    elif condition.among is None and condition.low < condition.high:
        if start > condition.high:
            yield _just_beyond(condition, -1, unit)
        else:
            yield start if start > condition.low else _just_beyond(condition, 1, unit)
    elif condition.missing and feature.has_missing:
        yield np.nan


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
