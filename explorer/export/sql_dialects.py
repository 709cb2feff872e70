"""What differs between the databases that exported SQL is tested in."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

_FLOAT_DIGITS = 15
_LONGEST_ALIAS = 40  # bytes; PostgreSQL cuts a name at 63
# With commas between thousands, and no more than a float can hold.
_NUMBER = (
    "^[+-]?(([0-9]+|[1-9][0-9]{0,2}(,[0-9]{3})+)([.][0-9]*)?|[.][0-9]+)([eE][+-]?[0-9]{1,2})?$"
)
# SQLite has no regular expressions. Text equals a number only if it is one, and printf puts the
# commas where they belong.
_SQLITE_NUMBER = (
    "(SELECT CAST(n AS FLOAT8) FROM (SELECT s, REPLACE(s, ',', '') AS n FROM (SELECT {0} AS s))\n"
    "        WHERE CAST(n AS FLOAT8) = n AND (s = n OR s || '.' LIKE printf('%,d', n) || '.%'))"
)


def as_regex(glob: str) -> str:
    return f"^{glob}$".removeprefix("^*").removesuffix("*$") or "^"


def _duckdb_column(heading: str) -> str:
    """DuckDB trims the headings of a file, but not those of a DataFrame."""
    pattern = f"^({re.escape(heading)}|{re.escape(heading.strip())})$"
    return f"COLUMNS({DIALECTS['duckdb'].literal(pattern)})"


@dataclass(frozen=True)
class Dialect:
    title: str
    text: str  # any value as text, in which "a" is not "A"
    is_text: str
    double: str  # any number
    regex_test: str | None
    quote: str = '"'
    position: str = "INSTR"
    has_concat_only: bool = False  # to it, || means OR
    escapes_backslashes: bool = False
    can_materialize: bool = True
    recursive: str = "WITH RECURSIVE"
    # The column that a file's untidy heading becomes.
    loaded: Callable[["Dialect", str], str] = lambda self, heading: self.column(heading)

    def literal(self, value: Any) -> str:
        if isinstance(value, str):
            if self.escapes_backslashes and "\\" in value:  # or not, by the server's sql_mode
                return f"_utf8mb4 X'{value.encode().hex()}'"
            return "'" + value.replace("'", "''") + "'"
        text = repr(value)
        if isinstance(value, float) and len(text) > _FLOAT_DIGITS and "e" not in text:
            return f"{text}e0"  # read as a float, to its last digit
        return text.upper() if isinstance(value, bool) else text

    def name(self, name: str) -> str:
        return self.quote + name.replace(self.quote, 2 * self.quote) + self.quote

    def column(self, name: str) -> str:
        """With no table's name in front, SQLite takes a column that it cannot find for text."""
        return f"t.{self.name(name)}"

    def joined(self, parts: list[str]) -> str:
        return f"CONCAT({', '.join(parts)})" if self.has_concat_only else " || ".join(parts)

    def numbered(self, table: str, values: list[str]) -> str:
        """The rows with a `tree_row`. If that is worked out anew for each use, only rows with
        the same `values` may swap their numbers."""
        if self.can_materialize:
            return f"MATERIALIZED (SELECT t.*, ROW_NUMBER() OVER () AS tree_row FROM {table} AS t)"
        order = f"ORDER BY {', '.join(values)}" * bool(values)
        return f"(SELECT t.*, ROW_NUMBER() OVER ({order}) AS tree_row FROM {table} AS t)"

    def matches(self, text: str, glob: str) -> str:
        """The pattern holds characters, [sets] and, at its ends, stars."""
        if self.regex_test is None:
            return f"{text} GLOB {self.literal(glob)}"
        return self.regex_test.format(text, self.literal(as_regex(glob)))

    def number(self, text: str) -> str:
        """The number in text like "-1,234.5", or NULL."""
        if self.regex_test is None:
            return _SQLITE_NUMBER.format(text)
        plain = self.double.format(f"REPLACE({text}, ',', '')")
        test = self.regex_test.format(text, self.literal(_NUMBER))
        return f"CASE WHEN {test}\n        THEN {plain} END"


def alias(name: str, index: int) -> str:
    """The start of the names of a feature's added columns, which every database takes whole."""
    start = re.sub(r"[^ -\uffff]", "", name).encode()[:_LONGEST_ALIAS].decode(errors="ignore")
    return start if start == name else f"{start}~{index}"


DIALECTS = {
    "sqlite": Dialect(
        "SQLite", "CAST({} AS TEXT)", "typeof({}) = 'text'", "CAST({} AS FLOAT8)", regex_test=None
    ),
    "duckdb": Dialect(
        "DuckDB",
        text="CAST({} AS TEXT)",
        is_text="SUBSTR(typeof({}), 1, 4) IN ('VARC', 'ENUM')",
        double="CAST(CAST({} AS TEXT) AS FLOAT8)",
        regex_test="regexp_matches({}, {})",
        loaded=lambda _, heading: _duckdb_column(heading),
    ),
    "postgresql": Dialect(
        "PostgreSQL",
        text='CAST({} AS TEXT) COLLATE "C"',
        is_text="pg_typeof({}) IN ('text', 'varchar', 'bpchar')",
        double="CAST(CAST({} AS TEXT) AS FLOAT8)",
        regex_test="{} ~ {}",
        position="STRPOS",
    ),
    "mariadb": Dialect(
        "MariaDB",
        text="CAST({} AS CHAR CHARACTER SET utf8mb4) COLLATE utf8mb4_nopad_bin",
        is_text="CHARSET({}) <> 'binary'",
        double="CAST({} AS DOUBLE)",
        regex_test="{} REGEXP {}",
        quote="`",
        has_concat_only=True,
        escapes_backslashes=True,
        can_materialize=False,
        # By default it stops 1,000 levels down, and answers with what it has.
        recursive="SET STATEMENT max_recursive_iterations = 1000000 FOR WITH RECURSIVE",
        loaded=lambda self, heading: self.column(heading.strip()),  # no name may end in a space
    ),
}
