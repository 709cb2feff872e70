"""Choose from a table the rows and columns that a tree learns from and is tested on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from explorer.data.hold_out import HoldOut, Units
from explorer.data.kinds import column_kind
from explorer.data.limits import LIMITS
from explorer.data.target import Target
from explorer.text.phrases import counted, listed, quoted

Task = Literal["classification", "regression"]

FEWEST_ROWS_TO_HOLD_OUT = 30
_AT_RANDOM = HoldOut()


@dataclass(frozen=True, eq=False)
class Dataset:
    X: pd.DataFrame  # the rows that have a target, indexed by their position in the table
    y: pd.Series
    task: Task
    train: np.ndarray  # sorted positions into X
    test: np.ndarray
    notes: list[str]
    units: Units | None = None  # of the rows of X


def make_dataset(
    table: pd.DataFrame,
    target: str | Target,
    features: Sequence[str],
    task: Task,
    test_share: float,
    seed: int,
    hold_out: HoldOut = _AT_RANDOM,
) -> Dataset:
    """Split a table for training and testing. ValueError says why no tree is possible.

    A `test_share` that is an int is a count of rows.
    """
    recipe = target if isinstance(target, Target) else Target(target)
    _check_choices(table, recipe.column, features, test_share)
    table = table.reset_index(drop=True)
    X, y = table[list(features)], recipe.values(table)
    notes = []
    if gaps := int(y.isna().sum()):
        notes.append(f"Left out {counted(gaps, 'row')} with no value for {quoted(recipe.column)}.")
        X, y = X[y.notna()], y.dropna()
    if hold_out.group and (unknown := table.loc[y.index, hold_out.group].isna()).any():
        notes.append(
            f"Left out {counted(int(unknown.sum()), 'row')} with no value for "
            f"{quoted(hold_out.group)}, as they may belong to any group."
        )
        X, y = X[~unknown], y[~unknown]
    _check_target(y, task)
    if isinstance(y.dtype, pd.CategoricalDtype):
        y = y.cat.remove_unused_categories()
    elif task == "classification" and y.dtype.kind == "f" and _fits_integers(y):
        y = y.astype("int64")  # gaps made the labels floats; a class reads "1", not "1.0"

    held_out, is_count = np.zeros(len(y), dtype=bool), isinstance(test_share, int)
    units = hold_out.units(table.loc[y.index] if len(y) < len(table) else table)
    if hold_out.way == "file":
        held_out = y.index.to_numpy() >= (hold_out.first_row or len(table))
        if held_out.all():
            raise ValueError(f"No row of the first file has a value for {quoted(recipe.column)}.")
    elif is_count and test_share >= len(y):
        raise ValueError(f"{counted(int(test_share), 'test row')} would leave none to train on.")
    elif test_share and not is_count and len(y) < FEWEST_ROWS_TO_HOLD_OUT:
        notes.append(
            f"With only {counted(len(y), 'row')} the table is too small to hold any out "
            "for testing."
        )
    elif test_share and units:
        held_out[units.parted(test_share / len(y) if is_count else test_share, seed)[1]] = True
    elif test_share:
        groups = pd.factorize(y)[0] if task == "classification" else np.zeros(len(y), dtype=int)
        share = test_share / len(y) if is_count else test_share
        held_out[_draw_test_rows(groups, share, seed)] = True
        if not held_out.any():
            notes.append("Every class has just one row, so none is held out for testing.")
    train, test = np.flatnonzero(~held_out), np.flatnonzero(held_out)
    return Dataset(X, y, task, train, test, notes, units)


def _fits_integers(y: pd.Series) -> bool:
    return bool(((y % 1 == 0) & (y.abs() < 2**53)).all())


def _check_choices(
    table: pd.DataFrame, target: str, features: Sequence[str], test_share: float
) -> None:
    if unknown := [quoted(name) for name in (target, *features) if name not in table]:
        raise ValueError(f"The table has no column {listed(unknown)}.")
    if len(features) == 0:
        raise ValueError("A tree needs at least one feature besides the target.")
    if target in features:
        raise ValueError(f"{quoted(target)} is the target, so it cannot also be a feature.")
    if test_share < 0 or not (test_share < 1 or isinstance(test_share, int)):
        raise ValueError("The test share must be at least 0 and less than 1.")


def _check_target(y: pd.Series, task: Task) -> None:
    name, kind = quoted(y.name), column_kind(y)
    if y.empty:
        raise ValueError(f"The target {name} has no values. Choose another target.")
    if kind == "date":
        raise ValueError(f"The target {name} holds dates. Choose a number or a category.")
    if task == "regression" and kind == "category":
        raise ValueError(f"Regression needs numbers, but the target {name} holds categories.")
    if (y == y.iloc[0]).all():
        what = "class" if task == "classification" else "value"
        raise ValueError(
            f"The target {name} has only one {what}, {quoted(y.iloc[0])}, so there is nothing "
            "to learn. Choose another target."
        )
    if task == "classification" and (classes := y.nunique()) > LIMITS.classes:
        advice = "Switch to regression" if kind == "number" else "Choose another target"
        raise ValueError(
            f"The target {name} has {classes:,} different values, more than the limit of "
            f"{LIMITS.classes:,} classes. {advice}."
        )


def _draw_test_rows(groups: np.ndarray, share: float, seed: int) -> np.ndarray:
    """Draw the same share of every group, always leaving each a row to train on."""
    sizes = np.bincount(groups)
    exact = sizes * share
    quotas = exact.astype(int)
    # Rows lost to rounding down go to the groups that lost most.
    spare = max(1, round(len(groups) * share)) - quotas.sum()
    by_loss = np.argsort(quotas - exact, kind="stable")
    quotas[by_loss[(quotas < sizes - 1)[by_loss]][:spare]] += 1

    # RandomState's stream is frozen across NumPy releases, so a saved link keeps its rows.
    shuffled = np.random.RandomState(seed % 2**32).permutation(len(groups))
    shuffled_groups = groups[shuffled]
    return np.concatenate(
        [shuffled[shuffled_groups == group][:quota] for group, quota in enumerate(quotas)]
    )
