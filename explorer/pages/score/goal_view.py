"""The controls for a rare class: which it is, what mistakes cost, and the threshold."""

from explorer.analysis.scoring.decision import usual_goal, vote_threshold
from explorer.analysis.scoring.folds import Fold, suggested_thresholds, threshold_stops
from explorer.choices import COSTS
from explorer.pages import parts
from explorer.pages.parts import Parts, button, caption, row
from explorer.text import scores as score_words
from explorer.text.phrases import percent
from explorer.visit.context import Context
from explorer.visit.problem import class_names

_WEIGHINGS = {"equal": "all count alike", "balanced": "balance the classes", "costs": "have costs"}
_SUGGESTED = {"cost": "lowest cost", "balanced_accuracy": "most balanced", "f1": "best F1"}


def show(context: Context, folds: tuple[Fold, ...] | str) -> Parts:
    goal, names = context.goal, class_names(context.prepared)
    usual = names[usual_goal(context.prepared).positive]
    stops = threshold_stops(context.prepared, goal.positive)
    suggested = {} if isinstance(folds, str) else suggested_thresholds(folds, goal, stops)
    other_mistake = "False alarm" if len(names) == 2 else "Any other"
    costs = [
        _cost("miss_cost", "A miss", goal.miss_cost),
        _cost("alarm_cost", other_mistake, goal.alarm_cost),
    ]
    controls = row(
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
        costs if goal.weighing == "costs" else None,
        _threshold(context, stops),
        [
            button(
                f"suggested_{measure}",
                f"{percent(stop)}: {_SUGGESTED[measure]}",
                {"threshold": stop},
                help="Found by cross-validation on the training rows, never on the test rows.",
            )
            for measure, stop in suggested.items()
        ],
        key="goal",
        vertical_alignment="bottom",
    )
    return controls, caption(score_words.how_leaves_answer(context.fit.tree, goal), "goal_rule")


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
