"""A forest on the user's table: its members, its scores as they join, and how alike they are."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from explorer.analysis.prepared import Fit, Model, PreparedTable
from explorer.analysis.scoring.decision import Goal, Threshold, decided
from explorer.analysis.scoring.measures import losses, measure_for, score, score_of
from explorer.analysis.scoring.validation import Progress
from explorer.cart.forest import Member, OutOfBag, mean_vote, members, vote
from explorer.cart.grow import Pause
from explorer.cart.learn import Settings, class_weights
from explorer.cart.tree import Tree, likeliest

MOST_COMPARED = 2000  # the rows on which members are compared with each other


@dataclass(frozen=True)
class Forest(Model):
    """The table and the settings decide each member, so the members need no comparing."""

    prepared: PreparedTable
    settings: Settings
    n_trees: int
    grown: tuple[Member, ...] = field(compare=False, repr=False)  # at least `n_trees`
    goal: Goal = field(default_factory=Goal)

    @property
    def members(self) -> tuple[Member, ...]:
        return self.grown[: self.n_trees]

    @property
    def trees(self) -> list[Tree]:
        return [member.tree for member in self.members]

    def first(self, n_trees: int) -> "Forest":
        return replace(self, n_trees=min(n_trees, len(self.grown)))

    def decided(self, goal: Goal) -> "Forest":
        """The same members, answering by the goal's threshold and scored by its measure."""
        return replace(self, goal=goal)

    def member(self, index: int) -> Fit:
        """Its training rows are those that it drew, and its nodes count a row for each draw."""
        tree, draws = self.members[index]
        nodes = tree.nodes.copy()
        nodes["n_samples"] = np.rint(nodes["weight"]).clip(1)
        own_rows = replace(self.prepared, train=self.prepared.train[draws > 0])
        settings = replace(self.settings, class_weight=None)  # the weights went into the draws
        return decided(Fit(own_rows, settings, replace(tree, nodes=nodes)), self.among_draws)

    def votes(self, X: np.ndarray) -> np.ndarray:
        return mean_vote(self.trees, X)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.answers(self.votes(X))

    def rates(self, X: np.ndarray) -> np.ndarray:
        return replace(self.grown[0].tree, class_weights=self._weights).rates(self.votes(X))

    def answers(self, votes: np.ndarray) -> np.ndarray:
        """The class with the largest share of the vote, unless the goal has a threshold."""
        if self.prepared.regression:
            return votes
        if (rate := self.among_draws.threshold) is None:
            return likeliest(votes)
        return Threshold(self.goal.positive, rate).answers(self.grown[0].tree, votes)

    def own_answers(self, X: np.ndarray) -> np.ndarray:
        """What each member would say alone: a line for each, with a column for each row of X."""
        return np.array([self.answers(vote(tree, X)) for tree in self.trees])

    @cached_property
    def _weights(self) -> np.ndarray | None:
        return class_weights(self.prepared.training, self.settings.class_weight)

    @cached_property
    def among_draws(self) -> Goal:
        """A threshold is a share of real rows, but a heavy class is drawn more often than that."""
        goal, weights = self.goal, self._weights
        if goal.threshold is None or weights is None:
            return goal
        counts = np.bincount(self.prepared.training.y, minlength=len(weights))
        others = np.arange(len(counts)) != goal.positive
        drawn = goal.threshold * weights[goal.positive]
        rest = (1 - goal.threshold) * np.average(weights[others], weights=counts[others])
        return replace(goal, threshold=float(drawn / (drawn + rest)))


class Record(NamedTuple):
    """The scores of the first member, of the first two, and so on. NaN where no row can say."""

    measure: str
    out_of_bag: np.ndarray
    test: np.ndarray


def members_of(
    prepared: PreparedTable, settings: Settings, n_trees: int, pause: Pause | None = None
) -> Iterator[Member]:
    sample, groups = prepared.for_the_learner(prepared.training), _groups(prepared)
    for tree, draws in members(sample, settings, n_trees, pause, groups=groups):
        yield Member(prepared.in_own_units(tree), draws)


def _groups(prepared: PreparedTable) -> np.ndarray | None:
    units = prepared.units
    return units.of(prepared.train).numbers if units and not units.in_time else None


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
    for tree, draws in members_of(prepared, settings, n_trees, pause):
        small_draws = draws.astype(np.min_scalar_type(draws.max()))
        most_bytes -= (
            tree.nodes.nbytes + tree.stats.nbytes + tree.listed.nbytes + small_draws.nbytes
        )
        if grown and most_bytes < 0:
            break
        grown.append(Member(tree, small_draws))
        progress(len(grown) / n_trees)
    return Forest(prepared, settings, len(grown), tuple(grown))


def record_of(forest: Forest, progress: Progress = lambda _: None) -> Record:
    prepared, scores = forest.prepared, []
    measure = measure_for(prepared, forest.goal)
    training, test = prepared.training, prepared.sample.take(prepared.test)
    out_of_bag, total = OutOfBag(training, _groups(prepared)), 0.0 * vote(forest.trees[0], test.X)
    for count, member in enumerate(forest.members, 1):
        out_of_bag.add(member)
        total += vote(member.tree, test.X)
        on_test = score(measure, forest.goal, test.y, forest.answers(total / count))
        scores.append([_out_of_bag_score(forest, measure, out_of_bag), on_test])
        progress(count / forest.n_trees)
    return Record(measure, *np.transpose(scores))


def _out_of_bag_score(forest: Forest, measure: str, out_of_bag: OutOfBag) -> float:
    prepared, goal, judged = forest.prepared, forest.goal, out_of_bag.n_votes > 0
    if prepared.hold_out.way == "latest":  # every member has seen what came after such a row
        return np.nan
    y, said = prepared.training.y, np.zeros(len(judged))
    said[judged] = forest.answers(out_of_bag.votes[judged])
    if prepared.regression or forest.settings.class_weight is None:
        return score(measure, goal, y[judged], said[judged])
    # Rows of a heavy class are seldom out of bag, so those that are stand for their whole class.
    lost = losses(measure, goal, y, said)
    with np.errstate(invalid="ignore"):
        by_class = np.bincount(y, lost * judged) / np.bincount(y, judged)
    return score_of(measure, by_class[y].mean())


def compared_rows(prepared: PreparedTable) -> np.ndarray:
    """Test rows if there are any, as all members agree on rows that they have learnt by heart."""
    rows = prepared.test if len(prepared.test) else prepared.train
    return rows[:: 1 + len(rows) // MOST_COMPARED]


def disagreements(forest: Forest) -> np.ndarray:
    """For each compared row, the chance that two members differ, or how far apart their numbers
    are on average. It takes two members or more."""
    prepared, n = forest.prepared, forest.n_trees
    answers = forest.own_answers(prepared.sample.X[compared_rows(prepared)])
    if prepared.regression:
        above_less_below = 2 * np.arange(n) - (n - 1)
        return above_less_below @ np.sort(answers, axis=0) / (n * (n - 1) / 2)
    counts = np.array([(answers == label).sum(axis=0) for label in np.unique(answers)])
    return 1 - (counts * (counts - 1)).sum(axis=0) / (n * (n - 1))


def disputed_row(forest: Forest) -> int:
    """A row on which the members disagree more than on most, and the forest is right if any."""
    prepared, rows = forest.prepared, compared_rows(forest.prepared)
    if forest.n_trees < 2:
        return int(rows[0])
    apart = disagreements(forest)
    if prepared.regression:
        return int(rows[np.argsort(apart)[len(rows) * 3 // 4]])
    votes = forest.votes(prepared.sample.X[rows])
    is_clear_win = (forest.answers(votes) == prepared.sample.y[rows]) & (votes.max(1) > 0.6)
    return int(rows[(apart + is_clear_win).argmax()])
