"""A column of text as its distinct values, so that each is cleaned and parsed only once."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data.cells import spread_sample, trimmed

_MANY_ROWS = 100_000
_SAMPLE_ROWS = 10_000
_COMBINING = r"[\p{M}\x{1100}-\x{11ff}]"  # macOS may store "é" or "한" as several characters


@dataclass(frozen=True)
class Distinct:
    texts: pa.Array  # trimmed, which may have made two the same
    codes: np.ndarray  # for each row, a position in `texts`
    row_by_row: bool = False  # `texts` is the column itself, because few values repeat

    @classmethod
    def of(cls, column: pa.ChunkedArray) -> "Distinct":
        if row_by_row := _is_long_and_unique(column):
            texts, codes = _as_text(column.combine_chunks()), np.arange(len(column))
        else:
            encoded = column.dictionary_encode().combine_chunks()
            texts = pa.concat_arrays([_as_text(encoded.dictionary), pa.array([""])])
            codes = encoded.indices.cast(pa.int32()).fill_null(len(texts) - 1).to_numpy()
        texts = trimmed(texts)
        if pc.string_is_ascii(texts).false_count:
            texts = pc.replace_substring(texts, "\xa0", " ")
            if pc.match_substring_regex(texts, _COMBINING).true_count:
                texts = pc.utf8_normalize(texts, "NFC")
        return cls(texts, codes, row_by_row)

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.texts))

    def among(self, words: Collection[str], any_case: bool = False) -> np.ndarray:
        found = pc.binary_length(self.texts).to_numpy() <= max(
            (len(word.encode()) for word in words), default=-1
        )
        short = self.texts.filter(found)
        short = pc.ascii_lower(short) if any_case else short
        found[found] = pc.is_in(short, pa.array(words, pa.string())).to_numpy(zero_copy_only=False)
        return found

    def matching(self, pattern: str) -> np.ndarray:
        return pc.match_substring_regex(self.texts, pattern).to_numpy(zero_copy_only=False)

    def used(self, chosen: np.ndarray) -> set[str]:
        """The chosen texts that some row holds."""
        return set(self.texts.filter(chosen & (self.counts > 0)).to_pylist())


def each_of(texts: pa.Array, read: Callable[..., float], *arguments: Any) -> np.ndarray:
    """What `read` makes of each text, and NaN for null. Few Python strings live at once."""
    batches = (texts[at : at + _MANY_ROWS].to_pylist() for at in range(0, len(texts), _MANY_ROWS))
    values = (np.nan if t is None else read(t, *arguments) for batch in batches for t in batch)
    return np.fromiter(values, float, len(texts))


def _is_long_and_unique(column: pa.ChunkedArray) -> bool:
    if len(column) < _MANY_ROWS or not pa.types.is_string(column.type):
        return False
    sample = spread_sample(column, _SAMPLE_ROWS)
    return len(sample.unique()) > 0.99 * len(sample)


def _as_text(values: pa.Array) -> pa.Array:
    texts = values.cast(pa.string())
    if pa.types.is_timestamp(values.type):
        texts = pc.replace_substring_regex(texts, r"( 00:00:00)?\.0+$| 00:00:00$", "")
    elif pa.types.is_floating(values.type):
        texts = pc.if_else(pc.is_nan(values), "", texts)
    return texts.fill_null("")
