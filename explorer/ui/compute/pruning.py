"""The trees that Prune offers, their cross-validated scores, and making one the current tree."""

from dataclasses import replace

from explorer.analysis.scoring import validation
from explorer.analysis.scoring.validation import Curve, Limit, Sizes, unpruned
from explorer.ui.compute import costs, fits, jobs
from explorer.ui.state import choices, edits, link
from explorer.ui.state.context import Context

FEWEST_ROWS = 2 * validation.FOLDS
_SIZE_LIMITS = ("max_leaf_nodes", "ccp_alpha", "pruning_confidence", "reduced_error")


def can_cross_validate(context: Context) -> bool:
    return len(context.prepared.train) >= FEWEST_ROWS


def sizes(context: Context, limit: Limit) -> Sizes:
    deepest = validation.DEEPEST if limit == "max_depth" else None
    settings = replace(unpruned(context.settings), max_depth=deepest)
    whole = fits.grow(context.cache, context.prepared, settings)
    message = "Finding the weakest splits…"
    return jobs.with_status(message, context.cache, validation.sizes_of, whole, limit)


def curve(context: Context, offered: Sizes, measure: str) -> Curve:
    job = (validation.cross_validate, offered, measure, context.goal)
    needs = costs.growing(context.prepared, offered.whole.settings) + costs.usual([offered.whole])
    return jobs.with_progress("Cross-validating…", context.cache, *job, needs=needs)


def use_suggestion(context: Context) -> None:
    """The simplest tree that cross-validates about as well as the best."""
    offered = sizes(context, "ccp_alpha")
    step = curve(context, offered, context.goal.measure).simplest_good
    use("ccp_alpha", offered.values[step])


def use(name: str, value: float) -> None:
    """This way of limiting the size and no other, as that is the tree that was scored."""
    for other in (*_SIZE_LIMITS, "leaves"):
        link.put(other, None)
    choices.put_depth(None)
    if value:
        link.put(name, value)
    edits.use_the_algorithms()
