"""What is said above every page about the table and the tree."""

from functools import partial

from explorer.choices import Choices
from explorer.data.options import ReadOptions
from explorer.pages.parts import Parts, alert, button, popover, row, say
from explorer.pages.shared import read_options
from explorer.text.edits import summary, unmade
from explorer.text.phrases import shorten
from explorer.visit import edits, tables
from explorer.visit.belongings import Belongings
from explorer.visit.context import Context, Setup, source_of
from explorer.visit.sources import File

FILE_IS_AWAITED = alert(
    "info",
    "This link was made on a file, and files are never stored. Upload the same file in the "
    "sidebar, and the link's settings will apply to it.",
)


def refusal(choices: Choices, belongings: Belongings) -> Parts:
    """It stays until it is answered, or the user moves on to another page or table."""
    if not belongings.refusal:
        return None
    source, options, error = vars(belongings.refusal).values()
    is_new = source != source_of(choices, belongings)
    lead = f"{shorten(source.name)} was not opened." if is_new else "That change was not made."
    answers = [read_options.remedies("answer", error, tables.retry)]
    if isinstance(error, tables.NothingToLearn):
        anyway = partial(tables.retry, options, must_give_a_tree=False)
        answers.append(button("open_anyway", "Open it anyway", anyway))
    if isinstance(source, File):
        sheets = read_options.sheet_picker(
            "retry_sheet",
            source,
            options.sheet,
            lambda sheet: partial(tables.retry, ReadOptions(sheet=sheet)),
            label_visibility="collapsed",
            placeholder="Another sheet",
            width=160,
        )
        overrides = read_options.show("retry", options, tables.retry)
        answers += [sheets if is_new else None, popover("retry", "Read it another way", overrides)]
    dismiss = button("dismiss", "Dismiss", tables.dismiss)
    return row(alert("error", f"{lead} {error}"), answers, dismiss, key="refusal")


def misreading(setup: Setup) -> Parts:
    text = f"The link's way of reading the table cannot be used. {setup.misreading}"
    return alert("warning", text) if setup.misreading else None


def edits_made(context: Context) -> Parts:
    """Says when the current tree is not the algorithm's own."""
    if not (sentence := summary(context.fit)) and not context.choices["by_hand"]:
        return None
    lacking = edits.n_unmade(context.choices, context.fit) if context.choices["by_hand"] else 0
    undo = button("unedit", "Undo: use the algorithm's tree", edits.USE_THE_ALGORITHMS, "plain")
    return row(say(f"{sentence} {unmade(lacking)}"), undo, key="edited")
