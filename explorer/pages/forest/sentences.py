"""Forests and boosting, in words."""

import math

import numpy as np

from explorer.analysis.forest import Forest, Record
from explorer.analysis.prepared import Fit, Model
from explorer.analysis.scoring.decision import Goal
from explorer.analysis.scoring.measures import lead, losses, measure_for
from explorer.cart.learn import Settings
from explorer.compare.forests import SEEDS, Contest
from explorer.text.phrases import counted, listed, number, percent
from explorer.text.questions import split_text
from explorer.text.scores import TITLES, measure_text

ERRORS = {"accuracy": "error rate", "balanced_accuracy": "balanced error rate"} | {
    "cost": TITLES["cost"]
}


def usual_max_features(n_features: int) -> int:
    return int(n_features**0.5)


def boosting_recipe(trees_per_round: int) -> tuple[str, str]:
    each = "a small tree" + f" for each of the {trees_per_round} classes" * (trees_per_round > 1)
    return f"Each round fits {each} to what is still wrong, and adds a part of it.", "Boosting."


def boosting_outcome(title: str, on_test: np.ndarray, n_rounds: int, single: float) -> str:
    if math.isnan(single):
        return "With no test rows, nothing shows when to stop. Hold some out, under More."
    ours, theirs = (error_text(title, each) for each in (on_test[n_rounds - 1], single))
    return f"On test rows the sum's {title} is {ours}, and your one tree's {theirs}."


def about_the_sum(solid_share: float) -> str:
    return (
        f"In the sum's picture, {percent(solid_share, 0)} of the points are solid: the colour "
        "behind them is about their answer."
    )


def error_text(title: str, error: float) -> str:
    return percent(error) if title.endswith("rate") else number(error, 3)


def about_luck(ensemble: Model, fit: Fit, goal: Goal) -> str:
    prepared, test = fit.prepared, fit.prepared.test
    if not len(test):
        return ""
    measure, sample = measure_for(prepared, goal), prepared.sample
    ours, theirs = (
        losses(measure, goal, sample.y[test], said)
        for said in (ensemble.predict(sample.X[test]), fit.predicted[test])
    )
    if ahead := lead(ours, theirs, prepared.independent(test)):
        return f"{'The many trees are' if ahead > 0 else 'Your tree is'} ahead by more than luck."
    return f"With {counted(len(test), 'test row')}, any gap between them may be luck."


def recipe(n_features: int, max_features: int, is_weighted: bool) -> tuple[str, str]:
    """A sentence, and its lead."""
    draws = "Each tree is grown on its own random draw of the training rows"
    draws += ", with chances in proportion to the class weights" * is_weighted
    if max_features == n_features:
        return f"{draws}, and then they vote.", "Bagging."
    return (
        f"{draws}, and picks each question from {max_features} of the {n_features:,} features, "
        "drawn by lot. Then they vote.",
        "A random forest.",
    )


def outcome(record: Record, n_trees: int, single: float, luck: str, is_series: bool = False) -> str:
    test, out_of_bag = record.test[n_trees - 1], record.out_of_bag[n_trees - 1]
    name, sentences = TITLES[record.measure], []
    if not math.isnan(test):
        ours, theirs = (measure_text(record.measure, score) for score in (test, single))
        sentences.append(
            f"On test rows the forest's {name} is {ours}, and your one tree's {theirs}. {luck}"
        )
    if not math.isnan(out_of_bag):
        sentences.append(
            "Out of bag, where each training row is judged only by the trees that never drew it, "
            f"the forest has {measure_text(record.measure, out_of_bag)}."
        )
    elif is_series:
        sentences.append("A series has no out-of-bag score, as its trees have seen later rows.")
    else:
        sentences.append("Too few training rows were left undrawn to give an out-of-bag score.")
    return " ".join(sentences)


def about_slice(n_dividing: int, n_trees: int, solid_share: float) -> str:
    return (
        f"Members that draw a boundary in this slice: {n_dividing} of {n_trees}. They may differ "
        f"more elsewhere. For {percent(solid_share, 0)} of the points, drawn solid, the "
        "colour behind is about the forest's answer."
    )


def member(forest: Forest, index: int) -> str:
    tree, draws = forest.members[index]
    first = "It asks no question."
    if not tree.root.is_leaf:
        first = f"Its first question is “{split_text(tree.root)}”."
    return (
        f"It drew {np.count_nonzero(draws):,} of the {counted(len(draws), 'training row')}, "
        f"{np.count_nonzero(draws > 1):,} of them more than once, and those count as often. "
        f"{first}"
    )


def resemblance(forest: Forest, disagreement: float) -> str:
    rows = "test" if len(forest.prepared.test) else "training"
    apart = f"Two members give different answers for {percent(disagreement)} of the {rows} rows"
    if forest.prepared.regression:
        apart = f"Two members' answers for a {rows} row are {number(disagreement, 3)} apart"
    return (
        f"{apart}, on average. The less alike they are, the more of their mistakes a vote cancels."
    )


def verdict(contest: Contest, measure: str, n_train: int, settings: Settings) -> tuple[str, str]:
    """A few sentences, and their lead."""
    ours, theirs = contest.ours, contest.theirs
    who = "The two score alike."
    if not contest.is_within_chance:
        who = f"{'Ours' if ours.mean() > theirs.mean() else 'scikit-learn'} scores better here."
    spans = [_span(measure, scores) for scores in (ours, theirs)]
    text = (
        f"Forests differ by chance, so each program grew {SEEDS}. On test rows, the mean "
        f"{TITLES[measure]} is {spans[0]} for ours and {spans[1]} for scikit-learn's."
    )
    if contest.n_rows < n_train:
        text += f" To save time, both learnt from {contest.n_rows:,} of {n_train:,} training rows."
    if lacking := _lacking(settings):
        text += f" scikit-learn's trees go without {listed(lacking)}."
    return text, who


def _span(measure: str, scores: np.ndarray) -> str:
    ends = sorted((scores.min(), scores.max()), reverse=measure == "cost")
    spread = " to ".join(dict.fromkeys(measure_text(measure, end) for end in ends))
    return f"{measure_text(measure, scores.mean())} ({spread})"


def _lacking(settings: Settings) -> list[str]:
    options = {
        f"the criterion {settings.measure.title}": settings.measure.sklearn_name
        != settings.criterion,
        "multiway splits": settings.categorical_splits == "multiway",
        f"missing = {settings.missing}": settings.missing != "learn",
        "pruning_confidence": settings.pruning_confidence,
        "reduced-error pruning": settings.reduced_error,
    }
    return [name for name, is_on in options.items() if is_on]
