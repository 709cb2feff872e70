"""Find the rows that hold the sums or means of records.

A record can equal its column's mean by luck, so the match must also be too good for chance.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache

import numpy as np

from explorer.data.cells import Cells, is_blank, rows_text
from explorer.data.errors import ChoiceNeeded
from explorer.data.infer.distinct import Distinct, each_of
from explorer.data.infer.grid import Grid
from explorer.data.infer.numbers import cast_numbers, parse_numbers
from explorer.data.one_cell import hours_in
from explorer.data.options import ReadOptions

_LAST_ROWS = 4
_MOST_GROUPED_ROWS = 10_000
_PROOF = 1 / 1000
# People who tick the middle of one short scale tick the middle of all, so those prove nothing.
_TELLING = 1 / 20


def summary_rows(cells: Cells, mark: str, options: ReadOptions) -> np.ndarray:
    count = len(cells.columns[0])
    first = max(2, count - _LAST_ROWS)
    if first >= count or not cells.is_text or "summaries" in options.keep:
        return np.array([], int)
    tail = Grid(list(zip(*(column[first:].to_pylist() for column in cells.columns), strict=True)))

    @cache
    def numbers(at: int) -> np.ndarray:
        if plain := cast_numbers(cells.columns[at], mark, ()):
            return plain[0]
        column = Distinct.of(cells.columns[at])
        if any(":" in text for text in tail.texts[np.isfinite(tail.numbers[:, at]), at]):
            return each_of(column.texts, hours_in)[column.codes]
        return parse_numbers(column.texts, mark).values[column.codes]

    rows = first + np.flatnonzero(np.isfinite(tail.numbers).any(axis=1))
    for start, end in enumerate(rows.tolist()):
        chance = math.prod(_chance(cells, numbers, tail, row - count, end) for row in rows[start:])
        if chance < _PROOF:
            return rows[start:]
        if chance < _TELLING:
            return _if_the_user_says(rows[start:], cells, options)
    return _if_the_user_says(_partial_sums(cells, numbers, tail), cells, options)


def _if_the_user_says(rows: np.ndarray, cells: Cells, options: ReadOptions) -> np.ndarray:
    if not len(rows) or "summaries" in options.skip:
        return rows
    raise ChoiceNeeded(
        f"{rows_text(cells, rows)} could be data, or the sum or mean of other rows. Say which.",
        {
            "A summary: leave it out": options.skipping("summaries"),
            "A record: keep it": options.keeping("summaries"),
        },
    )


def _partial_sums(cells: Cells, numbers: Callable[[int], np.ndarray], tail: Grid) -> np.ndarray:
    """Rows that add up the others in only some columns, or at the top, or group by group."""
    count = len(cells.columns[0])
    chances: dict[tuple[int, ...], float] = defaultdict(lambda: 1.0)
    for at in np.flatnonzero(np.isfinite(tail.numbers).any(axis=0)).tolist():
        sizes = np.abs(tail.numbers[:, at])
        # To read every column of a long table again would be slow. Its total stands far out.
        if count > _MOST_GROUPED_ROWS and not np.nanmax(sizes) > 1000 * np.nanmin(sizes) > 0:
            continue
        column = np.nan_to_num(numbers(at), posinf=0, neginf=0)
        if np.count_nonzero(column == column.max()) > 2:  # then the largest is no sum
            continue
        for positions in (np.arange(count), np.arange(count)[::-1]):
            values = column[positions]
            for end in range(count, max(2, count - _LAST_ROWS), -1):
                if sums := _closing_sums(values[:end]):
                    rows = positions[[*sums, *range(end, count)]]  # such as a count, after it
                    unit = np.diff(np.unique(np.delete(values[:end], sums))).min()
                    chances[tuple(sorted(rows))] *= math.prod((unit / values[sums]).clip(max=1))
    likeliest = min(chances, key=chances.__getitem__, default=())
    return np.array(likeliest if chances[likeliest] < _TELLING else (), int)


@np.errstate(all="ignore")
def _closing_sums(values: np.ndarray) -> list[int]:
    """The position of each group's sum, if the values are groups that end in one, and perhaps
    then the sum of all."""
    before = np.r_[0, values.cumsum()]
    has_grand_total = math.isclose(before[-2], 2 * values[-1])
    sums, end = [len(values) - 1] * has_grand_total, len(values) - 1 - has_grand_total
    while end > 0 and values[end] > 0:
        starts = np.flatnonzero(abs(before[end] - before[:end] - values[end]) <= 1e-9 * values[end])
        if not len(starts):
            return []
        sums.append(end)
        end = int(starts[0]) - 1
    records = np.delete(values, sums)
    is_telling = end < 0 and len(set(records)) > 2 and values[sums].max() > records.max()
    return sums if is_telling else []


def _chance(
    cells: Cells, numbers: Callable[[int], np.ndarray], tail: Grid, row: int, records: int
) -> float:
    """That a record would look so like a summary. Infinite if `row`, from the end, is none."""
    labels = np.flatnonzero(tail.words[row] | tail.dates[row]).tolist()
    if len(labels) > 1:
        return math.inf
    chances = {}
    for at in np.flatnonzero(np.isfinite(tail.numbers[row])).tolist():
        above = numbers(at)[:records]
        chance = _chance_of_number(above[np.isfinite(above)], numbers(at)[row], tail.texts[row, at])
        if chance == math.inf:
            return chance
        chances[hash(above.argsort(kind="stable").tobytes())] = chance  # a copy adds nothing
    blanks = (cells.columns[at][:records] for at in np.flatnonzero(tail.texts[row] == ""))
    oddities = int(any(not is_blank(column).any() for column in blanks))
    for at in labels:
        categories = cells.columns[at][:records].unique()
        if categories.index(cells.columns[at][row]).as_py() >= 0:
            return math.inf
        are_numbers = cast_numbers(cells.columns[at][:records], cells.mark or ".", ()) is not None
        oddities += int(2 * len(categories) <= records or are_numbers)
    if telling := [chance for chance in chances.values() if chance < _TELLING]:
        return math.prod(telling) / records**oddities  # any one record may be the odd one
    return 1 if min(chances.values()) < 0.5 else math.inf


@np.errstate(all="ignore")
def _chance_of_number(above: np.ndarray, number: float, text: str) -> float:
    """That a value like those above would be this near their sum or mean. Infinite if it is not."""
    if len(above) < 2 or not np.isfinite(number):
        return math.inf
    digits = re.sub(r"\D", "", re.split(r"(?<=\d) ?[^\W\d]", text)[0]) or "0"
    last_digit = abs(number / float(digits)) if float(digits) else 0.1 ** (len(digits) - 1)
    unit = max(last_digit, 1e-9 * np.abs(above).max(), 1e-300)
    # A spreadsheet adds up the digits that it does not show.
    hidden = min(math.sqrt(len(above)) * unit, abs(number) / 1000)
    error = abs(above.sum() - number)
    if not error <= 0.501 * unit + hidden:
        error = abs(above.mean() - number)
        if not error <= 0.501 * unit:
            return math.inf
    distances = np.rint((above - number) / unit).astype(np.int64)
    if not distances.any():
        return 1
    step = np.gcd.reduce(distances)  # 100, 200 and 300 are three values, not two hundred
    spread = max(distances.max(), 0) - min(distances.min(), 0)
    chance = max(step, 2 * error / unit) / (spread + step)
    is_outside = not above.min() <= number <= above.max()
    is_finer = np.gcd.reduce(np.diff(distances)) > step
    return max(chance / (len(above) if is_outside or is_finer else 1), np.mean(distances == 0))
