"""The sentences of the lesson, as plain text."""

from dataclasses import replace

import numpy as np

from explorer.analysis.rules import rule_of
from explorer.analysis.what_if import Change
from explorer.cart.learn import Settings
from explorer.cart.routing import Stop
from explorer.cart.tree import Node
from explorer.text import words
from explorer.text.arithmetic import gain_text
from explorer.text.phrases import counted, listed, number, percent

_STOPS = {
    Stop.PURE: "all its rows have the same answer, so there is nothing left to separate",
    Stop.MAX_DEPTH: "it is at the depth limit, max_depth = {s.max_depth}",
    Stop.MIN_SAMPLES_SPLIT: "it has too few rows for min_samples_split = {s.min_samples_split:g}",
    Stop.SAME_VALUES: "no feature can tell its rows apart",
    Stop.MIN_SAMPLES_LEAF: "every split would leave a child too few rows for "
    "min_samples_leaf = {s.min_samples_leaf:g}",
    Stop.MIN_IMPURITY_DECREASE: "its best split gains too little for "
    "min_impurity_decrease = {s.min_impurity_decrease:g}",
    Stop.CHOSEN: "it was made a leaf by hand",
}


def place(node: Node) -> str:
    rows = counted(node.n_samples, "row")
    if node.parent is None:
        return f"all {rows}"
    return f"the {rows} where {words.rule_text(rule_of(node), node.tree.features)}"


def why_stopped(stop: Stop, settings: Settings) -> str:
    cutters = {
        f"max_leaf_nodes = {settings.max_leaf_nodes}": settings.max_leaf_nodes,
        f"ccp_alpha = {settings.ccp_alpha:g}": settings.ccp_alpha,
        "reduced-error pruning": settings.reduced_error,
        f"pruning_confidence = {settings.pruning_confidence}": settings.pruning_confidence,
    }
    cutter = listed([name for name, active in cutters.items() if active], joiner="or")
    cut = f"its split was not worth enough to survive {cutter}"
    return f"Growth stopped because {_STOPS.get(stop, cut).format(s=settings)}."


def same_answer_twice(node: Node, criterion: str) -> str:
    """Why a split whose leaves all predict one class was made. Empty for any other node."""
    children = node.children
    if node.tree.classes is None or not children:
        return ""
    if any(not child.is_leaf or child.value != node.value for child in children):
        return ""
    answer, name = words.answer(node.tree, node.value), words.impurity_name(criterion)
    shares = [percent(child.stats[int(node.value)] / child.n_samples) for child in children]
    reason = f"it lowers {name} by {gain_text(node.gain)}, and the search counts that, not mistakes"
    if node.gain < 1e-12:
        reason = "the search takes even a split of no gain, in case it opens the way to a good one"
    return (
        f"Each leaf of this split predicts {answer}, with {listed(shares)} of its "
        f"rows. The split was still made because {reason}."
    )


def reason(leaf: Node, row: np.ndarray) -> str:
    tree, answer = leaf.tree, words.answer(leaf.tree, leaf.value)
    facts = [
        f"{words.shorten(feature.name)} is missing"
        if np.isnan(row[index])
        else words.rule_text({0: condition}, [replace(feature, has_missing=False)])
        for index, condition in rule_of(leaf).items()
        for feature in [tree.features[index]]
    ]
    rule = f"For this row, {listed(facts, most=12)}."
    rows = counted(leaf.n_samples, "training row")
    alike = f"{rule} Its leaf holds {rows}" if leaf.parent else f"The only leaf holds {rows}"
    if tree.classes is None:
        return f"{alike}, whose mean is {answer}."
    if (leaf.stats == leaf.stats.max()).sum() > 1:
        return f"{alike}. Their vote is tied, and goes to the class that sorts first."
    return f"{alike}, {leaf.stats.max():,.0f} of them {answer}."


def what_if(change: Change, row: np.ndarray) -> str:
    tree = change.leaf.tree
    feature = tree.features[change.feature]
    now, then = (words.value_text(value, feature) for value in (row[change.feature], change.value))
    if feature.kind == "number" and not np.isnan(change.value):
        then = number(change.value, 17 if float(then) != change.value else 7)
    answer = words.answer(tree, change.leaf.value)
    return f"If {words.shorten(feature.name)} were {then} instead of {now}, it would say {answer}."
