"""What the user has done to a tree, in words."""

from explorer.analysis.prepared import Fit
from explorer.text.phrases import counted


def summary(fit: Fit) -> str:
    """Empty for a tree that is all the algorithm's."""
    n_leaves = sum(fit.tree.at(path).is_leaf for path in fit.by_hand)
    n_splits = len(fit.by_hand) - n_leaves
    if fit.by_hand and fit.tree.root.is_leaf:
        return "This tree was left as one leaf, by hand."
    if n_splits and n_splits == fit.tree.is_inner.sum():
        return "This tree was built by hand."
    started = f"started by hand, with {counted(n_splits, 'split')}"
    pruned = f"pruned by clicks at {counted(n_leaves, 'node')}"
    if n_splits and n_leaves:
        return f"This tree was {started}, and {pruned}."
    return f"This tree was {started if n_splits else pruned}." if fit.by_hand else ""


def unmade(n_splits: int) -> str:
    return (
        f"These features and rows do not allow {n_splits:,} of your splits. The link keeps them "
        "all, and a split returns when it can be made."
    ) * bool(n_splits)
