"""Save a visit's work, open it again, and bring its tree to a table that comes later."""

from collections.abc import Callable
from dataclasses import replace

from explorer.choices import DECLARED, OF_THE_READING, Changes, Choices, family
from explorer.data.options import ReadOptions
from explorer.export.saved import work as saved
from explorer.export.saved.work import Attachment, SavedWork
from explorer.text.phrases import quoted
from explorer.visit import kept, tables
from explorer.visit.belongings import NewRows
from explorer.visit.context import Context, NoTree, setup_of, table_key
from explorer.visit.sources import File
from explorer.visit.visit import Visit
from explorer.work import budget

# These belong to one browser or one moment.
_NOT_SAVED = {"page", "screen_width", "playing", "tour", "lesson", "kept", "asks_about_kept"}
_WHICH_FILE = {"dataset", "file", "file_name"}
BYTES_PER_JSON_BYTE = 20  # while it is parsed


def save(visit: Visit, with_table: bool) -> bytes:
    context, belongings = visit.context(), visit.belongings
    files = {"table": context.source} if isinstance(context.source, File) else {}
    for role, rows in (("test_rows", belongings.test_rows), ("new_rows", belongings.new_rows)):
        files |= {role: rows.file} if rows and rows.table == table_key(visit.choices) else {}
    attached = {role: Attachment(f.name, f.data, f.code_page) for role, f in files.items()}
    fit, pin = context.fit, belongings.pin
    size = sum(len(file.data) for file in files.values()) * with_table
    budget.need(2 * size + 2000 * len(fit.tree.nodes) + 2 * fit.prepared.sample.X.nbytes, "Saving…")
    is_on_this_table = pin and table_key(pin.choices) == table_key(visit.choices)
    pinned = _link(pin.choices) if pin and is_on_this_table else None
    formats, page = context.table.reading.formats, visit.choices["page"]
    work = saved.of_fit(fit, formats, page, _link(visit.choices), pinned, attached)
    data = saved.to_bytes(work if with_table else saved.without_tables(work))
    try:
        saved.check_sizes(*saved.unpacked_bytes(data) or ())
    except ValueError as error:
        raise NoTree(f"It was not saved, as it could not be opened here again. {error}") from None
    return data


def receive(file: File, visit: Visit, pin: Callable[[Visit], object]) -> None:
    """Saved work, or a table. `pin` pins the current tree."""
    if sizes := saved.unpacked_bytes(file.data):
        try:
            saved.check_sizes(*sizes)
            budget.need(BYTES_PER_JSON_BYTE * sizes[0] + sizes[1], "Opening your work…")
            _open(saved.from_bytes(file.data), visit, pin)
        except ValueError as error:
            raise NoTree(f"{quoted(file.name)} was not opened. {error}") from None
        return
    work = visit.belongings.work
    is_in_use = work is not None and _is_in_use(work, visit)
    tables.receive(file, visit)
    if work and is_in_use and visit.choices["file"] == file.fingerprint:
        _bring_along(work, visit, pin)


def _link(choices: Choices) -> saved.Link:
    return choices.among(DECLARED.keys() - _NOT_SAVED)


def _choosing(link: saved.Link, without: set[str] | frozenset[str] = frozenset()) -> Changes:
    names = DECLARED.keys() - _NOT_SAVED - without
    return dict.fromkeys(names) | {n: texts for n, texts in link.items() if family(n) in names}


def _open(work: SavedWork, visit: Visit, pin: Callable[[Visit], object]) -> None:
    files = {role: File(*each) for role, each in work.files.items()}
    if table := files.get("table"):
        if [table.fingerprint] != work.link.get("file"):
            raise ValueError("The saved work is damaged.")
        others = (f for f in visit.belongings.files if f.fingerprint != table.fingerprint)
        visit.keep(files=(*others, table))
    choices = Choices().changed(_choosing(work.link))
    key = table_key(choices)
    if "dataset" in choices.unusable:
        wanted = quoted(work.link["dataset"][-1])
        raise ValueError(f"It was made on a teacher's table, {wanted}, which this app lacks.")
    rows = {
        role: NewRows(f, key, ReadOptions(assumed_encoding=f.code_page))
        for role, f in files.items()
        if role != "table"
    }
    work = replace(work, files={})
    visit.keep(work=work, work_file=saved.to_bytes(work), refusal=None, **rows)
    visit.change({**_choosing(work.link), "page": work.page, "tour": None, "kept": None})
    visit.keep(work_is_waiting=visit.setup() is None)
    if visit.belongings.work_is_waiting:
        return
    _pin_again(work, visit, pin)
    visit.notices.clear()  # about what was on show before
    _keep_unless_it_regrows(work, visit, asks=False)
    tables.make_way_for_the_newest(visit)


def _pin_again(work: SavedWork, visit: Visit, pin: Callable[[Visit], object]) -> None:
    if work.pinned:
        choices, shelf = visit.choices, visit.shelf
        visit.change(_choosing(work.pinned, without=_WHICH_FILE))
        pin(visit)
        visit.choices, visit.shelf, visit.facts = choices, shelf, {}


def _is_in_use(work: SavedWork, visit: Visit) -> bool:
    """Whether the saved tree is the one on show, or is waiting for its table."""
    if visit.belongings.work_is_waiting:
        return True
    try:
        return visit.choices["kept"] or kept.are_the_same(visit.context().fit.tree, work.tree)
    except NoTree:
        return False


def _bring_along(work: SavedWork, visit: Visit, pin: Callable[[Visit], object]) -> None:
    """The table is read as the saved one was or, if that does not give its columns, afresh."""
    for without in (_WHICH_FILE, {*_WHICH_FILE, "sheet", *OF_THE_READING}):
        changes = _choosing(work.link, without)
        setup = setup_of(visit.choices.changed(changes), visit.belongings)
        if setup and not setup.misreading and set(work.formats) <= set(setup.table.frame.columns):
            visit.change(changes)
            visit.keep(work_is_waiting=False)
            _pin_again(work, visit, pin)
            visit.notices.clear()
            _keep_unless_it_regrows(work, visit, asks=True)
            return


def _keep_unless_it_regrows(work: SavedWork, visit: Visit, asks: bool) -> None:
    context: Context = visit.context()
    if kept.are_the_same(context.fit.tree, work.tree):
        return
    try:
        context.work(kept.kept_fit, work, context.prepared, context.settings)
    except ValueError as error:
        visit.tell(f"The saved tree cannot be kept, so it was grown again. {error}")
        return
    visit.change({"kept": True, "asks_about_kept": asks})
