"""Tell a file's format from its content, and read its cells."""

from dataclasses import replace

from explorer.data import limits
from explorer.data.cells import Cells
from explorer.data.column_format import Formats
from explorer.data.encodings import ENCODINGS
from explorer.data.formats.archive import is_archive, list_tables, unpack_table
from explorer.data.formats.arff import is_arff, read_arff
from explorer.data.formats.delimited.read import read_delimited
from explorer.data.formats.json_records import is_json, read_json
from explorer.data.formats.parquet import is_parquet, read_parquet
from explorer.data.formats.peak_memory import peak_bytes, row_bound
from explorer.data.formats.text import non_ascii_words, to_utf8
from explorer.data.formats.workbook import is_workbook, list_sheets, read_workbook
from explorer.data.infer.decimal_mark import trained_mark
from explorer.data.options import ReadOptions
from explorer.text.phrases import quoted


def read_cells(data: bytes, options: ReadOptions, trained: Formats) -> Cells:
    """`trained` holds the training table's formats if these are new rows, and is else empty."""
    file, name = _unpacked(data, options, bool(trained))
    if name is None:
        return _read_file(file, options.sheet, options, trained)
    cells = _read_file(file, None, options, trained)
    notes = [f"Read {quoted(name)} from the ZIP archive.", *cells.notes]
    return replace(cells, notes=notes, sheets=list_tables(data), sheet=name)


def reading_bytes(data: bytes, options: ReadOptions, new_rows: bool = False) -> int:
    """The most memory that reading will take. ValueError names a limit that the file is past."""
    file, _ = _unpacked(data, options, new_rows)
    return peak_bytes(file) + (0 if file is data else len(file))


def most_new_rows(data: bytes, options: ReadOptions) -> int:
    return min(row_bound(_unpacked(data, options, True)[0]), limits.LIMITS.rows)


def sheet_names(data: bytes) -> list[str]:
    """The sheets of a workbook or the tables in a ZIP. Other files, and bad ones, have none."""
    try:
        if is_archive(data):
            if len(tables := list_tables(data)) != 1:
                return tables
            data, _ = unpack_table(data, None, "")
        return list_sheets(data) if is_workbook(data) and peak_bytes(data) else []
    except ValueError:
        return []


def _unpacked(data: bytes, options: ReadOptions, new_rows: bool) -> tuple[bytes, str | None]:
    """The file to read, and its name if it was chosen from an archive."""
    limits.check_bytes(len(data))
    if not is_archive(data):
        return data, None
    tables = list_tables(data)
    if len(tables) == 1 and options.sheet not in tables:  # then a sheet is one of that file's
        return unpack_table(data, None, "")[0], None
    return unpack_table(data, options.sheet, "test" if new_rows else "train")


def _read_file(data: bytes, sheet: str | None, options: ReadOptions, trained: Formats) -> Cells:
    if is_archive(data):
        raise ValueError("The ZIP archive holds another ZIP archive. Unpack it first.")
    peak_bytes(data)  # refuses what would not fit
    if is_workbook(data):
        return read_workbook(data, sheet, options, trained)
    if is_parquet(data):
        return read_parquet(data, options)
    text, encoding = to_utf8(data, options)
    if is_arff(text):
        cells = read_arff(text.decode())
    elif is_json(text):
        cells = read_json(text.decode(), options.decimal or trained_mark(trained) or ".")
    else:
        cells = read_delimited(text, options, trained)
    cells.notes.insert(0, f"The text is read as {ENCODINGS.get(encoding, encoding)}.")
    if not encoding.lower().startswith("utf"):
        cells.encoding, cells.sample_words = encoding, non_ascii_words(text)
    return cells
