"""Read JSON records: a list of objects, an object that holds one, or an object a line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from explorer.data.cells import Cells, columns_from_rows
from explorer.data.limits import check_shape
from explorer.text.phrases import listed, quoted

_OUTSIDE_A_FENCE = r"\A[^`{\[]{0,2000}+```\w*+|```(?s:.*+)"  # as in a reply copied from a chat
_COMMENT = rf"{_OUTSIDE_A_FENCE}|//[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_GAP = rf"(?:{_COMMENT}|\s)*+"
_START = re.compile(rf'{_GAP}(?:\[{_GAP}[{{\[]|\{{{_GAP}"|\[\s*+\]\s*+\Z)'.encode())
_COMMENT_OR_DATA = re.compile(rf'{_COMMENT}|((?:[^"/`]++|"(?:[^"\\]++|\\.)*+"?)++)')
_SPACE = re.compile(r"\s*")


def is_json(text: bytes) -> bool:
    return _START.match(text) is not None


def read_json(text: str, mark: str) -> Cells:
    # A comment leaves its line ends, so that a message names the right line.
    text = _COMMENT_OR_DATA.sub(lambda part: part[1] or "\n" * part[0].count("\n"), text)
    try:
        records = [dict(_flattened(record)) for record in _records(text, mark)]
    except json.JSONDecodeError as error:
        raise ValueError(f"Line {error.lineno:,} is not valid JSON: {error.msg}.") from None
    except RecursionError:
        raise ValueError("The JSON file is nested too deeply to be a table.") from None
    keys = {key: None for record in [max(records, key=len), *records] for key in record}
    nested = {key: None for r in records for key, cell in r.items() if isinstance(cell, list)}
    names = [key for key in keys if key not in nested]
    if not names:
        raise _not_records()
    check_shape(len(records), len(names))
    notes = ["Read as JSON records."]
    if nested:
        notes.append(f"Left out {listed(list(map(quoted, nested)))}: lists of values.")
    rows = ([str(record.get(name, "")) for name in names] for record in records)
    return Cells(
        [name.strip() for name in names],
        columns_from_rows(rows, len(names)),
        notes,
        lambda rows: [f"record {row + 1:,}" for row in rows],
        headings=names,
        mark=mark,
    )


def _records(text: str, mark: str) -> list[dict[str, Any]]:
    # Numbers stay text, to be read by the same rules as in every other format.
    decoder = json.JSONDecoder(
        parse_int=str, parse_float=lambda number: number.replace(".", mark), parse_constant=str
    )
    values, end = [], 0
    while (start := next(_SPACE.finditer(text, end)).end()) < len(text):
        value, end = decoder.raw_decode(text, start)
        values.append(value)
    if len(values) == 1 and isinstance(values[0], dict):
        parts = values[0].values()
        lists = [part for part in parts if isinstance(part, list) and _are_objects(part)]
        if not lists and all(isinstance(part, dict | list) for part in parts):
            raise _not_records()
        values = max(lists, key=len, default=values)
    elif len(values) == 1:
        values = values[0]
    if not _are_objects(values):
        raise _not_records()
    return values


def _are_objects(values: list[Any]) -> bool:
    return bool(values) and all(isinstance(value, dict) for value in values)


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, cell in record.items():
        if isinstance(cell, dict):
            yield from _flattened(cell, f"{prefix}{key}.")
        else:
            yield prefix + key, "" if cell is None else cell


def _not_records() -> ValueError:
    return ValueError(
        'The JSON file holds no records. Give an object for each row: [{"x": 1, "y": "a"}, …]. '
        'pandas writes these with orient="records".'
    )
