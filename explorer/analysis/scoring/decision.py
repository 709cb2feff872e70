"""From a leaf's mix of classes to its answer, when one class matters more than the others."""

from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

import numpy as np

from explorer.analysis.prepared import Fit, PreparedTable
from explorer.cart.tree import Tree, likeliest

AnyFit = TypeVar("AnyFit", bound=Fit)
WEIGHINGS = ("equal", "balanced", "costs")
RARE = 0.4  # of the commonest class's rows
GOAL_MEASURES = ("accuracy", "balanced_accuracy", "cost")
ROUNDING = 1e-9  # a leaf of 3 in 10 reaches a threshold of 0.3


@dataclass(frozen=True)
class Goal:
    """What the user wants of a tree of classes."""

    positive: int = 0  # the class that matters
    weighing: str = "equal"
    miss_cost: float = 5.0  # of a wrong answer for a row of that class
    alarm_cost: float = 1.0  # of a wrong answer for any other row
    threshold: float | None = None  # None leaves the answer to the leaf's vote
    measure: str = "accuracy"  # by which every model is judged

    def class_weight(self, classes: np.ndarray) -> str | tuple | None:
        """As `Settings` takes it."""
        if self.weighing != "costs":
            return None if self.weighing == "equal" else "balanced"
        weights = np.ones(len(classes))
        weights[self.positive] = self.miss_cost / self.alarm_cost
        return tuple(zip(classes.tolist(), weights.tolist(), strict=True))


class Threshold(NamedTuple):
    """Say `label` where its rate is at least `rate`, and elsewhere the likeliest other class."""

    label: int
    rate: float

    def answers(self, tree: Tree, shares: np.ndarray) -> np.ndarray:
        """For each row of class shares, weighted as the tree's are."""
        reached = tree.rates(shares)[:, self.label] >= self.rate - ROUNDING
        return np.where(reached, self.label, likeliest_other(shares, self.label))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ThresholdTree(Tree):
    """A tree whose nodes answer by a threshold. It still does once it is cut."""

    threshold: Threshold

    def answers(self, shares: np.ndarray) -> np.ndarray:
        return self.threshold.answers(self, shares)


def usual_goal(prepared: PreparedTable) -> Goal:
    """The rarest class matters; of equally rare ones, the last. Accuracy would hide a rare one."""
    if prepared.regression:
        return Goal()
    counts = np.bincount(prepared.sample.y)
    measure = "balanced_accuracy" if counts.min() < RARE * counts.max() else "accuracy"
    return Goal(len(counts) - 1 - int(counts[::-1].argmin()), measure=measure)


def decided(fit: AnyFit, goal: Goal) -> AnyFit:
    """The same questions, with each node's answer chosen by the goal's threshold."""
    tree = with_threshold(fit.tree, goal)
    return fit if tree is fit.tree else replace(fit, tree=tree)


def with_threshold(tree: Tree, goal: Goal) -> Tree:
    if goal.threshold is None or tree.classes is None:
        return tree
    threshold, nodes = Threshold(goal.positive, goal.threshold), tree.nodes.copy()
    nodes["value"] = threshold.answers(tree, tree.stats)
    fields = {name: getattr(tree, name) for name in Tree.__dataclass_fields__}
    return replace(ThresholdTree(**fields, threshold=threshold), nodes=nodes)


def threshold_of(tree: Tree) -> Threshold | None:
    return tree.threshold if isinstance(tree, ThresholdTree) else None


def rates(tree: Tree, X: np.ndarray) -> np.ndarray:
    """Each class's probability for each row, with no class weighing more than another."""
    return tree.rates(tree.proba(X))


def likeliest_other(shares: np.ndarray, label: int) -> np.ndarray:
    others = shares.copy()
    others[:, label] = -1
    return likeliest(others)


def vote_threshold(tree: Tree, label: int) -> float:
    """The rate at which a class wins the weighted vote. Exact for two classes; with more, it is
    the rate at which it outweighs the others together, in their usual mix."""
    counts, weights = tree.root.counts, tree.class_weights
    others = np.arange(len(counts)) != label
    if weights is None or not counts[others].any():
        return 0.5
    other = np.average(weights[others], weights=counts[others])
    return float(other / (other + weights[label]))
