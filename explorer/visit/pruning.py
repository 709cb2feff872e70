"""The trees that Prune offers, their cross-validated scores, and making one the current tree."""

from dataclasses import replace

from explorer.analysis.scoring import validation
from explorer.analysis.scoring.validation import Curve, Limit, Sizes, unpruned
from explorer.choices import Changes
from explorer.visit.context import Context
from explorer.visit.edits import USE_THE_ALGORITHMS
from explorer.work import costs

NO_LIMITS: Changes = {
    "max_depth": "none",
    **dict.fromkeys(["max_leaf_nodes", "ccp_alpha", "pruning_confidence", "reduced_error"]),
}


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
