"""Upload new rows, and download them with predictions."""

from dataclasses import replace
from functools import partial

from explorer.analysis.new_rows import Predictions, predict_file, predicting_bytes
from explorer.analysis.prepared import Fit
from explorer.analysis.scoring.decision import Goal
from explorer.data.options import ReadOptions
from explorer.data.read import Reading
from explorer.export import sizes, spreadsheet
from explorer.pages import parts
from explorer.pages.parts import Parts, button, caption, row
from explorer.pages.shared import read_options, table_view
from explorer.text.phrases import counted, shorten
from explorer.text.scores import summary
from explorer.visit.belongings import NewRows
from explorer.visit.context import Context, table_key
from explorer.visit.sources import File
from explorer.visit.visit import Visit
from explorer.work import budget, jobs


def show(context: Context) -> Parts:
    rows = context.belongings.new_rows
    if rows and rows.table != table_key(context.choices):
        rows = None
    uploader = parts.uploader("new_rows", "A table with the same feature columns", _receive)
    answer = _answer(context, rows) if rows else None
    return parts.expander(
        "batch", "Predict a file of new rows", uploader, answer, expanded=bool(rows)
    )


def _receive(file: File, visit: Visit) -> None:
    options = ReadOptions(assumed_encoding=file.code_page)
    visit.keep(new_rows=NewRows(file, table_key(visit.choices), options))


def _reread(options: ReadOptions, visit: Visit) -> None:
    if rows := visit.belongings.new_rows:
        visit.keep(new_rows=replace(rows, options=options))


def _download(file_name: str, visit: Visit) -> None:
    if rows := visit.belongings.new_rows:
        table = _predictions(visit.context(), rows).table
        budget.need(sizes.for_table(file_name, table), f"Making {file_name}…")
        write = spreadsheet.to_csv if file_name.endswith(".csv") else spreadsheet.to_excel
        visit.downloads.append((file_name, write(table)))


def _answer(context: Context, rows: NewRows) -> Parts:
    name = shorten(rows.file.name)
    try:
        predictions = _predictions(context, rows)
    except ValueError as error:
        remedies = read_options.remedies("batch", error, _reread)
        controls = _reading_controls(rows, rows.options.sheet, [])
        return parts.alert("error", f"{name}: {error}"), row(
            remedies, controls, vertical_alignment="bottom"
        )
    table, scores = predictions.table, predictions.scores
    excel = button("download_excel", "Excel", partial(_download, "predictions.xlsx"))
    return [
        parts.say(*summary(context.fit, scores)[::-1]) if scores else None,
        caption(" ".join([f"{name}: {counted(len(table), 'row')}.", *predictions.notes])),
        read_options.left_out("batch_keep", predictions.left_out, rows.options, _reread),
        table_view.show(table, len(table)),
        row(
            button("download_csv", "CSV", partial(_download, "predictions.csv")),
            excel if table.size <= spreadsheet.MOST_EXCEL_CELLS else None,
            _reading_controls(rows, predictions.sheet, predictions.reading_notes),
            vertical_alignment="bottom",
        ),
    ]


def _reading_controls(rows: NewRows, sheet: str | None, notes: list[str]) -> Parts:
    fresh = ReadOptions(assumed_encoding=rows.file.code_page)
    overrides = read_options.show("batch", rows.options, _reread)
    return [
        parts.popover("batch_reading", "Read it another way", caption(" ".join(notes)), overrides),
        read_options.sheet_picker(
            "batch_sheet",
            rows.file,
            sheet,
            lambda name: partial(_reread, replace(fresh, sheet=name)),
            width=220,
        ),
    ]


def _predictions(context: Context, rows: NewRows) -> Predictions:
    """In the file's own cache, as that of a built-in dataset is shared by all visitors."""
    job = _predicted, rows.file.data, rows.options, context.table.reading, context.fit, context.goal
    return jobs.result(rows.file.cache, *job)


def _predicted(
    data: bytes, options: ReadOptions, training: Reading, fit: Fit, goal: Goal
) -> Predictions:
    budget.need(predicting_bytes(data, options, fit), "Predicting…")
    return predict_file(data, options, training, fit, goal)
