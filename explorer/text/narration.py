"""The sentences of the lesson, as plain text."""

from explorer.analysis.rules import rule_of
from explorer.cart.learn import Settings
from explorer.cart.routing import Stop
from explorer.cart.tree import Node
from explorer.text import words
from explorer.text.arithmetic import gain_text
from explorer.text.phrases import counted, listed, percent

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
