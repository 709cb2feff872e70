"""Files that come in: through an uploader, or from the command line."""

from functools import partial

import streamlit as st

from explorer.data.encodings import code_page_for
from explorer.data.limits import LIMITS, MEGABYTE
from explorer.pages.around.sidebar import receive
from explorer.pages.parts import Field
from explorer.ui import launch
from explorer.ui.hosting.uploads import REFUSAL, REFUSED
from explorer.ui.session import Session
from explorer.ui.streamlit_internals import can_upload, release_upload, waiting_uploads
from explorer.visit.sources import File
from explorer.visit.visit import Visit

_IN_A_FRAME = "Browsers do not let an app inside another site receive files."


def show(session: Session, field: Field) -> None:
    """It empties itself after each file, so it never names one that is not on show."""
    if not can_upload():
        st.link_button("Open in a new tab to upload", session.visit.address(), help=_IN_A_FRAME)
        return
    session.uploaders[field.key] = field.on
    st.file_uploader(
        f"{field.label} (up to {LIMITS.megabytes} MB)",
        key=f"{field.key}_{session.files_received}",
        max_upload_size=LIMITS.megabytes,
        help="CSV, TSV, plain text, Excel, OpenDocument, Parquet, JSON, ARFF, Orange or a ZIP of "
        "those, or your saved work. It stays in memory and no other visitor can see it.",
    )


def listen(session: Session) -> None:
    """Not in a callback: the user's next move can stop one halfway, never to be called again."""
    for name, handler in list(session.uploaders.items()):
        with session.listening:
            for file in waiting_uploads(f"{name}_"):
                if file.type == REFUSED:
                    session.visit.waiting.append(partial(Visit.tell, notice=REFUSAL))
                else:
                    session.hear(handler, _visitors_file(file.name, file.getvalue()))
                session.files_received += 1
                release_upload(file)


def open_the_commands_file(session: Session) -> None:
    """`tree-explorer table.csv` starts each visit as if that file had just been uploaded."""
    if path := launch.given_file:
        with path.open("rb") as file:  # one byte past the limit is enough for a refusal
            given = _visitors_file(path.name, file.read(LIMITS.megabytes * MEGABYTE + 1))
        session.visit.waiting.append(partial(receive, given))


def _visitors_file(name: str, data: bytes) -> File:
    return File(name, data, code_page_for(st.context.locale))
