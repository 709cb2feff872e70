"""Read CSV, TSV and plain-text tables."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from explorer.data.cells import Cells, columns_from_rows
from explorer.data.column_format import Formats
from explorer.data.errors import ChoiceNeeded
from explorer.data.formats.delimited.orange import GAP, orange_header
from explorer.data.formats.delimited.quotes import has_only_standard_quotes, with_standard_quotes
from explorer.data.formats.delimited.records import SPACES, Records
from explorer.data.formats.delimited.separator import SEPARATOR_NAMES, find_separator
from explorer.data.formats.text import count_lines
from explorer.data.infer.header import HEAD_ROWS, Layout, find_layout, is_empty
from explorer.data.infer.rows import RULE, remark_pattern
from explorer.data.limits import check_rows, check_shape, fits_shape
from explorer.data.options import ReadOptions
from explorer.text.phrases import counted, listed, quoted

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
    if orange := options.header is not False and orange_header(text, separator):
        first_data_row = sum(line <= orange.lines for _, _, line in head)
        layout = Layout(orange.names, first_data_row, ["Read Orange's column types and roles."])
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
    cells = Cells(layout.names, [], notes, places, separator=separator, left_out=layout.left_out)
    header = io.StringIO(text[head[layout.header_row][1] : offset].decode(), newline="")
    cells.headings = next(csv.reader(header, delimiter=separator), [])
    cells.columns = _read_with_arrow(text, offset, separator, width)
    if not cells.columns:
        if b'"' not in text:  # so each line is a row
            check_rows(_FILLED_LINE.finditer(text, offset), width)
        whole = [row for row, _, _ in head[layout.first_data_row :] if len(row) == width]
        remark = remark_pattern(row[0] for row in whole if not is_empty(row[1:]))
        body = Records(text, separator, offset, line)
        cells.columns = columns_from_rows(_rows_of_width(body, cells, remark, options), width)
    if orange:
        cells.declared, cells.roles, cells.mark = orange.kinds, orange.roles, options.decimal or "."
        cells.columns = [pc.if_else(pc.equal(column, GAP), "", column) for column in cells.columns]
    return cells


def _read_with_arrow(text: bytes, offset: int, separator: str, width: int) -> list[pa.ChunkedArray]:
    """The quick way: the columns from `offset` on, or none if the text needs mending."""
    if separator == SPACES or not fits_shape(count_lines(text, offset), width):
        return []  # Arrow cannot stop at a limit
    # Arrow would not see a quote after a space, and would let an open one swallow other rows.
    if not has_only_standard_quotes(text, offset, separator):
        return []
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
        return []
    check_shape(len(table), width)
    return table.columns


def _is_spacer(row: list[str]) -> bool:
    return is_empty(row) or (len(row) == 1 and re.match(RULE, row[0]) is not None)


def _rows_of_width(
    records: Records, cells: Cells, remark: re.Pattern[str], options: ReadOptions
) -> Iterator[list[str]]:
    """Give every row a cell for each name, and list in `cells.ragged` those to be left out."""
    width, count, has_lone_cell = len(cells.names), 0, False
    ragged = cells.ragged = {"remarks": [], "short_lines": [], "bad_lines": []}
    first: dict[str, tuple[int, list[str]]] = {}
    for count, row in enumerate(records, 1):
        if len(row) != width and not is_empty(row if len(row) < width else row[width:]):
            # Between spaces, a short row does not show which of its cells is missing.
            kind = "bad_lines" if len(row) > width or cells.separator == SPACES else "short_lines"
            kind = "remarks" if remark.match(row[0]) else kind
            has_lone_cell |= kind == "short_lines" and len(row) == 1
            ragged[kind].append(count - 1)
            first.setdefault(kind, (records.line, row))
            if kind != "short_lines":  # whole, to be quoted
                row = [records.separator.join(row)]
        yield row if len(row) == width else (row + [""] * width)[:width]
    short = len(ragged["short_lines"])
    is_excels = short >= min(_EXCEL_BLOCK, max(3, count / 4)) and not has_lone_cell
    if short and (is_excels or "short_lines" in options.keep):
        ragged["short_lines"] = []
        cells.notes.append(
            f"Read the last cells as missing in {counted(short, 'short line')}, "
            f"starting at line {first['short_lines'][0]:,}."
        )
    faults = [first[kind] for kind in ("short_lines", "bad_lines") if ragged[kind]]
    if faults and "bad_lines" not in options.skip:
        raise _ask_about_lines(*min(faults), cells, count, options)


def _ask_about_lines(
    line: int, row: list[str], cells: Cells, count: int, options: ReadOptions
) -> ChoiceNeeded:
    width, short, bad = len(cells.names), cells.ragged["short_lines"], cells.ragged["bad_lines"]
    rows = sorted(short + bad)
    message = (
        f"Line {line:,}, starting {quoted(row[0])}, has {counted(len(row), 'cell')} where the "
        f"table has {counted(width, 'column')}."
    )
    if others := rows[1:]:
        message += f" The count is also wrong in {listed(cells.places(others[:3]), len(others))}."
    if len(row) > width:
        message += " Put quotation marks around a value that contains the separator."
    answers = {}
    if len(rows) <= max(3, count / 10):  # more suggest a wrong separator
        label = f"Skip those {len(rows):,} lines" if others else "Skip that line"
        answers[label] = options.skipping("bad_lines")
    if not bad:
        answers["Read the last cells as missing"] = options.keeping("short_lines")
    return ChoiceNeeded(message, answers)
