"""The controls for a rare class: which it is, what mistakes cost, and the threshold."""

from dataclasses import replace

from explorer.analysis.scoring.decision import (
    GOAL_MEASURES,
    usual_goal,
    vote_threshold,
    with_threshold,
)
from explorer.analysis.scoring.folds import Fold, fold_scores, suggested_threshold, threshold_stops
from explorer.choices import COSTS
from explorer.pages import parts
from explorer.pages.parts import Parts, button, caption, row
from explorer.text import scores as score_words
from explorer.text.phrases import percent
from explorer.visit.context import Context
from explorer.visit.problem import class_names

_WEIGHINGS = {"equal": "all count alike", "balanced": "balance the classes", "costs": "have costs"}


def show(context: Context, folds: tuple[Fold, ...] | str) -> Parts:
    goal, names = context.goal, class_names(context.prepared)
    usual = names[usual_goal(context.prepared).positive]
    stops = threshold_stops(context.prepared, goal.positive)
    other_mistake = "False alarm" if len(names) == 2 else "Any other"
    costs = [
        _cost("miss_cost", "A miss", goal.miss_cost),
        _cost("alarm_cost", other_mistake, goal.alarm_cost),
    ]
    measures = {name: score_words.TITLES[name] for name in GOAL_MEASURES}
    controls = row(
        parts.select("measure", "Judge by", measures, goal.measure, width=175),
        parts.select(
            "positive",
            "Class that matters",
            parts.titled(names),
            names[goal.positive],
            lambda name: {"positive": None if name == usual else name},
            width=135,
        ),
        parts.select(
            "class_weight",
            "Mistakes",
            _WEIGHINGS,
            goal.weighing,
            width=175,
            help="Balance or costs regrow the tree with more weight on some classes. "
            "scikit-learn gets the same class_weight.",
        ),
        costs if goal.weighing == "costs" or goal.measure == "cost" else None,
        _threshold(context, stops),
        None if isinstance(folds, str) else _suggestion(context, folds, stops),
        key="goal",
        vertical_alignment="bottom",
    )
    return controls, caption(score_words.how_leaves_answer(context.fit.tree, goal), "goal_rule")


def _suggestion(context: Context, folds: tuple[Fold, ...], stops: list[float]) -> Parts:
    """Only if it changes an answer, and does better by cross-validation."""
    goal, tree = context.goal, context.fit.tree
    best = replace(goal, threshold=(stop := suggested_threshold(folds, goal, stops)))
    now, then = (fold_scores(folds, goal.measure, each).mean() for each in (goal, best))
    is_changed = with_threshold(tree, best).nodes["value"] != tree.nodes["value"]
    if then <= now + 1e-9 or not is_changed[~tree.is_inner].any():
        return None
    how = "Found by cross-validation on the training rows, never on the test rows."
    return button("suggested_threshold", f"Use {percent(stop)}", {"threshold": stop}, help=how)


def _cost(name: str, label: str, current: float) -> Parts:
    return parts.number(name, label, current, COSTS, step=1.0, format="%g", width=80)


def _threshold(context: Context, stops: list[float]) -> Parts:
    """The rate in force is always one of the stops."""
    rate = context.goal.threshold or vote_threshold(context.fit.tree, context.goal.positive)
    rate = context.goal.threshold or min(max(round(rate, 3), 0.001), 0.999)
    stops = sorted({*stops, rate})
    advice = "Lower it to find more of the class that matters, at the price of more false alarms."
    return parts.slider(
        "threshold", "Threshold", stops, rate, titles=list(map(percent, stops)), help=advice
    )
