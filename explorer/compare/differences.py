"""Find where two trees part ways, and why, by scoring both splits with our own arithmetic."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.analysis.rivals import are_tied
from explorer.cart.criteria import CRITERIA, TIE
from explorer.cart.routing import Stop
from explorer.cart.tree import Node
from explorer.compare.encoding import Encoding
from explorer.compare.twins import fingerprints

EPSILON = np.finfo(float).eps
CLOSEST_SEPARATED = 1e-7  # scikit-learn treats nearer values as equal

Twins = tuple[Node, Node, bool]  # ours, theirs, and whether they divide their rows alike


class Cause(Enum):
    TIE = auto()
    FLOAT32 = auto()
    ROUNDING = auto()
    ONE_HOT = auto()
    SUBSETS_TRIED = auto()
    MULTIWAY = auto()
    GAIN_RATIO = auto()
    CRITERION = auto()  # scikit-learn was given another impurity, for lack of ours
    MISSING_RULE = auto()
    FRACTIONAL = auto()
    VALIDATION = auto()
    CONFIDENCE = auto()
    SIZE_LIMIT = auto()  # max_leaf_nodes or ccp_alpha, which weigh a split against others
    BY_HAND = auto()
    UNEXPLAINED = auto()


class Difference(NamedTuple):
    ours: Node
    theirs: Node
    cause: Cause
    same_rows: bool  # the questions differ, but they divide the training rows alike
    rows: int  # of the whole table, that reach our node
    disagreements: int  # those of them that the trees send apart here, to different answers


@dataclass(frozen=True)
class Verdict:
    differences: list[Difference]  # nearest the root first
    rows: int
    disagreements: int
    by_hand: bool = False  # the user shaped our tree

    @property
    def elsewhere(self) -> int:
        """The disagreements that arise where both trees ask the same question."""
        return self.disagreements - sum(each.disagreements for each in self.differences)


def judge(ours: Fit, theirs: Fit) -> Verdict:
    scale = np.ptp(ours.prepared.sample.y) if ours.prepared.regression else 0
    differ = ~np.isclose(ours.predicted, theirs.predicted, rtol=1e-13, atol=1e-9 * scale)
    twins, n_nodes = _twins(ours, theirs), len(ours.tree.nodes)
    rows = ours.tree.summed_up(np.bincount(ours.leaves, minlength=n_nodes)).tolist()
    parted_at = _last_shared_nodes(twins, ours.leaves[differ], theirs.leaves[differ])
    disagreements = np.bincount(parted_at, minlength=n_nodes).tolist()
    one_hot = Encoding.best_for(ours.prepared, ours.settings).one_hot
    differences = [
        Difference(
            one,
            other,
            _cause(ours, one, other, one_hot),
            same_rows,
            rows[one.index],
            disagreements[one.index],
        )
        for one, other, same_rows in twins
        if not same_rows or one.feature_idx != other.feature_idx
    ]
    return Verdict(differences, rows[0], len(parted_at), bool(ours.by_hand))


def _twins(ours: Fit, theirs: Fit) -> list[Twins]:
    """Walk down both trees for as long as their nodes hold the same training rows."""
    our_prints, their_prints = fingerprints(ours), fingerprints(theirs)
    pairs, twins = [(ours.tree.root, theirs.tree.root)], []
    for one, other in pairs:
        by_rows = {their_prints[child.index]: child for child in other.children}
        same_rows = {our_prints[child.index] for child in one.children} == by_rows.keys()
        same_rows &= not _shares_rows(one)
        if same_rows:
            pairs += [(child, by_rows[our_prints[child.index]]) for child in one.children]
        twins.append((one, other, same_rows))
    return twins


def _last_shared_nodes(twins: list[Twins], ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """Given some rows' leaves in each tree, the last node of ours that each passes in both."""
    our_nodes, their_nodes, _ = zip(*twins, strict=True)
    ends = []
    for nodes, leaves in ((our_nodes, ours), (their_nodes, theirs)):
        as_ours = np.zeros(len(nodes[0].tree.nodes), np.intp)
        as_ours[[node.index for node in nodes]] = [node.index for node in our_nodes]
        ends.append(nodes[0].tree.passed_down(as_ours, np.maximum)[leaves])
    one, other = ends
    parents = our_nodes[0].tree.nodes["parent"]
    while (apart := one != other).any():  # a node stands after its parent, so the later one climbs
        one, other = np.minimum(one, other), np.maximum(one, other)
        other[apart] = parents[other[apart]]
    return one


def _cause(fit: Fit, ours: Node, theirs: Node, one_hot: set[int]) -> Cause:
    """Each cause is named only if its own evidence is there."""
    settings, lead = fit.settings, ours.gain - theirs.gain
    both_split = not (ours.is_leaf or theirs.is_leaf)
    if fit.by_hand and ours.path in fit.by_hand:
        return Cause.BY_HAND
    if len(ours.children) > 2:
        return Cause.MULTIWAY
    if CRITERIA[settings.measure.sklearn_name].impurity is not settings.measure.impurity:
        return Cause.CRITERION
    if settings.missing == "fractional" and (_shares_rows(ours) or _meets_gaps(fit, ours, theirs)):
        return Cause.FRACTIONAL
    if both_split and abs(lead) <= 2 * TIE * ours.impurity:
        by_ratio = settings.measure.by_ratio
        return Cause.TIE if are_tied(ours, theirs, by_ratio) else Cause.GAIN_RATIO
    if ours.stop is Stop.CUT and (settings.reduced_error or settings.pruning_confidence):
        return Cause.VALIDATION if settings.reduced_error else Cause.CONFIDENCE
    if settings.measure.by_ratio and lead < 0:
        return Cause.GAIN_RATIO
    if lead < 0 and (limit := _beyond_our_search(fit, theirs)):
        return limit
    if not ours.is_leaf and (limit := _beyond_their_search(fit, ours, one_hot)):
        return limit
    if _within_their_rounding(fit, ours, theirs):
        return Cause.ROUNDING
    if not both_split and (settings.max_leaf_nodes or settings.ccp_alpha):
        return Cause.SIZE_LIMIT
    if settings.min_samples_leaf != 1 and (ours if lead > 0 else theirs).categories:
        return Cause.SUBSETS_TRIED
    return Cause.UNEXPLAINED


def _shares_rows(node: Node) -> bool:
    """Whether the node sends some training rows down every branch."""
    return sum(child.n_samples for child in node.children) > node.n_samples


def _meets_gaps(fit: Fit, ours: Node, theirs: Node) -> bool:
    """Whether scikit-learn splits these rows on a feature in which some of them have a gap."""
    if theirs.is_leaf or not fit.prepared.features[theirs.question.feature].has_missing:
        return False
    return bool(np.isnan(fit.prepared.sample.X[fit.training_rows(ours), theirs.feature_idx]).any())


def _beyond_our_search(fit: Fit, theirs: Node) -> Cause | None:
    """Which of our options rules out scikit-learn's better split."""
    feature, settings = fit.prepared.features[theirs.question.feature], fit.settings
    if feature.kind == "category" and settings.categorical_splits == "multiway":
        return Cause.MULTIWAY
    if feature.has_missing and settings.missing == "majority":
        return Cause.MISSING_RULE
    return None


def _beyond_their_search(fit: Fit, ours: Node, one_hot: set[int]) -> Cause | None:
    """Why scikit-learn could not have made our split."""
    split = ours.question
    if ours.categories:
        sizes = [len(names) for names in ours.categories]
        if min(sizes) == 1 and fit.prepared.features[split.feature].has_missing:
            values = fit.prepared.sample.X[fit.training_rows(ours), split.feature]
            sizes[split.missing_branch] += np.isnan(values).any()
        return Cause.ONE_HOT if min(sizes) > 1 and split.feature in one_hot else None
    blurred = np.float32(split.high) <= np.float32(split.low) + np.float32(CLOSEST_SEPARATED)
    return Cause.FLOAT32 if blurred else None


def _within_their_rounding(fit: Fit, ours: Node, theirs: Node) -> bool:
    """scikit-learn does not centre the target, so its error grows with the mean of y²."""
    magnitude = ours.stats[2] / ours.weight if fit.prepared.regression else 1.0
    noise = EPSILON * (1 + 8 * magnitude * np.sqrt(ours.n_samples))
    if ours.is_leaf or theirs.is_leaf:
        least = fit.settings.min_impurity_decrease * fit.tree.root.weight / ours.weight
        return ours.impurity <= noise or abs(max(ours.gain, theirs.gain) - least) <= noise
    return abs(ours.gain - theirs.gain) <= noise
