"""The user's own file. It replaces the table on show only once it has been read without fault."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import streamlit as st

from explorer.data.limits import LIMITS
from explorer.data.options import ReadOptions
from explorer.data.read import ChoiceNeeded, read_bytes, sheet_names
from explorer.text.escape import shorten
from explorer.ui.state import link, tables
from explorer.ui.state.link import UPLOAD
from explorer.ui.state.tables import Shelves, Table
from explorer.ui.widgets import controls, messages, read_options


@dataclass(frozen=True, eq=False)
class File:
    name: str
    data: bytes

    @cached_property
    def sheets(self) -> list[str]:
        return sheet_names(self.data)


@dataclass(frozen=True, eq=False)
class Upload:
    file: File
    options: ReadOptions
    sheet: str | None
    table: Table
    shelves: Shelves


@dataclass
class _Attempt:
    file: File
    options: ReadOptions
    refusal: ValueError | None = None


def current() -> Upload | None:
    return st.session_state.get("_upload")


def uploader() -> None:
    st.file_uploader(
        "Or upload your own table",
        key="upload",
        on_change=_receive,
        max_upload_size=LIMITS.megabytes,
        help="CSV, TSV, plain text, Excel, OpenDocument, Parquet or ARFF, up to "
        f"{LIMITS.megabytes} MB. It stays in memory and no other visitor can see it.",
    )
    with st.container():
        if current() and st.session_state["upload"] is None:
            st.button("Forget your file", on_click=_forget, type="tertiary")


def read_again(options: ReadOptions) -> None:
    if upload := current():
        st.session_state["_attempt"] = _Attempt(upload.file, options)


def read_what_is_new() -> None:
    """Read a new file, or the same file with new options. A refusal stays until it is answered."""
    _follow_the_link()
    attempt: _Attempt | None = st.session_state.get("_attempt")
    if attempt and not attempt.refusal:
        try:
            with st.spinner("Reading your table…", show_time=True):
                reading = read_bytes(attempt.file.data, attempt.options)
                table = tables.from_reading(reading)
        except ValueError as error:
            # Without its traceback, which holds all that was read.
            error.__cause__ = error.__context__ = None
            attempt.refusal = error.with_traceback(None)
        except Exception as error:
            messages.log_unexpected(error)
            attempt.refusal = ValueError("The file could not be read. Try saving it as CSV.")
        else:
            shelves = tables.private_shelves(len(table.frame))
            _accept(Upload(attempt.file, attempt.options, reading.sheet, table, shelves))
    if attempt and attempt.refusal:
        _show_refusal(attempt, attempt.refusal)


def sheet_picker(key: str, file: File, sheet: str | None, change: Callable[[str], None]) -> None:
    if len(file.sheets) > 1:
        options = controls.listing(controls.titled(file.sheets)) | {"index": None}
        controls.bound(st.selectbox, key, "Sheet", sheet, change, **options)


def remedies(
    key: str, refusal: ValueError, options: ReadOptions, change: Callable[[ReadOptions], None]
) -> None:
    """Buttons that answer the reader's question, if it asked one."""
    answers = refusal.answers if isinstance(refusal, ChoiceNeeded) else {}
    for label, answer in answers.items():
        st.button(label, key=f"{key}_{label}", on_click=change, args=(answer,), type="primary")


def _receive() -> None:
    """The uploader also empties itself just before a replacement, so empty forgets nothing."""
    st.session_state.pop("_attempt", None)
    if (received := st.session_state["upload"]) is not None:
        options = read_options.from_link() if _awaited() else ReadOptions()
        st.session_state["_attempt"] = _Attempt(File(received.name, received.getvalue()), options)


def _forget() -> None:
    st.session_state.pop("_upload", None)
    if link.is_on_upload():
        link.switch_table(link.FIRST_DATASET, remember=False)


def _follow_the_link() -> None:
    """The browser's Back button may ask for the file as it was read before."""
    upload = current()
    if upload and link.was_adopted() and link.is_on_upload():
        options = read_options.from_link()
        if options != upload.options:
            st.session_state["_attempt"] = _Attempt(upload.file, options)


def _awaited() -> bool:
    """Whether the link was made on a file, and this visitor has yet to supply it."""
    return link.is_on_upload() and current() is None


def _accept(upload: Upload) -> None:
    before = current()
    same_file = before and before.file is upload.file
    link_fits = before and same_file and (before.sheet == upload.sheet or link.was_adopted())
    if not (link_fits or _awaited()):
        link.switch_table(UPLOAD, remember=False)
    st.session_state["_upload"] = upload
    st.session_state.pop("_attempt", None)


def _show_refusal(attempt: _Attempt, refusal: ValueError) -> None:
    def change(options: ReadOptions) -> None:
        if refused := st.session_state.get("_attempt"):
            st.session_state["_attempt"] = _Attempt(refused.file, options)

    options = attempt.options
    messages.refuse(f"{shorten(attempt.file.name)}: {refusal}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        remedies("answer", refusal, attempt.options, change)
        sheet_picker(
            "retry_sheet",
            attempt.file,
            attempt.options.sheet,
            lambda sheet: change(replace(options, sheet=sheet)),
        )
        with st.popover("Read it another way"):
            read_options.show("retry", attempt.options, change)
        st.button("Dismiss", on_click=st.session_state.pop, args=("_attempt", None))
