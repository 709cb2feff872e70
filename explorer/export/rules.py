"""A tree as a list of rules in words."""

from explorer.analysis.rules import leaf_rules
from explorer.cart.tree import Tree
from explorer.text import words
from explorer.text.phrases import counted, shorten


def rules_text(tree: Tree, target: str) -> str:
    """One line per leaf, with the conditions on each feature merged."""
    lines = []
    for leaf, rule in leaf_rules(tree):
        condition = " AND ".join(words.rule_parts(rule, tree.features, exact=True)) or "always"
        outcome = f"{shorten(target)} = {words.answer(tree, leaf.value)}"
        support = f"{counted(leaf.n_samples, 'row')}; {words.shares_text(leaf)}"
        lines.append(f"IF {condition} THEN {outcome}  ({support})\n")
    return "".join(lines)
