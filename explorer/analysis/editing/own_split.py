"""How a split that a student made up compares with the search's, by the search's own rules."""

from dataclasses import dataclass
from enum import Enum, auto
from statistics import fmean

import numpy as np

from explorer.analysis.editing.by_hand import stump_of
from explorer.analysis.prepared import Fit
from explorer.analysis.rivals import Rival, are_tied, gain_ratio
from explorer.cart.criteria import TIE
from explorer.cart.routing import EVERY_BRANCH
from explorer.cart.tree import Node


class Obstacle(Enum):
    """Why the search does not take a split, however well it scores."""

    SMALL_BRANCH = auto()  # min_samples_leaf
    OTHER_SHAPE = auto()  # categorical_splits
    GAIN_BELOW_AVERAGE = auto()  # these two are C4.5's rules for gain ratio
    NOT_BEST_GAIN = auto()
    NOT_TRIED = auto()


@dataclass(frozen=True)
class Outcome:
    score: float  # the gain, or the gain ratio
    best_score: float
    is_tied: bool
    smallest_branch: float  # in rows
    obstacle: Obstacle | None


def outcome(fit: Fit, node: Node, own: Node, rivals: list[Rival]) -> Outcome:
    """`own` is the root of a tree that has just the student's split of the node's rows."""
    settings, best, split = fit.settings, rivals[0].stump, own.question
    sample, by_ratio = fit.sample_at(node), settings.measure.by_ratio
    branches = split.branches(sample.X[:, split.feature])
    parts = np.ones(len(branches)) if sample.fractions is None else sample.fractions
    smallest = np.bincount(branches[branches >= 0], parts[branches >= 0]).min()
    score, best_score = (gain_ratio(each) if by_ratio else each.gain for each in (own, best))
    tied, slack = are_tied(own, best, by_ratio), 2 * TIE * own.impurity
    is_multiway = settings.categorical_splits == "multiway"

    obstacle = None
    if smallest < fit.rules.min_samples_leaf:
        obstacle = Obstacle.SMALL_BRANCH
    elif score < best_score or tied:
        pass
    elif split.listed and (
        split.n_children < len(split.listed) if is_multiway else split.n_children > 2
    ):
        obstacle = Obstacle.OTHER_SHAPE
    elif by_ratio and own.gain < fmean(rival.stump.gain for rival in rivals) - slack:
        obstacle = Obstacle.GAIN_BELOW_AVERAGE
    elif by_ratio:
        obstacle = Obstacle.NOT_BEST_GAIN
    else:
        obstacle = Obstacle.NOT_TRIED
    return Outcome(score, best_score, tied, float(smallest), obstacle)


def on_known_rows(fit: Fit, node: Node, stump: Node) -> Node | None:
    """If a split of the node sends rows with a gap down every branch: that split of the others."""
    split = stump.question
    if split.missing_branch != EVERY_BRANCH:
        return None
    sample = fit.sample_at(node)
    known = np.flatnonzero(~np.isnan(sample.X[:, split.feature]))
    if len(known) == len(sample.y):
        return None
    return stump_of(sample.take(known), fit.settings, split)
