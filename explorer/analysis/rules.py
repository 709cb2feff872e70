"""What a row must satisfy to reach a node, as one merged condition per feature."""

import heapq
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from explorer.cart.tree import Node, Split, Tree


class Categories(NamedTuple):
    """Some of a feature's categories. Only the codes that splits name are held, so a split with
    thousands of branches costs no more than their number."""

    codes: frozenset[int]
    all_but: bool  # whether these are the ones left out
    total: int

    @property
    def size(self) -> int:
        return self.total - len(self.codes) if self.all_but else len(self.codes)

    def first(self, most: int) -> list[int]:
        """The lowest codes among them."""
        if not self.all_but:
            return heapq.nsmallest(most, self.codes)
        return list(islice((code for code in range(self.total) if code not in self.codes), most))

    def others(self) -> "Categories":
        return self._replace(all_but=not self.all_but)

    def also_in(self, other: "Categories") -> "Categories":
        if self.all_but and other.all_but:
            return self._replace(codes=self.codes | other.codes)
        if self.all_but:
            return other.also_in(self)
        shared = self.codes - other.codes if other.all_but else self.codes & other.codes
        return self._replace(codes=shared)


class Condition(NamedTuple):
    """The values of one feature that get through. The default lets all through."""

    above: Split | None = None
    up_to: Split | None = None
    among: Categories | None = None
    missing: bool = True

    @property
    def low(self) -> float:
        return self.above.threshold if self.above else -np.inf

    @property
    def high(self) -> float:
        return self.up_to.threshold if self.up_to else np.inf

    @property
    def categories(self) -> np.ndarray | None:
        """Whether each category gets through."""
        if self.among is None:
            return None
        through = np.full(self.among.total, self.among.all_but)
        through[list(self.among.codes)] = not self.among.all_but
        return through

    def narrowed(self, other: "Condition") -> "Condition":
        """What gets through both."""
        among = self.among or other.among
        if self.among and other.among:
            among = self.among.also_in(other.among)
        return Condition(
            other.above if other.above and other.low > self.low else self.above,
            other.up_to if other.up_to and other.high < self.high else self.up_to,
            among,
            self.missing and other.missing,
        )


Rule = dict[int, Condition]
ANYTHING = Condition()


def branch_conditions(node: Node) -> list[Condition]:
    """What each branch of an inner node lets through."""
    split = node.question
    missing = [branch == split.missing_branch for branch in range(split.n_children)]
    if not split.listed:
        return [Condition(up_to=split, missing=missing[0]), Condition(split, missing=missing[1])]
    sent: list[list[int]] = [[] for _ in missing]
    for code, branch in split.listed:
        sent[branch].append(code)
    total = len(node.tree.features[split.feature].categories)
    groups = [Categories(frozenset(codes), False, total) for codes in sent]
    elsewhere = frozenset(code for code, branch in split.listed if branch != split.unlisted_branch)
    groups[split.unlisted_branch] = Categories(elsewhere, True, total)
    return [Condition(among=group, missing=gap) for group, gap in zip(groups, missing, strict=True)]


def rule_of(node: Node) -> Rule:
    rule: Rule = {}
    for ancestor, branch in node.steps():
        rule = extended(rule, ancestor.question.feature, branch_conditions(ancestor)[branch])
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
        conditions = branch_conditions(node)
        waiting += [(children[i], extended(rule, split.feature, conditions[i])) for i in branches]


def extended(rule: Rule, feature: int, condition: Condition) -> Rule:
    return rule | {feature: rule.get(feature, ANYTHING).narrowed(condition)}
