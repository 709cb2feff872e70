"""The sentences that say why a node splits as it does, or not at all."""

from explorer.analysis.editing.own_split import Obstacle, Outcome
from explorer.analysis.prepared import Fit
from explorer.analysis.rivals import Rival, are_tied
from explorer.cart.learn import Settings
from explorer.cart.routing import Stop
from explorer.cart.tree import Node
from explorer.text import words
from explorer.text.arithmetic import gain_text
from explorer.text.phrases import count, listed, percent, shorten

_STOPS = {
    Stop.PURE: "all its rows have the same answer, so there is nothing left to separate",
    Stop.MAX_DEPTH: "it is at the depth limit, max_depth = {s.max_depth}",
    Stop.MIN_SAMPLES_SPLIT: "it has too few rows for min_samples_split = {s.min_samples_split:g}",
    Stop.SAME_VALUES: "no feature can tell its rows apart",
    Stop.MIN_SAMPLES_LEAF: "every split would leave a branch too few rows for "
    "min_samples_leaf = {s.min_samples_leaf:g}",
    Stop.MIN_IMPURITY_DECREASE: "its best split gains too little for "
    "min_impurity_decrease = {s.min_impurity_decrease:g}",
    Stop.CHOSEN: "it was made a leaf by hand",
}
_OBSTACLES = {
    Obstacle.SMALL_BRANCH: "The search may not take yours: one branch has a size of {rows}, too "
    "small for min_samples_leaf = {s.min_samples_leaf:g}.",
    Obstacle.OTHER_SHAPE: "The search does not try yours under categorical_splits = "
    "{s.categorical_splits}.",
    Obstacle.GAIN_BELOW_AVERAGE: "But a split competes on its ratio only if its gain is at least "
    "the average of the features', and yours is not.",
    Obstacle.NOT_BEST_GAIN: "But each feature puts forward only its split of highest gain, and "
    "yours is not that one.",
    Obstacle.NOT_TRIED: "The search does not try every way to group the categories and the gaps.",
}


def story(fit: Fit, node: Node, rivals: list[Rival]) -> str:
    """What the node holds, and why it asks its question or none."""
    holds = f"This node holds {words.place(node)}."
    if node.is_leaf:
        return f"{holds} Growth stopped because {_why_stopped(fit, node, rivals)}."
    if node.path in fit.by_hand:
        return f"{holds} Its question, “{words.split_text(node)}”, was chosen by hand."
    return f"{holds} {_why_chosen(fit.settings, node, rivals)} {_same_answers(node, fit.settings)}"


def arithmetic_title(stump: Node, role: str, fit: Fit, has_gaps: bool) -> str:
    """`role` says how the split stands to the node: asked, rival or unmade."""
    question, name = f"“{words.split_text(stump)}”", fit.settings.measure.impurity_name
    title = {
        "asked": f"The {name} before and after asking {question}, rounded.",
        "rival": f"The {name} before and after asking {question} instead, rounded.",
        "unmade": f"Were this leaf to ask {question}, the {name} would be as follows.",
    }[role]
    if has_gaps:
        title += " Rows with a gap here are left out, and the gain shrinks by their share."
    if fit.settings.class_weight and not fit.prepared.regression:
        title += " Each row counts by the weight of its class."
    elif abs(stump.weight - stump.n_samples) > 1e-9 and fit.tree.fractional:
        title += " A row that a gap higher up sent down several branches counts in part."
    return title


def own_split(outcome: Outcome, best: Node, settings: Settings) -> tuple[str, str]:
    """A lead with the student's score, and how it stands against the search's."""
    scores = "has a gain ratio of" if settings.measure.by_ratio else "gains"
    relation = "more than" if outcome.score > outcome.best_score else "less than"
    sentence = (
        f"{'as good as' if outcome.is_tied else relation} {gain_text(outcome.best_score)} for the "
        f"search's “{words.split_text(best)}”."
    )
    if outcome.obstacle:
        rows = count(outcome.smallest_branch)
        sentence += " " + _OBSTACLES[outcome.obstacle].format(rows=rows, s=settings)
    return f"Yours {scores} {gain_text(outcome.score)},", sentence


def _why_chosen(settings: Settings, node: Node, rivals: list[Rival]) -> str:
    by_ratio, question = settings.measure.by_ratio, f"“{words.split_text(node)}”"
    best = "has the highest gain ratio" if by_ratio else "gains the most"
    pool = "with at least average gain" if by_ratio else "that it could ask"
    others = [
        shorten(node.tree.features[rival.feature].name)
        for rival in rivals
        if rival.feature != node.feature_idx and are_tied(rival.stump, node, by_ratio)
    ]
    tied = listed(others, most=3, joiner="or")
    tie = f" A split of {tied} does as well, and the earlier column wins."
    return f"Of the questions {pool}, {question} {best}.{tie * bool(others)}"


def _why_stopped(fit: Fit, leaf: Node, rivals: list[Rival]) -> str:
    settings, most = fit.settings, fit.settings.max_leaf_nodes
    if leaf.stop is not Stop.CUT:
        return _STOPS[leaf.stop].format(s=settings)
    pruners = {
        f"ccp_alpha = {settings.ccp_alpha:g}": settings.ccp_alpha,
        f"pruning_confidence = {settings.pruning_confidence}": settings.pruning_confidence,
        "reduced-error pruning": settings.reduced_error,
    }
    cutters = [name for name, active in pruners.items() if active]
    branches = len(rivals[0].stump.children) if rivals else 2
    if most and branches > 2 and (not cutters or branches > most):
        return f"the {branches:,} branches of its best split do not fit in max_leaf_nodes = {most}"
    if most and not cutters:
        return f"other splits gained more, and used up max_leaf_nodes = {most}"
    cutters += [f"max_leaf_nodes = {most}"] * bool(most)
    return f"its split was cut by {listed(cutters, joiner='or') or 'pruning'}"


def _same_answers(node: Node, settings: Settings) -> str:
    """Why a split whose leaves all predict one class was made. Empty for any other node."""
    children = node.children
    if node.tree.classes is None or any(not c.is_leaf or c.value != node.value for c in children):
        return ""
    answer, name = words.answer(node.tree, node.value), settings.measure.impurity_name
    shares = [percent(child.rates[int(node.value)]) for child in children]
    reason = f"it lowers {name} by {gain_text(node.gain)}, and the search counts that, not mistakes"
    if node.gain < 1e-12:
        reason = "the search takes even a split of no gain, in case it opens the way to a good one"
    return (
        f"Each leaf of this split predicts {answer}, with {listed(shares)} of its rows. The split "
        f"was still made because {reason}."
    )
