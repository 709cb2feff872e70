"""A forest on the user's table: its members, its scores as they join, and how alike they are."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from explorer.analysis.prepared import Fit, PreparedTable
from explorer.analysis.scoring.decision import Goal, Threshold, decided, rates
from explorer.analysis.scoring.measures import R2, losses, score_of
from explorer.analysis.scoring.validation import Progress
from explorer.cart import forest as voting
from explorer.cart.forest import Member, OutOfBag
from explorer.cart.grow import Pause
from explorer.cart.learn import Settings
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
        sizes = nodes["weight"] if tree.classes is None else tree.unweighted(tree.stats).sum(axis=1)
        nodes["n_samples"] = np.rint(sizes).clip(1)
        own_rows = replace(self.prepared, train=self.prepared.train[draws > 0])
        return decided(Fit(own_rows, self.settings, replace(tree, nodes=nodes)), goal)

    def votes(self, X: np.ndarray) -> np.ndarray:
        return voting.mean_vote(self.trees, X, vote)

    def answers(self, votes: np.ndarray, goal: Goal) -> np.ndarray:
        """Mean votes become answers as one leaf's class shares do."""
        if self.prepared.regression:
            return votes
        tree = self.members[0].tree
        weighted = votes if tree.class_weights is None else votes * tree.class_weights
        if goal.threshold is None:
            return likeliest(weighted)
        return Threshold(goal.positive, goal.threshold).answers(tree, weighted)

    def own_answers(self, X: np.ndarray, goal: Goal) -> np.ndarray:
        """What each member would say alone: a line for each, with a column for each row of X."""
        return np.array([self.answers(vote(tree, X), goal) for tree in self.trees])


class Record(NamedTuple):
    """The scores of the first member, of the first two, and so on. NaN where no row can say."""

    measure: str
    out_of_bag: np.ndarray
    test: np.ndarray


def vote(tree: Tree, X: np.ndarray) -> np.ndarray:
    """A member's number, or its leaf's shares of real rows. Class weights apply to the mean vote,
    as in a pure leaf they would count for nothing."""
    return tree.predict(X) if tree.classes is None else rates(tree, X)


def grow_forest(
    prepared: PreparedTable,
    settings: Settings,
    n_trees: int,
    most_bytes: float,
    progress: Progress = lambda _: None,
    pause: Pause | None = None,
) -> Forest:
    """It ends early, but never without a tree, where one more would take it past `most_bytes`."""
    members: list[Member] = []
    for tree, draws in voting.members(prepared.training, settings, n_trees, pause):
        small_draws = draws.astype(np.min_scalar_type(draws.max()))
        most_bytes -= (
            tree.nodes.nbytes + tree.stats.nbytes + tree.listed.nbytes + small_draws.nbytes
        )
        if members and most_bytes < 0:
            break
        members.append(Member(tree, small_draws))
        progress(len(members) / n_trees)
    return Forest(prepared, settings, len(members), tuple(members))


def measure_for(prepared: PreparedTable, goal: Goal) -> str:
    return R2 if prepared.regression else goal.measure


def score(prepared: PreparedTable, goal: Goal, y: np.ndarray, said: np.ndarray) -> float:
    measure = measure_for(prepared, goal)
    return score_of(measure, losses(measure, goal, y, said).mean()) if len(y) else np.nan


def record_of(forest: Forest, goal: Goal, progress: Progress = lambda _: None) -> Record:
    prepared, scores = forest.prepared, []
    training, test = prepared.training, prepared.sample.take(prepared.test)
    out_of_bag, total = OutOfBag(training, vote), 0.0 * vote(forest.trees[0], test.X)
    for count, member in enumerate(forest.members, 1):
        out_of_bag.add(member)
        total += vote(member.tree, test.X)
        judged = out_of_bag.n_votes > 0
        pairs = ((training.y[judged], out_of_bag.votes[judged]), (test.y, total / count))
        scores.append([score(prepared, goal, y, forest.answers(votes, goal)) for y, votes in pairs])
        progress(count / forest.n_trees)
    return Record(measure_for(prepared, goal), *np.transpose(scores))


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
