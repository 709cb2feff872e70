"""How often each of the tree's questions comes back when the rows are drawn again."""

from dataclasses import replace

import numpy as np

from explorer.analysis.forest import members_of
from explorer.analysis.prepared import Fit, PreparedTable
from explorer.analysis.rules import rule_of
from explorer.cart.grow import Pause
from explorer.cart.tree import Node, Tree
from explorer.draw.score_tables import figures
from explorer.pages import parts
from explorer.pages.parts import Parts, caption
from explorer.pages.shared.regions_view import picking_by_index
from explorer.text import words
from explorer.text.escape import for_html
from explorer.text.phrases import percent
from explorer.text.questions import split_text
from explorer.visit.context import Context, is_small
from explorer.work import costs, jobs

DRAWS, MOST_QUESTIONS, DEEPEST = 25, 15, 5
ALIKE = 0.8  # of the rows on the smaller side of either question, those on that side of both


def show(context: Context) -> Parts:
    fit, prepared = context.fit, context.prepared
    if fit.tree.root.is_leaf or prepared.is_given:
        return None
    shares = jobs.slow_result(
        context.source.cache,
        comebacks,
        prepared,
        fit,
        meanwhile="Drawing the rows again…",
        needs=costs.growing(prepared, fit.settings) + prepared.sample.X.nbytes,
        is_quick=is_small(prepared, fit.settings),
    )
    if isinstance(shares, str):
        return caption(shares)
    rows = "".join(
        f'<tr data-pick="{index}"><td><button>{for_html(split_text(node))}?</button> '
        f"<small>{for_html(words.rule_text(rule_of(node), fit.tree.features, 3))}</small></td>"
        f"{figures([percent(share, 0)])}</tr>"
        for index, share in shares.items()
        for node in [Node(fit.tree, index)]
    )
    head = f"<tr><th>Question, and whom it is asked of</th>{figures(['comes back'], 'th')}</tr>"
    note = (
        f"The share of {DRAWS} trees, each grown on a new draw of the rows, that ask much the same."
    )
    note += " Only the top questions are listed." * bool(len(shares) < fit.tree.is_inner.sum())
    table = parts.panel(f"<table>{head}{rows}</table>", "steadiness", picking_by_index(fit.tree))
    return table, caption(note)


def comebacks(prepared: PreparedTable, fit: Fit, pause: Pause | None = None) -> dict[int, float]:
    """By node. A question comes back if another tree, at most one level further down, asks about
    the same feature and parts this node's rows in much the same way."""
    tree, depths = fit.tree, fit.tree.nodes["depth"]
    inner = np.flatnonzero(tree.is_inner & (depths < DEEPEST))
    nodes = [Node(tree, int(i)) for i in inner[np.argsort(depths[inner], kind="stable")]]
    values = {}
    for node in nodes[:MOST_QUESTIONS]:
        rows = fit.training_rows(node)
        values[node] = prepared.sample.X[rows[:: 1 + len(rows) // 2000], node.question.feature]
    settings, counts = fit.settings, dict.fromkeys(values, 0)
    if not settings.is_pruned:  # deeper levels would not be looked at
        settings = replace(settings, max_depth=min(settings.max_depth or DEEPEST + 1, DEEPEST + 1))
    for member in members_of(prepared, settings, DRAWS, pause):
        for node in values:
            counts[node] += _asks_alike(member.tree, node, values[node])
    return {node.index: count / DRAWS for node, count in counts.items()}


def _asks_alike(other: Tree, node: Node, values: np.ndarray) -> bool:
    own, nodes = node.question.branches(values), other.nodes
    is_near = other.is_inner & (nodes["depth"] <= node.depth + 1)
    smallest = own == min(set(own.tolist()), key=own.tolist().count)
    for index in np.flatnonzero(is_near & (nodes["feature"] == node.question.feature)).tolist():
        theirs = Node(other, index).question.branches(values)
        for side in (theirs == branch for branch in np.unique(theirs[smallest])):
            if (side & smallest).sum() >= ALIKE * (side | smallest).sum():
                return True
    return False
