"""Read CSV, TSV and plain-text tables."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import pyarrow as pa
import pyarrow.csv

from explorer.data.cells import Cells, columns_from_rows
from explorer.data.column_format import Formats
from explorer.data.formats.delimited.orange import orange_header
from explorer.data.formats.delimited.quotes import has_only_standard_quotes, with_standard_quotes
from explorer.data.formats.delimited.records import SPACES, Records
from explorer.data.formats.delimited.separator import SEPARATOR_NAMES, find_separator
from explorer.data.formats.text import count_lines
from explorer.data.infer.header import HEAD_ROWS, Layout, find_layout, is_empty
from explorer.data.infer.rows import REMARK, RULE
from explorer.data.limits import check_rows, check_shape, fits_shape
from explorer.data.options import ReadOptions
from explorer.text.phrases import counted, quoted

_SEPARATOR_LINE = re.compile(rb'"?sep=([\t -~])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_FILLED_LINE = re.compile(rb"\S[^\r\n]*")
_EXCEL_BLOCK = 16  # Excel leaves off the separators of last cells that are empty for this many rows


def read_delimited(text: bytes, options: ReadOptions, trained: Formats) -> Cells:
    stated = _SEPARATOR_LINE.match(text)
    separator = options.separator or (
        stated[1].decode() if stated else find_separator(text, trained)
    )
    if stated:
        text = b"\n" + text[stated.end() :]  # an empty line keeps the numbers of the others
    text = with_standard_quotes(text, separator)
    records = Records(text, separator)
    located = ((row, records.offset, records.line) for row in records if not _is_spacer(row))
    head = list(islice(located, HEAD_ROWS))
    declared: dict[int, str] = {}
    roles: dict[int, str] = {}
    mark = None
    if options.header is not False and (orange := orange_header(text, separator)):
        (declared, roles), mark = orange, options.decimal or "."
        first_data_row = sum(line <= 3 for _, _, line in head)
        note = "Read the second and third lines as Orange's column types and roles."
        layout = Layout([name.strip() for name in head[0][0]], first_data_row, [note])
    else:
        layout = find_layout([row for row, _, _ in head], options, trained)
    width = len(layout.names)
    if width == 1 and not trained and text.startswith(b'"') and re.search("[,;]", head[0][0][0]):
        # A spreadsheet that opened a CSV file as one column saves each line in quotes.
        check_rows(islice(Records(text, separator), 1, None), width)
        unwrapped = "\n".join(map(separator.join, Records(text, separator)))
        return read_delimited(unwrapped.encode(), options, trained)
    _, offset, line = [*head, ([], len(text), 0)][layout.first_data_row]

    def places(rows: Sequence[int]) -> list[str]:
        body = Records(text, separator, offset, line)
        lines = [body.line for _ in islice(body, max(rows) + 1)]
        return [f"line {lines[row]:,}" for row in rows]

    notes = [f"Columns are separated by {SEPARATOR_NAMES.get(separator, quoted(separator))}."]
    notes += layout.notes
    columns = _read_with_arrow(text, offset, separator, width)
    if columns is None:
        if b'"' not in text:  # so each line is a row
            check_rows(_FILLED_LINE.finditer(text, offset), width)
        body = Records(text, separator, offset, line)
        columns = columns_from_rows(_rows_of_width(body, width, notes), width)
    return Cells(layout.names, columns, notes, places, declared, separator, mark, roles=roles)


def _read_with_arrow(
    text: bytes, offset: int, separator: str, width: int
) -> list[pa.ChunkedArray] | None:
    """The quick way: the columns from `offset` on, or None if the text needs mending."""
    if separator == SPACES or not fits_shape(count_lines(text, offset), width):
        return None  # Arrow cannot stop at a limit
    # Arrow would not see a quote after a space, and would let an open one swallow other rows.
    if not has_only_standard_quotes(text, offset, separator):
        return None
    names = [str(position) for position in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(text)[offset:]),
            pyarrow.csv.ReadOptions(column_names=names, block_size=2**22),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    check_shape(len(table), width)
    return table.columns


def _is_spacer(row: list[str]) -> bool:
    return is_empty(row) or (len(row) == 1 and re.match(RULE, row[0]) is not None)


def _rows_of_width(records: Records, width: int, notes: list[str]) -> Iterator[list[str]]:
    """Give every row `width` cells. Short rows are padded if they are many, and else refused."""
    rows = short = 0
    first_short: tuple[int, list[str]] = (0, [])
    for row in records:
        rows += 1
        if len(row) != width and re.match(REMARK, row[0]):
            row = [records.separator.join(row)]
        elif len(row) != width and not is_empty(row):
            # Between spaces, a short row does not show which of its cells is missing.
            if not is_empty(row[width:]) or len(row) == 1 or records.separator == SPACES:
                raise _ragged(records.line, row, width)
            if len(row) < width:
                first_short = first_short if short else (records.line, row)
                short += 1
        yield row if len(row) == width else (row + [""] * width)[:width]
    if short:
        if short < min(_EXCEL_BLOCK, max(3, rows / 4)):
            raise _ragged(*first_short, width)
        notes.append(
            f"{counted(short, 'line')} end early, the first being line {first_short[0]:,}. "
            "Their last cells are read as missing."
        )


def _ragged(line: int, row: list[str], width: int) -> ValueError:
    advice = (
        "Put quotation marks around a value that contains the separator."
        if len(row) > width
        else "Complete the line or delete it."
    )
    return ValueError(
        f"Line {line:,}, starting {quoted(row[0])}, has {counted(len(row), 'cell')} where the "
        f"table has {counted(width, 'column')}. {advice}"
    )
