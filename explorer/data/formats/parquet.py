"""Read Parquet files."""

import pyarrow as pa

from explorer.data.cells import Cells
from explorer.data.limits import check_shape, check_unpacked_bytes
from explorer.data.options import ReadOptions
from explorer.text.phrases import listed, quoted

_ROWS_PER_BATCH = 16_384
_ROWS_PER_DELTA_BATCH = 256  # this encoding hides how long its texts are


def is_parquet(data: bytes) -> bool:
    return data.startswith(b"PAR1\x15") or (data.startswith(b"PAR1") and data.endswith(b"PAR1"))


def read_parquet(data: bytes, options: ReadOptions) -> Cells:
    try:
        return _read(data, options.decimal or ".")
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"The Parquet file is damaged or cut short: {error}") from None


def _read(data: bytes, mark: str) -> Cells:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(pa.BufferReader(data))
    metadata, schema = file.metadata, file.schema_arrow
    check_shape(metadata.num_rows, len(schema))
    groups = [metadata.row_group(group) for group in range(metadata.num_row_groups)]
    chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
    check_unpacked_bytes(sum(chunk.total_uncompressed_size for chunk in chunks))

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
    delta = any("DELTA_BYTE_ARRAY" in chunk.encodings for chunk in chunks)
    step = _ROWS_PER_DELTA_BATCH if delta else _ROWS_PER_BATCH
    for batch in file.iter_batches(step, columns=list(dict.fromkeys(names))):
        batches.append(batch)
        size += batch.nbytes
        check_unpacked_bytes(size)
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
        mark=mark,
    )


def _is_simple(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return _is_simple(kind.value_type)
    return not (
        pa.types.is_nested(kind) or "binary" in str(kind) or isinstance(kind, pa.BaseExtensionType)
    )
