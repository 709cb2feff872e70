"""The sentences that say why a node splits as it does, or not at all."""

from explorer.analysis.editing.own_split import Obstacle, Outcome
from explorer.analysis.prepared import Fit
from explorer.analysis.rivals import Rival
from explorer.cart.learn import Settings, as_rows
from explorer.cart.routing import Stop
from explorer.cart.tree import Node
from explorer.text import words
from explorer.text.arithmetic import gain_text, told_apart
from explorer.text.phrases import counted, listed, percent, shorten
from explorer.text.questions import split_text

_OBSTACLES = {
    Obstacle.SMALL_BRANCH: "The search may not take yours: one branch has {rows}, too few for "
    "min_samples_leaf = {s.min_samples_leaf:g}.",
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
        return f"{holds} It is a leaf because {_why_stopped(fit, node, rivals)}."
    if node.path in fit.by_hand:
        return f"{holds} Its question, “{split_text(node)}”, was chosen by hand."
    return f"{holds} {_why_chosen(fit.settings, node, rivals)} {_same_answers(node, fit.settings)}"


def achieves(node: Node, settings: Settings) -> str:
    """What a split does, to follow "it"."""
    if node.known < 1:  # then its gain is not the fall from this node to its children
        return f"gains {gain_text(node.gain)}"
    return f"lowers {words.impurity_name(node.tree, settings.criterion)} by {gain_text(node.gain)}"


def weighs_by_share(settings: Settings, stump: Node) -> bool:
    """Whether some limit judges this split by its gain times its node's share of the rows."""
    cuts = settings.max_leaf_nodes or settings.ccp_alpha
    return bool(settings.min_impurity_decrease or (cuts and stump.known == 1))


def arithmetic_title(stump: Node, role: str, fit: Fit, has_gaps: bool) -> str:
    """`role` says how the split stands to the node: asked, rival or unmade."""
    question, name = f"“{split_text(stump)}”", fit.settings.measure.impurity_name
    name += " of the logs" * fit.prepared.recipe.log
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
    own_score, best_score = told_apart(outcome.score, outcome.best_score)
    if outcome.is_tied:
        relation, own_score = "as good as", (best_score := gain_text(outcome.best_score))
    sentence = f"{relation} {best_score} for the search's “{split_text(best)}”."
    if outcome.obstacle:
        rows = counted(outcome.smallest_branch, "row")
        sentence += " " + _OBSTACLES[outcome.obstacle].format(rows=rows, s=settings)
    return f"Yours {scores} {own_score},", sentence


def _why_chosen(settings: Settings, node: Node, rivals: list[Rival]) -> str:
    by_ratio, question = settings.measure.by_ratio, f"“{split_text(node)}”"
    best = "has the highest gain ratio" if by_ratio else "gains the most"
    pool = "with at least average gain" if by_ratio else "that it could ask"
    others = [
        shorten(node.tree.features[rival.feature].name)
        for rival in rivals
        if rival.feature != node.feature_idx and rival.is_tied
    ]
    tied = listed(others, most=3, joiner="or")
    tie = f" A split of {tied} does as well, and the earlier column wins."
    return f"Of the questions {pool}, {question} {best}.{tie * bool(others)}"


def _why_stopped(fit: Fit, leaf: Node, rivals: list[Rival]) -> str:
    settings = fit.settings
    match leaf.stop:
        case Stop.PURE:
            return "all its rows have the same answer, so there is nothing left to separate"
        case Stop.SAME_VALUES:
            return "no feature can tell its rows apart"
        case Stop.CHOSEN:
            return "it was left unsplit by hand"
        case Stop.MAX_DEPTH if settings.max_depth and leaf.depth >= settings.max_depth:
            return f"it has reached the depth limit, max_depth = {settings.max_depth}"
        case Stop.MIN_SAMPLES_SPLIT:
            return f"it has fewer than {_fewest(fit, 'min_samples_split')}"
        case Stop.MIN_SAMPLES_LEAF:
            fewest = _fewest(fit, "min_samples_leaf")
            return f"each split that the search tries leaves a branch with fewer than {fewest}"
        case Stop.MIN_IMPURITY_DECREASE:
            return _gains_too_little(fit, leaf, rivals[0].stump.gain)
    return _why_cut(settings, rivals)


def _fewest(fit: Fit, name: str) -> str:
    """A limit may be given as a share of the training rows."""
    limit = getattr(fit.settings, name)
    rows = counted(as_rows(limit, len(fit.prepared.train)), "row")
    return f"the {rows} that {name} = {limit:g} asks for"


def _gains_too_little(fit: Fit, leaf: Node, gain: float) -> str:
    least, share = fit.settings.min_impurity_decrease, leaf.weight / fit.tree.root.weight
    whole = "rows" if fit.tree.class_weights is None else "weight"
    return (
        f"its best split gains {gain_text(gain)} on {percent(share)} of the {whole}. That makes "
        f"{told_apart(gain * share, least)[0]}, less than min_impurity_decrease = {least:g}"
    )


def _why_cut(settings: Settings, rivals: list[Rival]) -> str:
    most = settings.max_leaf_nodes
    pruners = {
        f"ccp_alpha = {settings.ccp_alpha:g} (the price of each added leaf)": settings.ccp_alpha,
        f"pruning_confidence = {settings.pruning_confidence}": settings.pruning_confidence,
        "reduced-error pruning": settings.reduced_error,
    }
    cutters = [name for name, active in pruners.items() if active]
    branches = len(rivals[0].stump.children) if rivals else 2
    if most and branches > 2 and (not cutters or branches > most):
        return f"the {branches:,} branches of its best split do not fit in max_leaf_nodes = {most}"
    if most and not cutters:
        return f"other splits used up max_leaf_nodes = {most}, the largest share × gain first"
    cutters += [f"max_leaf_nodes = {most}"] * bool(most)
    return f"its split was cut by {listed(cutters, joiner='or') or 'pruning'}"


def _same_answers(node: Node, settings: Settings) -> str:
    """Why a split whose leaves all predict one class was made. Empty for any other node."""
    children = node.children
    if node.tree.classes is None or any(not c.is_leaf or c.value != node.value for c in children):
        return ""
    answer = words.answer(node.tree, node.value)
    shares = [percent(child.rates[int(node.value)]) for child in children]
    reason = f"it {achieves(node, settings)}, and the search counts that, not mistakes"
    if node.gain < 1e-12:
        reason = "the search takes even a split of no gain, in case it opens the way to a good one"
    return (
        f"Each leaf of this split predicts {answer}, with {listed(shares)} of its rows. The split "
        f"was still made because {reason}."
    )
