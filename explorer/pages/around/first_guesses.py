"""Guesses about a table that only its owner can confirm: encoding, rows, target and any leak."""

from dataclasses import replace
from functools import partial

from explorer.analysis.leak import find_leak
from explorer.choices import UPLOAD
from explorer.data.encodings import ENCODINGS
from explorer.data.guess.marker import Marker, find_marker
from explorer.pages import parts
from explorer.pages.around import holding_out, sidebar
from explorer.pages.parts import Parts, button, row, say, stack
from explorer.pages.shared import read_options
from explorer.text.holding_out import how_and_why
from explorer.text.phrases import counted, in_full, listed, quoted, shorten
from explorer.visit import tables
from explorer.visit.context import Context, Setup
from explorer.visit.problem import usual_features, with_features
from explorer.visit.sources import Table

_IN_A_ROW = {"label_visibility": "collapsed", "width": 190}


def about_the_file(setup: Setup) -> Parts:
    if _a_new_file_waits(setup):
        return None
    return [_about_encoding(setup), _about_target(setup), _about_a_marker(setup)]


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
    if leak is None or set(leak.features) <= set(accepted):
        return None
    others = [name for name in problem.features if name not in leak.features]
    it, gives = ("it", "gives") if len(leak.features) == 1 else ("them", "give")
    text = f"{leak.evidence} If that is only known afterwards, the scores are too good to be true."
    return row(
        say(text, f"{listed([*map(quoted, leak.features)])} {gives} the answer away."),
        button("leave_leak_out", f"Leave {it} out", with_features(usual, others), "primary"),
        button("keep_leak", f"Keep {it}", {"accepted_leaks": [*accepted, *leak.features]}),
        key="ask_leak",
    )


def _about_a_marker(setup: Setup) -> Parts:
    if setup.choices["dataset"] != UPLOAD or setup.choices["accepted_marker"]:
        return None
    if not (marker := setup.work(_marker, setup.table)):
        return None
    word, options = in_full(marker.value), setup.options
    as_a_gap = replace(options, missing_words=(*(options.missing_words or ()), word))
    text = (
        f"It lies far from all else in {listed([*map(quoted, marker.columns)], most=3)}. As a "
        "number, it can make a score look far too good."
    )
    return row(
        say(text, f"Is {word} a gap?"),
        button("marker_is_a_gap", "Yes, a gap", partial(tables.correct, as_a_gap), "primary"),
        button("marker_is_a_value", "No, a value", {"accepted_marker": True}),
        key="ask_marker",
    )


def _marker(table: Table) -> Marker | None:
    return find_marker(table.frame)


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
    offered = list(dict.fromkeys([*table.targets, problem.target]))
    targets = parts.options(
        "target_offered",
        "What should the tree predict?",
        {name: shorten(title, 26) for name, title in parts.titled(offered).items()},
        problem.target,
        lambda name: {"target": name},
    )
    answer = "a number" if problem.regression else "classes"
    size = f"{counted(len(problem.features), 'column')} and {counted(len(table.frame), 'row')}"
    text = f"It predicts {quoted(problem.recipe.name)}, as {answer}, from {size}. "
    text += "Any other column can be the Target in the sidebar. "
    asking = row(
        say("", "What should the tree predict?", "target_question"),
        targets,
        button("target_is_right", "That is right", {"asks_about_target": False}, "primary"),
    )
    holding = row(
        say(how_and_why(problem.hold_out)),
        holding_out.controls(setup, "hold_out_asked", label_visibility="collapsed", width=160),
        key="ask_hold_out",
    )
    return stack(
        asking,
        parts.caption(text + sidebar.left_out_text(table, problem)),
        None if problem.hold_out.way == "random" else holding,
        read_options.left_out("keep", table.reading.left_out, setup.options, tables.correct),
        key="ask_target",
    )


def _a_new_file_waits(setup: Setup) -> bool:
    """Beside its refusal, a question about the table on show would seem to be about that file."""
    refusal = setup.belongings.refusal
    return refusal is not None and refusal.source != setup.source
