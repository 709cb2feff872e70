"""A file of new rows, which Predict answers and Score checks the tree against."""

from dataclasses import replace
from functools import partial

from explorer.analysis.new_rows import Predictions, predict_file, predicting_bytes
from explorer.analysis.prepared import Fit
from explorer.analysis.scoring.decision import Goal
from explorer.data.options import ReadOptions
from explorer.data.read import Reading
from explorer.pages import parts
from explorer.pages.parts import Parts, caption, row
from explorer.pages.shared import read_options
from explorer.text.phrases import shorten
from explorer.visit.belongings import NewRows
from explorer.visit.context import Context, table_key
from explorer.visit.sources import File
from explorer.visit.visit import Visit
from explorer.work import budget, jobs


def on_show(context: Context) -> NewRows | None:
    rows = context.belongings.new_rows
    return rows if rows and rows.table == table_key(context.choices) else None


def forget(visit: Visit) -> None:
    visit.keep(new_rows=None)


def refusal(rows: NewRows, error: ValueError) -> Parts:
    remedies = read_options.remedies("batch", error, reread)
    answers = row(
        remedies, reading_controls(rows, rows.options.sheet, []), vertical_alignment="bottom"
    )
    return parts.alert("error", f"{shorten(rows.file.name)}: {error}"), answers


def receive(file: File, visit: Visit) -> None:
    options = ReadOptions(assumed_encoding=file.code_page)
    visit.keep(new_rows=NewRows(file, table_key(visit.choices), options))


def reread(options: ReadOptions, visit: Visit) -> None:
    if rows := visit.belongings.new_rows:
        visit.keep(new_rows=replace(rows, options=options))


def reading_controls(rows: NewRows, sheet: str | None, notes: list[str]) -> Parts:
    fresh = ReadOptions(assumed_encoding=rows.file.code_page)
    overrides = read_options.show("batch", rows.options, reread)
    return [
        parts.popover("batch_reading", "Read it another way", caption(" ".join(notes)), overrides),
        read_options.sheet_picker(
            "batch_sheet",
            rows.file,
            sheet,
            lambda name: partial(reread, replace(fresh, sheet=name)),
            width=220,
        ),
    ]


def predictions(context: Context, rows: NewRows) -> Predictions:
    """In the file's own cache, as that of a built-in dataset is shared by all visitors."""
    job = _predicted, rows.file.data, rows.options, context.table.reading, context.fit, context.goal
    return jobs.result(rows.file.cache, *job)


def _predicted(
    data: bytes, options: ReadOptions, training: Reading, fit: Fit, goal: Goal
) -> Predictions:
    budget.need(predicting_bytes(data, options, fit), "Predicting…")
    return predict_file(data, options, training, fit, goal)
