"""Is our tree the same as scikit-learn's?"""

from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.analysis.prepared import Fit
from explorer.compare.differences import Cause, Verdict, judge
from explorer.compare.reference import Reference
from explorer.draw import panels
from explorer.draw.charts import quality
from explorer.draw.regions.plane import Plane
from explorer.text import verdict as verdict_words
from explorer.text.phrases import counted
from explorer.ui.state import fits
from explorer.ui.state.context import Context, current, select
from explorer.ui.state.fits import WORKING
from explorer.ui.views import downloads, regions_view, tree_view
from explorer.ui.widgets import components, controls, messages

TITLES = {"ours": "Our tree", "sklearn": "scikit-learn"}
MOST_MARKED, MOST_LISTED = 200, 10


def compare(context: Context) -> None:
    ours, reference = context.fit, fits.request_reference(context)
    theirs = reference.fit if isinstance(reference, Reference) else reference or WORKING
    verdict = context.memo(judge, ours, theirs) if isinstance(theirs, Fit) else None
    sides: dict[str, Fit | str] = {"ours": ours, "sklearn": theirs}
    grown = [fit for fit in sides.values() if isinstance(fit, Fit)]
    with st.container(key="question", horizontal=True, vertical_alignment="center"):
        st.markdown("**Is our tree the same as scikit-learn's?**", width="stretch")
        chosen = controls.tabs("tree", TITLES if context.projector else {"both": "Both"} | TITLES)
    with st.container(key="verdict"):
        announce(verdict, theirs)
    if chosen in sides:
        sides = {chosen: sides[chosen]}
    plane = regions_view.plane(context, ours, context.selected(ours))
    for (name, fit), room in zip(sides.items(), arrange(context, len(sides)), strict=True):
        side(context, name, fit, plane, verdict, room)
    remark = verdict_words.encoding_text(ours.prepared, ours.settings)
    regions_view.footer(context, plane, grown, remark=remark)
    details(context, sides, verdict)


def announce(verdict: Verdict | None, theirs: Fit | str) -> None:
    if verdict is None:
        st.info(
            messages.led(str(theirs), "No verdict yet." if theirs is WORKING else "No verdict.")
        )
        return
    title, sentence = verdict_words.headline(verdict)
    only_ties = all(difference.cause is Cause.TIE for difference in verdict.differences)
    (st.success if only_ties else st.info)(messages.led(sentence, title))


class Room(NamedTuple):
    """Where one side's tree and regions go."""

    tree: DeltaGenerator
    frame: tree_view.Frame
    regions: DeltaGenerator
    regions_height: str


def arrange(context: Context, n_sides: int) -> list[Room]:
    if context.projector:
        left, right = st.columns([62, 38], gap=16)
        return [Room(left, tree_view.PROJECTED, right, tree_view.PROJECTED.beside)]
    frame, height = tree_view.SHORT, components.HALF_SCREEN
    if n_sides == 1:
        frame, height = tree_view.WIDE, tree_view.BESIDE_TALL
    return [Room(column, frame, column, height) for column in st.columns(n_sides, gap=24)]


def side(
    context: Context, name: str, fit: Fit | str, plane: Plane, verdict: Verdict | None, room: Room
) -> None:
    if isinstance(fit, str):
        with room.tree:
            st.html(panels.heading(TITLES[name]))
            tree_view.absent(f"{name}_tree", room.frame, fit)
        with room.regions:
            components.chart(f"{name}_regions", None, "No regions", room.regions_height)
        return
    differences = verdict.differences[:MOST_MARKED] if verdict else []
    marked = [each.ours if name == "ours" else each.theirs for each in differences]
    node = context.selected(fit)
    with room.tree:
        st.html(panels.heading(TITLES[name], fit, timed=True))
        tree_view.show(context, f"{name}_tree", fit, node, room.frame, marked=marked)
    with room.regions:
        regions_view.show(context, f"{name}_regions", fit, plane, node, room.regions_height)


def details(context: Context, sides: dict[str, Fit | str], verdict: Verdict | None) -> None:
    errors = "Residuals" if context.prepared.regression else "Confusion matrix"
    titles = {
        "errors": errors,
        "importances": "Feature importances",
        "differences": "Where the trees differ",
        "download": "Download",
    }
    chosen = controls.on_demand("details", titles)
    if chosen == "differences":
        list_differences(verdict)
    elif chosen:
        fill = {"errors": show_errors, "importances": show_importances}.get(chosen, show_downloads)
        for column, (name, fit) in zip(st.columns(len(sides), gap=24), sides.items(), strict=True):
            with column:
                st.markdown(f"**{TITLES[name]}**")
                fill(context, name, fit if isinstance(fit, Fit) else None)


def show_errors(context: Context, name: str, fit: Fit | None) -> None:
    prepared = context.prepared
    rows, which = (prepared.test, "test") if len(prepared.test) else (prepared.train, "training")
    figure = None
    if fit and prepared.regression:
        figure = quality.residuals_figure(fit, rows, context.palette)
    elif fit:
        figure = quality.confusion_figure(fit, rows)
    components.chart(f"{name}_errors", figure, "Errors")
    st.caption(f"On {counted(len(rows), f'{which} row')}.")


def show_importances(context: Context, name: str, fit: Fit | None) -> None:
    figure = quality.importances_figure(fit) if fit else None
    components.chart(f"{name}_importances", figure, "Feature importances")


def show_downloads(context: Context, name: str, fit: Fit | None) -> None:
    if fit:
        downloads.of_tree(fit, context.table.reading.formats, context.palette, name == "ours")
    else:
        st.empty()


def list_differences(verdict: Verdict | None) -> None:
    differences = verdict.differences if verdict else []
    for position, difference in enumerate(differences[:MOST_LISTED]):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.button(
                "Show", f"difference_{position}", on_click=select, args=[difference.ours.path]
            )
            messages.say(verdict_words.explanation(difference))
    if len(differences) > MOST_LISTED:
        st.caption(f"And {len(differences) - MOST_LISTED:,} more, further down.")
    if not differences:
        st.caption("Nowhere." if verdict else "There is no second tree to compare with.")


compare(current())
