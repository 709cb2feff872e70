"""Tell a file's format from its content, and read its cells."""

from explorer.data import limits
from explorer.data.cells import Cells
from explorer.data.column_format import Formats
from explorer.data.encodings import ENCODINGS
from explorer.data.formats.arff import is_arff, read_arff
from explorer.data.formats.delimited import read_delimited
from explorer.data.formats.parquet import is_parquet, read_parquet
from explorer.data.formats.text import non_ascii_words, to_utf8
from explorer.data.formats.workbook import is_workbook, list_sheets, read_workbook
from explorer.data.options import ReadOptions


def read_cells(data: bytes, options: ReadOptions, trained: Formats) -> Cells:
    """`trained` holds the training table's formats if these are new rows, and is else empty."""
    limits.check_bytes(len(data))
    if is_workbook(data):
        return read_workbook(data, options, trained)
    if is_parquet(data):
        return read_parquet(data, options)
    text, encoding = to_utf8(data, options)
    cells = read_arff(text.decode()) if is_arff(text) else read_delimited(text, options, trained)
    cells.notes.insert(0, f"The text is read as {ENCODINGS.get(encoding, encoding)}.")
    if not encoding.lower().startswith("utf"):
        cells.encoding, cells.sample_words = encoding, non_ascii_words(text)
    return cells


def sheet_names(data: bytes) -> list[str]:
    """The sheets of a workbook. Any other file, and an unreadable one, has none."""
    try:
        return list_sheets(data) if is_workbook(data) else []
    except ValueError:
        return []
