"""Read Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa

from explorer.data.cells import Cells
from explorer.data.limits import check_memory, check_shape, check_unpacked_bytes
from explorer.data.options import ReadOptions
from explorer.text.phrases import listed, quoted

_ROWS_PER_BATCH = 2**18  # each batch has its own copy of a dictionary of texts
_ROWS_PER_DELTA_BATCH = 256  # this encoding hides how long its texts are


def is_parquet(data: bytes) -> bool:
    return data.startswith(b"PAR1\x15") or (data.startswith(b"PAR1") and data.endswith(b"PAR1"))


def measure_parquet(data: bytes) -> tuple[int, int | None, int]:
    """The cells, the bytes of text (None if the file hides them) and the bytes of the rest."""
    with _damage_named():
        file, chunks = _opened(data)
    text = sum(c.total_uncompressed_size for c in chunks if "BYTE_ARRAY" in c.physical_type)
    rest = sum(chunk.total_uncompressed_size for chunk in chunks) - text
    cells = file.metadata.num_rows * file.metadata.num_columns
    return cells, None if _hides_lengths(chunks) else text, rest


def read_parquet(data: bytes, options: ReadOptions) -> Cells:
    with _damage_named():
        return _read(data, options.decimal or ".")


@contextmanager
def _damage_named() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"The Parquet file is damaged or cut short: {error}") from None


def _opened(data: bytes) -> tuple[Any, list[Any]]:
    """The file, and the description of each chunk of a column."""
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(pa.BufferReader(data))
    metadata = file.metadata
    check_shape(metadata.num_rows, len(file.schema_arrow))
    groups = [metadata.row_group(group) for group in range(metadata.num_row_groups)]
    chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
    check_unpacked_bytes(sum(chunk.total_uncompressed_size for chunk in chunks))
    return file, chunks


def _hides_lengths(chunks: list[Any]) -> bool:
    return any("DELTA_BYTE_ARRAY" in chunk.encodings for chunk in chunks)


def _read(data: bytes, mark: str) -> Cells:
    from pyarrow.parquet import ParquetFile

    file, chunks = _opened(data)
    schema = file.schema_arrow
    unfit = [field.name for field in schema if not _is_simple(field.type)]
    # pandas stores an unnamed index under a made-up name; it is no column of the user's.
    names = [n for n in schema.names if n not in unfit and not n.startswith("__index_level_")]
    if not names:
        raise ValueError("The Parquet file has no column of numbers, text or dates.")
    # Text that the file stores once stays stored once, however many rows repeat it.
    spelled_out = {chunk.path_in_schema for chunk in chunks if not chunk.has_dictionary_page}
    file = ParquetFile(
        pa.BufferReader(data),
        read_dictionary=list(set(names) - spelled_out),
        coerce_int96_timestamp_unit="us",  # nanoseconds overflow after the year 2262
    )
    batches, size = [], 0
    delta = _hides_lengths(chunks)
    step = _ROWS_PER_DELTA_BATCH if delta else _ROWS_PER_BATCH
    for batch in file.iter_batches(step, columns=list(dict.fromkeys(names))):
        batches.append(batch)
        size += batch.nbytes
        check_unpacked_bytes(size)
        if delta:
            check_memory(8 * size)
    if not batches:
        raise ValueError("The Parquet file has column names but no rows.")
    table = pa.Table.from_batches(batches)

    notes = ["Read as a Parquet file."]
    if unfit:
        notes.append(f"Left out {listed([quoted(n) for n in unfit])}: lists, records or raw bytes.")
    categories = {field.name for field in schema if pa.types.is_dictionary(field.type)}
    return Cells(
        [name.strip() for name in table.column_names],
        table.columns,
        notes,
        declared={i: "category" for i, name in enumerate(table.column_names) if name in categories},
        headings=table.column_names,
        mark=mark,
    )


def _is_simple(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return _is_simple(kind.value_type)
    return not (
        pa.types.is_nested(kind) or "binary" in str(kind) or isinstance(kind, pa.BaseExtensionType)
    )
