"""The sidebar's choices, read from the link. The defaults here are part of the link format."""

from dataclasses import dataclass
from functools import partial

import pandas as pd

from explorer.cart import learn
from explorer.cart.learn import Settings
from explorer.data.kinds import column_kind
from explorer.data.target import Target
from explorer.ui.compute.cache import Cache
from explorer.ui.state import edits, link
from explorer.ui.state.sources import Table

FEWEST_TEST_ROWS = 2  # `test=1` could as well mean all of them
TEST_SHARES, SEEDS = (0.0, 0.9), (0, 2**32 - 1)
CONFIDENCES, LARGEST = (0.001, 0.5), 10**9
# These were chosen for one target, and say nothing about another.
_OF_A_TARGET = ("node", "step", "leaves", "ccp_alpha", "min_impurity_decrease")
OF_ITS_CLASSES = ("positive", "class_weight", "miss_cost", "alarm_cost", "threshold")
_TEXTBOOK = Settings(3, criterion="entropy", categorical_splits="multiway")


@dataclass(frozen=True)
class Problem:
    """What is to be learned, from what."""

    target: str
    regression: bool
    features: tuple[str, ...]
    test_share: float  # an int is a count of rows
    seed: int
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


@dataclass(frozen=True, eq=False)
class Choices:
    """All that the sidebar sets. It may not allow a tree."""

    table: Table
    cache: Cache  # for all that is computed from this table
    problem: Problem
    settings: Settings


def of(table: Table, cache: Cache) -> Choices:
    asked = problem(table)
    return Choices(table, cache, asked, settings(link.table_key().dataset, asked.regression))


def problem(table: Table) -> Problem:
    columns = table.frame.columns
    target = link.get("target", link.one_of(columns), table.target)
    task = link.get("task", link.one_of(tasks(table, target)), "") or table.likely_task(target)

    def share_or_count(text: str) -> float:
        is_count = text.isdigit() and int(text) > 0
        counts = FEWEST_TEST_ROWS, table.frame[target].count() - 1
        return link.between(*(counts if is_count else TEST_SHARES))(text)

    def names(texts: tuple[str, ...]) -> set[str]:
        return set(map(link.one_of(columns), filter(None, texts)))

    usual = usual_features(table, target) - link.get_all("without", names, set[str]())
    chosen = link.get_all("features", names, usual) - {target}
    return Problem(
        target,
        task in ("regression", "log"),
        tuple(name for name in columns if name in chosen),
        link.get("test", share_or_count, 0.25),
        link.get("seed", link.between(*SEEDS), 0),
        _cut(table.frame[target]) if task == "cut" else None,
        task == "log",
    )


def tasks(table: Table, target: str) -> list[str]:
    column = table.frame[target]
    if column_kind(column) != "number":
        return ["classification"]
    return ["classification", "cut", "regression", *["log"] * bool(column.min() > 0)]


def _cut(column: pd.Series) -> float:
    """By default the median, or the next value down if none is above that."""
    cut = link.get("cut", link.between(-1e308), None)
    if cut is None:
        lower = column[column < column.max()]
        cut = min(column.median(), lower.max()) if len(lower) else 0
    return float(cut)


def put_task(name: str, value: object) -> None:
    """Change `task` or `cut`. Either makes a new target of the same column."""
    _forget_the_answers()
    link.put(name, value)


def _forget_the_answers() -> None:
    for stale in (*_OF_A_TARGET, *OF_ITS_CLASSES):
        link.put(stale, None)
    edits.forget()


def put_target(name: str) -> None:
    link.put("target", name)
    link.put("task", None)
    link.put("cut", None)
    _forget_the_answers()
    link.table_work().target_is_a_guess = False


def keep_problem(before: Table, after: Table) -> None:
    """Write out in the link what it left to the guesses, as a correction may change those."""
    kept, now = problem(before), _names_now(before, after)
    target = now.get(kept.target)
    if target is None or (target != kept.target and link.table_work().target_is_a_guess):
        return
    link.put("target", target)
    if column_kind(before.frame[kept.target]) == column_kind(after.frame[target]) == "number":
        link.put("task", None if kept.task == after.likely_task(target) else kept.task)
    usual = usual_features(after, target)
    # These were left out for being misread.
    mended = usual - {now.get(name) for name in usual_features(before, kept.target)}
    features = mended.union(map(now.get, kept.features))
    _put_feature_names(usual, [name for name in after.frame if name in features])


def _names_now(before: Table, after: Table) -> dict[str, str]:
    """Another encoding or first row renames the columns, but leaves each in its place."""
    old, new = before.frame.columns, after.frame.columns
    if len(old) == len(new):
        return dict(zip(old, new, strict=True))
    return {name: name for name in old if name in new}


def usual_features(table: Table, target: str) -> set[str]:
    return set(table.frame.columns) - table.excluded.keys() - {target}


def put_features(usual: set[str], chosen: list[str]) -> None:
    _put_feature_names(usual, chosen)
    link.put("node", None)


def _put_feature_names(usual: set[str], chosen: list[str]) -> None:
    """Name the features, or those left out if that makes a shorter link."""
    left_out = sorted(usual - set(chosen))
    by_omission = usual.issuperset(chosen) and len(left_out) < len(chosen)
    link.put("without", left_out if by_omission and left_out else None)
    link.put("features", None if by_omission else chosen or [""])


def settings(dataset: str, regression: bool) -> Settings:
    usual = _TEXTBOOK if dataset == link.TEXTBOOK_DATASET else Settings(3)
    criteria = learn.NUMBER_CRITERIA if regression else learn.CLASS_CRITERIA
    kinds = link.one_of(learn.CATEGORICAL_SPLITS)
    return Settings(
        max_depth=link.get("max_depth", _depth, usual.max_depth),
        min_samples_split=_rows_or_share("min_samples_split", 2),
        criterion=_criterion(criteria, criteria[0] if regression else usual.criterion),
        min_samples_leaf=_rows_or_share("min_samples_leaf", 1),
        max_leaf_nodes=link.get("max_leaf_nodes", link.between(2, LARGEST), None),
        min_impurity_decrease=link.get("min_impurity_decrease", link.between(0.0), 0.0),
        ccp_alpha=link.get("ccp_alpha", link.between(0.0), 0.0),
        categorical_splits=link.get("categorical_splits", kinds, usual.categorical_splits),
        missing=link.get("missing", link.one_of(learn.MISSING_RULES), "learn"),
        reduced_error=link.get("reduced_error", link.flag, False),
        pruning_confidence=link.get("pruning_confidence", partial(_confidence, regression), None),
    )


def put_depth(depth: int | None) -> None:
    link.put("max_depth", "none" if depth is None else depth)


def _criterion(criteria: tuple[str, ...], usual: str) -> str:
    """One that does not suit the task gives way to the user's last choice that does."""
    if link.get("criterion", str, usual) not in criteria:
        usual = next((name for name in link.earlier_criteria() if name in criteria), usual)
    return link.get("criterion", link.one_of(criteria), usual)


def _depth(text: str) -> int | None:
    return None if text.lower() == "none" else link.between(1, LARGEST)(text)


def _confidence(regression: bool, text: str) -> float:
    if regression:
        raise ValueError("C4.5's pruning counts mistakes, so it needs classes.")
    return link.between(*CONFIDENCES)(text)


def _rows_or_share(name: str, fewest: float) -> float:
    def parse(text: str) -> float:
        return float(text) if 0 < float(text) < 1 else link.between(fewest, LARGEST)(text)

    return link.get(name, parse, fewest)
