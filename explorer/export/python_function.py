"""A tree as a Python function that needs only the standard library."""

from typing import Any

from explorer.analysis.prepared import Fit
from explorer.analysis.scoring.decision import threshold_of
from explorer.cart.criteria import TIE
from explorer.cart.tree import Node, Tree
from explorer.data.column_format import Formats
from explorer.export import branches
from explorer.export.python_cells import comment, helpers_for
from explorer.export.python_variables import Variables
from explorer.export.rules import SHARED_GAPS
from explorer.text import words
from explorer.text.phrases import shorten, unmarked
from explorer.text.scores import leaf_note

_DEEPEST_ELSE = 20  # Python allows 100 levels of indentation
_LIKELIEST = f'''
def likeliest(shares):
    """The position of the largest share. On a tie, the first."""
    return [share >= max(shares) * (1 - {TIE!r}) for share in shares].index(True)
'''


def python_function(fit: Fit, formats: Formats) -> str:
    tree, classes = fit.tree, branches.typed_classes(fit, formats)
    variables = Variables(fit, formats)
    imports, helpers = helpers_for("\n".join(variables.assignments))
    if tree.fractional:
        body = [*_parts(tree, variables), "", *_mixed_answer(tree, classes)]
        helpers += [*[_LIKELIEST] * (classes is not None), _leaves(tree, classes)]
    else:
        body = _questions(tree, variables, classes)
    target = unmarked(shorten(fit.prepared.target))
    lines = [
        '"""A decision tree from Tree Explorer."""',
        "",
        *imports,
        "\n",
        f"# Predicts {target}. For a DataFrame: table.apply(predict, axis=1)",
        *comment(leaf_note(tree)),
        "def predict(row):",
        '    """`row` maps column names to values: a dict, or a row of a DataFrame."""',
        *variables.assignments,
        "",
        *body,
        "",
        *helpers,
    ]
    return "\n".join(lines)


def _questions(tree: Tree, variables: Variables, classes: list[Any] | None) -> list[str]:
    """An `if` for each branch but the last. Deep down the largest goes last and is not indented."""
    lines, sizes = [], branches.subtree_sizes(tree)
    waiting: list[tuple[int, Node | str]] = [(1, tree.root)]
    while waiting:
        indent, item = waiting.pop()
        if isinstance(item, str):
            lines.append("    " * indent + item)
        elif item.is_leaf:
            answer, rows = branches.leaf_answer(item, classes), words.rows_text(item)
            waiting.append((indent, f"return {answer!r}  # {rows}"))
        else:
            children, flat = item.children, indent > _DEEPEST_ELSE
            *tested, last = branches.branch_order(item, sizes if flat else None)
            parts: list[tuple[int, Node | str]] = []
            for branch in tested:
                test = branches.branch_test(item, branch)
                question = f"if {variables.condition(test)}:{variables.remark(test)}"
                parts += [(indent, question), (indent + 1, children[branch])]
            if flat or len(children) > 2:
                parts.append((indent, children[last]))
            else:
                parts += [(indent, "else:"), (indent + 1, children[last])]
            waiting += reversed(parts)
    return lines


def _parts(tree: Tree, variables: Variables) -> list[str]:
    """One line a branch, which multiplies out how much of the row takes it."""
    lines = [
        *comment(f"How much of the row reaches each node. {SHARED_GAPS}", 1),
        "    reach = {0: 1}",
    ]
    for node in branches.inner_nodes(tree):
        everywhere = variables.goes_everywhere(node)
        for branch, child in enumerate(node.children):
            test = branches.branch_test(node, branch)
            part = variables.condition(test)
            if everywhere:
                part = f"{child.weight / node.weight!r} if {everywhere} else {part}"
            product = f"reach[{node.index}] * ({part}){variables.remark(test)}"
            lines.append(f"    reach[{child.index}] = {product}")
    return lines


def _mixed_answer(tree: Tree, classes: list[Any] | None) -> list[str]:
    if classes is None:
        return ["    return sum(reach[leaf] * value for leaf, value in LEAVES.items())"]
    lines = [
        "shares = [",
        "    sum(reach[leaf] * own[k] for leaf, own in LEAVES.items())",
        "    for k in range(len(CLASSES))",
        "]",
    ]
    if threshold := threshold_of(tree):
        lines += [
            f"if {branches.threshold_test(tree, threshold, 'shares[{}]')}:",
            f"    return {classes[threshold.label]!r}",
            f"shares[{threshold.label}] = -1",
        ]
    return [f"    {line}" for line in [*lines, "return CLASSES[likeliest(shares)]"]]


def _leaves(tree: Tree, classes: list[Any] | None) -> str:
    values = tree.nodes["value"] if classes is None else tree.shares
    rows = "".join(f"    {leaf}: {values[leaf].tolist()!r},\n" for leaf in branches.leaves(tree))
    if classes is None:
        return f"\nLEAVES = {{\n{rows}}}\n"
    return f"\nCLASSES = {classes!r}\nLEAVES = {{  # each class's share\n{rows}}}\n"
