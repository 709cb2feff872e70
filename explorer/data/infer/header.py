"""Find, in the first rows of a file, the title, the column names and the start of the data."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

import numpy as np

from explorer.data.cells import row_text
from explorer.data.errors import ChoiceNeeded
from explorer.data.infer.grid import Grid
from explorer.data.limits import check_shape
from explorer.data.one_cell import PADDING, tidy_name
from explorer.data.options import ReadOptions
from explorer.text.phrases import counted

HEAD_ROWS = 100  # how many non-empty rows the layout is judged from


@dataclass(frozen=True)
class Layout:
    names: list[str]  # one for each field of a data row; blank where the file gives none
    first_data_row: int
    notes: list[str]
    left_out: dict[str, str] = field(default_factory=dict)
    header_row: int = 0


def is_empty(row: Sequence[str]) -> bool:
    return not any(cell.strip(PADDING) for cell in row)


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    """The commonest number of fields; of equally common ones, the first that is not a title's."""
    counts = Counter(len(row) for row in rows if len(row) > 1)
    return max(counts, key=counts.__getitem__, default=1)


def find_layout(
    rows: Sequence[Sequence[str]], options: ReadOptions, trained: Collection[str]
) -> Layout:
    """`trained` holds the training table's column names, if these are new rows."""
    if not rows:
        raise ValueError("The file is empty.")
    check_shape(0, max(map(len, rows)))
    grid, left_out = Grid(rows), {}
    start = 0 if "titles" in options.keep else _count_titles(grid, rows)
    if start:
        lines = counted(start, "line")
        left_out["titles"] = f"Left out {lines} above the table: {row_text(rows[0])}."
    if not _has_header(grid, start, options, trained):
        note = "There is no header row, so the columns are numbered."
        return Layout([""] * usual_width(rows[start:]), start, [note], left_out)

    header_row, names = start, list(map(tidy_name, rows[start]))
    if "titles" in options.keep:
        names += [""] * (usual_width(rows) - len(names))
    start += 1
    if start < len(rows) and all(re.fullmatch(r"(:?[-=]{2,}:?)?", c) for c in grid.texts[start]):
        start += 1  # the rule under a typed header
    elif start < len(rows) - 1 and "second_header" not in options.keep:
        units = [tidy_name(cell).strip("()[]").removesuffix("-") for cell in rows[start]]
        joined = [f"{n} ({u})" if n and u else n or u for n, u in zip_longest(names, units)]
        if options.header == 2 or (
            len({*joined} & {*trained}) > len({*names} & {*trained})
            if trained
            else _continues_header(grid, start, options)
        ):
            left_out["second_header"] = f"Joined {row_text(rows[start])} to the column names."
            names, start = [name or "" for name in joined], start + 1
    return Layout(_fit_names(names, rows[start:]), start, [], left_out, header_row)


def _count_titles(grid: Grid, rows: Sequence[Sequence[str]]) -> int:
    """The rows above the first full one. If that is a record, a half-full row may name it."""
    filled, width = grid.texts != "", usual_width(rows)
    counts, used = filled.sum(axis=1), np.flatnonzero(filled.mean(axis=0) >= 0.5)
    is_text = [len(row) != width and (len(row) == 1 or row[0].startswith("#")) for row in rows]
    possible = ~(is_text | ((counts == 1) & (counts.max() > 2)))
    # The first column may hold row names, and then has no name of its own.
    full = possible & filled[:, used[1:]].all(axis=1) & ~filled[:, width:].any(axis=1)
    row = int(full.argmax())
    signs = grid.signs(row)
    is_record = signs.strange.sum() < 2 * signs.recurring.sum() or _is_header(grid, row) is False
    if full.any() and not is_record:
        return row
    return int((possible & (2 * counts >= len(used))).argmax())


def _has_header(grid: Grid, row: int, options: ReadOptions, trained: Collection[str]) -> bool:
    if options.header is not None:
        return bool(options.header)
    if not options.typed_names.union(trained).isdisjoint(grid.texts[row]):
        return True
    if trained and all(re.fullmatch(r"column \d+", name) for name in trained):
        return False
    if (is_header := _is_header(grid, row)) is None:
        raise ChoiceNeeded(
            f"The first row, {row_text(grid.texts[row])}, could be names or data. Say which.",
            {
                "It names the columns": replace(options, header=True),
                "It is data": replace(options, header=False),
            },
        )
    return is_header


def _is_header(grid: Grid, row: int) -> bool | None:
    """True unless the row is like those under it. None if the file does not show which."""
    signs = grid.signs(row)
    if signs.misfits.sum() >= max(1, signs.values.sum()):
        return True
    if not signs.values.any():
        share = signs.recurring.sum() / max(1, grid.words[row].sum())
        if not grid.words[row:].any() or (share > 2 / 3 and not signs.strange.any()):
            return False
        return True if share < 1 / 3 and not signs.copied else None
    if signs.recurring.any():
        return False
    numbers, following = grid.numbers[row : row + 2, signs.numbers]
    steps = set(np.diff(numbers))
    if steps - {0} and all(map(str.isdigit, grid.texts[row, signs.numbers])):
        is_run = len(numbers) > 2 and len(steps) == 1 and set(np.diff(following)) != steps
        # Ratings may run 1, 2, 3 by chance. Years, wavelengths and pandas' 0, 1, 2 do not.
        if signs.outliers[signs.numbers].all() or (is_run and not 0 < numbers[0] < 100):
            return True
        if is_run or (abs(numbers - 2000) <= 100).all():
            return None
    return None if signs.strange.any() or signs.outliers[signs.values].all() else False


def _continues_header(grid: Grid, row: int, options: ReadOptions) -> bool:
    """Whether the row under the names holds units, or more of the names."""
    signs, words = grid.signs(row), grid.texts[row, grid.words[row]]
    if signs.values.any() or signs.recurring.any():
        return False
    is_bracketed = len(words) and all(word[0] in "([" for word in words)
    if is_bracketed or (
        signs.misfits.sum() == len(words) and any(w[0] in "([$€£%°" for w in words)
    ):
        return True
    if {*grid.texts[row]} <= {"-", ""}:
        return True  # no column has a unit
    # Every record has its first cell. Survey tools write "Response" under each question.
    is_unlike = signs.strange.sum() > 1 and not grid.texts[row, 0] and all(grid.texts[row + 1 :, 0])
    if is_unlike and len(set(words)) < len(words):
        return True
    if signs.misfits.any() if is_unlike else len(set(grid.texts[row, signs.misfits])) > 1:
        raise ChoiceNeeded(
            f"The row under the names, {row_text(grid.texts[row])}, could be units or data.",
            {
                "Join it to the names": replace(options, header=2),
                "It is data": options.keeping("second_header"),
            },
        )
    return False


def _fit_names(names: list[str], body: Sequence[Sequence[str]]) -> list[str]:
    """Add or drop blank names if every row has more or fewer fields than the header."""
    width = usual_width(body)
    if width == len(names) + 1 and all(len(row) == width for row in body):
        if is_empty([row[-1] for row in body]):
            return [*names, ""]
        if len({row[0] for row in body}) == len(body) > 1:
            return ["", *names]  # R's write.table gives the row names no heading
    return names[:width] if 1 < width < len(names) and is_empty(names[width:]) else names
