"""Where a table comes from: the catalogue or a visitor's file. Either can be read again at will."""

import hashlib
import weakref
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from explorer.course.folders import CourseFile
from explorer.data.catalogue import CATALOGUE
from explorer.data.dataset import Task
from explorer.data.guess.exclusions import exclusions
from explorer.data.guess.hold_out import guess_hold_out
from explorer.data.guess.target import guess_task, likely_targets
from explorer.data.hold_out import HoldOut
from explorer.data.kinds import column_kind
from explorer.data.limits import check_bytes
from explorer.data.options import ReadOptions
from explorer.data.read import Reading, adjust, read_bytes, reading_bytes, sheet_names
from explorer.text.phrases import quoted
from explorer.work import budget, jobs
from explorer.work.cache import Cache

# For built-in data only. A file has a cache of its own, which goes when the file does.
SHARED = Cache()
_FILES: "weakref.WeakKeyDictionary[File, None]" = weakref.WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Table:
    reading: Reading
    targets: list[str]  # the likeliest, in order
    task: Task
    excluded: dict[str, str]  # columns that start out unused, each with its reason
    hold_out: HoldOut = field(default_factory=HoldOut)  # unless the link says otherwise
    first_test_row: int | None = None  # if a second file's rows follow

    @property
    def target(self) -> str:
        return self.targets[0]

    @property
    def frame(self) -> pd.DataFrame:
        return self.reading.table

    def likely_task(self, target: str) -> Task:
        return self.task if target == self.target else guess_task(self.frame[target])


@dataclass(frozen=True)
class BuiltIn:
    name: str
    size: int
    noise: float

    @property
    def cache(self) -> Cache:
        return SHARED

    def read(self, options: ReadOptions) -> Table:
        return SHARED.get(_load, self, options)


@dataclass(frozen=True, eq=False)
class File:
    name: str
    data: bytes
    code_page: str  # assumed if the file is text, but not Unicode
    cache: Cache = field(default_factory=Cache)

    def __post_init__(self) -> None:
        _FILES[self] = None

    @staticmethod
    def bytes_held() -> int:
        """In the files of all visitors."""
        return sum(len(file.data) for each in _FILES.keyrefs() if (file := each()))  # a snapshot

    @cached_property
    def fingerprint(self) -> str:
        """Enough for a link to tell its own file from another."""
        return hashlib.sha256(self.data).hexdigest()[:8]

    @cached_property
    def sheets(self) -> list[str]:
        return sheet_names(self.data)

    def read(self, options: ReadOptions) -> Table:
        """ValueError says what is wrong with the file, or why no tree could be grown on it."""
        options = replace(options, assumed_encoding=self.code_page)
        is_read = self.cache.holds(_read, self.data, options)
        needs = 0 if is_read else reading_bytes(self.data, options)
        job = _read, self.data, options
        table = jobs.result(self.cache, *job, doing="Reading your table…", needs=needs)
        # The link will name the sheet that was found, which is no reason to read it again.
        self.cache.put(table, _read, self.data, replace(options, sheet=table.reading.sheet))
        vars(self).setdefault("sheets", table.reading.sheets)  # listing them is slow in a workbook
        return table


@dataclass(frozen=True)
class CourseTable:
    """A teacher's file. It is read as an upload is, once for everyone."""

    name: str
    file: CourseFile

    @property
    def cache(self) -> Cache:
        return SHARED

    def read(self, options: ReadOptions) -> Table:
        return jobs.result(SHARED, _read_for_all, self.file, options)


Source = BuiltIn | File | CourseTable


def _read_for_all(file: CourseFile, options: ReadOptions) -> Table:
    check_bytes(file.path.stat().st_size)
    data = file.path.read_bytes()
    budget.need(reading_bytes(data, options), "Reading the table…")
    table = _read(data, options)
    return replace(table, hold_out=guess_hold_out(table.frame, table.excluded))


def _read(data: bytes, options: ReadOptions) -> Table:
    reading = read_bytes(data, options)
    frame = reading.table
    constant = [name for name in frame if _is_constant(frame[name])]
    if frame.shape[1] - len(constant) < 2:
        raise ValueError(
            f"Column {quoted(constant[-1])} has only one value, or class, so there is nothing to "
            "learn. A tree needs a target and a feature that both vary."
        )
    targets = likely_targets(frame, reading.target)
    return Table(
        reading, targets, guess_task(frame[targets[0]]), exclusions(frame) | reading.excluded
    )


def _is_constant(column: pd.Series) -> bool:
    return column.head(100).nunique(dropna=False) < 2 and column.nunique(dropna=False) < 2


def _load(source: BuiltIn, options: ReadOptions) -> Table:
    entry = CATALOGUE[source.name]
    reading = adjust(entry.load(source.size, source.noise), options)
    task = entry.task if column_kind(reading.table[entry.target]) == "number" else "classification"
    return Table(reading, [entry.target], task, entry.excluded, entry.hold_out)
