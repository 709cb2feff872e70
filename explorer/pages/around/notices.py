"""What is said above every page about the table and the tree."""

from functools import partial

from explorer.choices import PAGE_NAMES, Choices
from explorer.data.options import ReadOptions
from explorer.export.rules import few_short_lines
from explorer.pages.parts import Parts, alert, button, popover, row, say
from explorer.pages.shared import read_options
from explorer.text.edits import summary, unmade
from explorer.text.phrases import leaves, shorten
from explorer.visit import edits, lesson_check, tables
from explorer.visit.belongings import Belongings
from explorer.visit.context import Context, Setup, source_of, why_no_table
from explorer.visit.sources import File

GROWN_ELSEWHERE = alert(
    "info",
    "This page is about how a tree grows from its rows, and the saved tree grew from others. "
    "Compare, Score, Predict and Export work with it.",
)


def no_table(choices: Choices, belongings: Belongings) -> Parts:
    """Saved work without its table still shows its tree's rules."""
    work, notice = belongings.work, alert("info", why_no_table(choices, belongings))
    if not work or work.link.get("file") != [choices["file"]]:
        return notice
    lead = f"The saved tree has {leaves(work.tree.n_leaves)}."
    offer = say("Give it a newer table instead, and you can keep it or grow it again.", lead)
    return notice, offer, [say(line) for line in few_short_lines(work.tree, work.target)]


def about_the_lesson(choices: Choices) -> Parts:
    name = choices["lesson"]
    found = lesson_check.problems(name, PAGE_NAMES) if name else []
    return [alert("warning", problem) for problem in found[:10]]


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
    if context.choices["kept"]:
        return _kept(context)
    if not (sentence := summary(context.fit)) and not context.choices["by_hand"]:
        return None
    lacking = edits.n_unmade(context.choices, context.fit) if context.choices["by_hand"] else 0
    undo = button("unedit", "Undo: use the algorithm's tree", edits.USE_THE_ALGORITHMS, "plain")
    return row(say(f"{sentence} {unmade(lacking)}"), undo, key="edited")


def _kept(context: Context) -> Parts:
    is_asking, text = context.choices["asks_about_kept"], "This is the saved tree, as it was."
    if context.prepared.is_given:
        text += (
            " These are other rows, and all of them score it. Any that it learned from flatter it."
        )
    else:
        text += " These are its rows, but growing it again would now give another."
    keep = button("keep_tree", "Keep the tree", {"asks_about_kept": None}, "primary")
    regrow = button("regrow", "Grow it again", {"kept": None}, "" if is_asking else "plain")
    return row(say(text), keep if is_asking else None, regrow, key="edited")
