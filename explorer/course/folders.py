"""The files that a link can name. A name is only ever looked up in a list of them."""

import os
import time
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from explorer.app_folder import APP_FOLDER
from explorer.data.catalogue import CATALOGUE
from explorer.data.formats.archive import TABLE_SUFFIXES

FOLDER_VARIABLE = "TREE_EXPLORER_COURSE"  # `tree-explorer FOLDER` sets it
_OURS = {"attrition.csv", "cars.csv", "penguins.csv", "play_tennis.csv", "titanic.csv"}


class CourseFile(NamedTuple):
    path: Path
    changed: int  # so that what was made of an earlier version is not used


class Course(NamedTuple):
    tables: tuple[tuple[str, CourseFile], ...]  # by their names in a link
    lessons: tuple[tuple[str, CourseFile], ...]


def course() -> Course:
    return _listed(os.environ.get(FOLDER_VARIABLE, ""), int(time.monotonic()))


def tables() -> dict[str, CourseFile]:
    return dict(course().tables)


def lessons() -> dict[str, CourseFile]:
    return dict(course().lessons)


@lru_cache(1)
def _listed(given: str, _second: int) -> Course:
    """A folder that is given may hold its files itself, or in `datasets` and `lessons`."""
    own = [Path(given)] if given else []
    roots = [APP_FOLDER, *own]
    found_tables: dict[str, CourseFile] = {}
    for file in _files([*own, *(root / "datasets" for root in roots)], TABLE_SUFFIXES):
        if not (file.path.parent == APP_FOLDER / "datasets" and file.path.name in _OURS):
            is_taken = file.path.stem in (*CATALOGUE, "upload", *found_tables)
            found_tables[file.path.name if is_taken else file.path.stem] = file
    markdown = _files([*own, *(root / "lessons" for root in roots)], (".md",))
    return Course(tuple(found_tables.items()), tuple({f.path.stem: f for f in markdown}.items()))


def _files(folders: list[Path], suffixes: tuple[str, ...]) -> list[CourseFile]:
    """A symbolic link could lead out of the folder, so none is followed."""
    return [
        CourseFile(path, path.stat().st_mtime_ns)
        for folder in folders
        for path in sorted(folder.glob("*"))
        if path.suffix.lower() in suffixes and path.is_file() and not path.is_symlink()
        if not path.name.lower().startswith(("readme", "license", "licence", ".", "~$"))
    ]
