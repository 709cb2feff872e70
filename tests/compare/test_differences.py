from collections import Counter
from dataclasses import replace
from itertools import takewhile

import numpy as np
import pandas as pd
import pytest

from explorer.analysis.prepared import fit_tree
from explorer.cart.learn import Settings
from explorer.cart.tree import Node
from explorer.compare.differences import Cause, judge
from explorer.compare.encoding import TAKES_CATEGORIES
from explorer.compare.reference import fit_reference
from explorer.compare.twins import counterpart
from explorer.data.catalogue import CATALOGUE
from explorer.pages.compare.sentences import explanation, headline, without_counterpart
from tests.samples import example, fitted, random_family_fit, random_fit


def verdict_on(fit):
    return judge(fit, fit_reference(fit.prepared, fit.settings))


def causes(fit):
    return {difference.cause for difference in verdict_on(fit).differences}


def test_no_difference_goes_unexplained():
    seen = set()
    for seed in range(200):
        seen |= causes(random_fit(seed)[1]) | causes(random_family_fit(seed))
        assert Cause.UNEXPLAINED not in seen, seed
    rare = {Cause.UNEXPLAINED, Cause.FLOAT32, Cause.ROUNDING, Cause.SUBSETS_TRIED}
    assert seen >= set(Cause) - rare - {Cause.BY_HAND}


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("iris", {"class_weight": (("virginica", 5.0),)}),
        ("breast_cancer", {"class_weight": "balanced", "criterion": "entropy"}),
        ("diabetes", {"criterion": "absolute_error"}),
    ],
)
def test_weights_and_absolute_error_give_scikit_learns_tree(name, settings):
    usual = example(name, 0.25, max_depth=3)
    fit = fit_tree(usual.prepared, replace(usual.settings, **settings))
    assert causes(fit) <= {Cause.TIE, Cause.ROUNDING}  # its sums of weights may split a pure node
    assert (fit.predicted != usual.predicted).any()


@pytest.mark.parametrize(
    ("setting", "value"),
    [("missing", "fractional"), ("pruning_confidence", 0.25), ("criterion", "misclassification")],
)
def test_a_setting_with_no_counterpart_is_named_even_if_the_trees_agree(setting, value):
    table = pd.DataFrame({"x": range(20), "gaps": [1, None] * 10, "y": list("a" * 10 + "b" * 10)})
    fit = fitted(table, **{setting: value})
    verdict = verdict_on(fit)
    assert not verdict.differences
    assert setting in without_counterpart(verdict, fit.prepared, fit.settings)
    assert not without_counterpart(verdict, fit.prepared, fitted(table).settings)


@pytest.mark.parametrize("name", CATALOGUE)
def test_whole_trees_on_the_built_in_tables_are_explained(name):
    assert Cause.UNEXPLAINED not in causes(example(name, 0.25))


def test_each_disagreement_is_counted_once_where_the_rows_two_paths_part():
    def groups_passed(fit, row):
        leaf = Node(fit.tree, int(fit.leaves[row]))
        nodes = [*(node for node, _ in leaf.steps()), leaf]
        return [(node, set(fit.training_rows(node))) for node in nodes]

    for ours in (example("breast_cancer", 0.25), example("wine", 0.5), example("iris", 0.7, 3)):
        theirs = fit_reference(ours.prepared, ours.settings)
        parted = Counter()
        for row in np.flatnonzero(ours.predicted != theirs.predicted):
            steps = zip(groups_passed(ours, row), groups_passed(theirs, row), strict=False)
            *_, ((last, _), _) = takewhile(lambda step: step[0][1] == step[1][1], steps)
            parted[last.index] += 1
        verdict = judge(ours, theirs)
        counted = {d.ours.index: d.disagreements for d in verdict.differences}
        assert counted == {index: parted.pop(index, 0) for index in counted}
        assert verdict.elsewhere == parted.total() < verdict.disagreements


def test_a_row_that_float32_sends_the_other_way_is_not_put_down_to_a_tie():
    table = pd.DataFrame({"x": [1.9, 3.0, 2.45], "y": list("aba")})
    prepared = replace(fitted(table).prepared, train=np.arange(2), test=np.array([2]))
    verdict = verdict_on(fit_tree(prepared, Settings()))
    assert (verdict.differences, verdict.disagreements, verdict.elsewhere) == ([], 1, 1)


def test_a_worse_split_of_ours_would_be_caught():
    fit = example("iris", max_depth=1)
    sepals_only = example("iris", max_depth=1)
    sepals_only.prepared.training.X[:, 2:] = 0
    handicapped = fit_tree(sepals_only.prepared, fit.settings)
    verdict = judge(handicapped, fit_reference(fit.prepared, fit.settings))
    assert [difference.cause for difference in verdict.differences] == [Cause.UNEXPLAINED]


def test_iris_differs_by_ties_alone_and_both_gains_are_given():
    verdicts = [verdict_on(example("iris", 0.25, seed, max_depth=4)) for seed in range(12)]
    differences = [difference for verdict in verdicts for difference in verdict.differences]
    assert {difference.cause for difference in differences} == {Cause.TIE}
    assert all(one.gain == pytest.approx(other.gain) for one, other, *_ in differences)
    assert "tie" in headline(next(verdict for verdict in verdicts if verdict.differences))[0]
    assert explanation(differences[0]).count("(gain ") == 2


@pytest.mark.parametrize("x", [np.arange(1, 5) * 1e-8, np.arange(1, 5) + 1.7e9])
def test_float32_is_named(x):
    fit = fitted(pd.DataFrame({"x": x, "y": list("aabb")}))
    assert causes(fit) == {Cause.FLOAT32}
    assert verdict_on(fit).disagreements == 2


def test_rounding_is_named():
    table = pd.DataFrame({"x": [1, 2, 3, 4], "y": [1e9, 1e9, 1e9 + 1, 1e9 + 1]})
    assert causes(fitted(table, regression=True)) == {Cause.ROUNDING}


def test_one_hot_is_named_with_the_rows_that_it_touches():
    fit = fitted(pd.DataFrame({"x": list("aabbccdde"), "y": list("ppppqqqqr")}), max_depth=1)
    verdict = verdict_on(fit)
    (difference,) = verdict.differences
    changed = (fit.predicted != fit_reference(fit.prepared, fit.settings).predicted).sum()
    assert (difference.cause, difference.rows) == (Cause.ONE_HOT, 9)
    assert difference.disagreements == changed > 0
    assert f"from the first question on, and disagree on {changed} of 9" in headline(verdict)[0]


@pytest.mark.skipif(not TAKES_CATEGORIES, reason="scikit-learn takes categories from 1.10")
def test_a_subset_that_scikit_learn_does_not_try_is_named():
    table = pd.DataFrame({"x": list("abbbbc"), "y": [0, 1, 1, 1, 1, 5]})
    assert causes(fitted(table, regression=True, min_samples_leaf=2)) == {Cause.SUBSETS_TRIED}


def test_only_a_tie_that_column_order_decided_is_put_down_to_it():
    fits = [example("titanic", 0.25, min_samples_leaf=5), *(random_fit(s)[1] for s in (299, 325))]
    ties = [d for fit in fits for d in verdict_on(fit).differences if d.cause is Cause.TIE]
    earlier = [tie.ours.feature_idx < tie.theirs.feature_idx for tie in ties]
    assert ["first column" in explanation(tie) for tie in ties] == earlier
    assert not all(earlier)


def test_a_counterpart_is_the_smallest_node_with_all_the_rows():
    ours = example("digits", 0.25)
    theirs = fit_reference(ours.prepared, ours.settings)
    held = [set(theirs.training_rows(Node(theirs.tree, i))) for i in range(len(theirs.tree.nodes))]
    for index in range(len(ours.tree.nodes)):
        node = Node(ours.tree, index)
        rows = set(ours.training_rows(node))
        smallest = min((each for each in held if rows <= each), key=len)
        assert held[counterpart(node, ours, theirs).index] == smallest
