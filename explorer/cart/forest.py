"""A forest: many trees, each grown on its own random draw of the rows, that vote.

Drawing a row three times is giving it a weight of three, so the columns are sorted only once.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.cart.engine.sorting import sort_sample
from explorer.cart.features import Sample
from explorer.cart.grow import Pause
from explorer.cart.learn import Settings, class_weights, is_fraction, learn, weighted
from explorer.cart.tree import Tree

BALANCED_DRAWS = "balanced_subsample"  # the class_weight that evens out each member's own draw


class Member(NamedTuple):
    tree: Tree
    draws: np.ndarray  # how often each row was drawn; those never drawn are "out of bag"


def members(
    sample: Sample,
    settings: Settings,
    n_trees: int,
    pause: Pause | None = None,
    first: int = 0,
    groups: np.ndarray | None = None,
) -> Iterator[Member]:
    """Trees number `first` to `n_trees` − 1. Without `max_features` this is bagging."""
    return map(member_grower(sample, settings, pause, groups=groups), range(first, n_trees))


def member_grower(
    sample: Sample,
    settings: Settings,
    pause: Pause | None = None,
    bootstrap: bool = True,
    max_samples: float | None = None,
    groups: np.ndarray | None = None,
) -> Callable[[int], Member]:
    """Return a function that grows tree number n. Threads may call it at once, in any order.

    A row's weight, times its class's, is its chance of being drawn. Inside a member it would count
    for little, as a pure leaf gives the same answer whatever its rows weigh.

    If rows come in numbered `groups`, groups are drawn first, so that whole ones stay out of bag.
    """
    columns = sort_sample(sample, settings.measure.by_rank)
    balances_draws = bootstrap and settings.class_weight == BALANCED_DRAWS
    if not balances_draws:
        # As in scikit-learn, a forest's "balanced" allows for the rows' weights, unlike a tree's.
        sample = weighted(sample, class_weights(sample, settings.class_weight, sample.weights))
    order = _order_by_values(sample)
    weights = sample.row_weights[order]
    if not weights.any():
        raise ValueError("Every row has a weight of zero, so there is nothing to draw.")
    chances = weights / weights.sum() if np.ptp(weights) else None
    n_draws = _n_draws(max_samples, weights)
    # Even with every feature on offer, drawing them in turn lets members break ties differently.
    settings = replace(settings, max_features=settings.max_features or 1.0, class_weight=None)

    def grow_member(number: int) -> Member:
        random = np.random.RandomState(np.random.PCG64([settings.random_state, number]))
        own = replace(settings, random_state=random.randint(2**31 - 1))
        draws, rows = np.ones(len(sample.y), np.intp), sample
        if bootstrap:
            odds = chances if groups is None else _in_drawn_groups(weights, groups[order], random)
            draws = np.bincount(random.choice(order, n_draws, p=odds), minlength=len(draws))
            rows = replace(sample, weights=draws)
        if balances_draws:
            rows = weighted(rows, class_weights(rows, "balanced", draws))
        return Member(learn(rows, own, pause, sorted_columns=columns), draws)

    return grow_member


def _in_drawn_groups(
    weights: np.ndarray, groups: np.ndarray, random: np.random.RandomState
) -> np.ndarray:
    count = groups.max() + 1
    weights = weights * np.bincount(random.randint(count, size=count), minlength=count)[groups]
    return weights / weights.sum()


def _n_draws(max_samples: float | None, weights: np.ndarray) -> int:
    """As in scikit-learn, a fraction is of the summed weights."""
    if max_samples is None or not is_fraction(max_samples):
        return int(max_samples or len(weights))
    n_draws = max(1, round(max_samples * weights.sum()))
    if n_draws < 10 < max_samples * len(weights):
        warnings.warn(
            f"max_samples is a share of the summed weights, so each tree draws only {n_draws} of "
            "the rows. Give it as a count.",
            stacklevel=4,
        )
    return n_draws


def _order_by_values(sample: Sample) -> np.ndarray:
    """The rows in an order that their own values decide, so the table's order changes nothing."""
    mixture = np.random.RandomState(np.random.PCG64(0)).random_sample(sample.X.shape[1:])
    filled = np.nan_to_num(sample.X, nan=-np.pi)
    # A huge column drowns the others in a sum of floats, so a checksum of the bits breaks ties.
    checksums = filled.view(np.uint64) @ (mixture.view(np.uint64) | np.uint64(1))
    with np.errstate(all="ignore"):
        return np.lexsort([sample.row_weights, checksums, sample.y, (filled * mixture).sum(axis=1)])


def vote(tree: Tree, X: np.ndarray) -> np.ndarray:
    """What one member says of each row: its class shares, or its number."""
    return tree.predict(X) if tree.classes is None else tree.proba(X)


def mean_vote(trees: Iterable[Tree], X: np.ndarray) -> np.ndarray:
    first, *others = trees
    total = vote(first, X)
    for tree in others:
        total += vote(tree, X)
    return total / (1 + len(others))


class OutOfBag:
    """Each training row's mean vote among the members that never drew it, nor any of its group."""

    def __init__(self, sample: Sample, groups: np.ndarray | None = None) -> None:
        n_rows, self._X, self._groups = len(sample.y), sample.X, groups
        self._totals = np.zeros(n_rows if sample.classes is None else (n_rows, sample.n_stats))
        self.n_votes = np.zeros(n_rows, np.intp)

    def add(self, member: Member) -> None:
        draws, groups = member.draws, self._groups
        rows = np.flatnonzero(
            (draws if groups is None else np.bincount(groups, draws)[groups]) == 0
        )
        self._totals[rows] += vote(member.tree, self._X[rows])
        self.n_votes[rows] += 1

    @property
    def votes(self) -> np.ndarray:
        """NaN for a row that every member drew."""
        with np.errstate(invalid="ignore"):
            return (self._totals.T / self.n_votes).T


def importances(trees: Iterable[Tree]) -> np.ndarray:
    """The mean of the members' importances, leaving out any that made no useful split."""
    totals = np.sum([tree.importances() for tree in trees], axis=0)
    return totals / (totals.sum() or 1.0)
