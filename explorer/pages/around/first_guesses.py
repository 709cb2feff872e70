"""Guesses about a table that only its owner can confirm: encoding, rows, target and any leak."""

from dataclasses import replace
from functools import partial

from explorer.analysis.leak import find_leak
from explorer.choices import UPLOAD
from explorer.data.encodings import ENCODINGS
from explorer.pages import parts
from explorer.pages.around import sidebar
from explorer.pages.parts import Parts, button, row, say, stack
from explorer.pages.shared import read_options
from explorer.text.phrases import counted, quoted
from explorer.visit import tables
from explorer.visit.context import Context, Setup
from explorer.visit.problem import usual_features, with_features

_IN_A_ROW = {"label_visibility": "collapsed", "width": 190}


def about_the_file(setup: Setup) -> Parts:
    return None if _a_new_file_waits(setup) else [_about_encoding(setup), _about_target(setup)]


def about_rows(context: Context) -> Parts:
    """Later, these notes stand in the sidebar."""
    is_asking = context.choices["asks_about_target"] and not _a_new_file_waits(context)
    return parts.caption(" ".join(context.notes)) if is_asking and context.notes else None


def about_a_leak(context: Context) -> Parts:
    """A built-in table is asked about only once its target or features have been changed."""
    problem, accepted = context.problem, context.choices["accepted_leaks"]
    usual = usual_features(context.table, problem.target)
    as_shipped = problem.target == context.table.target and usual.issuperset(problem.features)
    if (as_shipped and context.choices["dataset"] != UPLOAD) or _a_new_file_waits(context):
        return None
    leak = context.work(find_leak, context.prepared)
    if leak is None or leak.feature in accepted:
        return None
    others = [name for name in problem.features if name != leak.feature]
    text = f"{leak.evidence} If it is only known afterwards, the scores are too good to be true."
    return row(
        say(text, f"{quoted(leak.feature)} gives the answer away."),
        button("leave_leak_out", "Leave it out", with_features(usual, others), "primary"),
        button("keep_leak", "Keep it", {"accepted_leaks": [*accepted, leak.feature]}),
        key="ask_leak",
    )


def _about_encoding(setup: Setup) -> Parts:
    reading, options = setup.table.reading, setup.options
    if not (setup.choices["asks_about_encoding"] and reading.sample_words):
        return None
    words = ", ".join(map(quoted, reading.sample_words))
    return row(
        say(f"{words}. If not, choose the file's encoding.", "Do these words look right?"),
        parts.select(
            "encoding",
            "Encoding",
            ENCODINGS,
            reading.encoding,
            lambda code: partial(tables.correct, replace(options, encoding=code)),
            **_IN_A_ROW,
        ),
        button("encoding_is_right", "They do", {"asks_about_encoding": False}),
        key="ask_encoding",
    )


def _about_target(setup: Setup) -> Parts:
    if not setup.choices["asks_about_target"]:
        return None
    problem, table = setup.problem, setup.table
    answer = "a number" if problem.regression else "classes"
    features = counted(len(problem.features), "column")
    text = f"The tree predicts {quoted(problem.recipe.name)}, as {answer}, from {features} and "
    text += f"{counted(len(table.frame), 'row')}. "
    is_a_guess = problem.target == setup.choices["guessed_target"]
    lead = "The target is a guess." if is_a_guess else "The target is your choice."
    if problem.target == table.reading.target:
        lead = "The file names its target."
    titles, label = parts.titled(table.frame.columns), "Predict another column"
    left_out = read_options.left_out("keep", table.reading.left_out, setup.options, tables.correct)
    asking = row(
        say(text + sidebar.left_out_text(table, problem), lead),
        parts.select(
            "guessed_target",
            label,
            titles,
            problem.target,
            lambda name: {"target": name},
            **_IN_A_ROW,
        ),
        button("target_is_right", "That is right", {"asks_about_target": False}),
    )
    return stack(asking, left_out, key="ask_target")


def _a_new_file_waits(setup: Setup) -> bool:
    """Beside its refusal, a question about the table on show would seem to be about that file."""
    refusal = setup.belongings.refusal
    return refusal is not None and refusal.source != setup.source
