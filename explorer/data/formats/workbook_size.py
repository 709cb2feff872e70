"""Measure a workbook before it is opened, and refuse a small one that would expand hugely.

Calamine fills the whole rectangle around a sheet's cells and copies each repeated text, and it
ends the process when memory runs out.
"""

import io
import re
import struct
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from xml.etree import ElementTree
from zipfile import ZipFile

from explorer.data.formats.archive import is_zip, opened_zip
from explorer.data.limits import check_shape, check_unpacked_bytes

HAS_PASSWORD = "The workbook has a password. Save a copy without one."

_BLOCK_BYTES = 2**20
_MOST_SPARSE_CELLS = 4_000_000  # in sheets that are over 99% empty
# A cell with content. One that is only formatted closes itself: <c r="A1" s="2"/>.
_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c [^>]*?\br=["']([A-Z]{1,3})(\d+)[^>]*(?<!/)>(?!</)""")
_XLSX_SHARED_CELL = re.compile(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d+)""")
_XLSX_OWN_TEXT = re.compile(rb">([^<]+)</(?:\w+:)?t>")
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
# The codes of the records in an xls file.
_SHEET_START, _PASSWORD, _SHARED_TEXTS, _CONTINUED = 0x809, 0x2F, 0xFC, 0x3C
_SHARED_CELL, _RUN_OF_CELLS = 0xFD, 0xBD
_CELLS = {_SHARED_CELL, _RUN_OF_CELLS, 0x6, 0xD6, 0x203, 0x204, 0x205, 0x27E}
_CHART = b"\x20\x00"  # the type of a sheet start that begins a chart inside a sheet


@dataclass(frozen=True)
class WorkbookSize:
    """Of the sheets that are in memory together."""

    cells: int  # in the rectangles around them
    filled: int
    text: int  # characters, counted again in each cell that repeats them


@dataclass
class _Sheet:
    rows: int = 0
    columns: int = 0
    filled: int = 0
    text: int = 0

    def add(self, last_row: int, last_column: int, cells: int) -> None:
        self.rows, self.columns = max(self.rows, last_row), max(self.columns, last_column)
        self.filled += cells

    def check_limits(self) -> None:
        check_shape(self.rows - 1, self.columns)
        check_unpacked_bytes(self.text)


def measure_workbook(data: bytes) -> WorkbookSize:
    """ValueError names a limit that a sheet is past."""
    try:
        if not is_zip(data):
            return _total(_xls_sheets(data), sum)
        with opened_zip(data) as archive:
            check_unpacked_bytes(sum(member.file_size for member in archive.infolist()))
            if "content.xml" in archive.namelist():
                return _total(_ods_sheets(archive), sum)
            return _total(_xlsx_sheets(archive), max)  # its sheets are loaded one at a time
    except (ElementTree.ParseError, LookupError, struct.error, UnicodeError) as error:
        raise ValueError(f"The file is damaged or is no workbook: {error}") from None


def _total(sheets: Iterable[_Sheet], combine: Callable[[list[int]], int]) -> WorkbookSize:
    cells, filled, text = [0], [0], [0]
    for sheet in sheets:
        sheet.check_limits()
        cells.append(sheet.rows * sheet.columns)
        filled.append(sheet.filled)
        text.append(sheet.text)
        if combine(cells) > max(_MOST_SPARSE_CELLS, 100 * combine(filled)):
            raise ValueError(
                f"A sheet reaches to row {sheet.rows:,} and column {sheet.columns:,}, but is "
                "nearly empty. Delete the cells that lie far from the table, or save it as CSV."
            )
    check_unpacked_bytes(combine(text))
    return WorkbookSize(combine(cells), combine(filled), combine(text))


def _xlsx_sheets(archive: ZipFile) -> Iterator[_Sheet]:
    lengths = []
    for name in archive.namelist():
        if name.lower().endswith("sharedstrings.xml"):
            for _, element in ElementTree.iterparse(archive.open(name)):
                if element.tag.endswith("}si"):
                    lengths.append(sum(map(len, element.itertext())))
                    element.clear()
    for name in archive.namelist():
        if "worksheets/" not in name or not name.endswith(".xml"):
            continue
        sheet = _Sheet()
        for block in _blocks(archive, name):
            if cells := _XLSX_CELL.findall(block):
                letters, numbers = zip(*cells, strict=True)
                columns = max(map(_column_number, set(letters)))
                sheet.add(max(map(int, set(numbers))), columns, len(cells))
            elif b"<c>" in block or b"<c t=" in block:  # cells need not state their place
                counts = [row.count(b"</c>") for row in block.split(b"</row>")]
                sheet.add(sheet.rows + len(counts) - 1, max(counts), sum(counts))
            sheet.text += sum(lengths[int(index)] for index in _XLSX_SHARED_CELL.findall(block))
            if b"t>" in block:
                sheet.text += sum(map(len, _XLSX_OWN_TEXT.findall(block)))
            sheet.check_limits()
        yield sheet


def _blocks(archive: ZipFile, name: str) -> Iterator[bytes]:
    """A sheet's XML in pieces that end with a row."""
    rest = b""
    with archive.open(name) as file:
        while block := file.read(_BLOCK_BYTES):
            whole, end, rest = (rest + block).rpartition(b"row>")
            yield whole + end


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _ods_sheets(archive: ZipFile) -> Iterator[_Sheet]:
    sheet, row = _Sheet(), 0
    for _, element in ElementTree.iterparse(archive.open("content.xml")):
        if element.tag == f"{_ODS}table":
            yield sheet
            sheet, row = _Sheet(), 0
        elif element.tag == f"{_ODS}table-row":
            height = int(element.get(f"{_ODS}number-rows-repeated", 1))
            row, column = row + height, 0
            for cell in element:
                width = int(cell.get(f"{_ODS}number-columns-repeated", 1))
                column += width
                if len(cell) or any(key.endswith("value-type") for key in cell.attrib):
                    sheet.add(row, column, height * width)
                    sheet.text += height * width * sum(map(len, cell.itertext()))
            sheet.check_limits()
            element.clear()


def _xls_sheets(data: bytes) -> Iterator[_Sheet]:
    from xlrd.book import unpack_SST_table

    sheet, lengths = _Sheet(), []
    for code, parts in _xls_records(data):
        if code == _PASSWORD:
            raise ValueError(HAS_PASSWORD)
        if code == _SHEET_START and sheet.filled and parts[0][2:4] != _CHART:
            yield sheet
            sheet = _Sheet()
        elif code == _SHARED_TEXTS:
            texts, _ = unpack_SST_table(parts, struct.unpack_from("<I", parts[0], 4)[0])
            lengths = list(map(len, texts))
        elif code in _CELLS:
            row, column = struct.unpack_from("<HH", parts[0])
            count = len(parts[0]) // 6 - 1 if code == _RUN_OF_CELLS else 1
            sheet.add(row + 1, column + count, count)
            if code == _SHARED_CELL:
                sheet.text += lengths[struct.unpack_from("<I", parts[0], 6)[0]]
    yield sheet


def _xls_records(data: bytes) -> Iterator[tuple[int, list[bytes]]]:
    """Each record's code and its content, which may be continued over several parts."""
    from xlrd.compdoc import CompDoc, CompDocError

    try:
        file = CompDoc(data, logfile=io.StringIO(), ignore_workbook_corruption=True)
        stream = file.get_named_stream("Workbook") or file.get_named_stream("Book") or b""
    except (CompDocError, AssertionError, RecursionError) as error:
        raise ValueError(f"The file is damaged or is no workbook: {error}") from None
    position, latest = 0, 0
    parts: list[bytes] = []
    while position + 4 <= len(stream):
        code, length = struct.unpack_from("<HH", stream, position)
        if code != _CONTINUED:
            yield latest, parts
            latest, parts = code, []
        position += 4 + length
        parts.append(stream[position - length : position])
    yield latest, parts
