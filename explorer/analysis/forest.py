"""A forest on the user's table: its members, its scores as they join, and how alike they are."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from explorer.analysis.prepared import Fit, PreparedTable
from explorer.analysis.scoring.decision import Goal, Threshold, decided
from explorer.analysis.scoring.measures import R2, losses, score_of
from explorer.analysis.scoring.validation import Progress
from explorer.cart.forest import Member, OutOfBag, mean_vote, members, vote
from explorer.cart.grow import Pause
from explorer.cart.learn import Settings, class_weights
from explorer.cart.tree import Tree, likeliest

MOST_COMPARED = 2000  # the rows on which members are compared with each other


@dataclass(frozen=True)
class Forest:
    """The table and the settings decide each member, so they and `n_trees` tell forests apart."""

    prepared: PreparedTable
    settings: Settings
    n_trees: int
    grown: tuple[Member, ...] = field(compare=False, repr=False)  # at least `n_trees`

    @property
    def members(self) -> tuple[Member, ...]:
        return self.grown[: self.n_trees]

    @property
    def trees(self) -> list[Tree]:
        return [member.tree for member in self.members]

    def first(self, n_trees: int) -> "Forest":
        return replace(self, n_trees=min(n_trees, len(self.grown)))

    def member(self, index: int, goal: Goal) -> Fit:
        """Its training rows are those that it drew, and its nodes count a row for each draw."""
        tree, draws = self.members[index]
        nodes = tree.nodes.copy()
        nodes["n_samples"] = np.rint(nodes["weight"]).clip(1)
        own_rows = replace(self.prepared, train=self.prepared.train[draws > 0])
        settings = replace(self.settings, class_weight=None)  # the weights went into the draws
        return decided(Fit(own_rows, settings, replace(tree, nodes=nodes)), self._among_draws(goal))

    def votes(self, X: np.ndarray) -> np.ndarray:
        return mean_vote(self.trees, X)

    def answers(self, votes: np.ndarray, goal: Goal) -> np.ndarray:
        """The class with the largest share of the vote, unless the goal has a threshold."""
        if self.prepared.regression:
            return votes
        if goal.threshold is None:
            return likeliest(votes)
        threshold = Threshold(goal.positive, self._among_draws(goal).threshold or 0.0)
        return threshold.answers(self.members[0].tree, votes)

    def own_answers(self, X: np.ndarray, goal: Goal) -> np.ndarray:
        """What each member would say alone: a line for each, with a column for each row of X."""
        return np.array([self.answers(vote(tree, X), goal) for tree in self.trees])

    def _among_draws(self, goal: Goal) -> Goal:
        """A threshold is a share of real rows, but a heavy class is drawn more often than that."""
        if goal.threshold is None or self.settings.class_weight is None:
            return goal
        counts, weights = self._classes
        others = np.arange(len(counts)) != goal.positive
        drawn = goal.threshold * weights[goal.positive]
        rest = (1 - goal.threshold) * np.average(weights[others], weights=counts[others])
        return replace(goal, threshold=float(drawn / (drawn + rest)))

    @cached_property
    def _classes(self) -> tuple[np.ndarray, Any]:
        """Each class's training rows and weight."""
        training = self.prepared.training
        counts = np.bincount(training.y, minlength=training.n_stats)
        return counts, class_weights(training, self.settings.class_weight)


class Record(NamedTuple):
    """The scores of the first member, of the first two, and so on. NaN where no row can say."""

    measure: str
    out_of_bag: np.ndarray
    test: np.ndarray


def grow_forest(
    prepared: PreparedTable,
    settings: Settings,
    n_trees: int,
    most_bytes: float,
    progress: Progress = lambda _: None,
    pause: Pause | None = None,
) -> Forest:
    """It ends early, but never without a tree, where one more would take it past `most_bytes`."""
    grown: list[Member] = []
    for tree, draws in members(prepared.training, settings, n_trees, pause):
        small_draws = draws.astype(np.min_scalar_type(draws.max()))
        most_bytes -= (
            tree.nodes.nbytes + tree.stats.nbytes + tree.listed.nbytes + small_draws.nbytes
        )
        if grown and most_bytes < 0:
            break
        grown.append(Member(tree, small_draws))
        progress(len(grown) / n_trees)
    return Forest(prepared, settings, len(grown), tuple(grown))


def measure_for(prepared: PreparedTable, goal: Goal) -> str:
    return R2 if prepared.regression else goal.measure


def score(prepared: PreparedTable, goal: Goal, y: np.ndarray, said: np.ndarray) -> float:
    measure = measure_for(prepared, goal)
    return score_of(measure, losses(measure, goal, y, said).mean()) if len(y) else np.nan


def record_of(forest: Forest, goal: Goal, progress: Progress = lambda _: None) -> Record:
    prepared, scores = forest.prepared, []
    training, test = prepared.training, prepared.sample.take(prepared.test)
    out_of_bag, total = OutOfBag(training), 0.0 * vote(forest.trees[0], test.X)
    for count, member in enumerate(forest.members, 1):
        out_of_bag.add(member)
        total += vote(member.tree, test.X)
        on_test = score(prepared, goal, test.y, forest.answers(total / count, goal))
        scores.append([_out_of_bag_score(forest, goal, out_of_bag), on_test])
        progress(count / forest.n_trees)
    return Record(measure_for(prepared, goal), *np.transpose(scores))


def _out_of_bag_score(forest: Forest, goal: Goal, out_of_bag: OutOfBag) -> float:
    prepared, judged = forest.prepared, out_of_bag.n_votes > 0
    y, said = prepared.training.y, np.zeros(len(judged))
    said[judged] = forest.answers(out_of_bag.votes[judged], goal)
    if prepared.regression or forest.settings.class_weight is None:
        return score(prepared, goal, y[judged], said[judged])
    # Rows of a heavy class are seldom out of bag, so those that are stand for their whole class.
    lost = losses(goal.measure, goal, y, said)
    with np.errstate(invalid="ignore"):
        by_class = np.bincount(y, lost * judged) / np.bincount(y, judged)
    return score_of(goal.measure, by_class[y].mean())


def compared_rows(prepared: PreparedTable) -> np.ndarray:
    """Test rows if there are any, as all members agree on rows that they have learnt by heart."""
    rows = prepared.test if len(prepared.test) else prepared.train
    return rows[:: 1 + len(rows) // MOST_COMPARED]


def disagreements(forest: Forest, goal: Goal) -> np.ndarray:
    """For each compared row, the chance that two members differ, or how far apart their numbers
    are on average. It takes two members or more."""
    prepared, n = forest.prepared, forest.n_trees
    answers = forest.own_answers(prepared.sample.X[compared_rows(prepared)], goal)
    if prepared.regression:
        above_less_below = 2 * np.arange(n) - (n - 1)
        return above_less_below @ np.sort(answers, axis=0) / (n * (n - 1) / 2)
    counts = np.array([(answers == label).sum(axis=0) for label in np.unique(answers)])
    return 1 - (counts * (counts - 1)).sum(axis=0) / (n * (n - 1))


def disputed_row(forest: Forest, goal: Goal) -> int:
    """A row on which the members disagree more than on most, and the forest is right if any."""
    prepared, rows = forest.prepared, compared_rows(forest.prepared)
    if forest.n_trees < 2:
        return int(rows[0])
    apart = disagreements(forest, goal)
    if prepared.regression:
        return int(rows[np.argsort(apart)[len(rows) * 3 // 4]])
    votes = forest.votes(prepared.sample.X[rows])
    is_clear_win = (forest.answers(votes, goal) == prepared.sample.y[rows]) & (votes.max(1) > 0.6)
    return int(rows[(apart + is_clear_win).argmax()])
