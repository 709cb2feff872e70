"""Why this answer?"""

import numpy as np
import streamlit as st

from explorer.analysis.prepared import Fit
from explorer.analysis.rules import rule_of
from explorer.analysis.what_if import leaf_of, rows_worst_first, smallest_changes
from explorer.cart.tree import Node
from explorer.compare.reference import Reference
from explorer.draw import panels
from explorer.draw.regions import regions
from explorer.text import narration, words
from explorer.ui.state import fits, link
from explorer.ui.state.context import Context, current
from explorer.ui.state.fits import WORKING
from explorer.ui.views import new_rows_view, regions_view, tree_view
from explorer.ui.widgets import components, controls, messages, value_input
from explorer.ui.widgets.layout import halves

MOST_LISTED, MOST_INPUTS = 150, 24


def predict(context: Context) -> None:
    fit = context.fit
    prepared = fit.prepared
    worst = context.memo(listed_rows, fit)
    position = link.get("row", prepared.position_of, worst[0])
    row, typed = prepared.sample.X[position].copy(), value_input.read("set.", prepared.features)
    row[list(typed)] = list(typed.values())
    leaf = leaf_of(fit, row)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        row_picker(fit, worst, position, bool(typed))
        inputs(fit, row, position)
    left, right = halves()
    with left:
        st.html(panels.heading(f"The tree says {words.answer(fit.tree, leaf.value)}"))
        tree_view.show(context, "predict_tree", fit, leaf, tree_view.TALL, on_pick=None)
        messages.say(narration.reason(leaf, row))
        if not prepared.regression:
            st.html(panels.shares(leaf))
    with right:
        truth = "" if typed else words.answer(fit.tree, prepared.sample.y[position])
        st.html(panels.heading((truth and f"The true answer is {truth}") or "A row of your own"))
        plane = regions_view.plane(context, fit, through=row)
        figure = regions_view.figure(context, fit, plane, leaf)
        figure = regions.with_row(figure, plane, row, leaf.value)
        components.chart("predict_regions", figure, "This row", "max(360px, 47vh)")
        regions_view.footer(context, plane, [fit], movable=False)
        messages.say(second_opinion(context, leaf, row))
        changes = [narration.what_if(change, row) for change in smallest_changes(fit, row)[:2]]
        messages.say(" ".join(changes) or "No change to just one feature alters it.", "What if?")
    new_rows_view.show(fit, context.table.reading)


def listed_rows(fit: Fit) -> list[int]:
    """The worst rows, then an even selection of the others."""
    worst, rest = np.split(rows_worst_first(fit), [MOST_LISTED])
    return [*worst.tolist(), *rest[:: 1 + len(rest) // MOST_LISTED].tolist()]


def row_picker(fit: Fit, worst: list[int], position: int, edited: bool) -> None:
    prepared, numbers = fit.prepared, fit.prepared.row_numbers

    def title(at: int) -> str:
        truth, said = (words.answer(fit.tree, y[at]) for y in (prepared.sample.y, fit.predicted))
        outcome = truth if truth == said else f"{truth}, predicted {said}"
        return f"Row {prepared.row_numbers[at]} ({'test' if is_test[at] else 'train'}): {outcome}"

    def choose(at: int | None) -> None:
        link.forget("set.")
        if at is not None:
            link.put("row", numbers[at])

    listed = list(dict.fromkeys([*worst, position]))
    is_test = dict(zip(listed, np.isin(listed, prepared.test).tolist(), strict=True))
    titles = {at: title(at) for at in listed}
    controls.bound(
        st.selectbox,
        "row",
        "Pick a row, worst answers first",
        None if edited else position,
        choose,
        **controls.listing(titles),
        index=None,
        placeholder="Your own values",
        width=330,
    )


def inputs(fit: Fit, row: np.ndarray, position: int) -> None:
    """First the features on the picked row's path, which keep their places while the user types."""
    features, used = fit.prepared.features, fit.tree.features_used()
    picked = leaf_of(fit, fit.prepared.sample.X[position])
    pinned = {"row": fit.prepared.row_numbers[position]}  # or another tree would pick another row
    ranked = list(dict.fromkeys([*rule_of(picked), *used, *range(len(features))]))
    in_view = 4 if len(features) <= 4 else 3
    for index in sorted(ranked[:in_view]):
        value_input.show("set.", index, features[index], row[index], pinned)
    if rest := ranked[in_view : max(MOST_INPUTS, len(used))]:
        menu = st.popover("Others", key="other_values", on_change="rerun")
        if menu.open:
            with menu.container(horizontal=True, width=520):
                for index in rest:
                    value_input.show("set.", index, features[index], row[index], pinned)


def second_opinion(context: Context, leaf: Node, row: np.ndarray) -> str:
    reference = fits.request_reference(context)
    if not isinstance(reference, Reference):
        return reference or WORKING
    try:
        answer = words.answer(leaf.tree, reference.predict(row[None, :])[0])
    except ValueError as error:
        return str(error)
    agrees = answer == words.answer(leaf.tree, leaf.value)
    return f"scikit-learn's tree {'also says' if agrees else 'says'} {answer}."


predict(current())
