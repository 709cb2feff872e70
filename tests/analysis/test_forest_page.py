"""The numbers and the picture of the Forest page."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, balanced_accuracy_score, r2_score, roc_auc_score

from explorer import RandomForestClassifier
from explorer.analysis.forest import disagreements, grow_forest, record_of
from explorer.analysis.scoring.decision import Goal
from explorer.analysis.scoring.measures import score_on
from explorer.analysis.scoring.scores import score_fit
from explorer.compare.forests import affordable, contest
from explorer.data.catalogue import CATALOGUE
from explorer.draw.palette import Palette
from explorer.draw.regions.best_slice import best_slice, steady_tree
from explorer.draw.regions.plane import Plane
from explorer.pages.forest.votes import votes_figure
from explorer.pages.predict import ballots_view
from tests.samples import example, fitted


def forest_of(name, n_trees, **settings):
    fit = example(name, 0.25, **settings)
    return grow_forest(fit.prepared, fit.settings, n_trees, np.inf)


@pytest.mark.parametrize("name", ["titanic", "cars"])
def test_scores_and_disagreement_equal_a_direct_count(name):
    forest = forest_of(name, 6, max_depth=4)
    prepared, record = forest.prepared, record_of(forest)
    X, y = prepared.sample.X, prepared.sample.y
    votes = np.array([t.predict(X) if prepared.regression else t.proba(X) for t in forest.trees])

    def score(rows, voters):
        means = np.array(
            [votes[list(each), row].mean(axis=0) for row, each in zip(rows, voters, strict=True)]
        )
        if prepared.regression:
            return r2_score(y[rows], means)
        return accuracy_score(y[rows], means.round(9).argmax(axis=1))

    for n in (1, 6):
        assert record.test[n - 1] == pytest.approx(
            score(prepared.test, [range(n)] * len(prepared.test))
        )
        left_out = np.array([member.draws == 0 for member in forest.members[:n]]).T
        judged = left_out.any(axis=1)
        expected = score(prepared.train[judged], map(np.flatnonzero, left_out[judged]))
        assert record.out_of_bag[n - 1] == pytest.approx(expected)

    answers = [tree.predict(X[prepared.test]) for tree in forest.trees]
    apart = np.mean([abs(one - other) for one, other in combinations(answers, 2)], axis=0)
    assert disagreements(forest) == pytest.approx(apart)


def test_fewer_features_make_members_less_alike():
    bagging, random = (forest_of("breast_cancer", 20, max_depth=2, max_features=n) for n in (30, 1))
    assert disagreements(random).mean() > 1.3 * disagreements(bagging).mean()


def test_a_forest_stops_at_its_memory_and_keeps_its_first_members():
    whole = forest_of("titanic", 10)
    room = 3.5 * whole.trees[0].nodes.nbytes
    cut_short = grow_forest(whole.prepared, whole.settings, 10, room)
    assert 1 <= cut_short.n_trees < 4
    assert np.array_equal(cut_short.members[-1].draws, whole.members[cut_short.n_trees - 1].draws)


def test_the_picture_shows_the_vote_at_every_row():
    forest = forest_of("moons", 5, max_depth=3)
    prepared, palette = forest.prepared, Palette(None)
    plane = Plane.through(prepared, (0, 1), prepared.sample.X[0])
    heatmap = votes_figure(forest, plane, palette).figure["data"][0]
    x, y = (
        np.searchsorted(heatmap[axis], at) - 1
        for axis, at in zip("xy", prepared.sample.X.T, strict=True)
    )
    drawn = [heatmap["colorscale"][2 * level][1][:7] for level in heatmap["z"][y, x]]
    assert drawn == list(map(palette.hue, forest.predict(prepared.sample.X)))


def test_the_picture_counts_the_members_that_its_slice_hides():
    forest = forest_of("breast_cancer", 20, max_depth=1)
    plane = Plane.through(forest.prepared, (7, 1), forest.prepared.typical)
    asking = sum(tree.root.feature_idx in plane.axes for tree in forest.trees)
    assert 0 < asking == votes_figure(forest, plane, Palette(None)).n_dividing < 20


@pytest.mark.parametrize("name", ["penguins", "cars"])
def test_both_programs_forests_score_about_the_same(name):
    fit = example(name, 0.25)
    result = contest(fit.prepared, replace(fit.settings, max_features=2), 10, Goal())
    assert result.ours.mean() == pytest.approx(result.theirs.mean(), abs=0.05)
    assert result.is_within_chance


def test_a_slow_contest_takes_fewer_rows():
    fit = example("digits", 0.25)
    assert affordable(fit.prepared, fit.settings, 1) is fit.prepared
    assert set(affordable(fit.prepared, fit.settings, 100).train) < set(fit.prepared.train)


def test_a_forest_of_one_answers_as_its_member_does_under_weights_and_a_threshold():
    goal = Goal(1, "balanced", threshold=0.2, measure="balanced_accuracy")
    forest = forest_of("titanic", 1, class_weight="balanced").decided(goal)
    member = forest.member(0)
    assert np.array_equal(forest.predicted, member.predicted)
    assert member.tree.root.n_samples == len(forest.prepared.train)


@pytest.mark.parametrize(
    "goal",
    [
        Goal(1, "balanced", measure="balanced_accuracy"),
        Goal(1, "costs", threshold=0.31, measure="cost"),
    ],
)
def test_every_view_has_the_estimators_vote(goal):
    prepared = example("titanic", 0.25).prepared
    weights = goal.class_weight(prepared.sample.classes)
    forest = forest_of("titanic", 10, class_weight=weights, max_features=2).decided(goal)
    table = CATALOGUE["titanic"].load()
    X, y = table.drop(columns="fate"), table["fate"]
    model = RandomForestClassifier(10, max_features=2, random_state=0)
    model.set_params(class_weight=weights).fit(X.iloc[prepared.train], y.iloc[prepared.train])
    shares = model.predict_proba(X.iloc[prepared.test])
    assert forest.votes(prepared.sample.X[prepared.test]) == pytest.approx(shares)

    truth = prepared.sample.y[prepared.test]
    real = shares[:, 1] / 5 / (shares @ [1, 1 / 5])  # a miss costs 5
    said = real >= 0.31 if goal.threshold else shares.round(9).argmax(axis=1)
    expected = balanced_accuracy_score(truth, said)
    if goal.weighing == "costs":
        expected = -np.mean((said != truth) * np.where(truth, 5, 1))
    assert record_of(forest).test[-1] == pytest.approx(expected)
    assert score_on(forest, goal, forest.prepared.test) == pytest.approx(expected)
    scores = score_fit(forest, goal)
    assert scores.standing.score == pytest.approx(expected)
    assert scores.results["auc"].tree == pytest.approx(roc_auc_score(truth, shares[:, 1].round(9)))
    if goal.threshold:
        assert forest.rates(prepared.sample.X[prepared.test])[:, 1] == pytest.approx(real)
    assert contest(prepared, forest.settings, 10, goal).ours[0] == pytest.approx(expected)


def test_out_of_bag_rows_stand_for_their_class():
    """With nothing to ask, it always says the costly class, and each other row costs 1."""
    goal, table = (
        Goal(1, "costs", miss_cost=20, measure="cost"),
        pd.DataFrame({"x": 0, "y": np.arange(400) < 200}),
    )
    fit = fitted(table, class_weight=((True, 20),))
    record = record_of(grow_forest(fit.prepared, fit.settings, 2, np.inf).decided(goal))
    assert record.out_of_bag == pytest.approx([-0.5, -0.5])

    fit = fitted(table[198:], class_weight="balanced")  # every tree draws both rare rows
    record = record_of(
        grow_forest(fit.prepared, fit.settings, 2, np.inf).decided(
            Goal(1, "balanced", measure="balanced_accuracy")
        )
    )
    assert np.isnan(record.out_of_bag).all()


@pytest.mark.parametrize("name", ["titanic", "digits"])
@pytest.mark.parametrize("threshold", [None, 0.2, 0.8])
def test_the_tally_adds_up_to_the_members_and_to_the_answer(name, threshold):
    forest = forest_of(name, 25, max_depth=2, max_features=2, class_weight="balanced")
    forest = forest.decided(Goal(1, "balanced", threshold=threshold, measure="balanced_accuracy"))
    matters = str(forest.prepared.sample.classes[1])
    for position in range(0, 400, 4):
        text, lead = ballots_view.tally(forest, forest.prepared.sample.X[position])
        tally = {name: float(votes) for votes, name in re.findall(r"([\d.]+) for (\w+)", text)}
        assert sum(tally.values()) == pytest.approx(25, abs=0.021)
        said = lead.removeprefix("The forest says ")[:-1]
        tally.pop("the", None)  # the rest
        if threshold:
            needed = float(re.search(rf"{matters} needs (.+)\.$", text)[1])
            assert (tally.pop(matters) >= needed) == (said == matters)
        assert (threshold and said == matters) or tally[said] == max(tally.values())


@pytest.mark.parametrize("seed", range(2))
def test_the_slice_shows_the_boundaries_of_the_tree_and_of_the_forest(seed):
    fit = example("breast_cancer", 0.25, seed)
    forest = grow_forest(fit.prepared, replace(fit.settings, max_features=5), 30, np.inf)
    axes, row = best_slice([fit, forest], steady_tree(fit.prepared, "gini", "binary"), [])
    X = fit.prepared.sample.X
    behind = np.tile(row, (len(X), 1))
    behind[:, axes] = X[:, axes]
    for answers in (fit.tree.predict, lambda rows: forest.votes(rows).argmax(axis=1)):
        assert np.mean(answers(behind) == answers(X)) > 0.75  # one colour everywhere gives 0.63
