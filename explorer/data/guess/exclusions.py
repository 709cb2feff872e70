"""The columns that start out unused, because a tree can learn nothing general from them."""

import re

import pandas as pd

from explorer.data.kinds import column_kind

ID_WORDS = {"id", "uuid", "key", "index", "idx", "rownames", "unnamed"}
SERIAL_WORDS = {"number", "num", "no", "nr", "code"}
_FEW_ROWS = 10  # below this, every value being different says nothing
_IDENTIFIER = "identifier: few rows share a value"


def exclusions(table: pd.DataFrame) -> dict[str, str]:
    """The columns that start out unused, each with its reason."""
    return unusable(table) | dict.fromkeys(numbered_targets(table), "one of several targets")


def unusable(table: pd.DataFrame) -> dict[str, str]:
    reasons = {}
    # With one feature and a target, a count of 1, 2, 3 or a time is that feature.
    spare = table.shape[1] > 2 and len(table) >= _FEW_ROWS
    if spare and _is_saved_index(table):
        reasons[table.columns[0]] = "row number"
    for position, (name, column) in enumerate(table.items()):
        if reason := _reason(column, spare, leading=spare and position == 0):
            reasons[name] = reason
    return reasons


def numbered_targets(table: pd.DataFrame) -> list[str]:
    """Y1 and Y2 in a table of X1 to X8, but not in one of x1, y1, x2, y2."""
    inputs = [name for name in table if re.fullmatch(r"[xX]\d+", name)]
    outputs = [name for name in table if re.fullmatch(r"[yY]\d+", name)]
    return outputs if len(inputs) > len(outputs) > 1 else []


def name_words(name: object) -> list[str]:
    """The words of a name in any style: "customerID" gives customer and id."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", str(name))]


def names_rows(column: pd.Series) -> bool:
    """Whether a text column tells rows apart rather than grouping them."""
    if column_kind(column) != "category":
        return False
    present, distinct = column.count(), column.nunique()
    if present < _FEW_ROWS:
        return distinct == len(column) and bool({"name", *ID_WORDS} & {*name_words(column.name)})
    return distinct > 0.9 * present or distinct > max(100, min(0.2 * present, 1000))


def _reason(column: pd.Series, spare: bool, leading: bool) -> str | None:
    # A gap counts as a value: a tick-box column of "x" and blanks can split.
    if all(part.nunique(dropna=False) <= 1 for part in (column.head(100), column)):
        return "constant: the same in every row"
    if names_rows(column):
        wordy = column.dropna().head(200).astype(str).str.count(" ").mean() >= 1.5
        return "free text: few rows share a value" if wordy else _IDENTIFIER
    if column_kind(column) == "number":
        return _numbering(column.dropna(), leading)
    if column_kind(column) == "date" and spare and _is_timestamp(column.dropna()):
        return "timestamp: when the row was recorded"
    return None


def _is_saved_index(table: pd.DataFrame) -> bool:
    """pandas and R save row numbers, in any order, as a first column that alone has no name."""
    first = table.iloc[:, 0]
    alone_unnamed = table.columns[0] == "column 1" and table.columns[1] != "column 2"
    return alone_unnamed and pd.api.types.is_integer_dtype(first) and first.is_unique


def _is_timestamp(moments: pd.Series) -> bool:
    """Answers to a form come at any moment. Measurements are taken at round times or even steps.

    Excel drops the seconds when it saves a form's CSV file again.
    """
    first = moments.head(1000)
    at_even_steps = first.sort_values().diff().nunique() <= max(2, len(first) / 10)
    at_odd_minutes = (first.dt.minute % 5 != 0).mean() > 0.5 and not at_even_steps
    return ((first.dt.second != 0).mean() > 0.5 or at_odd_minutes) and _mostly_unique(moments)


def _numbering(numbers: pd.Series, leading: bool) -> str | None:
    words = name_words(numbers.name) or [""]
    identifier = words[0] in ("id", "unnamed") or words[-1] in ID_WORDS
    serial = words[-1] in SERIAL_WORDS or str(numbers.name).endswith("#")
    if not (identifier or serial or leading) or len(numbers) < 2 or (numbers % 1 != 0).any():
        return None
    counts_up = numbers.iloc[0] in (0, 1) and (numbers.diff().iloc[1:] == 1).all()
    if counts_up and (identifier or len(numbers) >= _FEW_ROWS or words == ["column"]):
        return "row number"
    if not _mostly_unique(numbers):
        return None
    # "Body mass index" may be whole and all different in a small table; an index is not wordy.
    if identifier and (words[-1] != "index" or len(words) == 1):
        return _IDENTIFIER
    # "Number" may mean a count, but counts repeat.
    if serial and len(numbers) >= _FEW_ROWS and numbers.is_unique:
        return _IDENTIFIER if numbers.is_monotonic_increasing or len(numbers) >= 30 else None
    if words == ["column"]:  # no name: only the values can tell
        if numbers.is_monotonic_increasing and numbers.iloc[0] < 100:
            return "row number"
        if numbers.median() >= 100_000:
            return _IDENTIFIER
    return None


def _mostly_unique(column: pd.Series) -> bool:
    return column.nunique() > 0.9 * len(column)
