"""What is written under a tree about the selected node: its rule, its counts and what it does."""

import math
from collections.abc import Iterator

from explorer.analysis.rules import Rule, branch_conditions, extended
from explorer.cart.tree import Node, Path
from explorer.draw.palette import Palette, class_colour
from explorer.text import words
from explorer.text.phrases import count, number
from explorer.text.questions import split_text

MOST_CATEGORIES, MOST_CLASSES = 60, 10


def with_rules(nodes: list[Node]) -> Iterator[tuple[Node, Path, str]]:
    """Each node with its path and its rule in words. Parents must come before their children."""
    wanted = {node.index for node in nodes}
    ways: dict[int, tuple[Path, Rule]] = {0: ((), {})}
    yield nodes[0], (), "All rows"
    for node in nodes:
        (path, rule), children = ways[node.index], node.children
        if wanted.isdisjoint(child.index for child in children):
            continue
        conditions = branch_conditions(node)
        for branch, child in enumerate(children):
            if child.index in wanted:
                narrower = extended(rule, node.question.feature, conditions[branch])
                ways[child.index] = (*path, branch), narrower
                text = words.rule_text(narrower, node.tree.features, MOST_CATEGORIES)
                yield child, (*path, branch), text


def counts(node: Node, palette: Palette) -> list[tuple[str, str | None]]:
    """Phrases, each with the colour of its swatch if it has one."""
    parts: list[tuple[str, str | None]] = [(words.rows_text(node), None)]
    if node.tree.classes is None:
        return [*parts, (words.spread_text(node), palette.hue(node.value))]
    rows = node.counts.tolist()
    order = sorted((k for k, n in enumerate(rows) if n), key=lambda k: -rows[k])
    for k in order[:MOST_CLASSES]:
        parts.append((f"{words.answer(node.tree, k)}: {count(rows[k])}", class_colour(k)))
    if rest := len(order[MOST_CLASSES:]):
        parts.append((f"and {rest:,} more", None))
    return parts


def facts(node: Node, criterion: str, as_leaf: bool) -> str:
    impurity = f"{words.impurity_name(node.tree, criterion)} {number(node.impurity, 3)}"
    if as_leaf:
        return f"Predicts {words.answer(node.tree, node.value)}; {impurity}."
    split, asked = node.question, split_text(node, MOST_CATEGORIES)
    feature = node.tree.features[split.feature]
    if node.split is not None and math.isfinite(node.split):
        if "…" in words.threshold_text(split, feature):
            asked += f" (exactly {words.threshold_text(split, feature, exact=True)})"
        asked += " (float32 rounds that value up)" * (words.signs(split) != "≤>")
    return f"Splits on {asked}; {impurity}, gain {number(node.gain, 3)}."
