"""How a table's test rows must be held out for them to be really new."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from explorer.data.guess.exclusions import ID_WORDS, SERIAL_WORDS, name_words
from explorer.data.hold_out import HoldOut, row_hashes
from explorer.data.kinds import column_kind

_SOMEONE = {"customer", "client", "patient", "subject", "user", "participant", "person", "student"}
_SOMEONE |= {"employee", "member", "account", "player", "speaker", "household", "device"}
_TIMES = {"year", "time", "date", "day", "week", "month", "quarter", "period", "t"}
_BIRTH = {"birth", "birthday", "birthdate", "born", "dob"}  # it tells an age, not when a row arose
# The fewest groups: if the name says that they are people, or identifiers, or says nothing.
_OF_SOMEONE, _OF_AN_ID, _UNNAMED = 8, 20, 30
_FEWEST_TIMES, _LEAST_MEMORY = 30, 0.5  # the latter is a correlation with the row before
_FEWEST_COPIES, _MOST_NEAR_COPIES = 0.03, 0.1  # as shares of the rows, and of the copies
_FEWEST_DISTINCT = 20
_MOST_COLUMNS, _MOST_ROWS = 60, 50_000  # that are searched for evidence


def guess_hold_out(table: pd.DataFrame, unused: Collection[str]) -> HoldOut:
    """`unused` are the columns that start out excluded."""
    used = table[[name for name in table if name not in unused]]
    if used.shape[1] and (group := _group_column(table, used)):
        return HoldOut("group", (group,))
    if time := _time_column(table, used):
        return HoldOut("latest", (time,))
    return HoldOut("copies", tuple(used.columns)) if _has_copies(used) else HoldOut()


def _group_column(table: pd.DataFrame, used: pd.DataFrame) -> str | None:
    """Of several, the one with most groups."""
    counts = {}
    for name, column in table.items():
        words = name_words(name) or [""]
        is_id = words[-1] in ID_WORDS - {"index"} or words[0] == "id"  # a UV index repeats too
        is_someone = words[-1] in _SOMEONE or (
            words[-1] in ID_WORDS | SERIAL_WORDS | {"name"} and not _SOMEONE.isdisjoint(words)
        )
        count, filled = column.nunique(), column.count()
        if filled < 0.5 * len(column) or filled < 1.1 * count or not is_label(column):
            continue
        may_be_individuals = count >= _UNNAMED and 1.5 <= filled / count <= 50
        if count >= (_OF_SOMEONE if is_someone else _OF_AN_ID if is_id else np.inf) or (
            may_be_individuals and filled > 0.8 * len(column) and _are_individuals(column, used)
        ):
            counts[name] = count
    return max(counts, key=counts.__getitem__, default=None)


def is_label(column: pd.Series) -> bool:
    kind = column_kind(column)
    return kind == "category" or (kind == "number" and bool((column.dropna() % 1 == 0).all()))


def _are_individuals(groups: pd.Series, used: pd.DataFrame) -> bool:
    """Whether other columns stay the same within a group, though they often differ by chance.

    One such column is enough only if the groups are of a size, as a category has a parent too.
    """
    are_of_a_size = groups.value_counts().value_counts(normalize=True).max() > 0.7
    if column_kind(groups) == "number" and groups.name != used.columns[0]:
        return False  # most numbers that repeat are amounts
    if len(used.columns.drop(groups.name, errors="ignore")) < 2:
        return False  # the other column is the target, so this is the only feature
    codes, traits = pd.factorize(groups)[0], 0
    order = np.argsort(codes, kind="stable")[(codes < 0).sum() :][:_MOST_ROWS]
    is_same_group = np.diff(codes[order]) == 0
    for name in used.columns.drop(groups.name, errors="ignore")[:_MOST_COLUMNS]:
        values = pd.factorize(used[name].iloc[order], use_na_sentinel=False)[0]
        by_chance = ((np.bincount(values) / len(values)) ** 2).sum()
        traits += bool(by_chance <= 0.8 and (np.diff(values) == 0)[is_same_group].mean() >= 0.99)
    return traits >= (1 if are_of_a_size else 2)


def _time_column(table: pd.DataFrame, used: pd.DataFrame) -> str | None:
    """Rows that come in the order of time, or at even steps, and that take after the row before."""
    for name, column in table.items():
        kind, words = column_kind(column), name_words(name) or [""]
        is_time = kind == "date" or (kind == "number" and len(words) == 1 and words[0] in _TIMES)
        if not is_time or _BIRTH.intersection(words) or column.nunique() < _FEWEST_TIMES:
            continue
        steps = np.diff(column.dropna().rank(method="min").to_numpy())
        in_order = max((steps >= 0).mean(), (steps <= 0).mean())
        is_even = column.drop_duplicates().sort_values().diff().nunique() <= 4  # months differ
        if in_order > 0.95 if kind == "date" else in_order == 1 and is_even:
            order = np.arange(len(column))
        elif is_even and column.is_unique:
            order = column.argsort().to_numpy()
        else:
            continue
        others = used.iloc[order[:_MOST_ROWS]].drop(columns=name, errors="ignore")
        for lag in {1, round(len(column) / column.nunique())}:  # a row for each shop, say
            if any(_has_memory(others[other][::lag]) for other in others.columns[:_MOST_COLUMNS]):
                return name
    return None


def _has_memory(column: pd.Series) -> bool:
    if column_kind(column) == "date" or column.nunique() < 2:
        return False
    if column_kind(column) == "category":
        codes = pd.factorize(column, use_na_sentinel=False)[0]
        by_chance = ((np.bincount(codes) / len(codes)) ** 2).sum()
        return bool((np.diff(codes) == 0).mean() > by_chance + _LEAST_MEMORY * (1 - by_chance))
    with np.errstate(all="ignore"):
        return column.count() > _FEWEST_TIMES and column.rank().autocorr() > _LEAST_MEMORY


def _has_copies(used: pd.DataFrame) -> bool:
    """Where chance makes rows equal, it makes many more that are equal but for one column."""
    distinct = used[~pd.Series(row_hashes(used)).duplicated().to_numpy()]
    copies = len(used) - len(distinct)
    if copies < _FEWEST_COPIES * len(used) or len(distinct) < _FEWEST_DISTINCT:
        return False
    cells = [row_hashes(distinct[[name]]) * np.uint64(2 * at + 1) for at, name in enumerate(used)]
    whole, near = np.sum(cells, axis=0), 0
    for column in cells:
        near += len(distinct) - len(pd.unique(whole - column))
        if near > _MOST_NEAR_COPIES * min(copies, len(distinct)):
            return False
    return True
