"""A tree as a list of rules in words."""

import numpy as np

from explorer.analysis.rules import leaf_rules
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
    lines = [f"# {note}\n" for note in (SHARED_GAPS * tree.fractional, leaf_note(tree)) if note]
    for leaf, rule in leaf_rules(tree):
        condition = " AND ".join(words.rule_parts(rule, tree.features, exact=True)) or "always"
        outcome = f"{shorten(target)} = {words.answer(tree, leaf.value)}"
        support = words.rows_text(leaf) + _mix(leaf)
        lines.append(f"IF {condition} THEN {outcome}  ({support})\n")
    return "".join(lines)


def _mix(leaf: Node) -> str:
    """Each class's share of the rows, whatever weight it had in training."""
    if leaf.tree.classes is None:
        return ""
    rates = leaf.rates
    order = np.argsort(-rates, kind="stable")[: np.count_nonzero(rates)].tolist()
    return "; " + listed(
        [f"{percent(rates[k])} {words.answer(leaf.tree, k)}" for k in order], most=4
    )
