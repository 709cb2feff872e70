"""The trees that Prune offers, their cross-validated scores, and making one the current tree."""

from dataclasses import replace

from explorer.analysis.scoring import validation
from explorer.analysis.scoring.folds import FOLDS
from explorer.analysis.scoring.validation import Curve, Limit, Sizes, unpruned
from explorer.choices import Changes
from explorer.visit.context import Context
from explorer.visit.edits import USE_THE_ALGORITHMS
from explorer.visit.visit import Visit
from explorer.work import costs

FEWEST_ROWS = 2 * FOLDS
NO_LIMITS: Changes = {
    "max_depth": "none",
    **dict.fromkeys(["max_leaf_nodes", "ccp_alpha", "pruning_confidence", "reduced_error"]),
}


def can_cross_validate(context: Context) -> bool:
    return len(context.prepared.train) >= FEWEST_ROWS


def sizes(context: Context, limit: Limit) -> Sizes:
    deepest = validation.DEEPEST if limit == "max_depth" else None
    whole = context.grow(context.prepared, replace(unpruned(context.settings), max_depth=deepest))
    job = validation.sizes_of, whole, limit
    return context.work(*job, doing="Finding the weakest splits…", needs=costs.of_a_fit(whole))


def curve(context: Context, offered: Sizes, measure: str) -> Curve:
    job = validation.cross_validate, offered, measure, context.goal
    needs = costs.growing(context.prepared, offered.whole.settings) + costs.of_a_fit(offered.whole)
    return context.work(*job, doing="Cross-validating…", needs=needs)


def using(name: str, value: float) -> Changes:
    """This way of limiting the size and no other, as that is the tree that was scored."""
    return {**NO_LIMITS, **USE_THE_ALGORITHMS, "leaves": None, name: value}


def use_suggestion(visit: Visit) -> None:
    """The simplest tree that cross-validates about as well as the best."""
    context = visit.context()
    offered = sizes(context, "ccp_alpha")
    step = curve(context, offered, context.goal.measure).simplest_good
    visit.change(using("ccp_alpha", offered.values[step]))
