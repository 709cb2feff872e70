"""A tree as text to take away: its rules, and a Python function that needs no library."""

import math

import numpy as np

from explorer.analysis.rules import leaf_rules
from explorer.cart.tree import Node, Tree
from explorer.text import words
from explorer.text.escape import shorten
from explorer.text.phrases import counted

_DEEPEST_ELSE = 20  # Python allows 100 levels of indentation

_MISSING = '''
def missing(value):
    """None, NaN, and pandas' NA and NaT."""
    return not isinstance(value, str) and str(value) in ("None", "nan", "<NA>", "NaT")
'''
_SECONDS = '''
def seconds(value):
    """A date, or its ISO text, as seconds since 1970. With no time zone it counts as UTC."""
    from datetime import datetime, timezone

    moment = datetime.fromisoformat(str(value))
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()
'''


def rules_text(tree: Tree, target: str) -> str:
    """One line per leaf, with the conditions on each feature merged."""
    lines = []
    for leaf, rule in leaf_rules(tree):
        condition = " AND ".join(words.rule_parts(rule, tree.features, exact=True)) or "always"
        outcome = f"{shorten(target)} = {words.answer(tree, leaf.value)}"
        support = f"{counted(leaf.n_samples, 'row')}; {words.shares_text(leaf)}"
        lines.append(f"IF {condition} THEN {outcome}  ({support})\n")
    return "".join(lines)


def python_function(tree: Tree) -> str:
    sizes = tree.summed_up(np.ones(len(tree.nodes), int))
    lines = []
    waiting: list[tuple[int, Node | str]] = [(1, tree.root)]
    while waiting:
        indent, item = waiting.pop()
        if isinstance(item, str):
            lines.append("    " * indent + item)
        elif item.is_leaf:
            rows = counted(item.n_samples, "row")
            waiting.append((indent, f"return {item.leaf_value!r}  # {rows}"))
        else:
            waiting += reversed(_statement(item, indent, sizes))
    uses_dates = any(feature.kind == "date" for feature in tree.features)
    return "\n".join(
        [
            '"""A decision tree from Tree Explorer."""\n\n',
            "def predict(row):",
            '    """`row` maps column names to values: a dict, or a row of a DataFrame."""',
            *lines,
            "",
            _MISSING,
            *[_SECONDS] * uses_dates,
        ]
    )


def _statement(node: Node, indent: int, sizes: np.ndarray) -> list[tuple[int, Node | str]]:
    """An `if` for each branch but the last. Deep down the largest goes last and is not indented."""
    children, flat = node.children, indent > _DEEPEST_ELSE
    order = list(range(len(children)))
    if flat:
        order.sort(key=lambda branch: sizes[children[branch].index])
    name = node.tree.features[node.question.feature].name
    parts: list[tuple[int, Node | str]] = [(indent, f"value = row[{name!r}]")]
    sent = node.categories
    for branch in order[:-1]:
        parts += [(indent, f"if {_test(node, branch, sent)}"), (indent + 1, children[branch])]
    if flat or len(children) > 2:
        return [*parts, (indent, children[order[-1]])]
    return [*parts, (indent, "else:"), (indent + 1, children[order[-1]])]


def _test(node: Node, branch: int, sent: list[list] | None) -> str:
    split, note = node.question, ""
    feature = node.tree.features[split.feature]
    if sent is not None and branch == split.unlisted_branch:
        others = [name for other, names in enumerate(sent) if other != branch for name in names]
        test = f"value not in {others!r}"
    elif sent is not None:
        test = f"value in {sent[branch]!r}"
    elif math.isinf(split.threshold):
        return "missing(value):" if branch else "not missing(value):"
    else:
        value = "seconds(value)" if feature.kind == "date" else "value"
        test = f"{value} {'>' if branch else '<='} {split.threshold!r}"
        note = f"  # {words.date(split.threshold)}" if feature.kind == "date" else ""
    guard = "missing(value) or" if branch == split.missing_branch else "not missing(value) and"
    return f"{guard} {test}:{note}"
