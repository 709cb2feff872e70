"""Small inputs with known answers, of the kinds that break tree learners."""

import pickle

import numpy as np
import pandas as pd
import pytest

from explorer import DecisionTreeClassifier, DecisionTreeRegressor
from tests.cart.reference import random_table

NAN = np.nan


def column(*values):
    return pd.DataFrame({"x": values})


def classify(values, labels, **settings):
    return DecisionTreeClassifier(**settings).fit(column(*values), list(labels))


@pytest.mark.parametrize(
    ("values", "middle"),
    [([1e-8, 2e-8, 3e-8, 4e-8], 2.5e-8), (range(1700000001, 1700000005), 1700000002.5)],
)
def test_values_that_float32_cannot_part(values, middle):
    model = classify(values, "aabb")
    assert (model.get_n_leaves(), model.tree.split) == (2, middle)


@pytest.mark.parametrize(("low", "high", "typed"), [(0.5, 0.7, 0.6), (1.2, 1.4, 1.3)])
def test_the_threshold_as_typed_goes_left(low, high, typed):
    assert classify([low, high], "ab").predict(column(typed)).tolist() == ["a"]


@pytest.mark.parametrize(
    ("low", "high"),
    [(1e308, 1.6e308), (-1.7e308, 1.7e308)]
    + [(x, np.nextafter(x, np.inf)) for x in (1.0, 0.3, 0.0, -5e-324, -1.0, 1e300, 1 + 2**-52)],
)
def test_the_threshold_parts_extreme_neighbours(low, high):
    model = classify([high, low], "ba")
    assert low <= model.tree.split < high
    assert model.predict(column(low, high)).tolist() == ["a", "b"]


@pytest.mark.parametrize("infinity", [np.inf, -np.inf])
def test_infinity_is_refused_by_name(infinity):
    good = pd.DataFrame({"height": [1, 2, 3], "width": [1, NAN, 3]})
    bad = good.assign(width=[1, NAN, infinity])
    with pytest.raises(ValueError, match="'width' holds an infinite"):
        DecisionTreeClassifier().fit(bad, list("abb"))
    with pytest.raises(ValueError, match="'width' holds an infinite"):
        DecisionTreeClassifier().fit(good, list("abb")).predict(bad)


@pytest.mark.parametrize(("low", "high"), [(1e9, 1e9 + 1), (1e-9, 3e-9)])
def test_targets_far_from_zero_or_close_together(low, high):
    model = DecisionTreeRegressor().fit(column(1, 2, 3, 4), [low, low, high, high])
    assert (model.get_n_leaves(), model.tree.split) == (2, 2.5)
    assert model.predict(column(1, 4)).tolist() == [low, high]


def test_a_constant_target_is_one_leaf():
    root = DecisionTreeRegressor().fit(column(0, 1, 2), [3.3] * 3).tree
    assert (root.leaf_value, root.impurity) == (3.3, 0)


@pytest.mark.parametrize("kind", [DecisionTreeClassifier, DecisionTreeRegressor])
def test_ties_go_to_the_first_column_then_the_lowest_threshold(kind):
    x, y = np.arange(6.0), np.array([1, 1, 7, 7, 1, 1])
    X = np.column_stack([-0.1 * x, x])
    for seed in range(10):
        rows = np.random.default_rng(seed).permutation(6)
        root = kind().fit(X[rows], y[rows] * (0.1 if kind is DecisionTreeRegressor else 1)).tree
        assert (root.feature_idx, root.split) == (0, pytest.approx(-0.35))


def test_a_tied_vote_goes_to_the_first_sorted_class():
    model = classify([1, 1], ["yes", "no"])
    assert model.tree.leaf_value == "no"
    assert model.predict_proba(column(1)).tolist() == [[0.5, 0.5]]


@pytest.mark.parametrize("criterion", ["gini", "entropy", "gain_ratio"])
def test_a_split_of_no_gain_is_taken(criterion):
    X = [[7, 0, 0], [7, 0, 1], [7, 1, 0], [7, 1, 1]]
    model = DecisionTreeClassifier(criterion=criterion).fit(X, [0, 1, 1, 0])
    assert (model.get_depth(), model.get_n_leaves(), model.tree.gain) == (2, 4, 0)


@pytest.mark.parametrize("present", [(1, 2), (5, 5)])
def test_being_missing_is_a_split(present):
    model = classify([*present, NAN, NAN], "aabb")
    assert (model.get_n_leaves(), model.tree.split) == (2, np.inf)
    assert model.predict(column(1e300, NAN)).tolist() == ["a", "b"]


@pytest.mark.parametrize("splits", ["binary", "multiway"])
@pytest.mark.parametrize(
    ("values", "labels", "strangers", "expected"),
    [
        ([1, 2, 3], "abb", [NAN], "b"),
        ([1, 2, 3], "aab", [NAN], "a"),
        ([1, 2], "ab", [NAN], "b"),
        (["p", "p", "q"], "aab", ["new", None], "a"),
        (["p", "q", "q"], "abb", ["new", None], "b"),
        (["p", "p", "p", "q", None], "aaabb", ["new", None], "b"),
    ],
)
def test_a_value_first_met_at_prediction(values, labels, strangers, expected, splits):
    model = classify(values, labels, categorical_splits=splits)
    assert set(model.predict(column(*strangers))) == {expected}


def test_a_very_deep_tree_needs_no_recursion():
    X, y = np.arange(1500)[:, None], np.arange(1500) % 2
    model = pickle.loads(pickle.dumps(DecisionTreeClassifier().fit(X, y)))
    assert (model.get_depth(), model.score(X, y)) == (1499, 1)
    assert model.cost_complexity_pruning_path(X, y).impurities[-1] == pytest.approx(0.5)
    assert model.prune_reduced_error(X, y).get_n_leaves() == 1500
    assert DecisionTreeClassifier(ccp_alpha=0.1).fit(X, y).get_n_leaves() == 1


@pytest.mark.parametrize("labels", [[8, 3, 5], ["yes", "no"], list(range(12, 0, -1))])
def test_classes_keep_their_names(labels):
    model = classify(range(len(labels)), labels)
    assert model.classes_.tolist() == sorted(labels)
    assert model.predict(column(*range(len(labels)))).tolist() == labels


@pytest.mark.parametrize("splits", ["binary", "multiway"])
@pytest.mark.parametrize("limits", [{}, {"max_leaf_nodes": 9}, {"ccp_alpha": 0.002}])
def test_the_leaves_hold_every_training_row(splits, limits):
    X, y = random_table(1, 3, n_rows=2000, most_categories=7)
    model = DecisionTreeClassifier(categorical_splits=splits, **limits).fit(X, y)
    nodes = model.tree_.nodes
    in_leaves = nodes["n_samples"] * (nodes["n_children"] == 0)
    assert np.bincount(model.apply(X), minlength=len(nodes)).tolist() == in_leaves.tolist()
