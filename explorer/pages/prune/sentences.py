"""How many leaves, and why, in words."""

from dataclasses import replace

from explorer.analysis.prepared import Fit
from explorer.analysis.scoring.decision import Goal
from explorer.analysis.scoring.measures import R2, score_tree
from explorer.analysis.scoring.validation import Curve, Sizes
from explorer.text.phrases import counted, leaves, number
from explorer.text.scores import TITLES, measure_text

HOW = {
    "alpha": "Cost-complexity pruning puts a price on each leaf, α (ccp_alpha). As it rises, the "
    "weakest splits go first.",
    "depth": "Stopping early (pre-pruning) lets no chain of questions grow past max_depth.",
    "reduced_error": "Reduced-error pruning cuts each split that does not help on rows set aside.",
}


def setting_text(sizes: Sizes, value: float) -> str:
    return f"{'α' if sizes.limit == 'ccp_alpha' else 'max_depth'} = {number(value, 3)}"


def advice(sizes: Sizes, curve: Curve, is_in_use: bool) -> tuple[str, str]:
    """A sentence, and its lead."""
    best, simplest = (int(sizes.n_leaves[at]) for at in (curve.best, curve.simplest_good))
    top, good = (
        measure_text(curve.measure, curve.mean[at]) for at in (curve.best, curve.simplest_good)
    )
    name = TITLES[curve.measure]
    lead = f"{'Keep your' if is_in_use else 'Try'} {leaves(simplest)}."
    if simplest == 1:
        rare = " If one class is rare, choose by AUC." * (curve.measure == "accuracy")
        return f"On unseen rows, no tree clearly beats guessing ({name} {good}).{rare}", lead
    if best == simplest:
        return f"That size has the best {name} on unseen rows, {top}.", lead
    return (
        f"Its {name} on unseen rows, {good}, is within chance of the best, {top} with "
        f"{leaves(best)}.",
        lead,
    )


def reduced_error(whole: Fit, pruned: Fit, goal: Goal) -> str:
    """`whole` is the tree before pruning, grown on the same rows."""
    prepared = pruned.prepared
    goal = replace(goal, threshold=None)  # pruning comes before it
    held = prepared.sample.take(prepared.validation)
    measure = R2 if prepared.regression else goal.measure
    before, after = (
        measure_text(measure, score_tree(fit.tree, held, measure, goal)) for fit in (whole, pruned)
    )
    return (
        f"A tree is grown with no depth limit, without {counted(len(held.y), 'training row')}. "
        f"Pruning on those keeps {pruned.tree.n_leaves:,} of {leaves(whole.tree.n_leaves)}, and "
        f"the {TITLES[measure]} on those rows goes from {before} to {after}."
    )
