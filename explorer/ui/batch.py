"""Upload new rows, and download them with predictions."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from explorer.analysis.new_rows import with_predictions
from explorer.analysis.study import Fit
from explorer.data.limits import LIMITS
from explorer.data.options import ReadOptions
from explorer.data.read import read_bytes
from explorer.draw import spreadsheet
from explorer.ui import downloads, link, read_options, table_view, text, upload
from explorer.ui.lesson import Lesson


def show(lesson: Lesson, fit: Fit) -> None:
    work = link.table_work()

    def change(options: ReadOptions) -> None:
        work["batch_options"] = options

    with st.expander("Predict a file of new rows"):
        file = st.file_uploader(
            "A table with the same feature columns, in any order",
            key="new_rows",
            on_change=change,
            args=[ReadOptions()],
            max_upload_size=LIMITS.megabytes,
        )
        if file is None:
            work.pop("batch", None)
            return
        options = work.get("batch_options", ReadOptions())
        try:
            # Kept in the session: the shelves of a built-in dataset are shared by all visitors.
            if work.get("batch", [None])[0] != (asked := (file.file_id, options, fit)):
                with st.spinner("Predicting…"):
                    work["batch"] = asked, _predicted(file.getvalue(), options, fit)
        except ValueError as error:
            text.refuse(str(error))
            with st.container(horizontal=True):
                upload.remedies("batch", error, options, change)
                with st.popover("Read it another way"):
                    read_options.show("batch", options, change)
            return
        table, notes = work["batch"][1]
        text.caption(" ".join(notes))
        table_view.show(table, len(table))
        with st.container(horizontal=True):
            downloads.button("CSV", "predictions.csv", partial(spreadsheet.to_csv, table))
            if table.size <= spreadsheet.MOST_EXCEL_CELLS:
                downloads.button("Excel", "predictions.xlsx", partial(spreadsheet.to_excel, table))


def _predicted(data: bytes, options: ReadOptions, fit: Fit) -> tuple[pd.DataFrame, list[str]]:
    features = fit.study.features
    used = [features[index] for index in fit.tree.features_used()]
    kinds = [(feature.name, feature.kind) for feature in used if feature.kind == "category"]
    options = replace(options, types=(*kinds, *options.types))
    return with_predictions(read_bytes(data, options, least_columns=1).table, fit)
