"""scikit-learn's tree: grown at once, after the page, or only on a click."""

from explorer.analysis.prepared import fit_tree
from explorer.analysis.scoring.decision import decided
from explorer.compare.cost import estimate
from explorer.compare.reference import Reference, reference_or_reason
from explorer.visit.context import Context, deepened, is_small
from explorer.work import costs, jobs

# It cannot be interrupted, so beyond this many seconds it starts only on a click.
LONG_FOR_SKLEARN = 5
WORKING = "scikit-learn is still working…"
AWAITS_A_CLICK = "scikit-learn would take a while on this table, so it starts only if you ask."


def reference(context: Context) -> Reference | str:
    """Or why there is none."""
    prepared, settings, cache = context.prepared, context.settings, context.source.cache
    if prepared.is_given:
        return "scikit-learn has no tree to compare with one that was grown on other rows."
    job, cost = (reference_or_reason, prepared, settings), estimate(prepared, settings)
    is_quick = is_small(prepared, settings)
    if not is_quick and (deep := deepened(settings)):  # for the depth slider's next move
        needs = costs.growing(prepared, deep)
        jobs.slow_result(cache, fit_tree, prepared, deep, meanwhile="", needs=needs)
    is_wanted = cost.seconds <= LONG_FOR_SKLEARN or context.choices["waits_for_sklearn"]
    if not (is_wanted or cache.holds(*job)):
        return AWAITS_A_CLICK
    theirs = jobs.slow_result(
        cache, *job, meanwhile=WORKING, needs=cost.peak_bytes, is_quick=is_quick
    )
    if isinstance(theirs, str) or context.goal.threshold is None:
        return theirs
    return context.work(decided, theirs, context.goal)
