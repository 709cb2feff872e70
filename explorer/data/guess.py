"""First guesses about a table: its target, its task and the columns to leave out."""

import re

import numpy as np
import pandas as pd

from explorer.data.dataset import Task
from explorer.data.kinds import column_kind
from explorer.data.limits import LIMITS

# Names that people give to what they predict, the surest first.
_TARGET_WORDS = (
    {"target", "label", "outcome"},
    {"survived", "churn", "exited", "attrition", "diagnosis", "species", "play", "fraud"},
    {"class", "y"},
    {"price", "salary", "mpg", "quality", "yield", "sales", "charges"},
)
_TRAIT_WORDS = {"sex", "gender"}  # two classes in an outer column, yet seldom the target
_ID_WORDS = {"id", "uuid", "key", "index", "idx", "rownames", "unnamed"}
_YES_AND_NO = ({"yes", "no"}, {"y", "n"}, {"true", "false"}, {"0", "1"})

_FEW_CLASSES = 12
_FEW_ROWS = 10  # below this, every value being different says nothing
_SAMPLE_ROWS = 20_000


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


def guess_target(table: pd.DataFrame) -> str:
    """A column named like a target, else the likelier of the first and the last."""
    sample = _sample(table)
    unusable = _unusable(table)
    names = [name for name in table if name not in unusable and _can_be_target(sample[name])]
    if not names:
        return table.columns[-1]
    first, last = names[0], names[-1]
    if outputs := [name for name in _numbered_targets(table) if name in names]:
        return outputs[0]
    if named := _named_target(names):
        # "MonthlyCharges ... Churn": a closing yes/no column outranks a mere amount.
        amount = guess_task(sample[named]) == "regression"
        return last if amount and _is_yes_no(sample[last]) else named
    if table.columns[-1] in unusable and table.columns[0] == first and _is_name(table.iloc[:, -1]):
        return first  # a table that ends with the rows' names is laid out target first
    return max(last, first, key=lambda name: _likeness_to_classes(sample[name], name == last))


def exclusions(table: pd.DataFrame) -> dict[str, str]:
    """The columns that start out unused, each with its reason."""
    return _unusable(table) | dict.fromkeys(_numbered_targets(table), "one of several targets")


def _numbered_targets(table: pd.DataFrame) -> list[str]:
    """Y1 and Y2 in a table of X1 to X8, but not in one of x1, y1, x2, y2."""
    inputs = [name for name in table if re.fullmatch(r"[xX]\d+", name)]
    outputs = [name for name in table if re.fullmatch(r"[yY]\d+", name)]
    return outputs if len(inputs) > len(outputs) > 1 else []


def _sample(table: pd.DataFrame) -> pd.DataFrame:
    return table.sample(_SAMPLE_ROWS, random_state=0) if len(table) > _SAMPLE_ROWS else table


def _words(name: object) -> list[str]:
    """The words of a name in any style: "customerID" gives customer and id."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", str(name))]


def _can_be_target(column: pd.Series) -> bool:
    kind = column_kind(column)
    return kind == "number" or (kind == "category" and column.nunique() <= LIMITS.classes)


def _named_target(names: list[str]) -> str | None:
    for words in _TARGET_WORDS:
        for name in names:
            parts = _words(name)
            # Amid the features, "work class" and even "class" are features too.
            outer = name in (names[0], names[-1])
            alone = len(parts) == 1 and parts[0] not in ("class", "y")
            if words.intersection(parts) and (alone or outer):
                return name
    return None


def _is_yes_no(column: pd.Series) -> bool:
    values = column.dropna().unique()
    return len(values) == 2 and {str(v).lower().removesuffix(".0") for v in values} in _YES_AND_NO


def _likeness_to_classes(column: pd.Series, is_last: bool) -> int:
    if guess_task(column) == "regression" or _TRAIT_WORDS.intersection(_words(column.name)):
        return 0
    if column_kind(column) == "number":
        # Small whole numbers up front are more often a group or a count than the answer.
        return 3 if is_last and _is_yes_no(column) else int(is_last)
    classes = column.nunique()
    if classes > _FEW_CLASSES:
        return 2 if is_last else 0
    return 3 if classes == 2 else 2


def _unusable(table: pd.DataFrame) -> dict[str, str]:
    reasons = {}
    for position, (name, column) in enumerate(table.items()):
        if _is_constant(column):
            reasons[name] = "constant: the same in every row"
        elif column_kind(column) == "category" and _is_name(column):
            texts = column.dropna().head(200).astype(str)
            wordy = texts.str.count(" ").mean() >= 1.5
            what = "free text" if wordy else "identifier"
            reasons[name] = f"{what}: few rows share a value"
        elif column_kind(column) == "number":
            # With one feature and a target, a count of 1, 2, 3 is that feature.
            leading = position == 0 and table.shape[1] > 2 and len(table) >= _FEW_ROWS
            if reason := _numbering(column, leading):
                reasons[name] = reason
    return reasons


def _is_constant(column: pd.Series) -> bool:
    # A gap counts as a value: a tick-box column of "x" and blanks can split.
    return all(part.nunique(dropna=False) <= 1 for part in (column.head(100), column))


def _is_name(column: pd.Series) -> bool:
    """Whether a text column tells rows apart rather than grouping them."""
    if column_kind(column) != "category":
        return False
    present, distinct = column.count(), column.nunique()
    if present < _FEW_ROWS:
        return distinct == len(column) and bool({"name", *_ID_WORDS} & {*_words(column.name)})
    return distinct > 0.9 * present or distinct > max(100, min(0.2 * present, 1000))


def _numbering(column: pd.Series, leading: bool) -> str | None:
    words = _words(column.name)
    named = bool(words) and (words[0] in ("id", "unnamed") or words[-1] in _ID_WORDS)
    if not (named or leading) or column.hasnans or (column % 1 != 0).any():
        return None
    if column.iloc[0] in (0, 1) and (column.diff().iloc[1:] == 1).all():
        return "row number"
    # "Body mass index" may be whole and all different in a small table; an index is not wordy.
    if named and (words[-1] != "index" or len(words) == 1):
        return "identifier: few rows share a value" if _mostly_unique(column) else None
    if words == ["column"] and _mostly_unique(column):  # no name: only the values can tell
        if column.is_monotonic_increasing and column.iloc[0] < 100:
            return "row number"
        if column.median() >= 100_000:
            return "identifier: few rows share a value"
    return None


def _mostly_unique(column: pd.Series) -> bool:
    return column.nunique() > 0.9 * len(column)
