"""Which table is on show. A new file or a correction takes effect only once it has been read."""

from dataclasses import replace
from itertools import chain, count

from explorer.data.catalogue import CATALOGUE, NOISES, SIZES
from explorer.data.dataset import make_dataset
from explorer.data.limits import LIMITS, MEGABYTE
from explorer.data.options import ReadOptions
from explorer.text.phrases import listed, quoted
from explorer.ui.state import choices, edits, link, reading_link
from explorer.ui.state.link import UPLOAD
from explorer.ui.state.session import Attempt, TableKey, session
from explorer.ui.state.sources import BuiltIn, File, Source, Table

MOST_FILES = 4  # earlier files are kept for the Back button
_OF_THE_COLUMNS = ("target", "task", "cut", "features", "without", *choices.OF_ITS_CLASSES)


class NothingToLearn(ValueError):
    """The file was read, but the first guesses give no tree."""


def source() -> Source | None:
    """None while the link waits for its file."""
    name = link.get("dataset", link.one_of([*CATALOGUE, UPLOAD]), link.FIRST_DATASET)
    if name == UPLOAD:
        return session().files.get(link.get("file", str, ""))
    size, noise = 300, 0.2
    if CATALOGUE[name].generated:
        size = link.get("size", link.between(*SIZES), size)
        noise = link.get("noise", link.between(*NOISES), noise)
    return BuiltIn(name, size, noise)


def choose(dataset: str, file: str | None = None) -> None:
    """Show a built-in table, or a file that is still here, on the sheet where it was left."""
    session().attempt = None
    if link.table_key()[:2] != (dataset, file):
        left = [key for key in session().link.left_tables if key[:2] == (dataset, file)]
        link.switch_table(left[-1] if left else TableKey(dataset, file))


def choose_sheet(sheet: str) -> None:
    key = link.table_key()._replace(sheet=sheet)
    if key in session().link.left_tables:
        session().attempt = None
        link.switch_table(key)
    else:
        correct(ReadOptions(sheet=sheet))


def correct(options: ReadOptions) -> None:
    if on_show := source():
        session().attempt = Attempt(on_show, options)


def receive(file: File) -> None:
    state = session()
    is_here = file.fingerprint in state.files
    if is_here or any(key.file == file.fingerprint for key in state.link.left_tables):
        choose(UPLOAD, file.fingerprint)
    if not is_here:
        options = reading_link.from_link() if _is_awaited(file) else ReadOptions()
        state.attempt = Attempt(replace(file, name=_unused_name(file.name)), options)


def forget_files() -> None:
    if link.table_key().dataset == UPLOAD:
        choose(link.FIRST_DATASET)
    state = session()
    state.files, state.new_rows, state.before_tour = {}, None, None
    if state.pin and state.pin.link.get("dataset") == (UPLOAD,):
        state.pin = None
    for remembered in (state.work, state.link.left_tables):
        for key in [key for key in remembered if key.dataset == UPLOAD]:
            del remembered[key]


def carry_out(attempt: Attempt) -> None:
    """Read the table and put it on show. ValueError says why not, and then nothing has changed."""
    new, options, on_show = attempt.source, attempt.options, source()
    table = new.read(options)
    before = on_show.read(reading_link.from_link()) if on_show else None
    named = before.reading.left_out if before else {}
    if isinstance(new, File) and _is_awaited(new):
        link.put("file", new.fingerprint)
    elif before and new == on_show and table.reading.sheet == before.reading.sheet:
        choices.keep_problem(before, table)
    elif isinstance(new, File):
        key = TableKey(UPLOAD, new.fingerprint, table.reading.sheet)
        if _has_the_same_columns(before, table):
            options = _with_corrections(new, options) if before else options
            _switch_to_new_version(key)
        else:
            if attempt.must_give_a_tree:
                _check_first_guesses(table)
            link.switch_table(key)
    reading_link.to_link(replace(options, sheet=table.reading.sheet))
    if isinstance(new, File):
        _keep(new)
        work = link.table_work()
        if new != on_show and table.reading.encoding_assumed:
            work.asks_about_encoding = True
        if table.reading.left_out and (new != on_show or table.reading.left_out != named):
            work.asks_about_guess = True
        if not link.get("target", link.one_of(table.frame.columns), ""):
            link.put("target", table.target)
            work.target_is_a_guess = work.asks_about_guess = True
    session().attempt = None


def _unused_name(name: str) -> str:
    """A corrected file often comes under its old name, while the old one is still listed."""
    taken = {file.name for file in session().files.values()}
    versions = chain([name], (f"{name} (version {number})" for number in count(2)))
    return next(version for version in versions if version not in taken)


def _is_awaited(file: File) -> bool:
    """Whether the link was made on this file, and has been waiting for it."""
    return source() is None and link.table_key().file in (None, file.fingerprint)


def _has_the_same_columns(before: Table | None, table: Table) -> bool:
    """A new version of a table keeps its target and features. After a reload, the link tells."""
    if before is None:
        return link.get("target", str, "") in table.frame
    return link.table_key().dataset == UPLOAD and before.frame.columns.equals(table.frame.columns)


def _with_corrections(file: File, options: ReadOptions) -> ReadOptions:
    """What the user said about the columns holds for a new version too, if it still fits.

    Separator, decimal mark and encoding are of one file, and are worked out afresh.
    """
    earlier = reading_link.from_link()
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


def _switch_to_new_version(key: TableKey) -> None:
    earlier = link.table_work()
    link.switch_table(key, [*_OF_THE_COLUMNS, *edits.hand_built_names()])
    work = link.table_work()
    work.target_is_a_guess = earlier.target_is_a_guess
    work.asks_about_guess = earlier.asks_about_guess
    work.accepted_leaks = set(earlier.accepted_leaks)


def _check_first_guesses(table: Table) -> None:
    usual = choices.usual_features(table, table.target)
    if not usual:
        left_out = listed([f"{quoted(name)} ({why})" for name, why in table.excluded.items()])
        raise NothingToLearn(
            f"There is no feature to predict {quoted(table.target)} from. Left out: {left_out}."
        )
    try:
        make_dataset(table.frame, table.target, list(usual)[:1], table.task, 0, 0)
    except ValueError as error:
        raise NothingToLearn(str(error)) from None


def _keep(file: File) -> None:
    """Of earlier files only the bytes stay, and only while all together would fit in one upload."""
    files = session().files
    files.pop(file.fingerprint, None)
    for earlier in files.values():
        earlier.cache.clear()
    files[file.fingerprint] = file
    most_bytes = LIMITS.megabytes * MEGABYTE
    while len(files) > MOST_FILES or sum(len(each.data) for each in files.values()) > most_bytes:
        del files[next(iter(files))]
