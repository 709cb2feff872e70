"""How big should the tree be? Cross-validation, with one grown tree per fold."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from explorer.analysis.prepared import score_from_loss, score_loss
from explorer.cart import prune
from explorer.cart.features import Sample
from explorer.cart.learn import Settings, learn, shuffled
from explorer.cart.tree import Tree

FOLDS, DEEPEST, MOST_STEPS = 5, 20, 50
Progress = Callable[[float], object]


@dataclass(frozen=True, eq=False)
class Curve:
    """Scores by fold (rows) and setting (columns). Settings run from small trees to large."""

    settings: np.ndarray
    train: np.ndarray
    validation: np.ndarray

    @property
    def standard_error(self) -> np.ndarray:
        return self.validation.std(axis=0, ddof=1) / np.sqrt(len(self.validation))

    @property
    def best(self) -> int:
        return int(self.validation.mean(axis=0).round(12).argmax())

    @property
    def simplest_good(self) -> int:
        """The smallest tree within one standard error of the best."""
        means = self.validation.mean(axis=0)
        return int(np.argmax(means >= means[self.best] - self.standard_error[self.best] - 1e-12))


class PruningPath(NamedTuple):
    goes_at: np.ndarray  # per node, the alpha that prunes its split
    alphas: np.ndarray  # one short number inside each step of the path, falling
    n_leaves: np.ndarray


def unpruned(settings: Settings) -> Settings:
    limits: dict[str, Any] = dict.fromkeys(["max_depth", "max_leaf_nodes", "pruning_confidence"])
    return replace(settings, **limits, ccp_alpha=0.0, reduced_error=False)


def pruning_path(tree: Tree) -> PruningPath:
    """Up to 50 steps from the root alone to the whole tree, denser among the small trees."""
    goes_at = prune.pruning_alphas(tree)
    order = np.argsort(-goes_at[tree.is_inner], kind="stable")
    ends = np.concatenate([[np.inf], goes_at[tree.is_inner][order], [0.0]])
    n_leaves = np.append(1, 1 + (tree.nodes["n_children"][tree.is_inner][order] - 1).cumsum())
    steps = np.flatnonzero(ends[1:] < ends[:-1] * (1 - 1e-6))
    steps = steps[(ends[steps + 1] > 0)]
    if len(steps) >= MOST_STEPS:
        steps = steps[np.unique(np.geomspace(1, len(steps), MOST_STEPS - 1).astype(int) - 1)]
    alphas = [_short_between(ends[step + 1], ends[step]) for step in steps]
    return PruningPath(goes_at, np.array([*alphas, 0.0]), np.append(n_leaves[steps], n_leaves[-1]))


def cross_validate(
    sample: Sample,
    settings: Settings,
    name: Literal["max_depth", "ccp_alpha"],
    values: np.ndarray,
    progress: Progress = lambda _: None,
) -> Curve:
    """Scores against one setting. Every tree on the curve is a cut of its fold's one tree."""
    folds, by_depth = fold_numbers(sample), name == "max_depth"
    settings = replace(unpruned(settings), max_depth=int(values.max()) if by_depth else None)
    scores = np.empty((2, folds.max() + 1, len(values)))
    for fold in range(folds.max() + 1):
        parts = [sample.take(np.flatnonzero(rows)) for rows in (folds != fold, folds == fold)]
        tree = learn(parts[0], settings, partial(progress, fold / FOLDS))
        if by_depth:
            depths = tree.nodes["depth"].copy()
            cuts = [depths < depth for depth in values]
        else:
            goes_at = prune.pruning_alphas(tree)
            cuts = [prune.stronger_than(goes_at, alpha) for alpha in values]
        for part, into in zip(parts, scores, strict=True):
            into[fold] = _scores_of_cuts(tree, cuts, part)
    return Curve(values, *scores)


def _scores_of_cuts(tree: Tree, cuts: list[np.ndarray], sample: Sample) -> np.ndarray:
    loss, weights = score_loss(sample.classes is None), sample.row_weights
    if tree.fractional and (np.isnan(sample.X).any() or len(tree.listed)):
        # A row's answer then mixes several leaves, so its loss is not a sum over them.
        totals = np.array([weights @ loss(tree.cut(k).predict(sample.X) - sample.y) for k in cuts])
    else:
        losses = prune.losses_as_leaf(tree, sample, loss)
        saved = losses - np.bincount(tree.nodes["parent"][1:], losses[1:], len(losses))
        saved *= tree.is_inner
        totals = losses[0] - np.array([saved.sum(where=keep) for keep in cuts])
    return score_from_loss(totals, sample.y, weights, sample.classes is None)


def fold_numbers(sample: Sample) -> np.ndarray:
    """Deal the shuffled rows into folds, class by class."""
    order = shuffled(len(sample.y))
    if sample.classes is not None:
        order = order[np.argsort(sample.y[order], kind="stable")]
    folds = np.empty(len(order), int)
    folds[order] = np.arange(len(order)) % FOLDS
    return folds


def _short_between(low: float, high: float) -> float:
    """The step's geometric middle, as Breiman takes it, in as few digits as stay inside."""
    high = min(high, low * 4) if np.isinf(high) else high
    rounded = (float(f"{np.sqrt(low * high):.{digits}g}") for digits in range(2, 18))
    return next(alpha for alpha in rounded if low < alpha < high * (1 - 1e-8))
