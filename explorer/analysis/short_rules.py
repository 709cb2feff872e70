"""Few and short rules that give exactly a tree's answers, with one answer for "otherwise"."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from explorer.analysis.rules import (
    ANYTHING,
    Condition,
    Rule,
    branch_conditions,
    extended,
    leaf_rules,
)
from explorer.cart.features import Feature
from explorer.cart.tree import Node, Tree

MOST_WIDENED = 64  # leaves. The work grows with their square, and nobody reads so many


class ShortRules(NamedTuple):
    rules: Iterator[tuple[Rule, float]]  # each with its answer. They hold in any order
    otherwise: float


def short_rules(tree: Tree) -> ShortRules:
    tree = _merged(tree)
    answers, which = np.unique(tree.nodes["value"][~tree.is_inner], return_inverse=True)
    rows = np.bincount(which, tree.sizes[~tree.is_inner])
    otherwise = float(answers[np.lexsort((rows, np.bincount(which)))[-1]])
    found = ((leaf, rule) for leaf, rule in leaf_rules(tree) if leaf.value != otherwise)
    if tree.n_leaves > MOST_WIDENED:
        return ShortRules(((rule, leaf.value) for leaf, rule in found), otherwise)
    leaves, kept = list(leaf_rules(tree)), list[tuple[Rule, float]]()
    for leaf, _ in sorted(found, key=lambda each: -each[0].size):
        others = [rule for other, rule in leaves if other.value != leaf.value]
        kept.append((_widened(leaf, others), leaf.value))
    return ShortRules(iter(_without_covered(kept, tree.features)), otherwise)


def _merged(tree: Tree) -> Tree:
    """A split all of whose leaves give one answer becomes a leaf."""
    nodes = tree.nodes.copy()
    low = np.where(tree.is_inner, np.inf, nodes["value"])
    high = np.where(tree.is_inner, -np.inf, nodes["value"])
    for level in reversed(tree.levels):
        np.minimum.at(low, nodes["parent"][level], low[level])
        np.maximum.at(high, nodes["parent"][level], high[level])
    nodes["value"] = low
    return replace(tree, nodes=nodes).cut(low < high)


def _widened(leaf: Node, others: list[Rule]) -> Rule:
    """The leaf's rule, less each condition without which it still meets no other answer."""
    features = leaf.tree.features
    steps = [(n.question.feature, branch_conditions(n)[branch]) for n, branch in leaf.steps()]

    def rule_from(steps: list[tuple[int, Condition]]) -> Rule:
        return reduce(lambda rule, step: extended(rule, *step), steps, Rule())

    for at in reversed(range(len(steps))):
        rest = steps[:at] + steps[at + 1 :]
        wider = rule_from(rest)
        if not any(_overlap(wider, other, features) for other in others):
            steps = rest
    return rule_from(steps)


def _overlap(one: Rule, other: Rule, features: tuple[Feature, ...]) -> bool:
    shared = one.keys() & other.keys()
    return all(_lets_some_through(one[i].narrowed(other[i]), features[i]) for i in shared)


def _lets_some_through(condition: Condition, feature: Feature) -> bool:
    values = condition.among.size > 0 if condition.among else condition.low < condition.high
    return values or (condition.missing and feature.has_missing)


def _without_covered(
    rules: list[tuple[Rule, float]], features: tuple[Feature, ...]
) -> list[tuple[Rule, float]]:
    kept = list(rules)
    for rule in reversed(rules):
        others = [each for each in kept if each is not rule]
        if any(_covers(wide, rule[0], features) for wide, _ in others):
            kept = others
    return kept


def _covers(wide: Rule, narrow: Rule, features: tuple[Feature, ...]) -> bool:
    def extent(condition: Condition, feature: Feature) -> tuple:
        size = condition.among.size if condition.among else len(feature.categories)
        return condition.low, condition.high, size, condition.missing and feature.has_missing

    own = {i: narrow.get(i, ANYTHING) for i in wide}
    return all(
        extent(own[i].narrowed(wide[i]), features[i]) == extent(own[i], features[i]) for i in wide
    )
