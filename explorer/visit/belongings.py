"""What a visitor has that no link can hold."""

from dataclasses import dataclass
from typing import Any

from explorer.analysis.scoring.pinned import Record
from explorer.choices import Choices
from explorer.data.options import ReadOptions
from explorer.export.report.answers import Answer
from explorer.export.saved.work import SavedWork
from explorer.visit.sources import File, Source


@dataclass(frozen=True, eq=False)
class Refusal:
    """A new file, or new options for a table, that could not be read. Nothing has changed."""

    source: Source
    options: ReadOptions
    error: ValueError


@dataclass(frozen=True, eq=False)
class NewRows:
    file: File
    table: tuple  # the one whose tree they are for
    options: ReadOptions


@dataclass(frozen=True, eq=False)
class Pin:
    record: Record
    picture: dict[str, Any]
    choices: Choices


@dataclass(frozen=True)
class Belongings:
    files: tuple[File, ...] = ()  # oldest first
    refusal: Refusal | None = None
    new_rows: NewRows | None = None
    pin: Pin | None = None
    test_rows: NewRows | None = None
    work: SavedWork | None = None  # as last opened, without its files
    work_file: bytes = b""  # the same, in the form that newer code can read after a push
    work_is_waiting: bool = False  # for a table with its columns
    answers: tuple[tuple[tuple[str | None, str], Answer], ...] = ()  # by lesson and step
    student: str = ""

    def file(self, fingerprint: str | None) -> File | None:
        return next((file for file in self.files if file.fingerprint == fingerprint), None)
