"""Guess which column is the target, and whether it holds classes or amounts."""

import math

import numpy as np
import pandas as pd

from explorer.data.dataset import Task
from explorer.data.guess.exclusions import name_words, names_rows, numbered_targets, unusable
from explorer.data.kinds import column_kind
from explorer.data.limits import LIMITS

# Names that people give to what they predict, the surest first.
_ROLES = {"target", "label", "outcome"}
_EVENTS = {"survived", "churn", "exited", "attrition", "diagnosis", "species", "play", "fraud"}
_AMBIGUOUS = {"class", "y"}  # also a ticket's class, or a coordinate
_AMOUNTS = {"price", "salary", "mpg", "quality", "yield", "sales", "charges"}
_TRAITS = {"sex", "gender"}  # two classes in an outer column, yet seldom the target
_YES_AND_NO = ({"yes", "no"}, {"y", "n"}, {"true", "false"}, {"0", "1"})

_FEW_CLASSES = 12
_SAMPLE_ROWS, _MOST_COMPARED = 20_000, 30
_CHANCE, _BEYOND_DOUBT = 3, 6  # standard deviations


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


def guess_target(table: pd.DataFrame, declared: str | None = None) -> str:
    """The target that the file declares, else a column named like one, else by the layout."""
    if declared in table:
        return str(declared)
    sample = table.sample(_SAMPLE_ROWS, random_state=0) if len(table) > _SAMPLE_ROWS else table
    left_out = unusable(table)
    names = [name for name in table if name not in left_out and _can_be_target(sample[name])]
    if not names:
        return table.columns[-1]
    if outputs := [name for name in numbered_targets(table) if name in names]:
        return outputs[0]
    if named := _named_target(names):
        # "MonthlyCharges ... Churn": a closing yes/no column outranks a mere amount.
        amount = guess_task(sample[named]) == "regression"
        return names[-1] if amount and _is_yes_no(sample[names[-1]]) else named
    # A form often closes with a box for comments, which few fill in.
    names = [name for name in names if sample[name].notna().mean() >= 0.5] or names
    if table.columns[0] == names[0] and names_rows(table.iloc[:, -1]):
        return names[0]  # a table that ends with the rows' names is laid out target first
    return _first_response(sample[names]) or _outer_target(sample[names])


def _can_be_target(column: pd.Series) -> bool:
    kind = column_kind(column)
    return kind == "number" or (kind == "category" and column.nunique() <= LIMITS.classes)


def _named_target(names: list[str]) -> str | None:
    for words in (_ROLES, _EVENTS, _AMBIGUOUS, _AMOUNTS):
        for name in names:
            parts = name_words(name)
            alone, first, last = len(parts) == 1, name == names[0], name == names[-1]
            # "Building class" is a kind of building, unless it closes the table.
            placed = last or ((alone and first) if words is _AMBIGUOUS else (alone or first))
            if placed and words.intersection(parts):
                return name
    return None


def _first_response(table: pd.DataFrame) -> str | None:
    """An experiment lists its factors, one row for each combination, then what it measured."""
    is_factor = [guess_task(column) == "classification" for _, column in table.items()]
    count = sum(is_factor)
    if not 3 <= count < len(is_factor) or not all(is_factor[:count]):
        return None
    factors = table.iloc[:, :count]
    crossed = math.prod(factors.nunique().tolist()) <= 1.5 * len(table)
    return table.columns[count] if crossed and not factors.duplicated().any() else None


def _outer_target(table: pd.DataFrame) -> str:
    """The likelier of the first and the last column, unless the data speaks against it."""
    first, last = table.columns[0], table.columns[-1]
    outer = sorted([last, first], key=lambda name: -_likeness(table[name], name == last))
    if guess_task(table[outer[0]]) == "regression" or _is_yes_no(table[outer[0]]):
        return outer[0]
    # A target depends on some other column. Classes that depend on none are just a grouping.
    inner = table.columns[1:-1][:_MOST_COMPARED]
    groups = {name: _groups(table[name]) for name in [*outer, *inner]}

    def dependence(name: str) -> float:
        others = (codes for other, codes in groups.items() if other != name)
        return max((_association(groups[name], codes) for codes in others), default=0)

    if dependence(outer[0]) > _CHANCE:
        return outer[0]
    rivals = [name for name in inner if table[name].nunique() == 2 and not _is_trait(name)]
    rivals = [last, *rivals] if outer[0] == first else rivals
    return next((name for name in rivals if dependence(name) > _BEYOND_DOUBT), outer[0])


def _likeness(column: pd.Series, is_last: bool) -> int:
    """How much an outer column looks like a target. The last wins a tie."""
    if _is_trait(column.name):
        return 0
    if guess_task(column) == "regression":
        return 2 if is_last else 0
    if column_kind(column) == "number":
        # Small whole numbers up front are more often a group or a count than the answer.
        return 3 if is_last and _is_yes_no(column) else int(is_last)
    classes = column.nunique()
    if classes > _FEW_CLASSES:
        return 2 if is_last else 0
    return 3 if classes == 2 else 2


def _is_trait(name: object) -> bool:
    return bool(_TRAITS.intersection(name_words(name)))


def _is_yes_no(column: pd.Series) -> bool:
    values = column.dropna().unique()
    return len(values) == 2 and {str(v).lower().removesuffix(".0") for v in values} in _YES_AND_NO


def _groups(column: pd.Series) -> np.ndarray:
    """Each row's class or quartile, numbered from 0. The gaps are one more group."""
    if guess_task(column) == "regression":
        column = np.ceil(4 * column.rank(pct=True))
    return pd.factorize(column, use_na_sentinel=False)[0]


def _association(one: np.ndarray, other: np.ndarray) -> float:
    """How many standard deviations Pearson's chi-squared lies above what chance gives."""
    expected = np.outer(np.bincount(one), np.bincount(other)) / len(one)
    height, width = expected.shape
    observed = np.bincount(one * width + other, minlength=expected.size).reshape(height, width)
    freedom = max(1, (height - 1) * (width - 1))
    return (((observed - expected) ** 2 / expected).sum() - freedom) / math.sqrt(2 * freedom)
