"""A table as it comes out of a file: named columns whose types are not yet known."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data.limits import check_shape
from explorer.data.one_cell import PADDING
from explorer.text.phrases import counted, listed, quoted

_CELLS_PER_BATCH = 200_000


@dataclass
class Cells:
    names: list[str]  # may be blank or repeated
    columns: list[pa.ChunkedArray]
    notes: list[str]
    # Where rows are in the file, such as "line 7". Asked only for a message, so it may be slow.
    places: Callable[[Sequence[int]], list[str]] = lambda rows: [f"row {r + 1:,}" for r in rows]
    headings: Sequence[str] = ()  # the names as other programs see them, stray spaces and all
    declared: dict[int, str] = field(default_factory=dict)  # kinds that the format states
    separator: str | None = None  # of a text file
    mark: str | None = None  # the decimal mark, where the format has settled it
    sheets: list[str] = field(default_factory=list)  # or the tables of an archive
    sheet: str | None = None
    from_workbook: bool = False
    merged: Collection[int] = ()  # the columns in which a cell stood for several rows
    encoding: str | None = None  # of a text file that is not Unicode
    sample_words: list[str] = field(default_factory=list)  # as read in that encoding
    roles: dict[int, str] = field(default_factory=dict)  # "target", "meta", "ignore" or "weight"
    left_out: dict[str, str] = field(default_factory=dict)  # a sentence for each kind of rows
    ragged: dict[str, list[int]] = field(default_factory=dict)  # rows to leave out, by kind

    @property
    def is_text(self) -> bool:
        return all(pa.types.is_string(c.type) and not c.null_count for c in self.columns)


def columns_from_rows(rows: Iterable[Sequence[str]], width: int) -> list[pa.ChunkedArray]:
    """Gather rows in batches, so that few Python strings live at once and limits stop it early."""
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    remaining, count = iter(rows), 0
    while batch := list(islice(remaining, max(1, _CELLS_PER_BATCH // width))):
        count += len(batch)
        check_shape(count, width)
        for column, values in zip(chunks, zip(*batch, strict=True), strict=True):
            column.append(pa.array(values, pa.string()))
    return [pa.chunked_array(column, pa.string()) for column in chunks]


def filled_columns(cells: Cells, wanted: Collection[str]) -> dict[str, int]:
    """A unique name and the position of each column that is `wanted` or not wholly empty."""
    positions: dict[str, int] = {}
    taken = set(cells.names)
    empty, renamed = [], []
    for position, (written, column) in enumerate(zip(cells.names, cells.columns, strict=True)):
        if written not in wanted and is_blank(column[:100]).all() and is_blank(column).all():
            empty += [quoted(written)] if written else []
            continue
        name = base = written or f"column {position + 1}"
        copy = 1
        while name in positions or (name != written and name in taken):
            copy += 1
            name = f"{base} ({copy})"
        if name != written and any(cells.names):
            renamed.append(quoted(name))
        positions[name] = position
    if dropped := len(cells.names) - len(positions):
        which = f": {listed(empty, dropped)}" if empty else ""
        cells.notes.append(f"Left out {counted(dropped, 'empty column')}{which}.")
    if renamed:
        cells.notes.append(f"Replaced blank or repeated column names with {listed(renamed)}.")
    return positions


def spread_sample(column: pa.ChunkedArray, size: int) -> pa.Array:
    """About `size` cells at even steps. Taking them chunk by chunk spares a copy of the column."""
    step = 1 + len(column) // size
    return pa.chunked_array(
        [chunk[::step] for chunk in column.chunks], column.type
    ).combine_chunks()


def row_text(cells: Iterable[str]) -> str:
    """A row as a message quotes it."""
    return quoted(", ".join(filter(None, (cell.strip(PADDING) for cell in cells))))


def rows_text(cells: Cells, rows: np.ndarray) -> str:
    """The first two of these rows, and how many more there are."""
    texts = [row_text(str(column[row]) for column in cells.columns) for row in rows[:2].tolist()]
    return listed(texts, len(rows))


def trimmed(texts: pa.Array) -> pa.Array:
    return pc.utf8_trim(texts, PADDING)


def is_blank(column: pa.ChunkedArray) -> np.ndarray:
    if not pa.types.is_string(column.type):
        return column.is_null().to_numpy()
    return pc.equal(trimmed(column), "").fill_null(True).to_numpy()
