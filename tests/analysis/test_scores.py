from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.dummy import DummyClassifier, DummyRegressor

from explorer.analysis.rules import leaf_rules
from explorer.analysis.scoring.decision import GOAL_MEASURES, Goal, decided, rates, with_threshold
from explorer.analysis.scoring.folds import fold_scores, grow_folds, suggested_threshold
from explorer.analysis.scoring.leaves import leaf_table
from explorer.analysis.scoring.measures import MEASURES, score_cuts
from explorer.analysis.scoring.scores import score_fit
from explorer.analysis.scoring.standing import Remedy, standing_of
from explorer.compare.reference import fit_reference
from explorer.text.scores import headline
from tests.samples import example, fitted, random_table

approx = pytest.approx


def weighted_fit(seed, missing="learn"):
    goal = Goal(
        seed % 2, ["equal", "balanced", "costs"][seed % 3], 4, 1, [None, 0.3][seed // 3 % 2]
    )
    goal, table = replace(goal, measure=GOAL_MEASURES[seed % 3]), random_table(seed)
    weight = goal.class_weight(np.unique(table["y"]))
    fit = fitted(table, test_share=0.4, max_depth=3, class_weight=weight, missing=missing)
    return decided(fit, goal), goal


def by_sklearn(tree, sample, goal):
    y, said, rate = sample.y, tree.predict(sample.X), rates(tree, sample.X)[:, goal.positive]
    return {
        "accuracy": metrics.accuracy_score(y, said),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, said),
        "auc": metrics.roc_auc_score(y == goal.positive, rate.round(12)),
        "cost": -np.mean(np.where(y == goal.positive, 4, 1) * (y != said)),
    }


@pytest.mark.parametrize("missing", ["learn", "fractional"])
@pytest.mark.parametrize("seed", range(6))
def test_scores_of_classes_and_of_every_cut_are_sklearns(seed, missing):
    fit, goal = weighted_fit(seed, missing)
    tree, test = fit.tree, fit.prepared.sample.take(fit.prepared.test)
    scores, expected, said = (
        score_fit(fit, goal),
        by_sklearn(tree, test, goal),
        tree.predict(test.X),
    )
    assert {m: r.tree for m, r in scores.results.items()} == approx(
        {m: expected[m] for m in scores.results}
    )
    precision, recall, *_ = metrics.precision_recall_fscore_support(
        test.y, said, zero_division=np.nan
    )
    np.testing.assert_allclose([scores.precision, scores.recall], [precision, recall])
    rate = rates(tree, test.X)[:, goal.positive].round(12)
    assert scores.curves.average_precision == approx(
        metrics.average_precision_score(test.y == goal.positive, rate)
    )
    guesser = DummyClassifier().fit(fit.prepared.training.X, fit.prepared.training.y)
    assert scores.results["accuracy"].guessing == approx(guesser.score(test.X, test.y))
    cuts = [tree.nodes["depth"] < depth for depth in range(4)]
    each = [by_sklearn(tree.cut(keep), test, goal) for keep in cuts]
    for measure in MEASURES:
        assert score_cuts(tree, cuts, test, measure, goal) == approx([e[measure] for e in each])


def test_scores_of_numbers_are_sklearns():
    fit = example("cars", 0.25, max_depth=3)
    training, test = fit.prepared.training, fit.prepared.sample.take(fit.prepared.test)
    answers = fit.tree.predict(test.X), DummyRegressor().fit(training.X, training.y).predict(test.X)
    results = score_fit(fit, Goal()).results
    assert results["r2"] == approx([metrics.r2_score(test.y, said) for said in answers])
    assert results["mae"] == approx([np.abs(test.y - said).mean() for said in answers])
    assert results["rmse"] == approx([np.sqrt(np.mean((test.y - said) ** 2)) for said in answers])


@pytest.mark.parametrize("seed", range(6))
def test_leaves_count_real_rows_and_answer_by_the_threshold(seed):
    fit, goal = weighted_fit(seed)
    prepared, table = fit.prepared, leaf_table(fit, goal.positive)
    assert list(table.index) == [leaf.index for leaf, _ in leaf_rules(fit.tree)]
    assert list(table["leaf"]) == list(range(1, len(table) + 1))
    matters = prepared.sample.y == goal.positive
    for leaf in table.itertuples():
        train, test = (
            matters[r[fit.leaves[r] == leaf.Index]] for r in (prepared.train, prepared.test)
        )
        lift = train.mean() / matters[prepared.train].mean()
        assert (leaf.rows, leaf.rate, leaf.lift) == approx((len(train), train.mean(), lift))
        if goal.threshold:
            assert (leaf.answer == goal.positive) == (10 * train.sum() >= 3 * len(train))
        if len(test):
            interval = stats.binomtest(int(test.sum()), len(test)).proportion_ci(method="wilson")
            assert (leaf.test_rate, leaf.low, leaf.high) == approx((test.mean(), *interval))


def test_a_leaf_of_numbers_has_students_interval():
    fit = example("cars", 0.25, max_depth=2)
    test = fit.prepared.test
    for leaf in leaf_table(fit, 0).itertuples():
        values = fit.prepared.sample.y[test[fit.leaves[test] == leaf.Index]]
        interval = stats.ttest_1samp(values, 0).confidence_interval()
        assert (leaf.test_rate, leaf.low, leaf.high) == approx((values.mean(), *interval))


def test_sklearns_tree_gets_the_same_weights_and_threshold():
    fit, goal = (
        example("attrition", 0.25, max_depth=3, class_weight="balanced"),
        Goal(0, "balanced", threshold=0.4, measure="balanced_accuracy"),
    )
    reference = decided(fit_reference(fit.prepared, fit.settings), goal)
    X, counts = fit.prepared.sample.X, np.bincount(fit.prepared.training.y)
    rows = reference.model.predict_proba(reference.encoding.encode(X)) * counts
    expected = rows[:, 0] / rows.sum(axis=1) >= 0.4 - 1e-9
    assert 0 < expected.sum() < (fit.predicted == 0).sum()
    for answers in (reference.predicted, reference.predict(X)):
        assert ((answers == 0) == expected).all()


def test_the_verdict_names_the_trouble_and_its_remedy_helps():
    rng = np.random.default_rng(0)
    x = rng.random(4000)
    table = pd.DataFrame({"x": x, "y": np.where(rng.random(4000) < 0.2 * x**2, "Yes", "No")})

    def verdict(goal, test_share=0.25, **settings):
        fit = fitted(table, test_share=test_share, **settings)
        standing = standing_of(fit, goal)
        return headline(fit, standing)[0], standing.remedy

    balanced = {
        "goal": Goal(1, "balanced", measure="balanced_accuracy"),
        "class_weight": "balanced",
    }
    assert verdict(Goal(1), max_depth=1) == ("No better than guessing.", Remedy.BALANCE)
    assert verdict(max_depth=1, **balanced) == ("Better than guessing.", None)
    lead, remedy = verdict(max_depth=12, **balanced)
    assert lead.startswith("Overfitted") and remedy is Remedy.PRUNE
    assert verdict(Goal(1), test_share=0)[0].startswith("Not tested")
    stump = example("iris", 0.25, max_depth=1)
    standing = standing_of(stump, Goal(2))
    assert (
        headline(stump, standing)[0].startswith("It ignores") and standing.remedy is Remedy.DEEPEN
    )


@pytest.mark.parametrize(
    ("depth", "goal", "remedy"),
    [
        (1, Goal(0, threshold=0.5), Remedy.DEEPEN),
        (2, Goal(2, threshold=0.999), Remedy.DROP_THRESHOLD),
    ],
)
def test_dropping_the_threshold_is_offered_only_where_it_is_to_blame(depth, goal, remedy):
    fit = decided(example("iris", 0, max_depth=depth), goal)
    assert standing_of(fit, goal).remedy is remedy


@pytest.mark.parametrize("seed", range(6))
def test_folds_and_suggested_thresholds_against_brute_force(seed):
    fit, goal = weighted_fit(seed, ["learn", "fractional"][seed % 2])
    folds, stops = grow_folds(fit.prepared, fit.settings), [step / 20 for step in range(1, 20)]
    y = np.concatenate([held.y for _, held in folds])
    assert sorted(y) == sorted(fit.prepared.training.y)
    right = [np.mean(with_threshold(tree, goal).predict(held.X) == held.y) for tree, held in folds]
    assert fold_scores(folds, "accuracy", goal) == approx(right)

    def scored(stop):
        tried = replace(goal, threshold=stop)
        said = np.concatenate([with_threshold(t, tried).predict(held.X) for t, held in folds])
        return {
            "accuracy": metrics.accuracy_score(y, said),
            "balanced_accuracy": metrics.balanced_accuracy_score(y, said),
            "cost": -np.sum(np.where(y == goal.positive, 4, 1) * (y != said)),
        }

    every = {stop: scored(stop) for stop in stops}
    best = every[suggested_threshold(folds, goal, stops)][goal.measure]
    assert best == approx(max(each[goal.measure] for each in every.values()))
