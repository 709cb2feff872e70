"""Bring a model that version 1.0 pickled up to date. It knew no weights."""

from dataclasses import replace

import numpy as np

from explorer.cart.routing import NODE, Stop
from explorer.cart.tree import Tree


def upgraded(tree: Tree) -> Tree:
    nodes = np.zeros(len(tree.nodes), NODE)
    for field in tree.nodes.dtype.names or ():
        nodes[field] = tree.nodes[field]
    nodes["weight"], nodes["known"] = nodes["n_samples"], 1
    nodes["stop"][nodes["n_children"] == 0] = Stop.CHOSEN  # the reason was not recorded
    return replace(tree, nodes=nodes)
