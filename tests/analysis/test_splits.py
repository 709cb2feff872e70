import numpy as np
import pandas as pd
import pytest

from explorer.analysis.editing import by_hand, edits
from explorer.analysis.prepared import fit_tree
from explorer.analysis.rivals import are_tied, rivals_at
from explorer.cart.learn import Settings
from explorer.cart.routing import Stop
from explorer.cart.tree import Node
from tests.samples import example, fitted, random_fit, random_table


def test_play_tennis_has_the_textbook_gains():
    fit = example("play_tennis", criterion="entropy", categorical_splits="multiway")
    gains = {
        fit.prepared.features[rival.feature].name: round(rival.stump.gain, 3)
        for rival in rivals_at(fit, fit.tree.root)
    }
    assert gains == {"Outlook": 0.247, "Humidity": 0.152, "Wind": 0.048, "Temperature": 0.029}


def test_the_petals_tie_at_the_root_of_iris():
    fit = example("iris")
    first, second, third, _ = (rival.stump for rival in rivals_at(fit, fit.tree.root))
    assert (first.split, second.split) == (2.45, 0.8)
    assert are_tied(first, second) and not are_tied(first, third)


def test_gain_curves_equal_a_direct_count():
    fit = example("wine")
    X, y = fit.prepared.training.X, fit.prepared.training.y

    def weighted_gini(labels):
        return len(labels) / len(y) * (1 - ((np.bincount(labels) / len(labels)) ** 2).sum())

    for rival in rivals_at(fit, fit.tree.root):
        lefts = [X[:, rival.feature] <= threshold for threshold in rival.thresholds]
        gains = [weighted_gini(y) - weighted_gini(y[s]) - weighted_gini(y[~s]) for s in lefts]
        assert len(gains) == len(np.unique(X[:, rival.feature])) - 1
        assert rival.gains == pytest.approx(gains)


@pytest.mark.parametrize("seed", range(40))
def test_the_first_rival_is_the_split_that_the_tree_made(seed):
    fit = random_fit(seed)[1]
    for index in np.flatnonzero(fit.tree.is_inner):
        node = Node(fit.tree, int(index))
        best = rivals_at(fit, node)[0]
        assert (best.feature, best.stump.split) == (node.feature_idx, node.split)
        assert best.stump.categories == node.categories
        assert by_hand.try_split(fit, node, node.question).gain == pytest.approx(
            node.gain, abs=1e-9
        )


OPTIONS = [
    {"missing": "fractional"},
    {"missing": "fractional", "criterion": "gain_ratio", "categorical_splits": "multiway"},
    {"missing": "fractional", "class_weight": "balanced", "min_samples_leaf": 2},
    {"class_weight": (("class 0", 4.5),), "min_impurity_decrease": 0.004, "missing": "majority"},
    {"criterion": "misclassification"},
    {"criterion": "absolute_error"},
    {"criterion": "absolute_error", "missing": "fractional"},
]


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("seed", [4, 7])
def test_rivals_and_trees_by_hand_follow_every_option(options, seed):
    regression = options.get("criterion") == "absolute_error"
    table = random_table(seed, regression)
    assert table.isna().any(axis=None)
    fit = fit_tree(fitted(table, "y", regression, 0.25).prepared, Settings(4, **options))
    for index in np.flatnonzero(fit.tree.is_inner):
        node = Node(fit.tree, int(index))
        best = rivals_at(fit, node)[0].stump
        assert best.question == node.question
        own = by_hand.try_split(fit, node, node.question)
        for stump in (best, own):
            assert (stump.gain, stump.known) == pytest.approx((node.gain, node.known))
            assert [c.weight for c in stump.children] == pytest.approx(
                [c.weight for c in node.children]
            )

    start = edits.built(fit.prepared, fit.settings, [edits.move_of((), fit.tree.root.question)])
    finished = edits.finished(start).tree
    assert finished.predict(fit.prepared.sample.X) == pytest.approx(fit.predicted)
    assert sorted(finished.nodes["stop"]) == sorted(fit.tree.nodes["stop"])


@pytest.mark.parametrize(
    ("x", "y", "settings", "stop"),
    [
        ("1234", "aabb", {}, Stop.PURE),
        ("1234", "abab", {"max_depth": 1}, Stop.MAX_DEPTH),
        ("1234", "aabb", {"min_samples_split": 5}, Stop.MIN_SAMPLES_SPLIT),
        ("1111", "aabb", {}, Stop.SAME_VALUES),
        ("1234", "aabb", {"min_samples_leaf": 3}, Stop.MIN_SAMPLES_LEAF),
        ("1234", "abab", {"min_impurity_decrease": 0.4}, Stop.MIN_IMPURITY_DECREASE),
        ("1234", "abab", {"ccp_alpha": 0.4}, Stop.CUT),
    ],
)
def test_why_growth_stopped(x, y, settings, stop):
    fit = fitted(pd.DataFrame({"x": list(map(int, x)), "y": list(y)}), **settings)
    leaf = fit.tree.at((1,))
    assert leaf.stop is stop
