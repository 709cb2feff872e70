"""A tree as one SELECT, which gives a row the app's answer or NULL."""

from typing import Any

from explorer.analysis.prepared import Fit
from explorer.analysis.scoring.decision import threshold_of
from explorer.cart.criteria import TIE
from explorer.cart.tree import Node, Tree
from explorer.data.column_format import Formats
from explorer.export import branches
from explorer.export.rules import SHARED_GAPS
from explorer.export.sql_columns import READ, SqlColumn
from explorer.export.sql_dialects import DIALECTS, Dialect
from explorer.text.phrases import shorten, unmarked
from explorer.text.scores import leaf_note

TABLE = "my_table"
Columns = dict[int, SqlColumn]  # by feature
_MIXING = """\
-- {remark}
{sql.recursive}
{reading},
  tree_rows AS {numbered},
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


def select(fit: Fit, formats: Formats, dialect: str = "sqlite") -> str:
    tree, classes, sql = fit.tree, branches.typed_classes(fit, formats), DIALECTS[dialect]
    columns = {i: SqlColumn(fit, i, formats, sql) for i in sorted(tree.features_used())}
    target = unmarked(shorten(fit.prepared.target))
    return (
        f"-- From Tree Explorer, for {sql.title}. It predicts {target}.\n"
        f"-- Replace {TABLE} with your table's name. If it comes from a file, load it as text.\n"
        "-- A row gets NULL if one of its cells cannot be read with certainty.\n"
        + f"-- {leaf_note(tree)}\n" * bool(leaf_note(tree))
        + (_mixing_query if tree.fractional else _plain_query)(tree, columns, classes, sql)
    )


def _plain_query(tree: Tree, columns: Columns, classes: list[Any] | None, sql: Dialect) -> str:
    prediction = _prediction("\n".join(_cases(tree, columns, classes, sql)).lstrip(), columns)
    if classes is None:  # a database takes 2.5 for a fixed-point number
        prediction = sql.double.format(prediction)
    selection = f"SELECT\n  {prediction} AS prediction,\n  t.*\nFROM {READ} AS t;\n"
    return f"WITH\n{_reading(columns)}\n{selection}"


def _reading(columns: Columns) -> str:
    """The steps from the user's table to READ, which also has each feature as the tree needs it."""

    def step(name: str, added: list[str], source: str) -> str:
        listing = "".join(f",\n    {each}" for each in added)
        return f"  {name} AS (SELECT t.*{listing}\n  FROM {source} AS t)"

    readings = [column.reading for column in columns.values()]
    if copies := [column.copy for column in columns.values() if column.copy]:
        return f"{step('as_written', copies, TABLE)},\n{step(READ, readings, 'as_written')}"
    return step(READ, readings, TABLE)


def _prediction(answer: str, columns: Columns) -> str:
    tests = [test for column in columns.values() for test in column.refusals]
    whens = "".join(f"\n    WHEN {test} THEN NULL" for test in tests)
    return f"CASE{whens}\n  ELSE {answer} END" if tests else answer


def _cases(tree: Tree, columns: Columns, classes: list[Any] | None, sql: Dialect) -> list[str]:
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
        answer = sql.literal(branches.leaf_answer(node, classes))
        if not whens:
            return [answer]
        return [f"{indent}CASE", *whens, f"{indent}  ELSE {answer}", f"{indent}END"]

    return lines(tree.root, "  ")


def _mixing_query(tree: Tree, columns: Columns, classes: list[Any] | None, sql: Dialect) -> str:
    """A recursive query walks the tree, as a row may be in several places at once."""
    links, questions, literal = ["(-1, 0, 1e0)"], [], sql.literal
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
    answer = (
        sql.double.format("m.answer")
        if classes is None
        else _winner(tree, list(map(literal, classes)))
    )
    return _MIXING.format(
        remark=SHARED_GAPS,
        sql=sql,
        reading=_reading(columns),
        numbered=sql.numbered(READ, [column.value for column in columns.values()]),
        branches=",\n    ".join(links),
        values=", ".join(names),
        leaves=",\n    ".join(f"({', '.join(map(literal, leaf))})" for leaf in leaves),
        questions="\n        ".join(questions),
        sums=", ".join(f"SUM(part * {name}) AS {name}" for name in names),
        prediction=_prediction(answer, columns),
    )


def _winner(tree: Tree, classes: list[str]) -> str:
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
    lines = [f"  WHEN {test} THEN {classes[label]}" for test, label in whens]
    return "\n  ".join(["CASE", *lines, f"  ELSE {classes[labels[-1]]}", "END"])
