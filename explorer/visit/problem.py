"""What the choices mean on one table: the problem, the tree's settings and the goal."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from explorer.analysis.prepared import PreparedTable
from explorer.analysis.scoring.decision import Goal, usual_goal
from explorer.cart import learn
from explorer.cart.learn import Settings
from explorer.choices import OF_THE_SETTINGS, Choices, one_of
from explorer.data.hold_out import HoldOut
from explorer.data.kinds import column_kind
from explorer.data.target import Target
from explorer.visit.holding_out import hold_out_of
from explorer.visit.sources import Table

TEXTBOOK_DATASET = "play_tennis"  # opens as ID3's tree


@dataclass(frozen=True)
class Problem:
    """What is to be learned, from what."""

    target: str
    regression: bool
    features: tuple[str, ...]
    test_share: float  # an int is a count of rows
    seed: int
    hold_out: HoldOut
    cut: float | None = None
    log: bool = False

    @property
    def recipe(self) -> Target:
        return Target(self.target, self.cut, self.log)

    @property
    def task(self) -> str:
        """As the link names it."""
        if self.regression:
            return "log" if self.log else "regression"
        return "classification" if self.cut is None else "cut"


def problem_of(choices: Choices, table: Table) -> Problem:
    columns = table.frame.columns
    target = choices.get("target", one_of(columns), table.target)
    task = choices.get("task", one_of(tasks(table, target))) or table.likely_task(target)

    def leaving_some_to_train(test: float) -> float:
        if test > 1 and test >= table.frame[target].count():
            raise ValueError(test)
        return test

    def names(texts: tuple[str, ...]) -> set[str]:
        return set(map(one_of(columns), filter(None, texts)))

    usual = usual_features(table, target) - choices.get("without", names, set())
    hold_out = hold_out_of(choices, table, target)
    chosen = choices.get("features", names, usual) - {target, hold_out.group}
    return Problem(
        target,
        task in ("regression", "log"),
        tuple(name for name in columns.tolist() if name in chosen),
        choices.get("test", leaving_some_to_train, 0.25),
        choices["seed"],
        hold_out,
        _cut(choices, table.frame[target]) if task == "cut" else None,
        task == "log",
    )


def settings_of(choices: Choices, regression: bool) -> Settings:
    is_textbook = choices["dataset"] == TEXTBOOK_DATASET
    criteria = learn.NUMBER_CRITERIA if regression else learn.CLASS_CRITERIA
    usual = "entropy" if is_textbook and not regression else criteria[0]
    values = {name: choices[name] for name in OF_THE_SETTINGS}
    values["criterion"] = choices.get("criterion", one_of(criteria), usual)
    values["categorical_splits"] = values["categorical_splits"] or (
        "multiway" if is_textbook else "binary"
    )
    if regression:  # C4.5's pruning counts mistakes, so no value of it suits numbers
        values["pruning_confidence"] = choices.get("pruning_confidence", one_of(()))
    return Settings(**values)


def goal_of(choices: Choices, prepared: PreparedTable) -> Goal:
    usual = usual_goal(prepared)
    if prepared.regression:
        return usual
    positive = choices.get("positive", class_names(prepared).index, usual.positive)
    return Goal(
        positive,
        choices["class_weight"],
        choices["miss_cost"],
        choices["alarm_cost"],
        choices["threshold"],
        choices["measure"] or usual.measure,
    )


def class_names(prepared: PreparedTable) -> list[str]:
    assert prepared.sample.classes is not None
    return [str(label) for label in prepared.sample.classes.tolist()]


def tasks(table: Table, target: str) -> list[str]:
    column = table.frame[target]
    if column_kind(column) != "number":
        return ["classification"]
    return ["classification", "cut", "regression", *["log"] * bool(column.min() > 0)]


def usual_features(table: Table, target: str) -> set[str]:
    return set(table.frame.columns.tolist()) - table.excluded.keys() - {target}


def with_features(usual: set[str], chosen: list[str]) -> dict[str, Any]:
    """Name the features, or those left out if that makes a shorter link."""
    left_out = sorted(usual - set(chosen))
    if usual.issuperset(chosen) and len(left_out) < len(chosen):
        return {"features": None, "without": left_out}
    return {"features": chosen or [""], "without": None}


def _cut(choices: Choices, column: pd.Series) -> float:
    """By default the median, or the next value down if none is above that."""
    if (cut := choices["cut"]) is None:
        lower = column[column < column.max()]
        cut = min(column.median(), lower.max()) if len(lower) else 0
    return float(cut)
