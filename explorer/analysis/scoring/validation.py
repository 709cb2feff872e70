"""How big should the tree be? Cross-validation, with one grown tree per fold."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.analysis.scoring.decision import Goal
from explorer.analysis.scoring.folds import FOLDS, each_fold
from explorer.analysis.scoring.measures import R2, score_cuts
from explorer.cart import prune
from explorer.cart.features import Sample
from explorer.cart.grow import Pause
from explorer.cart.learn import Settings
from explorer.cart.tree import Tree

DEEPEST, MOST_STEPS = 20, 50
Progress = Callable[[float], object]
Limit = Literal["max_depth", "ccp_alpha"]


@dataclass(frozen=True, eq=False)
class Sizes:
    """The trees that one setting cuts from a whole tree, from small to large."""

    whole: Fit
    limit: Limit
    values: np.ndarray
    n_leaves: np.ndarray

    def cuts(self, tree: Tree, values: Iterable[float]) -> Iterator[np.ndarray]:
        """For each value of the setting, the splits of any tree that it keeps."""
        if self.limit == "max_depth":
            depths = tree.nodes["depth"].copy()
            return (depths < depth for depth in values)
        goes_at = prune.pruning_alphas(tree)
        return (prune.stronger_than(goes_at, alpha) for alpha in values)

    def at(self, step: int) -> Fit:
        value, whole = self.values[step].item(), self.whole
        (keep_split,) = self.cuts(whole.tree, [value])
        return replace(
            whole.cut(keep_split), settings=replace(whole.settings, **{self.limit: value})
        )


@dataclass(frozen=True, eq=False)
class Curve:
    """A score for each of some sizes. Higher is better."""

    measure: str
    train: np.ndarray
    validation: np.ndarray  # a line for each fold

    @property
    def mean(self) -> np.ndarray:
        return self.validation.mean(axis=0)

    @property
    def standard_error(self) -> np.ndarray:
        return self.validation.std(axis=0, ddof=1) / np.sqrt(len(self.validation))

    @property
    def best(self) -> int:
        return int(self.mean.round(12).argmax())

    @property
    def simplest_good(self) -> int:
        """The smallest tree within one standard error of the best."""
        enough = self.mean[self.best] - self.standard_error[self.best] - 1e-12
        return int(np.argmax(self.mean >= enough))


def unpruned(settings: Settings) -> Settings:
    limits: dict[str, Any] = dict.fromkeys(["max_depth", "max_leaf_nodes", "pruning_confidence"])
    return replace(settings, **limits, ccp_alpha=0.0, reduced_error=False)


def sizes_of(whole: Fit, limit: Limit) -> Sizes:
    tree = whole.tree
    if limit == "ccp_alpha":
        return Sizes(whole, limit, *_pruning_path(tree))
    added = np.bincount(tree.nodes["depth"], (tree.nodes["n_children"] - 1).clip(0))
    depths = np.arange(1, max(tree.depth, 1) + 1)
    return Sizes(whole, limit, depths, 1 + added.cumsum().astype(int)[depths - 1])


def cross_validate(
    sizes: Sizes,
    measure: str,
    goal: Goal,
    progress: Progress = lambda _: None,
    pause: Pause | None = None,
) -> Curve:
    """Every tree on the curve is a cut of its fold's one tree. Numbers are always scored by R²."""
    whole, sample = sizes.whole, sizes.whole.prepared.training
    measure = R2 if sample.classes is None else measure

    def scores(tree: Tree, rows: Sample) -> np.ndarray:
        return score_cuts(tree, sizes.cuts(tree, sizes.values), rows, measure, goal)

    by_fold = []
    for tree, held in each_fold(whole.prepared, whole.settings, pause):
        by_fold.append(scores(tree, held))
        progress(len(by_fold) / FOLDS)
    return Curve(measure, scores(whole.tree, sample), np.array(by_fold))


def are_alike(one: Tree, other: Tree) -> bool:
    """Whether two trees of one table part its rows by the same features into the same groups."""
    asked = [tree.nodes["feature"] * tree.is_inner for tree in (one, other)]
    return np.array_equal(*asked) and np.allclose(one.stats, other.stats, rtol=1e-12)


def _pruning_path(tree: Tree) -> tuple[np.ndarray, np.ndarray]:
    """Up to 50 steps from the root alone to the whole tree, denser among the small trees: a short
    alpha inside each step, and its number of leaves."""
    goes_at = prune.pruning_alphas(tree)
    order = np.argsort(-goes_at[tree.is_inner], kind="stable")
    ends = np.concatenate([[np.inf], goes_at[tree.is_inner][order], [0.0]])
    n_leaves = np.append(1, 1 + (tree.nodes["n_children"][tree.is_inner][order] - 1).cumsum())
    steps = np.flatnonzero(ends[1:] < ends[:-1] * (1 - 1e-6))
    steps = steps[(ends[steps + 1] > 0)]
    if len(steps) >= MOST_STEPS:
        steps = steps[np.unique(np.geomspace(1, len(steps), MOST_STEPS - 1).astype(int) - 1)]
    alphas = [_short_between(ends[step + 1], ends[step]) for step in steps]
    return np.array([*alphas, 0.0]), np.append(n_leaves[steps], n_leaves[-1])


def _short_between(low: float, high: float) -> float:
    """The step's geometric middle, as Breiman takes it, in as few digits as stay inside."""
    high = min(high, low * 4) if np.isinf(high) else high
    rounded = (float(f"{np.sqrt(low * high):.{digits}g}") for digits in range(2, 18))
    return next(alpha for alpha in rounded if low < alpha < high * (1 - 1e-8))
