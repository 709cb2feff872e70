"""Values and conditions in SQL."""

from collections import defaultdict
from typing import Any

import numpy as np

from explorer.cart.features import Feature
from explorer.data.column_format import ColumnFormat
from explorer.export.branches import BranchTest
from explorer.export.python_cells import FLOAT_DIGITS, ignores_case

_TRUTHS = {"True": ["true", "1"], "False": ["false", "0"]}  # SQLite has only 1 and 0
# DuckDB loads a CSV column of these words as booleans.
_TRUTH_OF_WORD = {"yes": "true", "no": "false", "t": "true", "f": "false"}


def literal(value: Any) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    text = repr(value)
    if isinstance(value, float) and len(text) > FLOAT_DIGITS and "e" not in text:
        return f"{text}e0"  # read as a float, to its last digit
    return text.upper() if isinstance(value, bool) else text


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class SqlColumn:
    """The conditions on one feature."""

    def __init__(self, feature: Feature, column: ColumnFormat) -> None:
        self.kind = feature.kind
        self.is_boolean = column.category_type == "boolean"
        self.is_folded = False
        self.spellings: dict[str, list[str]] = defaultdict(list)
        for written, category in column.spellings:
            self.spellings[category].append(written)
        # With no table's name in front, SQLite takes a column that it cannot find for text.
        self.value = stored = f"t.{identifier(feature.name)}"
        self.cleaning = ""  # an added column, for an expression too long to repeat
        if self.kind == "number":
            self.value = f"CAST({stored} AS FLOAT8)"  # SQLite would compare "10" and 9 as text
        if self.is_boolean:
            self.value = f"LOWER(CAST({stored} AS VARCHAR))"
        elif self.kind == "category" and column.category_type == "text":
            truths = {word: _TRUTH_OF_WORD.get(word.lower()) for word in feature.categories}
            if None not in truths.values() and len(set(truths.values())) == len(truths):
                stored = f"CAST({stored} AS VARCHAR)"
                for word, truth in truths.items():
                    self.spellings[word].append(str(truth))
            # SQLite knows the case of ASCII letters only.
            self.is_folded = ignores_case(feature) and all(map(str.isascii, feature.categories))
            self.value = f"LOWER(TRIM({stored}))" if self.is_folded else f"TRIM({stored})"
        # A word for a missing category needs no cleaning: a new category goes the way of a gap.
        if self.kind != "category" and (feature.has_missing or column.missing_words):
            for gap in column.missing_numbers:
                self.value = f"NULLIF({self.value}, {literal(gap)})"
            gaps = ", ".join(map(literal, ["", *column.missing_words]))
            is_filled = f"TRIM(CAST({stored} AS VARCHAR)) NOT IN ({gaps})"
            name = identifier(f"{feature.name} as read")
            self.cleaning = f"CASE WHEN {is_filled} THEN {self.value} END AS {name}"
            self.value = f"t.{name}"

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
