"""A column while it is being typed: what is known beforehand, and what has been decided."""

import string
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data.cells import Cells, spread_sample, trimmed
from explorer.data.column_format import ColumnFormat
from explorer.data.infer import missing
from explorer.data.infer.distinct import Distinct
from explorer.data.options import ReadOptions
from explorer.text.phrases import counted, listed, quoted

SAMPLE = 500  # values tried before the whole column is
_CELLS_NAMED = 3
_MOST_STRAY_WORDS = 50  # remembered as missing words
_EXAMPLE_ROWS, _MOST_EXAMPLES = 5000, 40
_SHAPE = str.maketrans(string.digits + string.ascii_letters, "0" * 10 + "a" * 52)


class Column:
    def __init__(
        self, name: str, file: Cells, at: int, options: ReadOptions, trained: ColumnFormat | None
    ) -> None:
        """`trained` is the column's format in the training table, if these are new rows."""
        self.name, self.file, self.options, self.trained = name, file, options, trained
        self.cells = file.columns[at]
        chosen = dict(options.types).get(name)
        self.is_chosen = chosen is not None
        self.kind = trained.kind if trained else chosen or file.declared.get(at)  # None: guess it
        self.given_words = [word.strip() for word in options.missing_words or ()]
        self.missing_words = [*self.given_words, *(trained.missing_words if trained else ())]

        self.values: Any = None
        self.format = ColumnFormat("category")
        self.remarks: list[str] = []  # each to follow "Column x: "
        self.gap_words: set[str] = set()  # the missing words that were met
        self.strays = ""  # to follow "Column x", if the user must say what some cells are
        self.ambiguous_date: str | None = None

    @cached_property
    def distinct(self) -> Distinct:
        return Distinct.of(self.cells)

    @cached_property
    def gaps(self) -> np.ndarray:
        """Which distinct texts are missing, if this is a column of numbers or dates."""
        return missing.among_numbers(self.distinct) | self.distinct.among(self.missing_words)

    @cached_property
    def texts(self) -> pa.Array:
        """The distinct texts, with null for `gaps`."""
        texts = self.distinct.texts
        return pc.if_else(self.gaps, None, texts) if self.gaps.any() else texts

    @cached_property
    def sample(self) -> pa.Array:
        return spread_sample(pa.chunked_array([self.texts.drop_null()]), SAMPLE)

    def examples(self) -> tuple[str, ...]:
        """A cell of each shape that has a digit."""
        if not pa.types.is_string(self.cells.type):
            return ()
        texts = trimmed(spread_sample(self.cells, _EXAMPLE_ROWS)).drop_null().unique().to_pylist()
        shapes = {text.translate(_SHAPE): text for text in texts}
        return tuple(text for shape, text in shapes.items() if "0" in shape)[:_MOST_EXAMPLES]

    def unread(self, read: np.ndarray) -> np.ndarray:
        return ~self.gaps & ~read & (self.distinct.counts > 0)

    def accept(self, read: np.ndarray, kind: str) -> None:
        """Cells that were not read count as missing only once the user has chosen the type."""
        self.gap_words |= self.distinct.used(self.gaps)
        stray = self.unread(read)
        if not stray.any():
            return
        cells = self.name_cells(stray)
        if not self.is_chosen:
            self.strays = f"holds {kind}s, except for {cells}"
        elif not read.any() and not self.trained:
            raise ValueError(f"Column {quoted(self.name)} holds no {kind}s. It has {cells}.")
        else:
            count = counted(self.distinct.counts[stray].sum(), "cell")
            self.remarks.append(f"{count} with no {kind} counted as missing: {cells}")
            self.missing_words += self.texts.filter(stray)[:_MOST_STRAY_WORDS].to_pylist()

    def name_cells(self, chosen: np.ndarray) -> str:
        """The first few of the chosen distinct texts, each with where it first stands."""
        texts, codes = self.distinct.texts, self.distinct.codes
        rows = np.flatnonzero(chosen[codes])
        first_of_each = np.unique(codes[rows], return_index=True)[1]
        first = np.sort(rows[first_of_each])[:_CELLS_NAMED].tolist()
        named = [
            f"{quoted(texts[int(codes[row])])} ({place})"
            for row, place in zip(first, self.file.places(first), strict=True)
        ]
        return listed(named, len(rows))
