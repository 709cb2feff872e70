"""What a row must satisfy to reach a node, as one merged condition per feature."""

import heapq
from collections.abc import Iterator
from itertools import islice
from operator import itemgetter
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
    return list(_conditions(node))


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
    # Branches are made one at a time: thousands at once would set off the garbage collector.
    waiting: list[Iterator[tuple[Node, Rule]]] = [iter([(tree.root, {})])]
    while waiting:
        if (reached := next(waiting[-1], None)) is None:
            waiting.pop()
        elif reached[0].is_leaf:
            yield reached
        else:
            waiting.append(_branches(*reached, fixed or {}))


def extended(rule: Rule, feature: int, condition: Condition) -> Rule:
    return rule | {feature: rule.get(feature, ANYTHING).narrowed(condition)}


def _branches(node: Node, rule: Rule, fixed: dict[int, float]) -> Iterator[tuple[Node, Rule]]:
    split, first = node.question, int(node.tree.nodes["first_child"][node.index])
    taken = split.branches(np.array([fixed[split.feature]]))[0] if split.feature in fixed else None
    for branch, condition in enumerate(_conditions(node)):
        if taken in (None, branch):
            yield Node(node.tree, first + branch), extended(rule, split.feature, condition)


def _conditions(node: Node) -> Iterator[Condition]:
    split = node.question
    if not split.listed:
        yield Condition(up_to=split, missing=split.missing_branch == 0)
        yield Condition(above=split, missing=split.missing_branch == 1)
        return
    total = len(node.tree.features[split.feature].categories)
    codes, branches = np.array(sorted(split.listed, key=itemgetter(1))).T
    starts = np.searchsorted(branches, range(split.n_children + 1))
    for branch in range(split.n_children):
        all_but = branch == split.unlisted_branch
        named = codes[branches != branch] if all_but else codes[starts[branch] : starts[branch + 1]]
        among = Categories(frozenset(named.tolist()), all_but, total)
        yield Condition(among=among, missing=split.missing_branch == branch)
