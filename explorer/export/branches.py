"""What generated code needs of a tree in any language: each branch's test, each leaf's answer."""

import math
from typing import Any, Literal, NamedTuple

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.analysis.scoring.decision import ROUNDING, Threshold
from explorer.cart.tree import Node, Tree
from explorer.data.column_format import Formats


class BranchTest(NamedTuple):
    feature: int
    operator: Literal["<=", ">", "in", "not in", "missing", "present"]
    operand: Any  # a threshold, or a list of categories
    takes_gaps: bool


def branch_test(node: Node, branch: int) -> BranchTest:
    split, sent = node.question, node.categories
    takes_gaps = branch == split.missing_branch
    if sent is not None and branch == split.unlisted_branch:
        others = [name for other, names in enumerate(sent) if other != branch for name in names]
        return BranchTest(split.feature, "not in", others, takes_gaps)
    if sent is not None:
        return BranchTest(split.feature, "in", sent[branch], takes_gaps)
    if math.isinf(split.threshold):
        return BranchTest(split.feature, "missing" if branch else "present", None, takes_gaps)
    return BranchTest(split.feature, ">" if branch else "<=", split.threshold, takes_gaps)


def branch_order(node: Node, sizes: np.ndarray | None = None) -> list[int]:
    """The last branch needs no test: the largest if `sizes` are given, else that of all others."""
    children = node.children
    rest = node.question.unlisted_branch if node.question.listed else None
    return sorted(
        range(len(children)),
        key=lambda branch: (0 if sizes is None else sizes[children[branch].index], branch == rest),
    )


def inner_nodes(tree: Tree) -> list[Node]:
    """Each comes after its parent."""
    return [Node(tree, index) for index in np.flatnonzero(tree.is_inner).tolist()]


def leaves(tree: Tree) -> list[int]:
    return np.flatnonzero(~tree.is_inner).tolist()


def threshold_test(tree: Tree, threshold: Threshold, share: str) -> str:
    """Whether a class's rate reaches the threshold, in Python or SQL. `share` names a class's
    weighted share, with {} for its number."""
    terms = [share.format(label) for label in range(tree.stats.shape[1])]
    if tree.class_weights is not None:
        weights = tree.class_weights.tolist()
        terms = [f"{term} / {weight!r}" for term, weight in zip(terms, weights, strict=True)]
    return f"{terms[threshold.label]} / ({' + '.join(terms)}) >= {threshold.rate!r} - {ROUNDING!r}"


def subtree_sizes(tree: Tree) -> np.ndarray:
    return tree.summed_up(np.ones(len(tree.nodes), int))


def typed_classes(fit: Fit, formats: Formats) -> list[Any] | None:
    """The classes in the target's own type: True, not "True". None for regression."""
    if fit.tree.classes is None:
        return None
    classes, target = fit.tree.classes.tolist(), formats.get(fit.prepared.target)
    return list(map(target.typed, classes)) if target and target.kind == "category" else classes


def leaf_answer(leaf: Node, classes: list[Any] | None) -> Any:
    return leaf.value if classes is None else classes[int(leaf.value)]
