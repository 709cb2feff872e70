"""How SQL reads a feature's cells as the app did, knows when it cannot, and tests their values."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from explorer.analysis.prepared import Fit
from explorer.data.column_format import Formats
from explorer.export import sql_dates
from explorer.export.branches import BranchTest
from explorer.export.misreading import lost_by_pandas, misreading_of
from explorer.export.sql_dialects import Dialect, alias, as_regex

READ = "as_read"  # the step of the query that has the added columns
# Unknown text of these forms may be a known category in a spelling that SQL cannot work out.
_MAY_BE_RESPELLED = {
    "exact": ["*[^ -~]*", "*[.]0"],
    "word": ["*[^ -~]*", "*[.]", "*[.]0"],
    "number": ["*[^0-9]*", "0*"],
    "truth": ["*"],
}
_STORED_TRUTHS = {"yes": ["true", "1", "1.0"], "no": ["false", "0", "0.0"]}


class SqlColumn:
    def __init__(self, fit: Fit, index: int, formats: Formats, sql: Dialect) -> None:
        self.tree, self.sql = fit.tree, sql
        self.feature = feature = fit.tree.features[index]
        self.column = column = formats[feature.name]
        values = fit.prepared.sample.X[:, index]
        name = alias(feature.name, index)
        self.cell = sql.loaded(sql, column.heading) if column.heading else sql.column(feature.name)
        self.text = f"TRIM({sql.text.format(self.cell)})"
        self.copy = ""  # an added column, for what is too long to repeat
        if feature.kind == "date" or column.heading:
            copied = self.text if feature.kind == "date" else self.cell
            self.copy = f"{copied} AS {sql.name(f'{name} as written')}"
            self.cell = sql.column(f"{name} as written")
            self.text = self.cell if copied == self.text else f"TRIM({sql.text.format(self.cell)})"
        self.is_text = sql.is_text.format(self.cell)
        self.value = read = sql.column(f"{name} as read")
        for gap in column.missing_numbers:
            self.value = f"NULLIF({self.value}, {sql.literal(gap)})"
        self.spellings: dict[str, list[str]] = defaultdict(list)
        self.refusals: list[str] = []  # where one holds, the row gets no answer

        if feature.kind == "category":
            cases = self._categories()
        else:
            cases = self._dates() if feature.kind == "date" else self._numbers(values)
        gaps = [text for word in column.missing_words for text in _as_loaded(word)]
        is_gap = f"{self.text} IN {self._list(['', *gaps])}"
        if feature.kind != "category":
            is_gap += f" OR LOWER({self.text}) = 'nan'"
            self.refusals.insert(0, f"{read} IS NULL AND NOT ({is_gap})")
        if column.has_merged_cells:
            self.refusals.append(f"COALESCE({self.text}, '') = ''")
        whens = "".join(f"\n      WHEN {a} THEN {b}" for a, b in [(is_gap, "NULL"), *cases[:-1]])
        test, last = cases[-1]
        ending = f"WHEN {test} THEN {last}" if test else f"ELSE {last}"
        self.reading = f"CASE{whens}\n      {ending}\n    END AS {sql.name(f'{name} as read')}"

    def condition(self, test: BranchTest) -> str:
        if test.operator in ("missing", "present"):
            return f"{self.value} IS {'NULL' if test.operator == 'missing' else 'NOT NULL'}"
        code = f"{self.value} {test.operator.upper()} {self._operand(test.operand)}"
        return f"{code} OR {self.value} IS NULL" if test.takes_gaps else code

    def _operand(self, operand: Any) -> str:
        if self.feature.kind == "category":
            return self._spelled(text for category in operand for text in self.spellings[category])
        if self.feature.kind == "date":
            # With all six decimals, text of any precision compares as its date does.
            operand = str(np.datetime64(round(operand * 1e6), "us")).replace("T", " ")
        return self.sql.literal(operand)

    def _dates(self) -> list[tuple[str, str]]:
        self.refusals.append(sql_dates.is_no_date(self.value, self.column))
        return sql_dates.date_cases(self.text, self.column, self.sql)

    def _numbers(self, values: np.ndarray) -> list[tuple[str, str]]:
        sql, column = self.sql, self.column
        if misreading := misreading_of(values, column):
            # One such cell shows that the others were misread too.
            test = f"NOT {self.is_text} AND {misreading.test.format(self.value)}"
            self.refusals.append(f"EXISTS (SELECT 1 FROM {READ} AS t WHERE {test})")
        stored = (f"NOT {self.is_text}", sql.double.format(self.cell))
        if column.holds_times:
            return [*sql_dates.time_cases(self.text, column, sql), stored]
        return [stored, ("", sql.number(self._with_english_marks()))]

    def _with_english_marks(self) -> str:
        """The text as "-1,234.5", by those replacements that the training file needed."""
        column, written = self.column, "".join(self.column.examples)

        def replaced(text: str, pairs: Iterable[tuple[str, str]]) -> str:
            for old, new in pairs:
                text = f"REPLACE({text}, {self.sql.literal(old)}, {self.sql.literal(new)})"
            return text

        plain = {sign: unicodedata.normalize("NFKC", sign) for sign in written}  # m² is m2
        plain |= {"'": " ", "’": " ", "−": "-", "(": "-", ")": ""}
        pairs = [(old, new) for old, new in plain.items() if old != new and old in written]
        pairs += [(unit, " ") for unit in column.units]
        text = f"TRIM({replaced(self.text, pairs)})" if pairs else self.text
        marks = [("-  ", "-"), ("- ", "-")] * bool(column.units)  # where the unit stood
        marks += [("%", "e-2")] * column.holds_fractions
        marks += [(".", " "), (",", ".")] * (column.decimal == ",")
        if column.decimal == "," or re.search(r"\d[\s'’]\d", written):
            marks.append((" ", ","))
        return replaced(text, marks)

    def _categories(self) -> list[tuple[str, str]]:
        column, matching = self.column, self.column.matching
        own = [(category, category) for category in self.feature.categories]
        for written, category in [*own, *column.spellings]:
            key = column.key(written)
            stored = {"truth": _STORED_TRUTHS.get(key, []), "number": _as_loaded(key)}
            self.spellings[category] += [written, *stored.get(matching, [key])]
        forms = _MAY_BE_RESPELLED[matching]
        test = " OR ".join(self.sql.matches(self.value, form) for form in forms)
        is_odd = re.compile("|".join(map(as_regex, forms))).search
        if known := [text for texts in self.spellings.values() for text in texts if is_odd(text)]:
            test = f"({test}) AND {self.value} NOT IN {self._spelled(known)}"
        self.refusals.append(test)
        if matching in ("exact", "word"):  # a loader took "007" or "1/2/24" for something else
            self.refusals.append(f"{self.value} IS NOT NULL AND NOT {self.is_text}")
        if lost := list(filter(None, lost_by_pandas(self.feature, column, self.tree))):
            # Unless one of them is there, NULL may stand for it.
            kept = f"SELECT 1 FROM {READ} AS t WHERE {self.value} IN {self._operand(lost)}"
            self.refusals.append(f"{self.cell} IS NULL AND NOT EXISTS ({kept})")
        return [("", f"LOWER({self.text})" if matching in ("word", "truth") else self.text)]

    def _spelled(self, texts: Iterable[str]) -> str:
        """Databases differ on the case of letters past ASCII, so each lowers those for itself."""
        if self.column.matching not in ("word", "truth"):
            return self._list(texts)
        literal, as_text = self.sql.literal, self.sql.text.format
        lowered = (
            literal(text.lower()) if text.isascii() else f"LOWER({as_text(literal(text))})"
            for text in texts
        )
        return f"({', '.join(dict.fromkeys(lowered))})"

    def _list(self, texts: Iterable[str]) -> str:
        return f"({', '.join(map(self.sql.literal, dict.fromkeys(texts)))})"


def _as_loaded(text: str) -> list[str]:
    """A loader may make a float of a whole number. Past 15 digits that no longer tells which."""
    return [text, f"{text}.0"] if re.fullmatch(r"-?\d{1,15}", text) else [text]
