"""Upload new rows, and download them with predictions."""

from functools import partial

import pandas as pd
import streamlit as st

from explorer.analysis.new_rows import with_predictions
from explorer.analysis.prepared import Fit
from explorer.data.options import ReadOptions
from explorer.data.read import Reading, read_new_rows, reading_bytes
from explorer.export import spreadsheet
from explorer.text.phrases import shorten
from explorer.ui.hosting import admission
from explorer.ui.state import jobs, link
from explorer.ui.state.session import NewRows, session
from explorer.ui.state.sources import File
from explorer.ui.views import downloads, upload
from explorer.ui.widgets import messages, read_options, table_view


def show(fit: Fit, training: Reading) -> None:
    table = link.table_key()

    def receive(file: File) -> None:
        session().new_rows = NewRows(file, table, ReadOptions(assumed_encoding=file.code_page))

    rows = session().new_rows
    if rows and rows.table != table:
        rows = None
    with st.expander("Predict a file of new rows", expanded=rows is not None):
        upload.uploader("new_rows", "A table with the same feature columns", receive)
        if rows:
            _answer(rows.file, rows.options, fit, training)


def _change(options: ReadOptions) -> None:
    if rows := session().new_rows:
        rows.options = options


def _answer(file: File, options: ReadOptions, fit: Fit, training: Reading) -> None:
    try:
        # In the file's own cache, as that of a built-in dataset is shared by all visitors.
        table, notes = jobs.with_status(
            "Predicting…", file.cache, _predicted, file.data, options, fit, training
        )
    except ValueError as error:
        messages.refuse(f"{shorten(file.name)}: {error}")
        with st.container(horizontal=True):
            upload.remedies("batch", error, options, _change)
            with st.popover("Read it another way"):
                read_options.show("batch", options, _change)
        return
    messages.caption(" ".join([f"{shorten(file.name)}:", *notes]))
    table_view.show(table, len(table))
    with st.container(horizontal=True):
        downloads.button("CSV", "predictions.csv", partial(spreadsheet.to_csv, table))
        if table.size <= spreadsheet.MOST_EXCEL_CELLS:
            downloads.button("Excel", "predictions.xlsx", partial(spreadsheet.to_excel, table))


def _predicted(
    data: bytes, options: ReadOptions, fit: Fit, training: Reading
) -> tuple[pd.DataFrame, list[str]]:
    admission.need(2 * reading_bytes(data, options, new_rows=True))  # typed, and as written
    used = [fit.prepared.features[index] for index in fit.tree.features_used()]
    reading, as_written = read_new_rows(data, options, training, [f.name for f in used])
    table, notes = with_predictions(as_written, reading.table, fit)
    return table, reading.notes + notes
