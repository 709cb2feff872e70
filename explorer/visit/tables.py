"""Which table is on show. A new file or a correction takes effect only once it has been read."""

from dataclasses import replace
from itertools import chain, count
from typing import Any

from explorer.choices import DECLARED, OF_THE_GOAL, TABLE, UPLOAD, Choices
from explorer.data.dataset import make_dataset
from explorer.data.kinds import column_kind
from explorer.data.limits import LIMITS, MEGABYTE
from explorer.data.options import ReadOptions
from explorer.data.read import ChoiceNeeded
from explorer.text.phrases import listed, quoted
from explorer.visit import holding_out
from explorer.visit.belongings import Belongings, NewRows, Refusal
from explorer.visit.context import Setup, setup_of, source_of, table_key
from explorer.visit.problem import usual_features, with_features
from explorer.visit.reading import as_changes, options_of
from explorer.visit.sources import File, Source, Table
from explorer.visit.visit import Visit
from explorer.work.budget import NoRoom
from explorer.work.log import log_unexpected

# These come along to a new version of a file.
_OF_THE_COLUMNS = (
    *("target", "task", "cut", "features", "without", *OF_THE_GOAL, "split.", "finish", "by_hand"),
    *("criterion", "guessed_target", "asks_about_target", "accepted_leaks", "hold_out", "hold_by"),
)


class NothingToLearn(ValueError):
    """The file was read, but the first guesses give no tree."""


def receive(file: File, visit: Visit) -> None:
    """A file that has been here before opens as it was left."""
    key = (UPLOAD, file.fingerprint)
    if visit.belongings.file(file.fingerprint) or any(
        scope == TABLE and table[:2] == key for scope, table in visit.shelf
    ):
        visit.change({"dataset": UPLOAD, "file": file.fingerprint})
        visit.keep(refusal=None)
    if not visit.belongings.file(file.fingerprint):
        options = options_of(visit.choices) if _is_awaited(file, visit) else ReadOptions()
        read(replace(file, name=_unused_name(file.name, visit.belongings)), options, visit)


def receive_test_rows(file: File, visit: Visit) -> None:
    setup = setup_of(visit.choices, replace(visit.belongings, test_rows=None))
    if not (setup and isinstance(setup.source, File)):
        return
    try:
        joined = holding_out.with_test_file(setup.source, setup.table, file)
        new, problem = joined.frame[len(setup.table.frame) :], setup.problem
        if lacking := [n for n in (problem.target, *problem.features) if new[n].isna().all()]:
            raise ValueError(f"It has no values for {listed([*map(quoted, lacking)])}.")
        answers, own = (each[problem.target].dropna() for each in (new, setup.table.frame))
        if problem.task == "classification" and (strange := set(answers) - set(own)):
            names = listed(sorted(map(quoted, strange)))
            raise ValueError(f"It has {names} for an answer, which no training row has.")
    except ValueError as error:
        visit.tell(f"{quoted(file.name)} was not opened. {error}")
        return
    visit.keep(test_rows=NewRows(file, table_key(visit.choices), ReadOptions()))


def correct(options: ReadOptions, visit: Visit) -> None:
    if on_show := source_of(visit.choices, visit.belongings):
        read(on_show, options, visit)


def choose_sheet(sheet: str, visit: Visit) -> None:
    if (TABLE, (UPLOAD, visit.choices["file"], sheet)) in visit.shelf:
        visit.change({"sheet": sheet})
    else:
        correct(ReadOptions(sheet=sheet), visit)


def retry(options: ReadOptions, visit: Visit, must_give_a_tree: bool = True) -> None:
    if refusal := visit.belongings.refusal:
        read(refusal.source, options, visit, must_give_a_tree)


def dismiss(visit: Visit) -> None:
    visit.keep(refusal=None)


def forget_files(visit: Visit) -> None:
    if visit.choices["dataset"] == UPLOAD:
        visit.change({"dataset": None})
    pin = visit.belongings.pin
    pin = pin if pin and pin.choices["dataset"] != UPLOAD else None
    visit.belongings = Belongings(
        pin=pin, answers=visit.belongings.answers, student=visit.belongings.student
    )
    visit.shelf = {key: values for key, values in visit.shelf.items() if UPLOAD not in key[1]}
    visit.before_tour = None


def read(source: Source, options: ReadOptions, visit: Visit, must_give_a_tree: bool = True) -> None:
    """Put the table on show, or else a refusal, which stays until it is answered."""
    try:
        _put_on_show(source, options, visit, must_give_a_tree)
        visit.keep(refusal=None)
        return
    except NoRoom as refusal:
        error: ValueError = ChoiceNeeded(str(refusal), {"Try again": options})
    except ValueError as refusal:
        refusal.__cause__ = refusal.__context__ = None
        error = refusal.with_traceback(None)  # which holds all that was read
    except Exception as fault:
        log_unexpected(fault)
        error = ValueError("The file could not be read. Try saving it as CSV.")
    visit.keep(refusal=Refusal(source, options, error))


def _put_on_show(new: Source, options: ReadOptions, visit: Visit, must_give_a_tree: bool) -> None:
    table, before = new.read(options), setup_of(visit.choices, visit.belongings)
    reading, changes = table.reading, dict[str, Any]()
    is_new = before is None or new != before.source
    is_awaited = isinstance(new, File) and _is_awaited(new, visit)
    keeps_its_rows = is_awaited and visit.choices["target"] is not None
    if is_awaited:
        changes = visit.choices.among(DECLARED)
    elif before and not is_new and reading.sheet == before.table.reading.sheet:
        changes = _same_problem(before, table)
    elif isinstance(new, File) and _has_the_same_columns(visit.choices, before, table):
        changes = visit.choices.among(_OF_THE_COLUMNS)
        options = _with_corrections(new, options, before.options) if before else options
    elif must_give_a_tree:
        _check_first_guesses(table)
    changes |= as_changes(replace(options, sheet=reading.sheet))
    if isinstance(new, File):
        changes |= {"dataset": UPLOAD, "file": new.fingerprint, "file_name": new.name}
        if before is None and not is_awaited and visit.choices["dataset"] == UPLOAD:
            wanted = quoted(visit.choices["file_name"] or "another file")
            visit.tell(
                f"The link was made on {wanted}. This file's contents differ, so its tree may too."
            )
        if is_new and reading.encoding_assumed:
            changes["asks_about_encoding"] = True
        if reading.left_out and (
            is_new or (before and reading.left_out != before.table.reading.left_out)
        ):
            changes["asks_about_target"] = True
        visit.keep(files=(*(file for file in visit.belongings.files if file is not new), new))
    visit.change(changes)
    if isinstance(new, File):
        if visit.choices["target"] not in table.frame.columns:
            guess = {"target": table.target, "guessed_target": table.target}
            visit.change(guess | {"asks_about_target": True})
        way, column = visit.choices["hold_out"], visit.choices["hold_by"]
        is_fresh = is_new or (before and reading.sheet != before.table.reading.sheet)
        if (is_fresh and not way and not keeps_its_rows) or (column and column not in table.frame):
            honest = holding_out.honest_choice(new, table)
            visit.change({**honest, **({"asks_about_target": True} if honest["hold_out"] else {})})
        make_way_for_the_newest(visit)


def _unused_name(name: str, belongings: Belongings) -> str:
    """A corrected file often comes under its old name, while the old one is still listed."""
    taken = {file.name for file in belongings.files}
    versions = chain([name], (f"{name} (version {number})" for number in count(2)))
    return next(version for version in versions if version not in taken)


def _is_awaited(file: File, visit: Visit) -> bool:
    """Whether the link was made on this file, and has been waiting for it."""
    waits = source_of(visit.choices, visit.belongings) is None
    return waits and visit.choices["file"] in (None, file.fingerprint)


def _has_the_same_columns(choices: Choices, before: Setup | None, table: Table) -> bool:
    """A new version of a table keeps its target and features. After a reload, the link tells."""
    if before is None:
        return choices["target"] in table.frame
    return choices["dataset"] == UPLOAD and before.table.frame.columns.equals(table.frame.columns)


def _same_problem(before: Setup, after: Table) -> dict[str, Any]:
    """Spell out what the link left to the guesses, as a correction may change those."""
    kept, old, new = before.problem, before.table.frame.columns, after.frame.columns
    # Another encoding or first row renames the columns, but leaves each in its place.
    now = dict(zip(old, new, strict=True)) if len(old) == len(new) else {n: n for n in new}
    target = now.get(kept.target)
    if target is None or (target != kept.target == before.choices["guessed_target"]):
        return {}
    changes: dict[str, Any] = {"target": target}
    if column_kind(before.table.frame[kept.target]) == column_kind(after.frame[target]) == "number":
        changes["task"] = None if kept.task == after.likely_task(target) else kept.task
    usual = usual_features(after, target)
    # These were left out for being misread.
    mended = usual - {now.get(name) for name in usual_features(before.table, kept.target)}
    features = mended.union(map(now.get, kept.features))
    return changes | with_features(usual, [name for name in new if name in features])


def _with_corrections(file: File, options: ReadOptions, earlier: ReadOptions) -> ReadOptions:
    """What the user said about the columns holds for a new version too, if it still fits.

    Separator, decimal mark and encoding are of one file, and are worked out afresh.
    """
    corrected = replace(
        options,
        types=(*earlier.types, *options.types),
        missing_words=options.missing_words or earlier.missing_words,
        drop_duplicates=earlier.drop_duplicates,
    )
    try:
        file.read(corrected)
    except ValueError:
        return options
    return corrected


def _check_first_guesses(table: Table) -> None:
    usual = usual_features(table, table.target)
    if not usual:
        left_out = listed([f"{quoted(name)} ({why})" for name, why in table.excluded.items()])
        raise NothingToLearn(
            f"There is no feature to predict {quoted(table.target)} from. Left out: {left_out}."
        )
    try:
        make_dataset(table.frame, table.target, list(usual)[:1], table.task, 0, 0)
    except ValueError as error:
        raise NothingToLearn(str(error)) from None


def make_way_for_the_newest(visit: Visit) -> None:
    """Of earlier files only the bytes stay, and only while all together would fit in one upload."""
    files, closed = list(visit.belongings.files), []
    for earlier in files[:-1]:
        earlier.cache.clear()
    while sum(len(file.data) for file in files) > LIMITS.megabytes * MEGABYTE:
        closed.append(quoted(files.pop(0).name))
    visit.keep(files=tuple(files))
    if closed:
        visit.tell(
            f"Your files may take {LIMITS.megabytes} MB in all, so this one takes the place of "
            f"{listed(closed)}. Upload a file again, and your choices on it return."
        )
