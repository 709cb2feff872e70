"""What a row must satisfy to reach a node, as one merged condition per feature."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from explorer.cart.features import Feature
from explorer.cart.tree import Node, Split, Tree


class Condition(NamedTuple):
    """The values of one feature that get through. The default lets all through."""

    above: Split | None = None
    up_to: Split | None = None
    categories: np.ndarray | None = None  # whether each category gets through
    missing: bool = True

    @property
    def low(self) -> float:
        return self.above.threshold if self.above else -np.inf

    @property
    def high(self) -> float:
        return self.up_to.threshold if self.up_to else np.inf

    def narrowed(self, split: Split, branch: int, feature: Feature) -> "Condition":
        above, up_to, categories, missing = self
        if split.listed:
            taken = split.branches(np.arange(len(feature.categories), dtype=float)) == branch
            categories = taken if categories is None else taken & categories
        elif branch == 0:
            up_to = split if split.threshold < self.high else up_to
        else:
            above = split if split.threshold > self.low else above
        return Condition(above, up_to, categories, missing and split.missing_branch == branch)


Rule = dict[int, Condition]
ANYTHING = Condition()


def rule_of(node: Node) -> Rule:
    rule: Rule = {}
    for ancestor, branch in node.steps():
        rule = _extended(rule, ancestor, branch)
    return rule


def leaf_rules(tree: Tree, fixed: dict[int, float] | None = None) -> Iterator[tuple[Node, Rule]]:
    """Each leaf with its rule, left to right.

    With some features `fixed`, only the leaves that a row with those values can reach. Their rules
    on the other features are the decision regions of that slice.
    """
    waiting: list[tuple[Node, Rule]] = [(tree.root, {})]
    while waiting:
        node, rule = waiting.pop()
        children = node.children
        if not children:
            yield node, rule
            continue
        split, branches = node.question, range(len(children))[::-1]
        if fixed and split.feature in fixed:
            branches = split.branches(np.array([fixed[split.feature]])).tolist()
        waiting += [(children[branch], _extended(rule, node, branch)) for branch in branches]


def _extended(rule: Rule, node: Node, branch: int) -> Rule:
    split = node.question
    before = rule.get(split.feature, ANYTHING)
    return rule | {split.feature: before.narrowed(split, branch, node.tree.features[split.feature])}
