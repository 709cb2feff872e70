"""The class that matters, the weights and the threshold, read from the link."""

from explorer.analysis.prepared import PreparedTable
from explorer.analysis.scoring.decision import WEIGHINGS, Goal, usual_goal
from explorer.ui.state import link

COSTS, THRESHOLDS = (1e-3, 1e6), (0.001, 0.999)


def goal(prepared: PreparedTable) -> Goal:
    usual = usual_goal(prepared)
    if prepared.regression:
        return usual
    return Goal(
        link.get("positive", class_names(prepared).index, usual.positive),
        link.get("class_weight", link.one_of(WEIGHINGS), usual.weighing),
        link.get("miss_cost", link.between(*COSTS), usual.miss_cost),
        link.get("alarm_cost", link.between(*COSTS), usual.alarm_cost),
        link.get("threshold", link.between(*THRESHOLDS), None),
    )


def class_names(prepared: PreparedTable) -> list[str]:
    assert prepared.sample.classes is not None
    return [str(label) for label in prepared.sample.classes.tolist()]


def put_positive(name: str) -> None:
    link.put("positive", name)
    link.put("threshold", None)  # it was a rate of another class


def put_weighing(weighing: str) -> None:
    link.put("class_weight", None if weighing == "equal" else weighing)
    link.put("threshold", None)  # or it would overrule the weights


def put_cost(name: str, cost: float) -> None:
    link.put(name, cost)
    link.put("threshold", None)
