"""How the choices hold out test rows on a table, and a second file of them."""

from dataclasses import replace

import pandas as pd
from pandas.api.types import union_categoricals

from explorer.choices import UPLOAD, Changes, Choices, one_of
from explorer.data.guess.hold_out import guess_hold_out
from explorer.data.hold_out import HoldOut
from explorer.data.kinds import column_kind
from explorer.data.options import ReadOptions
from explorer.data.read import read_new_rows, reading_bytes
from explorer.visit.sources import File, Table
from explorer.work import costs, jobs


def hold_out_of(choices: Choices, table: Table, target: str) -> HoldOut:
    """A link that says nothing holds rows out at random, or as its built-in table does."""
    way, asked = choices["hold_out"], table.hold_out
    if way == "copies":
        return HoldOut(way, tuple(name for name in table.frame if name not in table.excluded))
    if way in ("group", "latest"):
        column = choices.get("hold_by", one_of(table.frame.columns))
        asked = HoldOut(way, (column,)) if column else asked
        choices.unusable.update([] if column else ["hold_out"])
    elif way == "random" or (way and choices["dataset"] == UPLOAD):
        asked = HoldOut(way, first_row=table.first_test_row)
    is_by_target = asked.columns == (target,)  # then no tree would have met a held-out answer
    return HoldOut() if is_by_target else asked


def honest_choice(file: File, table: Table) -> Changes:
    """For a new upload. It goes into the link, so that later guesses cannot move the rows."""
    guess = jobs.result(file.cache, _guess, table, needs=costs.of_a_table(table.frame))
    way = None if guess.way == "random" else guess.way
    return {"hold_out": way, "hold_by": None if way == "copies" else list(guess.columns)}


def with_test_file(first: File, table: Table, second: File) -> Table:
    """ValueError says what is wrong with the second file."""
    job = _joined, table, second.data, ReadOptions(assumed_encoding=second.code_page)
    needs = 0 if first.cache.holds(*job) else 2 * reading_bytes(second.data, job[-1], True)
    needs += costs.of_a_table(table.frame)
    return jobs.result(first.cache, *job, doing="Reading the test rows…", needs=needs)


def _guess(table: Table) -> HoldOut:
    return guess_hold_out(table.frame, table.excluded)


def _joined(table: Table, data: bytes, options: ReadOptions) -> Table:
    """The second file's rows follow the first's, and are read as those were."""
    own = table.frame
    new = read_new_rows(data, options, table.reading, own.columns.tolist())[0].table
    absent = dict.fromkeys(own.columns.difference(new.columns), "not in the file of test rows")
    joined = {name: _stacked(own[name], new.get(name), len(new)) for name in own}
    reading = replace(table.reading, table=pd.DataFrame(joined))
    return replace(
        table, reading=reading, excluded=table.excluded | absent, first_test_row=len(own)
    )


def _stacked(own: pd.Series, new: pd.Series | None, n_rows: int) -> pd.Series:
    if new is None or new.isna().all():
        return own.reindex(range(len(own) + n_rows))
    if column_kind(own) == "category":
        return pd.Series(union_categoricals([each.astype("category") for each in (own, new)]))
    return pd.concat([own, new], ignore_index=True)
