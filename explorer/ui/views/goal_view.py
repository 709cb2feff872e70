"""The controls for a rare class: which it is, what mistakes cost, and the threshold."""

from functools import partial

import streamlit as st

from explorer.analysis.prepared import PreparedTable
from explorer.analysis.scoring.decision import vote_threshold
from explorer.analysis.scoring.folds import Fold, suggested_thresholds, threshold_stops
from explorer.text import scores as score_words
from explorer.text.escape import for_html
from explorer.text.phrases import percent
from explorer.ui.state import goals, link
from explorer.ui.state.context import Context
from explorer.ui.views import live
from explorer.ui.widgets import components, controls, messages
from explorer.ui.widgets.controls import bound

_WEIGHINGS = {"equal": "all count alike", "balanced": "balance the classes", "costs": "have costs"}
_SUGGESTED = {"cost": "lowest cost", "balanced_accuracy": "most balanced", "f1": "best F1"}


def show(context: Context, folds: tuple[Fold, ...] | str) -> None:
    goal, names = context.goal, goals.class_names(context.prepared)
    with st.container(key="goal", horizontal=True, vertical_alignment="bottom"):
        options = controls.listing(controls.titled(names))
        label, current = "Class that matters", names[goal.positive]
        bound(st.selectbox, "positive", label, current, goals.put_positive, width=135, **options)
        bound(
            st.selectbox,
            "class_weight",
            "Mistakes",
            goal.weighing,
            goals.put_weighing,
            width=175,
            help="Balance or costs regrow the tree with more weight on some classes. "
            "scikit-learn gets the same class_weight.",
            **controls.listing(_WEIGHINGS),
        )
        if goal.weighing == "costs":
            _cost("miss_cost", "A miss", goal.miss_cost)
            _cost("alarm_cost", "False alarm" if len(names) == 2 else "Any other", goal.alarm_cost)
        stops = threshold_stops(context.prepared, goal.positive)
        _threshold(context, stops)
        if not isinstance(folds, str):
            for measure, stop in suggested_thresholds(folds, goal, stops).items():
                st.button(
                    f"{percent(stop)}: {_SUGGESTED[measure]}",
                    f"suggested_{measure}",
                    "Found by cross-validation on the training rows, never on the test rows.",
                    on_click=link.put,
                    args=("threshold", stop),
                )
    rule = score_words.how_leaves_answer(context.fit.tree, goal)
    components.html("goal_rule", f'<div class="legend key">{for_html(rule)}</div>')


def reminder(prepared: PreparedTable) -> None:
    """For the sidebar, since these change the tree on every page."""
    goal = goals.goal(prepared)
    parts = [{"equal": "", "balanced": "balanced classes", "costs": "costs"}[goal.weighing]]
    parts += [f"threshold {percent(goal.threshold)}"] if goal.threshold else []
    if any(parts):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            messages.caption(f"Set on Score: {', '.join(filter(None, parts))}.")
            st.button(
                "Reset", "reset_goal", on_click=goals.put_weighing, args=["equal"], type="tertiary"
            )


def _cost(name: str, label: str, current: float) -> None:
    low, high = goals.COSTS
    options: dict = {"min_value": low, "max_value": high, "step": 1.0, "format": "%g", "width": 80}
    bound(st.number_input, name, label, current, partial(goals.put_cost, name), **options)


def _threshold(context: Context, stops: list[float]) -> None:
    rate = context.goal.threshold or vote_threshold(context.fit.tree, context.goal.positive)
    nearest = min(stops, key=lambda stop: abs(stop - rate))
    bound(
        st.slider,
        "threshold",
        "Threshold",
        nearest,
        lambda chosen: link.put("threshold", round(chosen, 3)),
        min_value=stops[0],
        max_value=stops[-1],
        step=stops[0],
        format="percent",
        help="Lower it to find more of the class that matters, at the price of more false alarms.",
    )
    live.follow(context, "threshold", stops, nearest)
