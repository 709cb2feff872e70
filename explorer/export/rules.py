"""A tree as a list of rules in words."""

import io

import numpy as np

from explorer.analysis.rules import Condition, leaf_rules
from explorer.cart.tree import Node, Tree
from explorer.text import words
from explorer.text.phrases import listed, percent, shorten
from explorer.text.scores import leaf_note

SHARED_GAPS = (
    "A row with a missing value or a new category goes down every branch, in proportion to the "
    "training rows, and the leaves that it reaches are mixed."
)


def rules_text(tree: Tree, target: str) -> str:
    """One line per leaf, with the conditions on each feature merged."""
    return rules_file(tree, target).decode()


def rules_file(tree: Tree, target: str) -> bytes:
    """The same in UTF-8. As a string, it takes up to four times the memory."""
    file = io.BytesIO()
    for note in filter(None, (SHARED_GAPS * tree.fractional, leaf_note(tree))):
        file.write(f"# {note}\n".encode())
    worded: dict[int, tuple[Condition, str]] = {}  # a line repeats most of the one before
    for leaf, rule in leaf_rules(tree):
        for feature, condition in rule.items():
            if feature not in worded or worded[feature][0] is not condition:
                [text] = words.rule_parts({feature: condition}, tree.features, exact=True)
                worded[feature] = condition, text
        conditions = " AND ".join(worded[feature][1] for feature in rule) or "always"
        outcome = f"{shorten(target)} = {words.answer(tree, leaf.value)}"
        support = words.rows_text(leaf) + _mix(leaf)
        file.write(f"IF {conditions} THEN {outcome}  ({support})\n".encode())
    return file.getvalue()


def _mix(leaf: Node) -> str:
    """Each class's share of the rows, whatever weight it had in training."""
    if leaf.tree.classes is None:
        return ""
    rates = leaf.rates
    order = np.argsort(-rates, kind="stable")[: np.count_nonzero(rates)].tolist()
    return "; " + listed(
        [f"{percent(rates[k])} {words.answer(leaf.tree, k)}" for k in order], most=4
    )
