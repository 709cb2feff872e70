"""A tree as a list of rules in words."""

import io
from collections.abc import Callable, Iterator
from itertools import chain, islice

import numpy as np

from explorer.analysis.rules import Condition, Rule, leaf_rules
from explorer.analysis.short_rules import short_rules
from explorer.cart.tree import Node, Tree
from explorer.text import words
from explorer.text.phrases import listed, percent, shorten, unmarked
from explorer.text.scores import leaf_note

SHARED_GAPS = (
    "A row with a missing value or a new category goes down every branch, in proportion to the "
    "training rows, and the leaves that it reaches are mixed."
)
NEW_VALUES = (
    "They do not cover a category that the table never had, or a gap in a column that had none. "
    "The SQL and the Python function do."
)
MOST_ON_A_PAGE = 12


def rules_text(tree: Tree, target: str, in_short: bool = False) -> str:
    return rules_file(tree, target, in_short).decode()


def rules_file(tree: Tree, target: str, in_short: bool = False) -> bytes:
    """A line for each leaf, or as few as will do. A string would take four times the memory."""
    exact = (
        "These give exactly the tree's answers" + " for rows with no gap" * tree.fractional + "."
    )
    notes = [SHARED_GAPS * tree.fractional, leaf_note(tree)]
    notes += [f"{exact} {NEW_VALUES}"] * in_short
    lines = (_short_lines if in_short else _leaf_lines)(tree, target)
    file = io.BytesIO()
    for line in chain((f"# {note}" for note in notes if note), lines):
        file.write(f"{line if line.isascii() else unmarked(line)}\n".encode())
    return file.getvalue()


def few_short_lines(tree: Tree, target: str) -> list[str]:
    """Empty if they are too many to read on a page."""
    lines = list(islice(_short_lines(tree, target), MOST_ON_A_PAGE + 1))
    return lines if len(lines) <= MOST_ON_A_PAGE else []


def _short_lines(tree: Tree, target: str) -> Iterator[str]:
    (rules, otherwise), conditions, last = short_rules(tree), _wording(tree, True), "ALWAYS"
    for rule, answer in rules:
        yield f"IF {conditions(rule)} THEN {shorten(target)} = {words.answer(tree, answer)}"
        last = "OTHERWISE"
    yield f"{last} {shorten(target)} = {words.answer(tree, otherwise)}"


def _leaf_lines(tree: Tree, target: str) -> Iterator[str]:
    conditions = _wording(tree, False)
    for leaf, rule in leaf_rules(tree):
        outcome = f"{shorten(target)} = {words.answer(tree, leaf.value)}"
        yield f"IF {conditions(rule)} THEN {outcome}  ({words.rows_text(leaf)}{_mix(leaf)})"


def _wording(tree: Tree, spelled_out: bool) -> Callable[[Rule], str]:
    worded: dict[int, tuple[Condition, str]] = {}  # a line repeats most of the one before

    def conditions(rule: Rule) -> str:
        for feature, condition in rule.items():
            if feature not in worded or worded[feature][0] is not condition:
                text = words.exact_condition(condition, tree.features[feature], spelled_out)
                worded[feature] = condition, text
        return words.all_of([worded[feature][1] for feature in rule], "AND") or "always"

    return conditions


def _mix(leaf: Node) -> str:
    """Each class's share of the rows, whatever weight it had in training."""
    if leaf.tree.classes is None:
        return ""
    rates = leaf.rates
    order = np.argsort(-rates, kind="stable")[: np.count_nonzero(rates)].tolist()
    return "; " + listed(
        [f"{percent(rates[k])} {words.answer(leaf.tree, k)}" for k in order], most=4
    )
