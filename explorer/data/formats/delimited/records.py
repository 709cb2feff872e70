"""Split text into rows of fields, keeping count of lines."""

import csv
import io
import re
from collections.abc import Iterator

from explorer.data.limits import check_shape

SPACES = " "  # as a separator: any run of spaces and tabs

_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_QUOTED_OR_BLANK = re.compile(r'((?<!\S)"(?:[^"]|"")*+"?)|[ \t\r\n]+')
_LONGEST_LINE = 2**20  # bytes


class Records:
    """Iterates over the rows of UTF-8 text. `line` and `offset` tell where the latest began."""

    def __init__(self, text: bytes, separator: str, offset: int = 0, line: int = 1) -> None:
        self._text, self.separator = text, separator
        self.offset = self._next_offset = offset
        self.line = self._next_line = line
        self._ran_out = False

    def __iter__(self) -> Iterator[list[str]]:
        reader = csv.reader(self._lines(), delimiter=self.separator, skipinitialspace=True)
        empty_rows = 0
        try:
            for row in reader:
                if not any(row):
                    empty_rows += 1
                    check_shape(empty_rows, 1)
                if self._ran_out:  # the reader wanted more lines to finish this row
                    raise csv.Error
                if self._next_line > self.line + 1:
                    self._check_closing_quotes()
                if row:
                    yield row
                self.offset, self.line = self._next_offset, self._next_line
        except csv.Error:
            raise ValueError(
                f"Line {self.line:,} opens a quotation mark that is never closed, or has a cell "
                f"of more than {csv.field_size_limit():,} characters."
            ) from None

    def _check_closing_quotes(self) -> None:
        """A quote left open runs on to the next quoted cell, and swallows the rows between."""
        lines = self._text[self.offset : self._next_offset].decode()
        lines = lines.replace("\t", " ") if self.separator == SPACES else lines
        file = io.StringIO(lines, newline="")
        next(csv.reader(file, delimiter=self.separator, skipinitialspace=True, strict=True))

    def _lines(self) -> Iterator[str]:
        for match in _LINE.finditer(self._text, self._next_offset):
            self._next_offset = match.end()
            self._next_line += 1
            if match.end() - match.start() > _LONGEST_LINE:
                raise ValueError(f"Line {self.line:,} is too long to be a row of a table.")
            line = match.group().decode()
            yield self._with_plain_spaces(line) if self.separator == SPACES else line
        self._ran_out = True

    def _with_plain_spaces(self, line: str) -> str:
        """Spaces for tabs, and none at the ends, except within quotes."""
        open_quote = '"' * (self._next_line > self.line + 1)  # from the line before
        if not open_quote and '"' not in line:
            return line.replace("\t", " ").strip()
        line = _QUOTED_OR_BLANK.sub(lambda match: match[1] or " ", open_quote + line)
        return line.strip(" ").removeprefix(open_quote)
