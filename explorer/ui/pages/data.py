"""What is in the table, and how was it read?"""

from dataclasses import replace

import pandas as pd
import streamlit as st

from explorer.data.options import KINDS, ReadOptions
from explorer.draw import panels
from explorer.draw.columns import Spread, spread_figure
from explorer.draw.escape import for_markdown, shorten
from explorer.ui import components, controls, link, read_options, table_view, upload
from explorer.ui.choices import Question
from explorer.ui.lesson import Lesson, current, halves
from explorer.ui.tables import Table
from explorer.wording import counted, quoted


def data(lesson: Lesson) -> None:
    frame, options = lesson.table.frame, read_options.from_link()
    is_upload = link.is_on_upload()
    change = upload.read_again if is_upload else read_options.to_link
    spreads = lesson.slowly("Counting…", spreads_of, lesson.table)
    left, right = halves()
    with left:
        size = f"{counted(len(frame), 'row')} and {counted(frame.shape[1], 'column')}"
        st.html(panels.heading(size))
        bars = st.column_config.BarChartColumn(y_min=0, width=80, color="gray")
        st.dataframe(
            lesson.shelves.pictures.get(summary, lesson.table, lesson.question, spreads=spreads),
            column_config={"spread": bars},
            hide_index=True,
            height=min(310, 31 * len(spreads) + 33),
        )
    with right:
        with st.container(horizontal=True):
            titles = controls.titled(frame.columns)
            name = controls.choice(st.selectbox, "column", "Column", titles, lesson.question.target)
            controls.bound(
                st.selectbox,
                "column_type",
                "Its type",
                spreads[name].feature.kind,
                lambda kind: change(read_options.with_type(options, name, kind)),
                options=KINDS,
                width=140,
            )
        show_spread(lesson, name, spreads[name])
    left, right = halves()
    with left:
        st.html(panels.heading("The rows"))
        table_view.show(frame, len(frame))
    with right:
        st.html(panels.heading("What was decided"))
        st.markdown("\n".join(f"- {for_markdown(note)}" for note in decisions(lesson)))
        controls.bound(
            st.toggle,
            "unique",
            "Drop duplicate rows",
            options.drop_duplicates,
            lambda on: change(replace(options, drop_duplicates=on)),
        )
        if options.types:
            st.button("Undo my type changes", on_click=change, args=[replace(options, types=())])
    if is_upload:
        st.html(panels.heading("Read the file another way"))
        read_options.show("read", options, change)
        if options != ReadOptions(options.sheet):
            st.button("Work it all out again", on_click=change, args=[ReadOptions(options.sheet)])


def spreads_of(table: Table) -> dict[str, Spread]:
    return {name: Spread.of(column) for name, column in table.frame.items()}


def summary(table: Table, asked: Question, spreads: dict[str, Spread]) -> pd.DataFrame:
    uses = dict.fromkeys(asked.features, "feature") | {asked.target: "target"}
    rows = [
        (shorten(name), uses.get(name, "left out"), s.feature.kind, s.gaps, s.bars, s.summary)
        for name, s in spreads.items()
    ]
    return pd.DataFrame(rows, columns=["column", "use", "type", "gaps", "spread", "values"])


def show_spread(lesson: Lesson, name: str, spread: Spread) -> None:
    as_classes = name == lesson.question.target and not lesson.question.regression
    if as_classes and spread.feature.kind == "number":
        spread = Spread.of(lesson.table.frame[name], as_categories=True)
    figure = spread_figure(spread, as_classes)
    components.chart("spread", figure, "How the values are spread")


def decisions(lesson: Lesson) -> list[str]:
    asked, table = lesson.question, lesson.table
    task = "a number" if asked.regression else "its classes"
    notes = [*table.notes, f"The target is {quoted(asked.target)}, and the tree predicts {task}."]
    unused = {*table.excluded} - {asked.target, *asked.features}
    reasons = [
        f"{quoted(n)} is left out: {why}." for n, why in table.excluded.items() if n in unused
    ]
    notes += reasons[:20] + [f"So are {len(reasons) - 20:,} more columns."] * (len(reasons) > 20)
    try:
        study, about_rows = lesson.prepared
    except ValueError:
        return notes  # the cause is shown at the top of the page
    sizes = f"{len(study.train):,} rows train the tree and {len(study.test):,} test it."
    return [*notes, *about_rows, sizes]


data(current())
