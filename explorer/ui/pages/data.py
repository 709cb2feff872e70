"""What is in the table, and how was it read?"""

from dataclasses import replace

import pandas as pd
import streamlit as st

from explorer.data.options import KINDS, ReadOptions
from explorer.draw import panels
from explorer.draw.charts.columns import Spread, spread_figure
from explorer.text.escape import for_markdown
from explorer.text.phrases import counted, quoted, shorten
from explorer.ui.compute import jobs
from explorer.ui.state import link, reading_link, tables
from explorer.ui.state.choices import Choices, Problem
from explorer.ui.state.context import Context
from explorer.ui.state.session import session
from explorer.ui.state.sources import Table
from explorer.ui.views import intro
from explorer.ui.widgets import components, controls, read_options, table_view
from explorer.ui.widgets.layout import halves


def data(chosen: Choices, context: Context | None) -> None:
    frame, options, change = chosen.table.frame, reading_link.from_link(), tables.correct
    spreads = jobs.with_status("Counting…", chosen.cache, spreads_of, chosen.table)
    with st.container(key="page_heading", horizontal=True, vertical_alignment="center"):
        remark = "The tree predicts one column, the target, from others, the features."
        intro.heading("What is in the table?", remark)
    left, right = halves()
    with left:
        size = f"{counted(len(frame), 'row')} and {counted(frame.shape[1], 'column')}"
        st.html(panels.heading(size))
        bars = st.column_config.BarChartColumn(y_min=0, width=80, color="gray")
        st.dataframe(
            chosen.cache.get(summary, chosen.table, chosen.problem, spreads=spreads),
            column_config={"spread": bars},
            hide_index=True,
            height=min(310, 31 * len(spreads) + 33),
        )
    with right:
        with st.container(horizontal=True):
            titles = controls.titled(frame.columns)
            name = controls.choice(st.selectbox, "column", "Column", titles, chosen.problem.target)
            controls.bound(
                st.selectbox,
                "column_type",
                "Its type",
                spreads[name].feature.kind,
                lambda kind: change(options.with_types({name: kind})),
                options=KINDS,
                width=140,
            )
        show_spread(chosen, name, spreads[name])
    left, right = halves()
    with left:
        st.html(panels.heading("The rows"))
        table_view.show(frame, len(frame))
    with right:
        st.html(panels.heading("How it was read"))
        st.markdown("\n".join(f"- {for_markdown(note)}" for note in decisions(chosen, context)))
        controls.bound(
            st.toggle,
            "unique",
            "Drop duplicate rows",
            options.drop_duplicates,
            lambda on: change(replace(options, drop_duplicates=on)),
        )
        if options.types:
            st.button("Undo my type changes", on_click=change, args=[replace(options, types=())])
    if link.table_key().dataset == link.UPLOAD:
        st.html(panels.heading("Read the file another way"))
        read_options.show("read", options, change)
        if options != ReadOptions(options.sheet):
            st.button("Work it all out again", on_click=change, args=[ReadOptions(options.sheet)])


def spreads_of(table: Table) -> dict[str, Spread]:
    return {name: Spread.of(column) for name, column in table.frame.items()}


def summary(table: Table, problem: Problem, spreads: dict[str, Spread]) -> pd.DataFrame:
    uses = dict.fromkeys(problem.features, "feature") | {problem.target: "target"}
    rows = [
        (shorten(name), uses.get(name, "left out"), s.feature.kind, s.gaps, s.bars, s.summary)
        for name, s in spreads.items()
    ]
    return pd.DataFrame(rows, columns=["column", "use", "type", "missing", "spread", "values"])


def show_spread(chosen: Choices, name: str, spread: Spread) -> None:
    as_classes = name == chosen.problem.target and chosen.problem.task == "classification"
    if as_classes and spread.feature.kind == "number":
        spread = Spread.of(chosen.table.frame[name], as_categories=True)
    figure = spread_figure(spread, as_classes)
    components.chart("spread", figure, "How the values are spread")


def decisions(chosen: Choices, context: Context | None) -> list[str]:
    problem, table = chosen.problem, chosen.table
    task = "a number" if problem.regression else "its classes"
    notes = [
        *table.reading.notes,
        f"The target is {quoted(problem.recipe.name)}, and the tree predicts {task}.",
    ]
    unused = {*table.excluded} - {problem.target, *problem.features}
    reasons = [
        f"{quoted(n)} is left out: {why}." for n, why in table.excluded.items() if n in unused
    ]
    notes += reasons[:20] + [f"So are {len(reasons) - 20:,} more columns."] * (len(reasons) > 20)
    if context is None:
        return notes  # the cause is shown at the top of the page
    prepared = context.fit.prepared
    sizes = f"{len(prepared.train):,} rows train the tree and {len(prepared.test):,} test it."
    if len(prepared.validation):
        sizes += f" Another {len(prepared.validation):,} prune it."
    return [*notes, *context.notes, sizes]


this_run = session().run
assert this_run.choices
data(this_run.choices, this_run.context)
