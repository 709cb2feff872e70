"""A tree as a Python function that needs only the standard library."""

import builtins
import keyword
import re
import unicodedata
from typing import Any

from explorer.analysis.prepared import Fit
from explorer.cart.tree import Node, Tree
from explorer.data.column_format import Formats
from explorer.export import branches
from explorer.export.branches import BranchTest
from explorer.export.python_cells import CellReader, cell_reader, comment, helpers_of, imports_for
from explorer.text import words
from explorer.text.phrases import counted, shorten

_DEEPEST_ELSE = 20  # Python allows 100 levels of indentation
_LONGEST_VARIABLE = 30
_TAKEN = {
    *keyword.kwlist,
    *dir(builtins),
    *("row", "math", "number", "amount", "truth", "text", "word", "respell", "seconds"),
}


def python_function(fit: Fit, formats: Formats) -> str:
    tree = fit.tree
    columns = _Columns(tree, formats)
    helpers = helpers_of(columns.readers.values())
    lines = [
        '"""A decision tree from Tree Explorer."""',
        "",
        *imports_for(helpers),
        "\n",
        f"# Predicts {shorten(fit.prepared.target)}. For a DataFrame: table.apply(predict, axis=1)",
        "def predict(row):",
        '    """`row` maps column names to values: a dict, or a row of a DataFrame."""',
        *columns.assignments(),
        "",
        *_questions(tree, columns, branches.typed_classes(fit, formats)),
        "",
        *helpers,
    ]
    return "\n".join(lines)


class _Columns:
    """A variable for each feature that the tree asks about."""

    def __init__(self, tree: Tree, formats: Formats) -> None:
        self.features = tree.features
        self.readers: dict[int, CellReader] = {}
        self.variables: dict[int, str] = {}
        for index in sorted(tree.features_used()):
            feature = tree.features[index]
            self.readers[index] = cell_reader(feature, formats[feature.name])
            self.variables[index] = _variable(feature.name, {*self.variables.values()})

    def assignments(self) -> list[str]:
        lines = []
        for index, reader in self.readers.items():
            cell = f"row[{self.features[index].name!r}]"
            lines += comment(reader.advice, indent=1)
            lines.append(f"    {self.variables[index]} = {reader.code(cell)}")
        return lines

    def is_gap(self, feature: int, wanted: bool = True) -> str:
        name = self.variables[feature]
        if self.readers[feature].gap_is_nan:
            return f"{'' if wanted else 'not '}math.isnan({name})"
        return f"{name} is {'' if wanted else 'not '}None"

    def condition(self, test: BranchTest) -> str:
        if test.operator in ("missing", "present"):
            return self.is_gap(test.feature, test.operator == "missing")
        name = self.variables[test.feature]
        if test.operator in ("<=", ">"):
            code = f"{name} {test.operator} {test.operand!r}"
        else:
            values = map(self.readers[test.feature].value_of, test.operand)
            code = _membership(name, list(values), test.operator == "in")
        # Left alone, a gap passes "not in" and fails every other test.
        if test.takes_gaps == (test.operator == "not in"):
            return code
        joiner = "or" if test.takes_gaps else "and"
        return f"{code} {joiner} {self.is_gap(test.feature, test.takes_gaps)}"

    def remark(self, test: BranchTest) -> str:
        on_date = self.features[test.feature].kind == "date" and test.operand is not None
        return f"  # {words.date(test.operand)}" if on_date else ""


def _variable(name: str, taken: set[str]) -> str:
    letters = unicodedata.normalize("NFKC", name[:_LONGEST_VARIABLE].lower())
    variable = re.sub(r"\W+", "_", letters).strip("_")
    if not variable.isidentifier():
        variable = f"column_{len(taken) + 1}"
    while variable in taken or variable in _TAKEN:
        variable += "_"
    return variable


def _membership(name: str, values: list[Any], inside: bool) -> str:
    if len(values) != 1:
        return f"{name} {'in' if inside else 'not in'} {values!r}"
    operators = ("is not", "is") if isinstance(values[0], bool) else ("!=", "==")
    return f"{name} {operators[inside]} {values[0]!r}"


def _questions(tree: Tree, columns: _Columns, classes: list[Any] | None) -> list[str]:
    """An `if` for each branch but the last. Deep down the largest goes last and is not indented."""
    lines, sizes = [], branches.subtree_sizes(tree)
    waiting: list[tuple[int, Node | str]] = [(1, tree.root)]
    while waiting:
        indent, item = waiting.pop()
        if isinstance(item, str):
            lines.append("    " * indent + item)
        elif item.is_leaf:
            answer, rows = branches.leaf_answer(item, classes), counted(item.n_samples, "row")
            waiting.append((indent, f"return {answer!r}  # {rows}"))
        else:
            children, flat = item.children, indent > _DEEPEST_ELSE
            *tested, last = branches.branch_order(item, sizes if flat else None)
            parts: list[tuple[int, Node | str]] = []
            for branch in tested:
                test = branches.branch_test(item, branch)
                question = f"if {columns.condition(test)}:{columns.remark(test)}"
                parts += [(indent, question), (indent + 1, children[branch])]
            if flat or len(children) > 2:
                parts.append((indent, children[last]))
            else:
                parts += [(indent, "else:"), (indent + 1, children[last])]
            waiting += reversed(parts)
    return lines
