"""What is in the table, and how was it read?"""

from dataclasses import replace
from functools import partial

import pandas as pd

from explorer.data.catalogue import CATALOGUE
from explorer.data.options import KINDS, ReadOptions
from explorer.draw import panels
from explorer.pages import parts
from explorer.pages.data.charts import Spread, spread_figure
from explorer.pages.parts import Element, Parts, button, columns, html
from explorer.pages.shared import read_options, table_view
from explorer.text.escape import for_html
from explorer.text.phrases import counted, quoted, shorten
from explorer.visit import tables
from explorer.visit.context import Context, Setup
from explorer.visit.problem import Problem
from explorer.visit.sources import Table
from explorer.work import costs


def page(setup: Setup) -> Parts:
    """The one page that needs no tree."""
    table, frame, options = setup.table, setup.table.frame, setup.options
    spreads = setup.work(spreads_of, table, doing="Counting…", needs=costs.of_a_table(frame))
    titles = parts.titled(frame.columns)
    name = parts.chosen(setup.choices, "column", titles, setup.problem.target)
    size = f"{counted(len(frame), 'row')} and {counted(frame.shape[1], 'column')}"
    look = {"hide_index": True, "height": min(310, 31 * len(spreads) + 33), "bars": "spread"}
    kind = parts.select(
        "column_type",
        "Its type",
        parts.titled(KINDS),
        spreads[name].feature.kind,
        lambda kind: partial(tables.correct, options.with_types({name: kind})),
        width=140,
    )
    remark = "The tree predicts one column, the target, from others, the features."
    entry = CATALOGUE.get(setup.choices["dataset"])
    return [
        parts.question("What is in the table?", remark),
        parts.say(entry.description) if entry else None,
        columns(
            [
                html(panels.heading(size)),
                Element("dataframe", summary(setup.problem, spreads), look),
            ],
            [
                parts.row(parts.select("column", "Column", titles, name), kind),
                spread_chart(setup, name, spreads[name]),
            ],
        ),
        columns(
            [html(panels.heading("The rows")), table_view.show(frame, len(frame))],
            how_it_was_read(setup),
        ),
        None if entry else another_way(options),
    ]


def how_it_was_read(setup: Setup) -> Parts:
    options, notes = (
        setup.options,
        "".join(f"<li>{for_html(note)}</li>" for note in decisions(setup)),
    )
    untyped = partial(tables.correct, replace(options, types=()))
    return [
        html(f"{panels.heading('How it was read')}<ul>{notes}</ul>"),
        parts.switch(
            "unique",
            "Drop duplicate rows",
            options.drop_duplicates,
            lambda on: partial(tables.correct, replace(options, drop_duplicates=bool(on))),
        ),
        button("undo_types", "Undo my type changes", untyped) if options.types else None,
    ]


def another_way(options: ReadOptions) -> Parts:
    fresh = ReadOptions(options.sheet)
    return [
        html(panels.heading("Read the file another way")),
        read_options.show("read", options, tables.correct),
        button("read_afresh", "Work it all out again", partial(tables.correct, fresh))
        if options != fresh
        else None,
    ]


def spreads_of(table: Table) -> dict[str, Spread]:
    return {name: Spread.of(column) for name, column in table.frame.items()}


def summary(problem: Problem, spreads: dict[str, Spread]) -> pd.DataFrame:
    uses = dict.fromkeys(problem.features, "feature") | {problem.target: "target"}
    rows = [
        (shorten(name), uses.get(name, "left out"), s.feature.kind, s.gaps, s.bars, s.summary)
        for name, s in spreads.items()
    ]
    return pd.DataFrame(rows, columns=["column", "use", "type", "missing", "spread", "values"])


def spread_chart(setup: Setup, name: str, spread: Spread) -> Parts:
    as_classes = name == setup.problem.target and setup.problem.task == "classification"
    if as_classes and spread.feature.kind == "number":
        spread = Spread.of(setup.table.frame[name], as_categories=True)
    figure = spread_figure(spread, as_classes)
    return parts.chart("spread", figure, "How the values are spread")


def decisions(setup: Setup) -> list[str]:
    problem, table = setup.problem, setup.table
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
    if not isinstance(setup, Context):
        return notes  # the cause is shown at the top of the page
    prepared = setup.fit.prepared
    sizes = f"{len(prepared.train):,} rows train the tree and {len(prepared.test):,} test it."
    if len(prepared.validation):
        sizes += f" Another {len(prepared.validation):,} prune it."
    return [*notes, *setup.notes, sizes]
