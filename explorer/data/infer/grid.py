"""A few rows of a file, and how one of them compares with those under it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data.infer import missing
from explorer.data.infer.distinct import Distinct, each_of
from explorer.data.infer.numbers import parse_numbers
from explorer.data.one_cell import DATE, PADDING, hours_in


@dataclass(frozen=True)
class Signs:
    """Each array marks cells of one row."""

    values: np.ndarray  # a number above numbers, or a date above dates
    numbers: np.ndarray
    outliers: np.ndarray  # ten times as large as every number below, or as small
    misfits: np.ndarray  # anything else above numbers or dates
    recurring: np.ndarray  # a word that comes again in its column
    strange: np.ndarray  # a misfit, or a word above a few categories that is none of them
    copied: bool  # the whole row comes again, as both a header and a record may


class Grid:
    """Every cell is a number, a date, a word or a gap."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        self.texts = np.full((len(rows), max(map(len, rows))), "", dtype=object)
        for padded, row in zip(self.texts, rows, strict=True):
            padded[: len(row)] = [cell.strip(PADDING) for cell in row]
        coded = pa.array(self.texts.ravel(), pa.string()).dictionary_encode()
        cells = Distinct(coded.dictionary, coded.indices.to_numpy().reshape(self.texts.shape))
        amounts = pc.replace_substring_regex(cells.texts, r"(\d) \pL{1,3}$", r"\1")  # "3 kg"
        point, comma = (parse_numbers(amounts, mark, firm=True).values for mark in ".,")
        others = np.fmax(comma, each_of(cells.texts, hours_in))
        self.numbers = np.where(np.isfinite(point), point, others)[cells.codes]
        self.dates = cells.matching(DATE.pattern)[cells.codes] & np.isnan(self.numbers)
        gaps = missing.among_numbers(cells)[cells.codes]
        self.words = ~np.isfinite(self.numbers) & ~self.dates & ~gaps

    def signs(self, row: int) -> Signs:
        same = self.texts == self.texts[row]
        later = np.arange(len(same)) > row
        below = later & ~same.all(axis=1)
        is_number, words = np.isfinite(self.numbers), self.words[below].sum(axis=0)
        of_numbers = is_number[below].sum(axis=0) > words
        of_dates = self.dates[below].sum(axis=0) > words
        numbers = is_number[row] & of_numbers
        values = numbers | (self.dates[row] & of_dates)
        recurring = self.words[row] & same[below].any(axis=0)
        misfits = (self.words[row] & (of_numbers | of_dates)) | (self.dates[row] & of_numbers)
        kinds = np.array([len(set(column)) for column in self.texts[below].T])
        strange = misfits | (self.words[row] & ~recurring & (words >= 4 * np.maximum(kinds, 2)))
        size, sizes = np.abs(self.numbers[row]), np.abs(self.numbers[below])
        near = (sizes / 10 <= size).any(axis=0) & (sizes >= size / 10).any(axis=0)
        outliers = numbers & ~near & (size > 0)
        copied = bool((later & ~below).any())
        return Signs(values, numbers, outliers, misfits, recurring, strange, copied)
