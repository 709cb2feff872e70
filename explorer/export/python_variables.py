"""The variables of the Python function, and the conditions on them."""

import builtins
import keyword
import re
import unicodedata

from explorer.analysis.prepared import Fit
from explorer.cart.routing import EVERY_BRANCH
from explorer.cart.tree import Node
from explorer.data.column_format import Formats
from explorer.export.branches import BranchTest
from explorer.export.python_cells import helper_names, names_of, reading
from explorer.text.phrases import date

_LONGEST_VARIABLE = 30
_TAKEN = {*keyword.kwlist, *dir(builtins), "row", "reach", "shares", "likeliest"}


class Variables:
    """A variable for each feature that the tree asks about."""

    def __init__(self, fit: Fit, formats: Formats) -> None:
        self.features, self.formats = fit.tree.features, formats
        self.names: dict[int, str] = {}
        self.assignments = []
        for index in sorted(fit.tree.features_used()):
            name = self.features[index].name
            self.names[index] = variable = _variable(name, {*self.names.values()})
            cell = f"cell(row, {names_of(name, formats)})"
            self.assignments.append(f"    {variable} = {reading(cell, fit, index, formats)}")

    def is_gap(self, feature: int, wanted: bool = True) -> str:
        name = self.names[feature]
        if self.features[feature].kind != "category":
            return f"{'' if wanted else 'not '}math.isnan({name})"
        return f"{name} is {'' if wanted else 'not '}None"

    def condition(self, test: BranchTest) -> str:
        if test.operator in ("missing", "present"):
            return self.is_gap(test.feature, test.operator == "missing")
        name = self.names[test.feature]
        if test.operator in ("<=", ">"):
            code = f"{name} {test.operator} {test.operand!r}"
        else:
            values = map(self.formats[self.features[test.feature].name].key, test.operand)
            code = _membership(name, list(values), test.operator == "in")
        # Left alone, a gap passes "not in" and fails every other test.
        if test.takes_gaps == (test.operator == "not in"):
            return code
        joiner = "or" if test.takes_gaps else "and"
        return f"{code} {joiner} {self.is_gap(test.feature, test.takes_gaps)}"

    def goes_everywhere(self, node: Node) -> str:
        """When a row goes down every branch of this node. Empty if never."""
        split, sent = node.question, node.categories
        if sent and split.unlisted_branch == EVERY_BRANCH:
            listed = [category for categories in sent for category in categories]
            return self.condition(BranchTest(split.feature, "not in", listed, True))
        return self.is_gap(split.feature) if split.missing_branch == EVERY_BRANCH else ""

    def remark(self, test: BranchTest) -> str:
        on_date = self.features[test.feature].kind == "date" and test.operand is not None
        return f"  # {date(test.operand)}" if on_date else ""


def _variable(name: str, taken: set[str]) -> str:
    letters = unicodedata.normalize("NFKC", name[:_LONGEST_VARIABLE].lower())
    variable = re.sub(r"\W+", "_", letters).strip("_")
    if not variable.isidentifier():
        variable = f"column_{len(taken) + 1}"
    while variable in taken or variable in _TAKEN or variable in helper_names():
        variable += "_"
    return variable


def _membership(name: str, values: list[str], inside: bool) -> str:
    if len(values) != 1:
        return f"{name} {'in' if inside else 'not in'} {values!r}"
    return f"{name} {'==' if inside else '!='} {values[0]!r}"
