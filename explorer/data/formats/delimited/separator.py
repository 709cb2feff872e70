"""Tell from the first lines of a text what separates its columns.

CleverCSV and `csv.Sniffer` know no runs of spaces, and CleverCSV takes the comma in
"Price, EUR;Size, m2" above "1,5;2,5".
"""

import re
from collections.abc import Collection

from explorer.data.formats.delimited.records import SPACES
from explorer.data.infer.header import HEAD_ROWS, usual_width

# Likeliest first where several fit: commas also occur inside numbers and sentences.
_MARKS = "\t;|,"
SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", "|": "pipes", ",": "commas", SPACES: "spaces"}

_SAMPLE_BYTES = 2**20
_QUOTED = re.compile(r'"(?<![^\s,;|]")(?:[^"]|"")*+"(?![^\s,;|])')
_MASK = "\x01"  # stands for a quoted cell, whose content says nothing about the separator
_ONE_NUMBER = re.compile(r"[-+$€£ ]*\d+(?:[.,]\d+| \d{3})*[%$€£ ]*")
_TWO_VALUES = re.compile(rf"{_MASK}.|.{_MASK}|[{_MARKS}]|[\d?%] +[-$]*[\d?](?!\d?:)")


def find_separator(text: bytes, known_names: Collection[str]) -> str:
    """The separator that gives most of the first lines the same number of cells.

    If the first line is one of `known_names`, the text is one column, commas and spaces included.
    """
    sample = _QUOTED.sub(_MASK, text[:_SAMPLE_BYTES].decode(errors="ignore"))
    lines = [line for line in re.split(r"[\r\n]+", sample, maxsplit=HEAD_ROWS) if line.strip()]
    lines = lines[:HEAD_ROWS]
    if lines and lines[0].strip() in known_names and lines[0].strip() not in "".join(lines[1:3]):
        return "\t"
    splits = {mark: _of_usual_width([line.split(mark) for line in lines]) for mark in _MARKS}
    best = max(splits, key=lambda mark: len(splits[mark]))
    marked, spaced = splits[best], _of_usual_width([line.split() for line in lines])

    # Spaces also stand between words, so they must clearly do better than the best mark.
    fits = len(spaced) >= max(0.6 * len(lines), len(marked), 1)
    tidier = (_count_tidy(spaced), len(spaced)) > (_count_tidy(marked), len(marked))
    if fits and (tidier or len(marked) < 0.3 * len(lines)):
        return SPACES
    return best if marked else ","


def _of_usual_width(rows: list[list[str]]) -> list[list[str]]:
    width = usual_width(rows)
    return [row for row in rows if len(row) == width > 1]


def _count_tidy(rows: list[list[str]]) -> int:
    """How many rows have no cell that looks like two values stuck together."""
    return sum(
        all(_ONE_NUMBER.fullmatch(cell) or not _TWO_VALUES.search(cell.strip()) for cell in row)
        for row in rows
    )
