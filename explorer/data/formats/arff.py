"""Read Weka's ARFF files, as Weka does: commas, spaces and tabs all separate values."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice

from explorer.data.cells import Cells, columns_from_rows
from explorer.data.limits import check_rows, check_shape
from explorer.text.phrases import counted, quoted

_START = re.compile(rb"(?:\s*+%[^\r\n]*+)*+\s*+@relation\b", re.IGNORECASE)
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_DATA_LINE = re.compile(r"[\r\n][ \t]*[^%@\s]")
# A quoted value, a brace, a comment, a plain value, or a quote that is never closed.
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[{}]|%.*|[^\s,{}%'"]+|['"]""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_KINDS = dict.fromkeys(("numeric", "real", "integer"), "number") | {
    "string": "category",
    "{": "category",
    "date": "date",
}
_ISO_DATE = "yyyy-MM-dd'T'HH:mm:ss"
# Java's letters for the parts of a date, and Python's.
_DATE_PARTS = {
    "yyy": "%Y", "yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "D": "%j",
    "EEEE": "%A", "E": "%a", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p",
    "Z": "%z", "X": "%z",
}  # fmt: skip


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: str
    values: dict[str, None] | None = None  # of a nominal attribute, in order
    date_layout: str = ""

    def cell(self, token: str) -> str:
        if token == "?":
            return ""
        text = _unquoted(token)
        if self.values is not None and text not in self.values:
            raise ValueError(f"{quoted(text)} is not a declared value of {quoted(self.name)}.")
        if self.kind != "date":
            return text
        moment = datetime.strptime(text, self.date_layout)
        return str(moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment)

    @property
    def zero(self) -> str:
        """What a sparse row leaves out."""
        return next(
            iter(self.values or ()), {"number": "0", "date": "1970-01-01"}.get(self.kind, "")
        )


def is_arff(text: bytes) -> bool:
    return _START.match(text) is not None


def read_arff(text: str) -> Cells:
    lines = _token_lines(text)
    attributes = _attributes(lines)
    check_rows(_DATA_LINE.finditer(text), len(attributes))

    def rows() -> Iterator[list[str]]:
        for number, tokens in lines:
            try:
                yield _row(tokens, attributes)
            except (ValueError, re.error) as error:  # strptime raises both
                raise _fault(number, error) from None

    def places(rows: Sequence[int]) -> list[str]:
        body = _token_lines(text)
        _attributes(body)
        numbers = [number for number, _ in islice(body, max(rows) + 1)]
        return [f"line {numbers[row]:,}" for row in rows]

    return Cells(
        [attribute.name for attribute in attributes],
        columns_from_rows(rows(), len(attributes)),
        ["Read as a Weka ARFF file."],
        places,
        declared={at: attribute.kind for at, attribute in enumerate(attributes)},
        mark=".",
    )


def _token_lines(text: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(_LINE.finditer(text), 1):
        tokens = _TOKEN.findall(line[1])
        if tokens and tokens[-1].startswith("%"):
            tokens.pop()
        if "'" in tokens or '"' in tokens:
            raise _fault(number, "A quotation mark is never closed.")
        if tokens:
            yield number, tokens


def _attributes(lines: Iterator[tuple[int, list[str]]]) -> list[_Attribute]:
    """Read the header, up to and with its @data line."""
    attributes: list[_Attribute] = []
    for number, (keyword, *rest) in lines:
        if keyword.lower() == "@data" and attributes:
            return attributes
        try:
            if keyword.lower() == "@attribute" and len(rest) > 1:
                attributes.append(_attribute(*rest))
            elif keyword.lower() != "@relation":
                raise ValueError("Expected @attribute, with a name and a type.")
        except ValueError as error:
            raise _fault(number, error) from None
        check_shape(0, len(attributes))
    raise ValueError("The ARFF file has no @data line.")


def _attribute(name: str, type_name: str, *rest: str) -> _Attribute:
    name, kind = _unquoted(name).strip(), _KINDS.get(type_name.lower())
    if kind is None:
        raise ValueError(f"Attributes of the type {quoted(type_name)} are not supported.")
    if type_name == "{":
        return _Attribute(name, kind, dict.fromkeys(_unquoted(v) for v in rest if v != "}"))
    if kind == "date":
        return _Attribute(name, kind, None, _date_layout(_unquoted(rest[0]) if rest else _ISO_DATE))
    return _Attribute(name, kind)


def _date_layout(java: str) -> str:
    def translated(part: re.Match[str]) -> str:
        if part[1] is not None:
            return part[1]
        for letters, code in _DATE_PARTS.items():
            if part[0].startswith(letters):
                return code
        raise ValueError(
            f"The {quoted(part[0])} in the date format {quoted(java)} is not supported."
        )

    return re.sub(r"'([^']*)'|([a-zA-Z])\2*", translated, java.replace("%", "%%"))


def _row(tokens: list[str], attributes: list[_Attribute]) -> list[str]:
    if "{" in tokens[1:]:
        raise ValueError("Weights of rows, such as {2}, are not supported.")
    if tokens[0] == "{":
        return _sparse_row(tokens, attributes)
    if len(tokens) != len(attributes):
        values, declared = counted(len(tokens), "value"), counted(len(attributes), "attribute")
        raise ValueError(f"It has {values} for {declared}.")
    return list(map(_Attribute.cell, attributes, tokens))


def _sparse_row(tokens: list[str], attributes: list[_Attribute]) -> list[str]:
    if tokens[-1] != "}" or len(tokens) % 2:
        raise ValueError("A sparse row holds pairs of a position and a value: {0 1.5, 3 a}.")
    row = [attribute.zero for attribute in attributes]
    for position, token in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
        if not position.isdecimal() or int(position) >= len(row):
            raise ValueError(f"There is no attribute number {quoted(position)}.")
        row[int(position)] = attributes[int(position)].cell(token)
    return row


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _fault(line: int, reason: object) -> ValueError:
    return ValueError(f"The ARFF file cannot be read at line {line:,}. {reason}")
