"""How much would the tree change with other rows?"""

from dataclasses import replace

import numpy as np

from explorer.analysis.prepared import PreparedTable, fit_tree
from explorer.analysis.validation import Progress
from explorer.cart import prune
from explorer.cart.learn import Settings
from explorer.cart.tree import Tree

RESAMPLES, LEAVES_KEPT = 20, 100


def resampled_trees(prepared: PreparedTable, settings: Settings, progress: Progress) -> list[Tree]:
    """Trees grown on bootstrap resamples of the training rows, each cut to its first leaves."""
    random, trees = np.random.RandomState(0), []
    for done in range(RESAMPLES):
        progress(done / RESAMPLES)
        rows = np.sort(random.choice(prepared.train, len(prepared.train)))
        tree = fit_tree(replace(prepared, train=rows), settings).tree
        enough = max(LEAVES_KEPT, len(tree.root.children))
        trees.append(tree.cut(prune.only(tree, prune.best_first(tree, enough))))
    return trees
