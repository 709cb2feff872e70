"""A column of text as its distinct values, so that each is cleaned and parsed only once."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data.cells import spread_sample, trimmed

_MANY_ROWS = 100_000
_SAMPLE_ROWS = 10_000


@dataclass(frozen=True)
class Distinct:
    texts: pa.Array  # trimmed, which may have made two the same
    codes: np.ndarray  # for each row, a position in `texts`
    row_by_row: bool = False  # `texts` is the column itself, as next to nothing repeats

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
            texts = pc.utf8_normalize(texts, "NFC")  # macOS may store "é" as two characters
            texts = pc.replace_substring(texts, "\xa0", " ")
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

    def used(self, chosen: np.ndarray) -> set[str]:
        """The chosen texts that some row holds."""
        return set(self.texts.filter(chosen & (self.counts > 0)).to_pylist())

    def to_pandas(self, gaps: np.ndarray) -> pd.api.extensions.ExtensionArray:
        """Sorted categories, or plain strings for a long column of identifiers."""
        texts = self._respelled()
        if self.row_by_row:
            return pd.array(pc.if_else(gaps, None, texts) if gaps.any() else texts, dtype="str")
        kept = np.flatnonzero(~gaps & (self.counts > 0))
        kept = kept[pc.sort_indices(texts.take(kept)).to_numpy()]
        ordered = texts.take(kept)
        is_new = np.ones(len(kept), dtype=bool)
        is_new[1:] = pc.not_equal(ordered[1:], ordered[:-1])
        ranks = np.full(len(self.texts), -1, dtype=np.int32)
        ranks[kept] = np.cumsum(is_new) - 1
        categories = pd.Index(ordered.filter(is_new).to_pandas(), dtype="str")
        return pd.Categorical.from_codes(ranks[self.codes], categories, validate=False)

    def _respelled(self) -> pa.Array:
        """One spelling for what each program saves its own way: TRUE or true, 1.0 or 1."""
        texts, truths = self.texts, self.among(("true", "false"), any_case=True)
        if truths.any():
            texts = pc.if_else(truths, pc.ascii_capitalize(texts), texts)
        if pc.ends_with(texts, ".0").true_count:
            texts = pc.replace_substring_regex(texts, r"^(-?\d+)\.0$", r"\1")
        return texts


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
