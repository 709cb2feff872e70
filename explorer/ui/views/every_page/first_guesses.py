"""Guesses about a table that only its owner can confirm: encoding, rows, target and any leak."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.analysis.leak import find_leak
from explorer.data.encodings import ENCODINGS
from explorer.text.phrases import counted, quoted
from explorer.ui.state import choices, link, reading_link, tables
from explorer.ui.state.choices import Choices
from explorer.ui.state.context import Context
from explorer.ui.state.session import session
from explorer.ui.views.every_page import sidebar
from explorer.ui.widgets import controls, messages, read_options


def ask_about_encoding(chosen: Choices) -> None:
    work, reading = link.table_work(), chosen.table.reading
    if not (work.asks_about_encoding and reading.sample_words) or _a_new_file_waits():
        return

    def close() -> None:
        work.asks_about_encoding = False

    words = ", ".join(map(quoted, reading.sample_words))
    text = f"{words}. If not, choose the file's encoding."
    with _prompt("encoding", text, "Do these words look right?"):
        controls.bound(
            st.selectbox,
            "encoding",
            "Encoding",
            reading.encoding,
            lambda code: tables.correct(replace(reading_link.from_link(), encoding=code)),
            **controls.listing(ENCODINGS),
            label_visibility="collapsed",
            width=190,
        )
        st.button("They do", on_click=close)


def ask_about_target(chosen: Choices) -> None:
    work, problem = link.table_work(), chosen.problem
    if not work.asks_about_guess or _a_new_file_waits():
        return

    def close() -> None:
        work.asks_about_guess = False

    answer = "a number" if problem.regression else "classes"
    features = counted(len(problem.features), "column")
    sentences = [
        f"The tree predicts {quoted(problem.recipe.name)}, as {answer}, from {features}.",
        sidebar.left_out_text(chosen.table, problem),
    ]
    lead = "The target is a guess." if work.target_is_a_guess else "The target is your choice."
    if problem.target == chosen.table.reading.target:
        lead = "The file names its target."
    with _prompt("target", " ".join(sentences), lead):
        controls.bound(
            st.selectbox,
            "guessed_target",
            "Predict another column",
            problem.target,
            choices.put_target,
            **controls.listing(controls.titled(chosen.table.frame.columns)),
            label_visibility="collapsed",
            width=190,
        )
        st.button("That is right", on_click=close)
        if left_out := chosen.table.reading.left_out:
            with st.container(key="left_out", gap=None):
                read_options.show_left_out(
                    "keep", left_out, reading_link.from_link(), tables.correct
                )


def ask_about_leak(context: Context) -> None:
    """A built-in table is asked about only once its target or features have been changed."""
    problem, accepted = context.problem, link.table_work().accepted_leaks
    usual = choices.usual_features(context.table, problem.target)
    as_shipped = problem.target == context.table.target and usual.issuperset(problem.features)
    if (as_shipped and link.table_key().dataset != link.UPLOAD) or _a_new_file_waits():
        return
    leak = context.memo(find_leak, context.prepared)
    if leak is None or (problem.target, leak.feature) in accepted:
        return
    others = [name for name in problem.features if name != leak.feature]
    text = f"{leak.evidence} If it is only known afterwards, the scores are too good to be true."
    with _prompt("leak", text, f"{quoted(leak.feature)} gives the answer away."):
        st.button(
            "Leave it out", on_click=choices.put_features, args=(usual, others), type="primary"
        )
        st.button("Keep it", on_click=accepted.add, args=[(problem.target, leak.feature)])


def _a_new_file_waits() -> bool:
    """Beside its refusal, a question about the table on show would seem to be about that file."""
    attempt = session().attempt
    return attempt is not None and attempt.source != tables.source()


def _prompt(name: str, text: str, lead: str) -> DeltaGenerator:
    """A row that holds the question, and has room for the answers at its end."""
    row = st.container(key=f"ask_{name}", horizontal=True, vertical_alignment="center", border=True)
    row.markdown(messages.led(text, lead), width="stretch")
    return row
