"""The quick way through delimited text that needs no mending: Arrow, on several threads."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.csv

from explorer.data.limits import MEGABYTE, check_shape

_PIECE_BYTES = 4 * MEGABYTE
_LINE_END = re.compile(rb"[\r\n]|\Z")


class _Irregular(Exception):
    """Arrow would not see a quote after a space, and would let an open one swallow the rest."""


def read_with_arrow(
    text: bytes, offset: int, separator: str, width: int
) -> list[pa.ChunkedArray] | None:
    """The columns from `offset` on, or None if the text must be read line by line."""
    names = [str(position) for position in range(width)]

    def parse(piece: slice) -> pa.Table:
        return pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(text)[piece]),
            pyarrow.csv.ReadOptions(
                column_names=names, block_size=2 * _PIECE_BYTES, use_threads=False
            ),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )

    tables, rows = [], 0
    pool = ThreadPoolExecutor(pa.cpu_count())
    try:
        for table in pool.map(parse, _pieces(text, offset, separator)):
            tables.append(table)
            rows += len(table)
            check_shape(rows, width)
    except (_Irregular, pa.ArrowInvalid):
        return None
    finally:
        pool.shutdown(cancel_futures=True)
    return pa.concat_tables(tables).columns if rows else None


def _pieces(text: bytes, start: int, separator: str) -> Iterator[slice]:
    """Cut the text at line ends that are outside quotes."""
    characters = np.frombuffer(text, np.uint8)
    while start < len(text):
        end = _line_end(text, start + _PIECE_BYTES)
        quotes = start + np.flatnonzero(characters[start:end] == ord('"'))
        after_space = quotes[characters[quotes - 1] == ord(" ")]
        if (characters[after_space - 2] == ord(separator)).any():
            raise _Irregular
        count = len(quotes)
        while count % 2:
            if (quote := text.find(b'"', end)) < 0:
                raise _Irregular
            end = _line_end(text, quote)
            count += text.count(b'"', quote, end)
        yield slice(start, end)
        start = end


def _line_end(text: bytes, start: int) -> int:
    return next(_LINE_END.finditer(text, start)).end()
