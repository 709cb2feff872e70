"""Find and unpack a table in a ZIP archive."""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from explorer.data import limits
from explorer.text.phrases import listed, quoted

_TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".arff", ".data")
_MAYBE_TABLES = (".txt", ".dat", ".json", ".jsonl", ".ndjson")  # or descriptions of the tables
TABLE_SUFFIXES = (*_TABLES, *_MAYBE_TABLES, ".zip")
_WORKBOOK_PARTS = {"xl/workbook.xml", "content.xml"}


def is_zip(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def is_archive(data: bytes) -> bool:
    """A ZIP file that is no workbook."""
    if not is_zip(data):
        return False
    with opened_zip(data) as archive:
        return _WORKBOOK_PARTS.isdisjoint(archive.namelist())


@contextmanager
def opened_zip(data: bytes) -> Iterator[ZipFile]:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            # Python unpacks other methods without a bound on memory.
            if any(m.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for m in archive.infolist()):
                raise ValueError("The ZIP archive uses an unusual compression. Unpack it first.")
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise ValueError("The ZIP archive has a password. Unpack it first.")
            yield archive
    except (BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, OverflowError) as error:
        raise ValueError(f"The file is damaged or cut short: {error}") from None


def list_tables(data: bytes) -> list[str]:
    with opened_zip(data) as archive:
        return [member.filename for member in _tables(archive)]


def unpack_table(data: bytes, name: str | None, likely_name: str) -> tuple[bytes, str]:
    """The table called `name`, else one named with the word `likely_name`, else the largest."""
    with opened_zip(data) as archive:
        tables = _tables(archive)
        if not tables:
            raise ValueError(
                "The ZIP archive holds no CSV, Excel, ODS, Parquet, JSON or ARFF file."
            )
        chosen = [member for member in tables if name in (None, member.filename)]
        if not chosen:
            names = listed([quoted(member.filename) for member in tables])
            raise ValueError(f"The ZIP archive has no table {quoted(name)}. It has {names}.")

        def likelihood(member: ZipInfo) -> tuple[bool, bool, int]:
            path = PurePosixPath(member.filename.lower())
            word = re.search(f"(?<![a-z]){likely_name}(ing)?(data|set)?(?![a-z])", path.stem)
            return word is not None, path.suffix in _TABLES, member.file_size

        member = max(chosen, key=likelihood)
        limits.check_bytes(member.file_size, f"Unpacked, {quoted(member.filename)}")
        with archive.open(member) as file:
            return file.read(member.file_size), member.filename


def _tables(archive: ZipFile) -> list[ZipInfo]:
    def is_table(path: PurePosixPath) -> bool:
        is_prose = path.stem.startswith(("readme", "license", "licence"))
        suffixes = _TABLES if is_prose else _TABLES + _MAYBE_TABLES
        return path.suffix in suffixes and not path.name.startswith((".", "~$"))

    return [m for m in archive.infolist() if is_table(PurePosixPath(m.filename.lower()))]
