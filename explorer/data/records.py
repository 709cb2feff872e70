"""Split text into rows of fields, and tell which separator does that best."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from explorer.data.header import HEAD_ROWS, is_empty, usual_width

SPACES = " "
# Likeliest first where several fit: commas also occur inside numbers and sentences.
SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", "|": "pipes", ",": "commas", SPACES: "spaces"}

_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_LONGEST_LINE = 2**20  # bytes
_NUMBER = re.compile(r"[-+]?[\d.]*,\d+")


class Records:
    """Iterates over the rows of UTF-8 text. `line` and `offset` tell where the latest began."""

    def __init__(self, text: bytes, separator: str, offset: int = 0, line: int = 1) -> None:
        self._text, self.separator = text, separator
        self.offset = self._next_offset = offset
        self.line = self._next_line = line
        self._ran_out = False

    def __iter__(self) -> Iterator[list[str]]:
        reader = csv.reader(self._lines(), delimiter=self.separator, skipinitialspace=True)
        try:
            for row in reader:
                if self._ran_out:  # the reader wanted more lines to finish this row
                    raise csv.Error
                if row:
                    yield row
                self.offset, self.line = self._next_offset, self._next_line
        except csv.Error:
            raise ValueError(
                f"Line {self.line:,} opens a quotation mark that is never closed, or has a cell "
                f"of more than {csv.field_size_limit():,} characters."
            ) from None

    def _lines(self) -> Iterator[str]:
        for match in _LINE.finditer(self._text, self._next_offset):
            self._next_offset = match.end()
            self._next_line += 1
            if match.end() - match.start() > _LONGEST_LINE:
                raise ValueError(f"Line {self.line:,} is too long to be a row of a table.")
            line = match.group().decode()
            yield line.replace("\t", " ").strip() if self.separator == SPACES else line
        self._ran_out = True


def find_separator(text: bytes) -> str:
    """The separator that gives most of the first rows the same number of fields."""
    heads = {mark: _head(text, mark) for mark in SEPARATOR_NAMES}
    spaced = heads.pop(SPACES)
    best = max(heads, key=lambda mark: _regularity(heads[mark]))
    regular, regular_spaced = _regularity(heads[best]), _regularity(spaced)
    if regular_spaced < 0.6 or regular_spaced < regular:
        return best if regular else ","
    if best == "\t" and regular == regular_spaced:
        # Columns lined up with spaces, and a tab somewhere among them.
        aligned = all(re.search(r"\d  +[-\d?]", "\t".join(row)) for row in heads[best][1:])
        return SPACES if aligned and len(spaced) > 1 else best
    # Spaces are the separator only if the other one never stands between two values.
    between = any(best in cell and not _NUMBER.fullmatch(cell) for row in spaced for cell in row)
    return SPACES if regular < 0.3 or (regular_spaced > regular and not between) else best


def _head(text: bytes, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    try:
        for row in islice((r for r in Records(text, separator) if not is_empty(r)), HEAD_ROWS):
            rows.append(row)
    except ValueError:
        pass  # an open quote: judge by the rows before it, and let the real reading name it
    return rows


def _regularity(rows: list[list[str]]) -> float:
    width = usual_width(rows)
    return sum(len(row) == width for row in rows) / len(rows) if width > 1 else 0
