"""A tree as a list of rules in words."""

from explorer.analysis.rules import leaf_rules
from explorer.cart.tree import Tree
from explorer.text import words
from explorer.text.phrases import counted, shorten

SHARED_GAPS = (
    "A row with a missing value or a new category goes down every branch, in proportion to the "
    "training rows, and the leaves that it reaches are mixed."
)


def rules_text(tree: Tree, target: str) -> str:
    """One line per leaf, with the conditions on each feature merged."""
    lines = [f"# {SHARED_GAPS}\n"] * tree.fractional
    for leaf, rule in leaf_rules(tree):
        condition = " AND ".join(words.rule_parts(rule, tree.features, exact=True)) or "always"
        outcome = f"{shorten(target)} = {words.answer(tree, leaf.value)}"
        support = f"{counted(leaf.n_samples, 'row')}; {words.shares_text(leaf)}"
        lines.append(f"IF {condition} THEN {outcome}  ({support})\n")
    return "".join(lines)
