"""A pinned tree beside the current one."""

from dataclasses import dataclass

import streamlit as st

from explorer.analysis.scoring.pinned import Record, record_of
from explorer.draw import panels, score_tables
from explorer.text import scores as score_words
from explorer.text.phrases import listed, shorten
from explorer.ui.state import link
from explorer.ui.state.context import Context
from explorer.ui.state.session import LinkValues, session
from explorer.ui.views import tree_view
from explorer.ui.widgets import components, messages
from explorer.ui.widgets.layout import halves

_OF_THE_VIEW = {
    *("view", "node", "sort", "projector", "tree", "file", "sklearn_node", "tour", "regions"),
    *("x", "y", "at", "feature", "step", "leaves", "prune_by", "trees", "max_features", "member"),
    *("row", "set", "column"),
}
_BY_HAND = {"pruned", "split", "finish", "by_hand"}


@dataclass(frozen=True, eq=False)
class Pin:
    record: Record
    picture: tree_view.Picture
    heading: str
    link: LinkValues


def button(context: Context) -> None:
    label = "Pin this one instead" if session().pin else "Pin this tree"
    if st.button(label, key="pin", help="Keep it, change anything, and see the two side by side."):
        session().pin = Pin(
            _record(context),
            tree_view.still(context, context.fit, tree_view.SHORT),
            panels.heading("Pinned", context.fit),
            dict(session().link.values),
        )
        link.put("view", "pinned")
        st.rerun()


def show(context: Context) -> None:
    pin, fit = session().pin, context.fit
    if pin is None:
        messages.say("Pin this tree, then change anything. The two will stand here side by side.")
        return
    now = _record(context)
    if mismatch := pin.record.mismatch(now):
        messages.warn(score_words.why_not_comparable(mismatch, pin.record, now))
    left, right = halves()
    with left:
        components.html("pinned_heading", pin.heading)
        tree_view.show(
            context, "pinned_tree", fit, None, on_pick=None, picture=pin.picture, hint=""
        )
    with right:
        components.html("current_heading", panels.heading("Now", fit))
        tree_view.show(context, "current_tree", fit, context.selected(fit))
    table = score_tables.side_by_side(pin.record, now)
    components.html("pinned_scores", f'<div class="panel whole">{table}</div>')
    messages.say_live("pinned_changes", _changes(pin.link, session().link.values))


def _record(context: Context) -> Record:
    return context.memo(record_of, context.fit, context.goal, link.table_key())


def _changes(then: LinkValues, now: LinkValues) -> str:
    def value(values: LinkValues, name: str) -> str:
        return shorten(", ".join(values.get(name, ["default"])), 30)

    kinds = {name: name.split(".")[0] for name in then | now if then.get(name) != now.get(name)}
    names = [name for name, kind in kinds.items() if kind not in _OF_THE_VIEW | _BY_HAND]
    changes = [f"{shorten(name)} from {value(then, name)} to {value(now, name)}" for name in names]
    if _BY_HAND.intersection(kinds.values()):
        changes.append("what was built or pruned by hand")
    return f"Changed: {listed(changes)}." if changes else "Now change a setting, on any page."
