"""Upload new rows, and download them with predictions."""

from dataclasses import replace
from functools import partial

import streamlit as st

from explorer.analysis.predicting.new_rows import Predictions, predict_file
from explorer.analysis.prepared import Fit
from explorer.analysis.scoring.decision import Goal
from explorer.data.options import ReadOptions
from explorer.data.read import Reading, reading_bytes
from explorer.export import spreadsheet
from explorer.text.phrases import counted, shorten
from explorer.text.scores import summary
from explorer.ui.compute import jobs
from explorer.ui.hosting import admission
from explorer.ui.state import link
from explorer.ui.state.context import Context
from explorer.ui.state.session import NewRows, session
from explorer.ui.state.sources import File
from explorer.ui.views.every_page import downloads, upload
from explorer.ui.widgets import messages, read_options, table_view


def show(context: Context) -> None:
    table = link.table_key()

    def receive(file: File) -> None:
        session().new_rows = NewRows(file, table, ReadOptions(assumed_encoding=file.code_page))

    rows = session().new_rows
    if rows and rows.table != table:
        rows = None
    with st.expander("Predict a file of new rows", expanded=rows is not None):
        upload.uploader("new_rows", "A table with the same feature columns", receive)
        if rows:
            _answer(rows.file, rows.options, context)


def _change(options: ReadOptions) -> None:
    if rows := session().new_rows:
        rows.options = options


def _answer(file: File, options: ReadOptions, context: Context) -> None:
    arguments = file.data, options, context.table.reading, context.fit, context.goal
    try:
        # In the file's own cache, as that of a built-in dataset is shared by all visitors.
        predictions = jobs.with_status("Predicting…", file.cache, _predicted, *arguments)
    except ValueError as error:
        messages.refuse(f"{shorten(file.name)}: {error}")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            upload.remedies("batch", error, options, _change)
            _reading_controls(file, options, options.sheet, [])
        return
    table = predictions.table
    if predictions.scores:
        lead, sentence = summary(context.fit, predictions.scores)
        messages.say(sentence, lead)
    messages.caption(
        " ".join([f"{shorten(file.name)}: {counted(len(table), 'row')}.", *predictions.notes])
    )
    read_options.show_left_out("batch_keep", predictions.left_out, options, _change)
    table_view.show(table, len(table))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        downloads.button("CSV", "predictions.csv", partial(spreadsheet.to_csv, table))
        if table.size <= spreadsheet.MOST_EXCEL_CELLS:
            downloads.button("Excel", "predictions.xlsx", partial(spreadsheet.to_excel, table))
        _reading_controls(file, options, predictions.sheet, predictions.reading_notes)


def _reading_controls(
    file: File, options: ReadOptions, sheet: str | None, notes: list[str]
) -> None:
    fresh = ReadOptions(assumed_encoding=file.code_page)
    with st.popover("Read it another way"):
        messages.caption(" ".join(notes))
        read_options.show("batch", options, _change)
    with st.container(width=220):
        upload.sheet_picker(
            "batch_sheet", file, sheet, lambda name: _change(replace(fresh, sheet=name))
        )


def _predicted(
    data: bytes, options: ReadOptions, training: Reading, fit: Fit, goal: Goal
) -> Predictions:
    admission.need(reading_bytes(data, options, new_rows=True) * 3 // 2)  # also kept as written
    return predict_file(data, options, training, fit, goal)
