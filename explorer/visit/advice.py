"""The one click that helps a tree. It is offered only if cross-validation says that it does."""

from dataclasses import replace

import numpy as np

from explorer.analysis.prepared import Fit, PreparedTable, fit_tree
from explorer.analysis.scoring import validation
from explorer.analysis.scoring.decision import Goal, decided
from explorer.analysis.scoring.folds import each_fold, has_folds
from explorer.analysis.scoring.measures import measure_for, score_tree
from explorer.analysis.scoring.standing import Remedy
from explorer.analysis.scoring.validation import unpruned
from explorer.cart.grow import Pause
from explorer.cart.learn import Settings
from explorer.choices import Changes
from explorer.compare.cost import estimate
from explorer.visit import pruning
from explorer.visit.context import Context, is_small
from explorer.work import costs, jobs

LEVELS_DEEPER = 2
MOST_SECONDS = 5  # for one of scikit-learn's trees. Beyond it, trying takes too long to do unasked


def tested(context: Context, remedy: Remedy) -> Changes | None:
    prepared, settings = context.prepared, context.settings
    largest = unpruned(settings) if remedy is Remedy.PRUNE else settings
    is_too_long = estimate(prepared, largest).seconds > MOST_SECONDS
    if context.fit.by_hand or context.choices["kept"] or is_too_long or not has_folds(prepared):
        return None
    changes = jobs.slow_result(
        context.source.cache,
        _tested,
        context.prepared,
        context.fit,
        context.goal,
        remedy,
        meanwhile="",
        needs=2 * costs.growing(prepared, largest),
        is_quick=is_small(prepared, largest),
    )
    return None if isinstance(changes, str) else changes


def _tested(
    prepared: PreparedTable, fit: Fit, goal: Goal, remedy: Remedy, pause: Pause | None = None
) -> Changes | None:
    measure, settings = measure_for(prepared, goal), fit.settings

    def score(settings: Settings, goal: Goal) -> float:
        folds = each_fold(prepared, settings, pause)
        return float(np.mean([score_tree(tree, held, measure, goal) for tree, held in folds]))

    to_beat = score(settings, goal) + 1e-9
    if remedy is Remedy.PRUNE:
        sizes = validation.sizes_of(fit_tree(prepared, unpruned(settings), pause), "ccp_alpha")
        curve = validation.cross_validate(sizes, measure, goal, pause=pause)
        for step in (curve.simplest_good, curve.best):
            if sizes.n_leaves[step] < fit.tree.n_leaves and curve.mean[step] > to_beat:
                return pruning.using("ccp_alpha", sizes.values[step].item())
        return None
    changes: Changes = {"threshold": None}
    if remedy is Remedy.BALANCE:
        changes, settings = {"class_weight": "balanced"}, replace(settings, class_weight="balanced")
    elif remedy is Remedy.DEEPEN:
        if fit.tree.depth != settings.max_depth:
            return None
        settings = replace(settings, max_depth=fit.tree.depth + LEVELS_DEEPER)
        changes = {"max_depth": settings.max_depth}
    else:
        goal = replace(goal, threshold=None)
    if score(settings, goal) <= to_beat:
        return None
    other = decided(fit_tree(prepared, settings, pause), goal)
    return None if np.array_equal(other.predicted, fit.predicted) else changes
