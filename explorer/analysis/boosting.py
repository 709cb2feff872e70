"""Boosted trees on the user's table."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

import numpy as np

from explorer.analysis.prepared import Model, PreparedTable
from explorer.analysis.scoring.decision import Goal, Threshold
from explorer.analysis.scoring.validation import Progress
from explorer.cart import boosting
from explorer.cart.grow import Pause
from explorer.cart.learn import Settings, class_weights, weighted
from explorer.cart.tree import Tree, likeliest


@dataclass(frozen=True)
class Booster(Model):
    """The table and the settings decide each round, so the rounds need no comparing."""

    prepared: PreparedTable
    settings: Settings
    learning_rate: float
    n_rounds: int
    start: np.ndarray = field(compare=False, repr=False)  # the scores before any tree
    grown: list[list[Tree]] = field(compare=False, repr=False)  # at least `n_rounds`
    goal: Goal = field(default_factory=Goal)

    @property
    def trees(self) -> list[Tree]:
        return [tree for of_a_round in self.grown[: self.n_rounds] for tree in of_a_round]

    def first(self, n_rounds: int) -> "Booster":
        return replace(self, n_rounds=min(n_rounds, len(self.grown)))

    def staged_votes(self, X: np.ndarray) -> Iterator[np.ndarray]:
        """Class shares, or numbers in the target's own units, after each round."""
        return map(self._as_votes, boosting.staged_scores(self.start, self.grown, X))

    def scores(self, X: np.ndarray) -> np.ndarray:
        return boosting.final_scores(self.start, self.grown[: self.n_rounds], X)

    def votes(self, X: np.ndarray) -> np.ndarray:
        return self._as_votes(self.scores(X))

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.answers(self.votes(X))

    def rates(self, X: np.ndarray) -> np.ndarray:
        votes = self.votes(X) / self._weights
        return votes / votes.sum(axis=1, keepdims=True)

    def answers(self, votes: np.ndarray) -> np.ndarray:
        if self.prepared.regression:
            return votes
        if self.goal.threshold is None:
            return likeliest(votes)
        tree = replace(self.grown[0][0], class_weights=self._weights)
        return Threshold(self.goal.positive, self.goal.threshold).answers(tree, votes)

    def _as_votes(self, scores: np.ndarray) -> np.ndarray:
        if not self.prepared.regression:
            return boosting.class_shares(scores)
        return np.exp(scores[0]) if self.prepared.recipe.log else scores[0]

    @cached_property
    def _weights(self) -> np.ndarray:
        weights = class_weights(self.prepared.training, self.settings.class_weight)
        return np.ones(self.prepared.sample.n_stats) if weights is None else weights


def trees_per_round(prepared: PreparedTable) -> int:
    return 1 if prepared.regression or prepared.sample.n_stats == 2 else prepared.sample.n_stats


def grow_booster(
    prepared: PreparedTable,
    settings: Settings,
    learning_rate: float,
    n_rounds: int,
    progress: Progress = lambda _: None,
    pause: Pause | None = None,
) -> Booster:
    sample = prepared.for_the_learner(prepared.training)
    sample, grown = weighted(sample, class_weights(sample, settings.class_weight)), []
    for trees in islice(boosting.rounds(sample, settings, learning_rate, pause=pause), n_rounds):
        grown.append(trees)
        progress(len(grown) / n_rounds)
    start = boosting.first_scores(sample)
    return Booster(prepared, settings, learning_rate, n_rounds, start, grown)
