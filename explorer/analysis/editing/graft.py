"""Join trees: the opposite of `Tree.cut`."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from explorer.cart.tree import Tree


def grafted(tree: Tree, shoots: Mapping[int, Tree]) -> Tree:
    """Some leaves give way to trees that were grown on their rows. Other nodes keep their index."""
    top = tree.nodes.copy()
    nodes, stats, listed = [top], [tree.stats], [tree.listed]
    n_nodes, n_listed = len(top), len(tree.listed)
    for leaf, shoot in shoots.items():
        moved = shoot.nodes.copy()
        place = np.append(leaf, np.arange(n_nodes, n_nodes + len(moved) - 1))
        moved["parent"] = np.append(top["parent"][leaf], place[moved["parent"][1:]])
        moved["first_child"] = place[moved["first_child"] * shoot.is_inner]
        moved["first_listed"] += n_listed
        moved["depth"] += top["depth"][leaf]
        top[leaf] = moved[0]
        nodes.append(moved[1:])
        stats.append(shoot.stats[1:])
        listed.append(shoot.listed)
        n_nodes, n_listed = n_nodes + len(moved) - 1, n_listed + len(shoot.listed)
    return replace(
        tree,
        nodes=np.concatenate(nodes),
        stats=np.concatenate(stats),
        listed=np.concatenate(listed),
        fractional=any(each.fractional for each in (tree, *shoots.values())),
    )
