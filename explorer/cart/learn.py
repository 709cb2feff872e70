"""From settings to a finished tree: check them, grow, then cut."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from explorer.cart import prune
from explorer.cart.features import Sample
from explorer.cart.grow import grow
from explorer.cart.impurity import CRITERIA, Impurity
from explorer.cart.tree import Tree
from explorer.cart.workspace import Rules

CLASS_CRITERIA, NUMBER_CRITERIA = ("gini", "entropy", "gain_ratio"), ("squared_error",)
CATEGORICAL_SPLITS, MISSING_RULES = ("binary", "multiway"), ("learn", "majority")
UNLIMITED = 2**31 - 1


@dataclass(frozen=True)
class Settings:
    """The estimators' parameters. docs/python.md says what each means."""

    max_depth: int | None = None
    min_samples_split: float = 2
    criterion: str = "gini"
    min_samples_leaf: float = 1
    max_leaf_nodes: int | None = None
    min_impurity_decrease: float = 0.0
    ccp_alpha: float = 0.0
    categorical_splits: str = "binary"
    missing: str = "learn"

    def check(self, criteria: tuple[str, ...]) -> None:
        """Raise a ValueError that names a bad parameter and its allowed values."""

        def require(name: str, valid: bool, allowed: str) -> None:
            if not valid:
                raise ValueError(f"{name} must be {allowed}; got {getattr(self, name)!r}.")

        for name, options in (
            ("criterion", criteria),
            ("categorical_splits", CATEGORICAL_SPLITS),
            ("missing", MISSING_RULES),
        ):
            require(name, getattr(self, name) in options, " or ".join(map(repr, options)))
        for name, least in (("max_depth", 1), ("max_leaf_nodes", 2)):
            value = getattr(self, name)
            valid = value is None or _is_count(value, least)
            require(name, valid, f"None or an integer of at least {least}")
        for name, least, interval in (
            ("min_samples_split", 2, "(0, 1]"),
            ("min_samples_leaf", 1, "(0, 1)"),
        ):
            value = getattr(self, name)
            valid = _is_count(value, least) or (_is_float(value) and 0 < value <= 1)
            valid &= not (least == 1 and _is_float(value) and value == 1)
            require(name, valid, f"an integer of at least {least} or a fraction in {interval}")
        for name in ("min_impurity_decrease", "ccp_alpha"):
            value = getattr(self, name)
            require(name, isinstance(value, Real) and float(value) >= 0, "a number of at least 0")

    @property
    def impurity(self) -> Impurity:
        return CRITERIA[self.criterion]

    def rules(self, n_rows: int) -> Rules:
        """The limits on growth, with fractions turned into numbers of rows."""

        def rows(limit: float) -> int:
            return min(math.ceil(limit * n_rows) if _is_float(limit) else int(limit), UNLIMITED)

        deepest_by_leaves = (self.max_leaf_nodes or UNLIMITED) - 1
        return Rules(
            max_depth=int(min(self.max_depth or UNLIMITED, deepest_by_leaves, UNLIMITED)),
            min_samples_split=max(2, rows(self.min_samples_split)),
            min_samples_leaf=rows(self.min_samples_leaf),
            min_impurity_decrease=float(self.min_impurity_decrease),
            gain_ratio=self.criterion == "gain_ratio",
            multiway=self.categorical_splits == "multiway",
            missing_to_majority=self.missing == "majority",
        )


def learn(sample: Sample, settings: Settings, impurity: Impurity | None = None) -> Tree:
    tree = grow(sample, impurity or settings.impurity, settings.rules(len(sample.y)))
    if settings.max_leaf_nodes:
        tree = tree.cut(prune.only(tree, prune.best_first(tree, settings.max_leaf_nodes)))
    if settings.ccp_alpha:
        tree = tree.cut(prune.stronger_than(prune.weakest_links(tree)[0], settings.ccp_alpha))
    return tree


def _is_count(value: Any, least: int) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least


def _is_float(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, Integral)
