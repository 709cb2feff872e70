"""The likeliest targets, to choose from, and whether a column holds classes or amounts."""

import numpy as np
import pandas as pd

from explorer.data.dataset import Task
from explorer.data.guess.exclusions import name_words, numbered_targets, unusable
from explorer.data.kinds import column_kind
from explorer.data.limits import LIMITS

OFFERED = 3
# Points for a word in a column's name.
_WORDS = {
    word: points
    for words, points in (
        ("target label outcome response", 5),
        ("survived churn exited attrition diagnosis species play fraud default result", 4.5),
        ("price salary wage mpg quality yield sales charges", 3.65),
        ("class status y", 2),  # also a ticket's class, or a coordinate
        ("sex gender id", -3),
    )
    for word in words.split()
}
_YES_AND_NO = ({"yes", "no"}, {"y", "n"}, {"true", "false"}, {"0", "1"})
_FEW_CLASSES, _SAMPLE_ROWS = 12, 20_000


def guess_task(column: pd.Series) -> Task:
    """Text, two values, or a few whole numbers that repeat are classes."""
    if column_kind(column) == "category":
        return "classification"
    values = column.dropna()
    distinct = values.unique()
    if len(distinct) > _FEW_CLASSES or column_kind(column) == "date":
        return "regression"
    repeated = len(values) >= 2 * len(distinct)
    whole = bool(np.all(distinct % 1 == 0))
    return "classification" if whole and (repeated or len(distinct) <= 2) else "regression"


def likely_targets(table: pd.DataFrame, declared: str | None = None) -> list[str]:
    """The likeliest first: by name, by place, and by how few values a column has."""
    sample, left_out = table.iloc[:: 1 + len(table) // _SAMPLE_ROWS], unusable(table)
    names = [name for name in table if name not in left_out and _can_be_target(sample[name])]
    filled = [name for name in names if sample[name].notna().mean() >= 0.5] or names
    n_of_two = sum(sample[name].nunique() == 2 for name in filled)
    points = {name: _points(sample[name], filled, n_of_two) for name in reversed(filled)}
    ranked = sorted(points, key=lambda name: -points[name])
    sure = [name for name in (declared, *numbered_targets(table)) if name in table]
    return list(dict.fromkeys([*map(str, sure), *ranked]))[:OFFERED] or [table.columns[-1]]


def _points(column: pd.Series, names: list[str], n_of_two: int) -> float:
    points = max((_WORDS[word] for word in name_words(column.name) if word in _WORDS), default=0.0)
    is_text, n_values = column_kind(column) == "category", column.nunique()
    if column.name == names[-1]:
        points += 2.5
    elif column.name == names[0]:
        points += 2.2 if is_text else 1.5
    elif column.name in (names[1], names[-2]):
        points += 0.6
    if n_values == 2:  # in the middle, it stands out less among others like it
        rivals = 1 if column.name in (names[0], names[-1]) else max(n_of_two / 2, 1)
        points += (1.25 if _is_yes_no(column) else 0.75) / rivals
    elif is_text:
        points += 0.25 if n_values <= _FEW_CLASSES else -0.75
    elif n_values <= 2 * _FEW_CLASSES:  # more often a count or a code than the answer
        points -= 0.75 if column.name == names[0] else 1.25
    return points - 60 * column.isna().mean() ** 3


def _can_be_target(column: pd.Series) -> bool:
    kind = column_kind(column)
    return kind == "number" or (kind == "category" and column.nunique() <= LIMITS.classes)


def _is_yes_no(column: pd.Series) -> bool:
    values = column.dropna().unique()
    return len(values) == 2 and {str(v).lower().removesuffix(".0") for v in values} in _YES_AND_NO
