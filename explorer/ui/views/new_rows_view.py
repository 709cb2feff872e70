"""Upload new rows, and download them with predictions."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from explorer.analysis.new_rows import with_predictions
from explorer.analysis.prepared import Fit
from explorer.data.limits import LIMITS
from explorer.data.options import ReadOptions
from explorer.data.read import Reading, read_new_rows
from explorer.export import spreadsheet
from explorer.text.escape import shorten
from explorer.ui.state import link
from explorer.ui.views import downloads, upload
from explorer.ui.widgets import messages, read_options, table_view


def show(fit: Fit, training: Reading) -> None:
    work = link.table_work()

    def receive() -> None:
        file = st.session_state["new_rows"]
        work.update(batch_file=file, batch_options=ReadOptions(), batch=None)

    file = work.get("batch_file")  # outlasts the uploader, which a change of page empties
    with st.expander("Predict a file of new rows", expanded=file is not None):
        label = "A table with the same feature columns, in any order"
        st.file_uploader(label, key="new_rows", on_change=receive, max_upload_size=LIMITS.megabytes)
        if file is not None:
            _answer(work, file, fit, training)


def _answer(work: dict[str, Any], file: UploadedFile, fit: Fit, training: Reading) -> None:
    def change(options: ReadOptions) -> None:
        work["batch_options"] = options

    options = work["batch_options"]
    try:
        # Kept in the session: the shelves of a built-in dataset are shared by all visitors.
        if not work["batch"] or work["batch"][0] != (options, fit):
            with st.spinner("Predicting…"):
                work["batch"] = (options, fit), _predicted(file.getvalue(), options, fit, training)
    except ValueError as error:
        messages.refuse(f"{shorten(file.name)}: {error}")
        with st.container(horizontal=True):
            upload.remedies("batch", error, options, change)
            with st.popover("Read it another way"):
                read_options.show("batch", options, change)
        return
    table, notes = work["batch"][1]
    messages.caption(" ".join([f"{shorten(file.name)}:", *notes]))
    table_view.show(table, len(table))
    with st.container(horizontal=True):
        downloads.button("CSV", "predictions.csv", partial(spreadsheet.to_csv, table))
        if table.size <= spreadsheet.MOST_EXCEL_CELLS:
            downloads.button("Excel", "predictions.xlsx", partial(spreadsheet.to_excel, table))


def _predicted(
    data: bytes, options: ReadOptions, fit: Fit, training: Reading
) -> tuple[pd.DataFrame, list[str]]:
    used = [fit.prepared.features[index] for index in fit.tree.features_used()]
    reading, as_written = read_new_rows(data, options, training, [f.name for f in used])
    table, notes = with_predictions(as_written, reading.table, fit)
    return table, reading.notes + notes
