"""From the sidebar's choices to trees: which are grown now, cut from another, or left for later."""

from dataclasses import replace

from explorer.analysis.prepared import Fit, PreparedTable, fit_tree
from explorer.analysis.scoring.decision import decided
from explorer.analysis.scoring.validation import DEEPEST
from explorer.cart.engine.compiling.background import is_compiling
from explorer.cart.learn import Settings
from explorer.compare.cost import estimate
from explorer.compare.reference import Reference, reference_or_reason
from explorer.data.dataset import Task, make_dataset
from explorer.draw.palette import Palette
from explorer.ui.compute import jobs
from explorer.ui.compute.cache import Cache
from explorer.ui.hosting import admission
from explorer.ui.state import edits, goals, link
from explorer.ui.state.choices import Choices, Problem
from explorer.ui.state.context import Context
from explorer.ui.state.sources import Table

# In seconds. Up to this, scikit-learn is so quick that the page may as well wait for it.
QUICK_FOR_SKLEARN = 0.15
# It cannot be interrupted, so beyond this it starts only on a click.
LONG_FOR_SKLEARN = 5
WORKING = "scikit-learn is still working…"


def prepare(chosen: Choices) -> tuple[PreparedTable, list[str]]:
    """With what was decided about the rows. ValueError says why no tree is possible."""
    return jobs.with_status("Preparing…", chosen.cache, _prepare, chosen.table, chosen.problem)


def make_context(chosen: Choices, projector: bool) -> Context:
    prepared, notes = prepare(chosen)
    goal = goals.goal(prepared)
    if (classes := prepared.sample.classes) is not None:
        weighted = replace(chosen.settings, class_weight=goal.class_weight(classes))
        chosen = replace(chosen, settings=weighted)
    fit = _current_tree(chosen.cache, prepared, chosen.settings)
    return Context(
        **vars(chosen),
        prepared=prepared,
        notes=notes,
        goal=goal,
        fit=fit if goal.threshold is None else chosen.cache.get(decided, fit, goal),
        palette=chosen.cache.get(_palette, prepared),
        projector=projector,
    )


def grow(cache: Cache, prepared: PreparedTable, settings: Settings) -> Fit:
    message = "Growing the tree…"
    if is_compiling():
        message = "Compiling the learner for this computer. This takes up to a minute, once."
    return jobs.with_status(message, cache, fit_tree, prepared, settings)


def timed(cache: Cache, prepared: PreparedTable, settings: Settings) -> Fit:
    """The tree on show may be a cut of a deeper one, so this grows it for the timing."""
    fit = grow(cache, prepared, settings)
    if fit.seconds or is_compiling() or not _is_small(prepared, settings):
        return fit
    return cache.get(_timed_at_last, prepared, settings)


def _timed_at_last(prepared: PreparedTable, settings: Settings) -> Fit:
    """A tree that was grown while the compiler ran has no time to show."""
    return fit_tree(prepared, settings)


def request_reference(context: Context) -> Reference | str | None:
    """scikit-learn's tree, or why it has none. A slow one is None, and comes with the next run."""
    prepared, settings, cache = context.prepared, context.settings, context.cache
    job, cost = (reference_or_reason, prepared, settings), estimate(prepared, settings)
    if (_is_small(prepared, settings) and cost.peak_bytes <= admission.LIGHT) or cache.holds(*job):
        reference = cache.get(*job)
        if isinstance(reference, str) or context.goal.threshold is None:
            return reference
        return cache.get(decided, reference, context.goal)
    if not _is_small(prepared, settings) and (deep := _deepened(settings)):
        jobs.after_the_page(cache, fit_tree, prepared, deep)  # for the depth slider's next move
    if awaits_a_click(context):
        return "scikit-learn would take a while on this table, so it starts only if you ask."
    refusal = jobs.after_the_page(cache, *job, needs=cost.peak_bytes)
    return refusal and f"scikit-learn has not grown its tree. {refusal}"


def awaits_a_click(context: Context) -> bool:
    """Whether scikit-learn's tree is too slow to grow unless `ask_for_reference` is called."""
    return (
        estimate(context.prepared, context.settings).seconds > LONG_FOR_SKLEARN
        and link.table_work().long_reference != (context.problem, context.settings)
        and not context.cache.holds(reference_or_reason, context.prepared, context.settings)
    )


def ask_for_reference(problem: Problem, settings: Settings) -> None:
    link.table_work().long_reference = (problem, settings)


def _current_tree(cache: Cache, prepared: PreparedTable, settings: Settings) -> Fit:
    make = edits.hand_built if edits.is_built_by_hand() else _grown_or_cut
    return edits.pruned_by_clicks(cache, make(cache, prepared, settings))


def _grown_or_cut(cache: Cache, prepared: PreparedTable, settings: Settings) -> Fit:
    """On a large table, cutting a deeper tree that is at hand is quicker than growing again."""
    deep = _deepened(settings)
    if (
        deep
        and cache.holds(fit_tree, prepared, deep)
        and not cache.holds(fit_tree, prepared, settings)
        and not _is_small(prepared, settings)
    ):
        return cache.get(Fit.cut_to_depth, grow(cache, prepared, deep), settings.max_depth)
    return grow(cache, prepared, settings)


def _deepened(settings: Settings) -> Settings | None:
    """The settings of a deeper tree whose first levels are this tree.

    None if the tree is pruned, because what pruning keeps depends on the levels below.
    """
    if settings.is_pruned or not settings.max_depth or settings.max_depth > DEEPEST:
        return None
    return replace(settings, max_depth=DEEPEST)


def _is_small(prepared: PreparedTable, settings: Settings) -> bool:
    return estimate(prepared, settings).seconds <= QUICK_FOR_SKLEARN


def _palette(prepared: PreparedTable) -> Palette:
    return Palette.spanning(prepared.training.y if prepared.regression else None)


def _prepare(table: Table, problem: Problem) -> tuple[PreparedTable, list[str]]:
    task: Task = "regression" if problem.regression else "classification"
    rows = make_dataset(
        table.frame, problem.recipe, problem.features, task, problem.test_share, problem.seed
    )
    prepared = PreparedTable.of(rows.X, rows.y, problem.regression, rows.train, rows.test)
    return replace(prepared, made_from=problem.recipe), rows.notes
