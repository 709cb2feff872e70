"""The folds of the current tree: grown at once on a small table, after the page on a large one."""

from explorer.analysis.scoring.folds import Fold, grow_folds
from explorer.analysis.scoring.validation import FOLDS
from explorer.compare.cost import estimate
from explorer.text import edits
from explorer.ui.compute import fits, jobs
from explorer.ui.state.context import Context


def request_folds(context: Context) -> tuple[Fold, ...] | str:
    """Or why there are none."""
    if context.fit.by_hand:
        return (
            f"{edits.summary(context.fit)} Cross-validation regrows a tree on other rows and "
            "cannot repeat your choices, so only the test rows can score it."
        )
    if len(context.prepared.train) < 2 * FOLDS:
        return "There are too few training rows to cross-validate."
    job = (grow_folds, context.prepared, context.settings)
    if context.cache.holds(*job) or estimate(*job[1:]).seconds <= fits.QUICK_FOR_SKLEARN:
        return jobs.with_status("Cross-validating…", context.cache, *job)
    return jobs.after_the_page(context.cache, *job) or "Cross-validating…"
