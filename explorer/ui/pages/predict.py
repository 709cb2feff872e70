"""Why this answer?"""

from typing import NamedTuple

import numpy as np
import streamlit as st

from explorer.analysis.predicting.example_rows import clear_example, mistakes
from explorer.analysis.predicting.what_if import smallest_changes
from explorer.analysis.prepared import Fit
from explorer.analysis.rules import rule_of
from explorer.cart.tree import Node
from explorer.compare.reference import Reference
from explorer.data.column_format import Formats
from explorer.draw import panels
from explorer.draw.paths_table import MOST_PATHS, paths_table
from explorer.draw.regions import regions
from explorer.text import prediction, words
from explorer.text.phrases import listed, shorten
from explorer.ui.compute import fits
from explorer.ui.compute.fits import WORKING
from explorer.ui.state import link
from explorer.ui.state.context import Context, current
from explorer.ui.views import intro, live, new_rows_view, regions_view, tree_view
from explorer.ui.widgets import components, controls, value_input
from explorer.ui.widgets.layout import halves
from explorer.ui.widgets.messages import say_live

INPUTS_IN_VIEW, MOST_INPUTS = 6, 24


class Row(NamedTuple):
    number: int  # in the table, from 1
    position: int | None  # among the rows that have a target
    original: np.ndarray
    typed: dict[int, float]

    @property
    def values(self) -> np.ndarray:
        values = self.original.copy()
        values[list(self.typed)] = list(self.typed.values())
        return values


def predict(context: Context) -> None:
    live.follow_depth(context)
    fit, row = context.fit, chosen_row(context)
    values = row.values
    answer = float(fit.tree.predict(values[None, :])[0])
    paths = sorted(fit.tree.leaf_shares(values), key=lambda path: -path[1])
    leaf, *other_leaves = (leaf for leaf, _ in paths[:MOST_PATHS])
    with st.container(
        key="page_heading", horizontal=True, vertical_alignment="center", gap="xsmall"
    ):
        intro.heading("Why this answer?", f"Pick a {intro.row_noun()}, or change its values.")
        row_picker(context, row.number)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        inputs(fit, context.table.reading.formats, row)
        if row.typed:
            st.button("Undo my changes", on_click=choose_row, args=[row.number])
    left, right = halves()
    with left:
        said = words.answer(fit.tree, answer)
        components.html("answer", panels.heading(f"The tree says {said}"))
        frame = tree_view.TALL
        tree_view.show(context, "predict_tree", fit, leaf, frame, also=other_leaves, on_pick=None)
        if other_leaves:
            why = prediction.why_divided(paths, values)
        else:
            why = prediction.reason(leaf, values, fit.settings)
        say_live("reason", f"{why} {second_opinion(context, said, values)}")
    with right:
        components.html("truth", panels.heading(truth(fit, row)))
        show_where(context, values, paths, answer)
        new = prediction.unfamiliar(fit, values, dict.fromkeys([*row.typed, *rule_of(leaf)]))
        say_live("unfamiliar", " ".join(new[:3]), "New to the tree." * bool(new))
        changes = [prediction.what_if(c, values, fit.tree) for c in smallest_changes(fit, values)]
        no_change = "No change to just one value alters the answer."
        say_live("what_if", " ".join(changes[:2]) or no_change, "What if?")
    new_rows_view.show(context)


def chosen_row(context: Context) -> Row:
    prepared, frame = context.prepared, context.table.frame
    number = link.get("row", link.between(1, len(frame)), 0)
    number = number or context.memo(clear_example, prepared)
    typed = value_input.read("set.", prepared.features)
    for position in np.flatnonzero(prepared.row_numbers == number).tolist():
        return Row(number, position, prepared.sample.X[position], typed)
    cells = frame.iloc[[number - 1]]
    return Row(number, None, np.hstack([f.encode(cells[f.name]) for f in prepared.features]), typed)


def choose_row(number: int) -> None:
    link.forget("set.")
    link.put("row", number)


def row_picker(context: Context, number: int) -> None:
    rows = len(context.table.frame)
    options = {"min_value": 1, "max_value": rows, "width": 180}
    controls.bound(st.number_input, "row", "Row", number, choose_row, **options)
    wrong = context.memo(mistakes, context.fit)
    following = int(np.argmax(wrong == number)) + 1 if number in wrong else 0
    st.button(
        "Next large error" if context.prepared.regression else "Next mistake",
        on_click=choose_row,
        args=[int(wrong[following % len(wrong)]) if len(wrong) else number],
        disabled=not len(wrong),
    )


def inputs(fit: Fit, formats: Formats, row: Row) -> None:
    """First the features on the picked row's path, which keep their places while the user types."""
    features, used, values = fit.prepared.features, fit.tree.features_used(), row.values
    path = rule_of(Node(fit.tree, int(fit.tree.apply(row.original[None, :])[0])))
    ranked = list(dict.fromkeys([*path, *used, *range(len(features))]))
    in_view = INPUTS_IN_VIEW - (len(features) > INPUTS_IN_VIEW)
    pinned = {"row": row.number}  # or other features would pick another example

    def show(index: int) -> None:
        feature = features[index]
        value_input.show("set.", index, feature, formats[feature.name], values[index], pinned)

    for index in sorted(ranked[:in_view]):
        show(index)
    offered = {*ranked[: max(MOST_INPUTS, len(used))], *row.typed}
    if rest := [index for index in ranked[in_view:] if index in offered]:
        menu = st.popover("Others", key="other_values", on_change="rerun")
        if menu.open:
            with menu.container(horizontal=True, width=520):
                for index in rest:
                    show(index)


def truth(fit: Fit, row: Row) -> str:
    prepared = fit.prepared
    if row.typed:
        names = [shorten(prepared.features[index].name, 24) for index in row.typed]
        return f"Row {row.number:,}, with your {listed(names, most=2)}"
    if row.position is None:
        return "The table has no answer for this row"
    kinds = {"test": prepared.test, "training": prepared.train, "pruning": prepared.validation}
    kind = next(kind for kind, rows in kinds.items() if row.position in rows)
    answer = words.answer(fit.tree, prepared.sample.y[row.position])
    return f"The true answer is {answer} (a {kind} row)"


def show_where(context: Context, row: np.ndarray, paths: prediction.Paths, answer: float) -> None:
    """A row that is divided between leaves lies in no one region, so its parts are listed."""
    fit, leaf = context.fit, paths[0][0]
    if len(paths) > 1:
        components.mount("panel", "paths", paths_table(paths, answer, context.palette))
        say_live("mixture", prediction.mixture(fit.tree, paths, answer, MOST_PATHS), "Together:")
        return
    plane = regions_view.plane(context, fit, through=row)
    figure = regions.with_row(regions_view.figure(context, fit, plane, leaf), plane, row, answer)
    components.chart("predict_regions", figure, "The star is this row", "max(340px, 44vh)")
    regions_view.footer(context, plane, [fit], movable=False, remark="The star is this row.")


def second_opinion(context: Context, ours: str, row: np.ndarray) -> str:
    reference = fits.request_reference(context)
    if not isinstance(reference, Reference):
        return reference or WORKING
    try:
        answer = words.answer(context.fit.tree, reference.predict(row[None, :])[0])
    except ValueError as error:
        return str(error)
    return f"scikit-learn's tree {'also says' if answer == ours else 'says'} {answer}."


predict(current())
