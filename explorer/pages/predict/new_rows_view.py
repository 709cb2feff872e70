"""Upload new rows, and download them with predictions."""

from functools import partial

from explorer.export import sizes, spreadsheet
from explorer.pages import parts
from explorer.pages.parts import Parts, button, caption, row
from explorer.pages.shared import new_rows, read_options, table_view
from explorer.text.phrases import counted, shorten
from explorer.text.scores import summary
from explorer.visit.belongings import NewRows
from explorer.visit.context import Context
from explorer.visit.visit import Visit
from explorer.work import budget


def show(context: Context) -> Parts:
    rows = new_rows.on_show(context)
    uploader = parts.uploader("new_rows", "A table with the same feature columns", new_rows.receive)
    answer = _answer(context, rows) if rows else None
    return parts.expander(
        "batch", "Predict a file of new rows", uploader, answer, expanded=bool(rows)
    )


def _download(file_name: str, visit: Visit) -> None:
    if rows := visit.belongings.new_rows:
        predictions = new_rows.predictions(visit.context(), rows)
        table, is_csv = predictions.table, file_name.endswith(".csv")
        budget.need(sizes.for_table(file_name, table), f"Making {file_name}…")
        data = (
            spreadsheet.to_csv(table, *predictions.marks) if is_csv else spreadsheet.to_excel(table)
        )
        visit.downloads.append((file_name, data))


def _answer(context: Context, rows: NewRows) -> Parts:
    name = shorten(rows.file.name)
    try:
        predictions = new_rows.predictions(context, rows)
    except ValueError as error:
        return new_rows.refusal(rows, error)
    table, scores = predictions.table, predictions.scores
    excel = button("download_excel", "Excel", partial(_download, "predictions.xlsx"))
    return [
        parts.say(*summary(context.fit, scores)[::-1]) if scores else None,
        caption(" ".join([f"{name}: {counted(len(table), 'row')}.", *predictions.notes])),
        read_options.left_out("batch_keep", predictions.left_out, rows.options, new_rows.reread),
        table_view.show(table, len(table)),
        row(
            button("download_csv", "CSV", partial(_download, "predictions.csv")),
            excel if table.size <= spreadsheet.MOST_EXCEL_CELLS else None,
            new_rows.reading_controls(rows, predictions.sheet, predictions.reading_notes),
            vertical_alignment="bottom",
        ),
    ]
