"""A tree as one SELECT, in SQL that SQLite and DuckDB both run."""

from collections import defaultdict
from typing import Any

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.cart.features import Feature
from explorer.cart.tree import Node, Tree
from explorer.data.column_format import ColumnFormat, Formats
from explorer.export import branches
from explorer.export.branches import BranchTest
from explorer.export.python_cells import FLOAT_DIGITS, ignores_case
from explorer.text.phrases import shorten

TABLE = "my_table"
_TRUTHS = {"True": ["true", "1"], "False": ["false", "0"]}  # SQLite has only 1 and 0


def select(fit: Fit, formats: Formats) -> str:
    tree, classes = fit.tree, branches.typed_classes(fit, formats)
    used = {index: tree.features[index] for index in tree.features_used()}
    columns = {index: _Column(feature, formats[feature.name]) for index, feature in used.items()}
    prediction = "\n".join(_cases(tree, columns, classes)).lstrip()
    if classes is None:  # a database takes 2.5 for a fixed-point number
        prediction = f"CAST({prediction} AS DOUBLE PRECISION)"
    has_dates = any(feature.kind == "date" for feature in used.values())
    dates = ", and dates as dates or as text like 2024-01-31 09:30:00" * has_dates
    return (
        f"-- A decision tree from Tree Explorer. It predicts {shorten(fit.prepared.target)}.\n"
        f"-- Replace {TABLE} with a table that holds numbers as numbers{dates}.\n"
        f"SELECT\n  {prediction} AS prediction,\n  t.*\nFROM {TABLE} AS t;\n"
    )


def literal(value: Any) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    text = repr(value)
    if isinstance(value, float) and len(text) > FLOAT_DIGITS and "e" not in text:
        return f"{text}e0"  # read as a float, to its last digit
    return text.upper() if isinstance(value, bool) else text


class _Column:
    """The conditions on one feature."""

    def __init__(self, feature: Feature, column: ColumnFormat) -> None:
        self.kind = feature.kind
        # With no table's name in front, SQLite takes a column that it cannot find for text.
        self.value = 't."' + feature.name.replace('"', '""') + '"'
        self.spellings: dict[str, list[str]] = defaultdict(list)
        for written, category in column.spellings:
            self.spellings[category].append(written)
        self.is_boolean = column.category_type == "boolean"
        self.is_folded = False
        if self.is_boolean:
            self.value = f"LOWER(CAST({self.value} AS VARCHAR))"
        elif self.kind == "category" and column.category_type == "text":
            # SQLite knows the case of ASCII letters only.
            self.is_folded = ignores_case(feature) and all(map(str.isascii, feature.categories))
            self.value = f"LOWER(TRIM({self.value}))" if self.is_folded else f"TRIM({self.value})"
        # A word for a missing category needs no test: a new category goes the way of a gap.
        for gap in column.missing_numbers:
            self.value = f"NULLIF({self.value}, {literal(gap)})"

    def condition(self, test: BranchTest) -> str:
        if test.operator in ("missing", "present"):
            return f"{self.value} IS {'NULL' if test.operator == 'missing' else 'NOT NULL'}"
        code = f"{self.value} {test.operator.upper()} {self._operand(test.operand)}"
        return f"{code} OR {self.value} IS NULL" if test.takes_gaps else code

    def _operand(self, operand: Any) -> str:
        if self.kind == "number":
            return literal(operand)
        if self.kind == "date":
            # With all six decimals, text of any precision compares as its date does.
            return literal(str(np.datetime64(round(operand * 1e6), "us")).replace("T", " "))
        if self.is_boolean:
            texts = [text for category in operand for text in _TRUTHS[category]]
        else:  # databases convert '3' for a column of numbers
            texts = [text for category in operand for text in (category, *self.spellings[category])]
        if self.is_folded:
            texts = list(dict.fromkeys(map(str.lower, texts)))
        return f"({', '.join(map(literal, texts))})"


def _cases(tree: Tree, columns: dict[int, _Column], classes: list[Any] | None) -> list[str]:
    """A node's largest branch continues its CASE. So n leaves nest at most log2(n) deep, which
    keeps the deepest tree within what databases parse."""
    sizes = branches.subtree_sizes(tree)

    def lines(node: Node, indent: str) -> list[str]:
        whens = []
        while not node.is_leaf:
            children = node.children
            *tested, last = branches.branch_order(node, sizes)
            for branch in tested:
                test = branches.branch_test(node, branch)
                when = f"{indent}  WHEN {columns[test.feature].condition(test)} THEN"
                first, *rest = lines(children[branch], indent + "    ")
                whens += [when, first, *rest] if rest else [f"{when} {first}"]
            node = children[last]
        answer = literal(branches.leaf_answer(node, classes))
        if not whens:
            return [answer]
        return [f"{indent}CASE", *whens, f"{indent}  ELSE {answer}", f"{indent}END"]

    return lines(tree.root, "  ")
