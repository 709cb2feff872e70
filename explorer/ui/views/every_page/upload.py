"""The uploader, and what the reader has to say about a new file or a correction."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from explorer.data.encodings import code_page_for
from explorer.data.limits import LIMITS, MEGABYTE
from explorer.data.options import ReadOptions
from explorer.data.read import ChoiceNeeded
from explorer.text.phrases import shorten
from explorer.ui import launch
from explorer.ui.hosting import uploads
from explorer.ui.hosting.admission import NoRoom
from explorer.ui.state import link, tables
from explorer.ui.state.session import Attempt, session
from explorer.ui.state.sources import File
from explorer.ui.streamlit_internals import REFUSED, can_upload, release_upload, waiting_uploads
from explorer.ui.widgets import controls, messages, read_options

_IN_A_FRAME = "Browsers do not let an app inside another site receive files."


def uploader(name: str, label: str, receive: Callable[[File], None]) -> None:
    """It empties itself after each file, so it never names one that is not on show."""
    state = session()
    # Not in a callback: the user's next move can stop one halfway, and it is never called again.
    for file in waiting_uploads(f"{name}_"):
        if file.type != REFUSED:
            receive(_visitors_file(file.name, file.getvalue()))
        state.files_received += 1
        release_upload(file)
        if file.type != REFUSED:
            st.rerun()
        st.toast(uploads.REFUSAL, duration="infinite")
    if not can_upload():
        address = f"{st.context.url}?{urlencode(session().link.values, doseq=True)}"
        st.link_button("Open in a new tab to upload", address, help=_IN_A_FRAME)
        return
    st.file_uploader(
        f"{label} (up to {LIMITS.megabytes} MB)",
        key=f"{name}_{state.files_received}",
        max_upload_size=LIMITS.megabytes,
        help="CSV, TSV, plain text, Excel, OpenDocument, Parquet, JSON, ARFF, Orange or a ZIP of "
        "those. It stays in memory and no other visitor can see it.",
    )


def open_the_commands_file() -> None:
    """`tree-explorer table.csv` starts each visit as if that file had just been uploaded."""
    path, state = launch.given_file, session()
    if path and not state.files_received and link.get("dataset", str, link.UPLOAD) == link.UPLOAD:
        state.files_received += 1
        with path.open("rb") as file:  # one byte past the limit is enough for a refusal
            tables.receive(_visitors_file(path.name, file.read(LIMITS.megabytes * MEGABYTE + 1)))


def carry_out_attempt() -> None:
    """A refusal stays until it is answered, or the user moves on to another table."""
    attempt = session().attempt
    if attempt and not attempt.refusal:
        try:
            with st.spinner("Reading your table…", show_time=True):
                tables.carry_out(attempt)
        except NoRoom as error:
            attempt.refusal = ChoiceNeeded(str(error), {"Try again": attempt.options})
        except ValueError as error:
            # Without its traceback, which holds all that was read.
            error.__cause__ = error.__context__ = None
            attempt.refusal = error.with_traceback(None)
        except Exception as error:
            messages.log_unexpected(error)
            attempt.refusal = ValueError("The file could not be read. Try saving it as CSV.")
    if attempt and attempt.refusal:
        _show_refusal(attempt, attempt.refusal)


def sheet_picker(
    key: str, file: File, sheet: str | None, change: Callable[[str], None], **look: Any
) -> None:
    if len(file.sheets) > 1:
        options = controls.listing(controls.titled(file.sheets)) | {"index": None} | look
        controls.bound(st.selectbox, key, "Sheet", sheet, change, **options)


def remedies(
    key: str, refusal: ValueError, options: ReadOptions, change: Callable[[ReadOptions], None]
) -> None:
    """Buttons that answer the reader's question, if it asked one."""
    answers = refusal.answers if isinstance(refusal, ChoiceNeeded) else {}
    for label, answer in answers.items():
        st.button(label, key=f"{key}_{label}", on_click=change, args=(answer,), type="primary")


def _visitors_file(name: str, data: bytes) -> File:
    return File(name, data, code_page_for(st.context.locale))


def _show_refusal(attempt: Attempt, refusal: ValueError) -> None:
    source, options = attempt.source, attempt.options
    is_new = source != tables.source()
    lead = f"{shorten(source.name)} was not opened." if is_new else "That change was not made."
    with st.container(key="refusal", horizontal=True, vertical_alignment="center"):
        messages.refuse(f"{lead} {refusal}")
        remedies("answer", refusal, options, _retry)
        if isinstance(refusal, tables.NothingToLearn):
            st.button("Open it anyway", on_click=_retry, args=(options, False))
        if isinstance(source, File) and is_new:
            look = {"label_visibility": "collapsed", "placeholder": "Another sheet", "width": 160}
            sheet_picker("retry_sheet", source, options.sheet, _retry_sheet, **look)
        if isinstance(source, File):
            with st.popover("Read it another way"):
                read_options.show("retry", options, _retry)
        st.button("Dismiss", on_click=_dismiss)


def _retry(options: ReadOptions, must_give_a_tree: bool = True) -> None:
    if refused := session().attempt:
        session().attempt = Attempt(refused.source, options, None, must_give_a_tree)


def _retry_sheet(name: str) -> None:
    _retry(ReadOptions(sheet=name))


def _dismiss() -> None:
    session().attempt = None
