"""A tree as one SELECT, in SQL that SQLite and DuckDB both run."""

from typing import Any

from explorer.analysis.prepared import Fit
from explorer.analysis.scoring.decision import threshold_of
from explorer.cart.criteria import TIE
from explorer.cart.tree import Node, Tree
from explorer.data.column_format import Formats
from explorer.export import branches
from explorer.export.rules import SHARED_GAPS
from explorer.export.sql_columns import SqlColumn, literal
from explorer.text.phrases import shorten

TABLE = "my_table"
_MIXING = """\
-- {remark}
WITH RECURSIVE
  tree_rows AS MATERIALIZED (SELECT *, ROW_NUMBER() OVER () AS tree_row FROM {table} AS t),
  tree_branches (parent, node, share) AS (VALUES
    {branches}),
  tree_leaves (node, {values}) AS (VALUES
    {leaves}),
  -- The part of each row that reaches each node, and the child it goes to. NULL is every child.
  tree_parts (tree_row, node, part, child) AS (
    SELECT tree_row, -1, 1e0, 0 FROM tree_rows
    UNION ALL
    SELECT p.tree_row, b.node, p.part * CASE WHEN p.child IS NULL THEN b.share ELSE 1 END,
      CASE b.node
        {questions}
      END
    FROM tree_parts AS p
    JOIN tree_branches AS b ON b.parent = p.node AND b.node = COALESCE(p.child, b.node)
    JOIN tree_rows AS t ON t.tree_row = p.tree_row),
  tree_mix AS (
    SELECT tree_row, {sums}
    FROM tree_parts JOIN tree_leaves USING (node) GROUP BY tree_row)
SELECT
  {prediction} AS prediction,
  t.*
FROM tree_rows AS t JOIN tree_mix AS m ON m.tree_row = t.tree_row
ORDER BY t.tree_row;
"""


def select(fit: Fit, formats: Formats) -> str:
    tree, classes = fit.tree, branches.typed_classes(fit, formats)
    used = {index: tree.features[index] for index in sorted(tree.features_used())}
    columns = {index: SqlColumn(feature, formats[feature.name]) for index, feature in used.items()}
    has_dates = any(feature.kind == "date" for feature in used.values())
    dates = " Its dates must be dates, or text like 2024-01-31 09:30:00." * has_dates
    return (
        f"-- A decision tree from Tree Explorer. It predicts {shorten(fit.prepared.target)}.\n"
        f"-- Replace {TABLE} with the name of your table.{dates}\n"
        + (_mixing_query if tree.fractional else _plain_query)(tree, columns, classes)
    )


def _plain_query(tree: Tree, columns: dict[int, SqlColumn], classes: list[Any] | None) -> str:
    prediction = "\n".join(_cases(tree, columns, classes)).lstrip()
    if classes is None:  # a database takes 2.5 for a fixed-point number
        prediction = f"CAST({prediction} AS DOUBLE PRECISION)"
    return f"SELECT\n  {prediction} AS prediction,\n  t.*\nFROM {_source(columns)} AS t;\n"


def _source(columns: dict[int, SqlColumn]) -> str:
    added = "".join(f",\n    {each.cleaning}" for each in columns.values() if each.cleaning)
    return f"(\n  SELECT *{added}\n  FROM {TABLE} AS t\n)" if added else TABLE


def _cases(tree: Tree, columns: dict[int, SqlColumn], classes: list[Any] | None) -> list[str]:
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


def _mixing_query(tree: Tree, columns: dict[int, SqlColumn], classes: list[Any] | None) -> str:
    """A recursive query walks the tree, as a row may be in several places at once."""
    links, questions = ["(-1, 0, 1e0)"], []
    for node in branches.inner_nodes(tree):
        whens = []
        for branch, child in enumerate(node.children):
            links.append(f"({node.index}, {child.index}, {literal(child.weight / node.weight)})")
            test = branches.branch_test(node, branch)
            whens.append(f"WHEN {columns[test.feature].condition(test)} THEN {child.index}")
        questions.append(f"WHEN {node.index} THEN CASE {' '.join(whens)} END")
    values = tree.nodes["value"][:, None] if classes is None else tree.shares
    names = ["answer"] if classes is None else [f"share_{k}" for k in range(len(classes))]
    leaves = [[leaf, *values[leaf].tolist()] for leaf in branches.leaves(tree)]
    return _MIXING.format(
        remark=SHARED_GAPS,
        table=_source(columns),
        branches=",\n    ".join(links),
        values=", ".join(names),
        leaves=",\n    ".join(f"({', '.join(map(literal, leaf))})" for leaf in leaves),
        questions="\n        ".join(questions),
        sums=", ".join(f"SUM(part * {name}) AS {name}" for name in names),
        prediction="m.answer" if classes is None else _winner(tree, classes),
    )


def _winner(tree: Tree, classes: list[Any]) -> str:
    """The first class that no later one beats."""
    labels, whens = list(range(len(classes))), []
    if threshold := threshold_of(tree):
        labels.remove(threshold.label)
        whens.append((branches.threshold_test(tree, threshold, "m.share_{}"), threshold.label))
    for position, label in enumerate(labels[:-1], 1):
        tests = (
            f"m.share_{label} >= m.share_{other} * (1 - {TIE!r})" for other in labels[position:]
        )
        whens.append((" AND ".join(tests), label))
    lines = [f"  WHEN {test} THEN {literal(classes[label])}" for test, label in whens]
    return "\n  ".join(["CASE", *lines, f"  ELSE {literal(classes[labels[-1]])}", "END"])
