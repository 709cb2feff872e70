"""The calls by which generated Python reads a cell as the app did, and the source behind them."""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from explorer.analysis.prepared import Fit
from explorer.data import one_cell
from explorer.data.column_format import Formats
from explorer.export import row_values
from explorer.export.misreading import lost_by_pandas, misreading_of


def reading(cell: str, fit: Fit, index: int, formats: Formats, own_tree: bool = True) -> str:
    """Code that gives a feature's value from the code `cell`, for our tree or for any."""
    feature = fit.tree.features[index]
    column = formats[feature.name]
    cell = f"unmerged({cell})" if column.has_merged_cells else cell
    gaps = (*column.missing_words, *column.missing_numbers)
    if feature.kind == "date":
        order = column.day_first
        return _call(
            row_values.seconds, cell, first_year=column.first_year, day_first=order, gaps=gaps
        )
    if column.holds_times:
        return _call(row_values.hours, cell, gaps=gaps)
    if feature.kind == "number":
        if misreading := misreading_of(fit.prepared.sample.X[:, index], column):
            test = misreading.test.format("n")
            cell += f", is_misread=lambda n: {test}, remedy={misreading.remedy!r}"
        style = {"decimal": column.decimal or ".", "units": column.removable_units}
        return _call(row_values.number, cell, gaps=gaps, **style, fractions=column.holds_fractions)
    lost = lost_by_pandas(feature, column, fit.tree if own_tree else None)
    keys = {column.key(written): column.key(category) for written, category in column.spellings}
    return _call(
        row_values.category,
        cell,
        matching=column.matching,
        gaps=gaps,
        spellings={written: key for written, key in keys.items() if written != key} or None,
        only_text=column.matching in ("exact", "word") and not _numbers_suffice(feature.categories),
        nan_may_be=tuple(dict.fromkeys(lost + [""] * (feature.has_missing or not lost))),
    )


def names_of(name: str, formats: Formats) -> str:
    """The arguments by which code finds a column in the file, or in `read_table`'s."""
    return ", ".join(map(repr, filter(None, (formats[name].heading, name))))


def helpers_for(code: str) -> tuple[list[str], list[str]]:
    """The imports, and the constants and functions, that the code uses at any remove."""
    statements, needed = _statements(), set()
    waiting = re.findall(r"\w+(?=\()", code)
    while waiting:
        if (name := waiting.pop()) in statements and name not in needed:
            needed.add(name)
            nodes = ast.walk(ast.parse(statements[name]))
            waiting += [node.id for node in nodes if isinstance(node, ast.Name)]
    used = dict.fromkeys(source for name, source in statements.items() if name in needed)
    imports = [source for source in used if source.startswith(("import ", "from "))]
    others = [f"\n{source}\n" for source in used if source not in imports]
    imports.sort(key=lambda source: (source.startswith("from "), source))
    return ["from __future__ import annotations", "", *imports], others


def helper_names() -> set[str]:
    return set(_statements())


def comment(sentence: str, indent: int = 0) -> list[str]:
    start = "    " * indent + "# "
    return textwrap.wrap(sentence, 100, initial_indent=start, subsequent_indent=start)


@cache
def _statements() -> dict[str, str]:
    """The source that defines each name in the two modules that exports copy from."""
    statements: dict[str, str] = {}
    for source in map(inspect.getsource, (one_cell, row_values)):
        lines = source.split("\n")
        for node in ast.parse(source).body:
            if isinstance(node, ast.FunctionDef):
                names, first = [node.name], node.lineno - len(node.decorator_list)
            elif isinstance(node, ast.Assign):
                names, first = [ast.unparse(node.targets[0])], node.lineno
            elif isinstance(node, ast.Import | ast.ImportFrom) and "explorer" not in ast.unparse(
                node
            ):
                names, first = [alias.name for alias in node.names], node.lineno
            else:
                continue
            statements |= dict.fromkeys(names, "\n".join(lines[first - 1 : node.end_lineno]))
    return statements


def _call(helper: Callable[..., Any], cell: str, **arguments: Any) -> str:
    usual = inspect.signature(helper).parameters
    given = [f"{name}={v!r}" for name, v in arguments.items() if v != usual[name].default]
    return f"{helper.__name__}({', '.join([cell, *given])})"


def _numbers_suffice(categories: Iterable[str]) -> bool:
    """Whether a loaded 3 still names its category, as among "3" and "3+", but not "3" and "03"."""
    numbers = [each for each in categories if re.fullmatch(r"[+-]?[\d.,]+", each)]
    return bool(numbers) and all(re.fullmatch(r"0|-?[1-9]\d*", each) for each in numbers)
