"""Refuse a small workbook that would expand hugely, before it is opened.

Calamine fills the whole rectangle around a sheet's cells and copies each repeated text, and it
ends the process when memory runs out. So the size is first read from the workbook's XML.
"""

import re
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

from explorer.data.limits import check_shape, check_unpacked_bytes

_BLOCK_BYTES = 2**22
# A cell with content. One that is only formatted closes itself: <c r="A1" s="2"/>.
_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c [^>]*?\br=["']([A-Z]{1,3})(\d+)[^>]*(?<!/)>(?!</)""")
_XLSX_SHARED_CELL = re.compile(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d+)""")
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def check_workbook_size(archive: ZipFile) -> None:
    check_unpacked_bytes(sum(member.file_size for member in archive.infolist()))
    if "content.xml" in archive.namelist():
        _check_ods(archive)
    else:
        _check_xlsx(archive)


def _check_xlsx(archive: ZipFile) -> None:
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
        rows = columns = text = 0
        for block in _blocks(archive, name):
            if cells := _XLSX_CELL.findall(block):
                letters, numbers = zip(*cells, strict=True)
                columns = max(columns, *map(_column_number, set(letters)))
                rows = max(rows, *map(int, set(numbers)))
            elif b"<c>" in block or b"<c t=" in block:  # cells need not state their place
                rows += block.count(b"</row>")
                columns = max(columns, *(row.count(b"</c>") for row in block.split(b"</row>")))
            text += sum(lengths[int(index)] for index in _XLSX_SHARED_CELL.findall(block))
            check_shape(rows - 1, columns)
            check_unpacked_bytes(text)


def _blocks(archive: ZipFile, name: str) -> Iterator[bytes]:
    """A sheet's XML in pieces that end with a row."""
    rest = b""
    with archive.open(name) as file:
        while block := file.read(_BLOCK_BYTES):
            whole, end, rest = (rest + block).rpartition(b"row>")
            yield whole + end


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _check_ods(archive: ZipFile) -> None:
    rows = columns = text = 0
    for _, element in ElementTree.iterparse(archive.open("content.xml")):
        if element.tag == f"{_ODS}table":
            rows = columns = 0
        elif element.tag == f"{_ODS}table-row":
            height = int(element.get(f"{_ODS}number-rows-repeated", 1))
            rows += height
            position = 0
            for cell in element:
                width = int(cell.get(f"{_ODS}number-columns-repeated", 1))
                position += width
                if len(cell) or any(key.endswith("value-type") for key in cell.attrib):
                    columns = max(columns, position)
                    text += height * width * sum(map(len, cell.itertext()))
                    check_shape(rows - 1, columns)
            check_unpacked_bytes(text)
            element.clear()
