"""The search against brute force, on random tables with ties, gaps and categories."""

import numpy as np
import pandas as pd
import pytest

from explorer import DecisionTreeClassifier, DecisionTreeRegressor
from explorer.cart.features import Sample, describe_and_encode, encode_target
from explorer.cart.grow import grow
from explorer.cart.learn import Settings
from explorer.cart.subsets import MOST_ENUMERATED
from tests.cart.reference import IMPURITIES, check_tree, outline, random_table

TASKS = [
    ("gini", 2),
    ("gini", 4),
    ("entropy", 2),
    ("entropy", 3),
    ("gain_ratio", 2),
    ("gain_ratio", 3),
    ("misclassification", 2),
    ("misclassification", 3),
    ("squared_error", 0),
    ("absolute_error", 0),
]
every_task = pytest.mark.parametrize(("criterion", "n_classes"), TASKS)


def learner(criterion, **settings):
    kind = DecisionTreeRegressor if criterion.endswith("_error") else DecisionTreeClassifier
    return kind(criterion=criterion, **settings)


@every_task
@pytest.mark.parametrize("categorical_splits", ["binary", "multiway"])
@pytest.mark.parametrize("missing", ["learn", "majority", "fractional"])
@pytest.mark.parametrize(
    "limits",
    [{}, {"min_samples_leaf": 4}, {"max_depth": 3, "min_samples_split": 9}],
    ids=["unlimited", "leaf", "depth"],
)
def test_every_node_is_the_best(criterion, n_classes, categorical_splits, missing, limits):
    model = learner(criterion, categorical_splits=categorical_splits, missing=missing, **limits)
    for seed in range(3):
        X, y = random_table(seed, n_classes, n_rows=30)
        check_tree(model.fit(X, y), X, y)


@every_task
@pytest.mark.parametrize("missing", ["learn", "majority", "fractional"])
def test_every_node_is_the_best_with_weights(criterion, n_classes, missing):
    for seed in range(4):
        X, y = random_table(seed, n_classes, n_rows=30)
        rng = np.random.default_rng(seed)
        weights = rng.choice([0, 0.1, 0.3, 1, 7.7], 30) if seed % 2 else rng.exponential(size=30)
        model = learner(
            criterion,
            missing=missing,
            categorical_splits=["binary", "multiway"][seed // 2],
            min_samples_leaf=1 + seed % 2,
            min_weight_fraction_leaf=0.08 * (seed in (0, 3)),
        )
        check_tree(model.fit(X, y, weights), X, y, weights)


@every_task
@pytest.mark.parametrize("missing", ["learn", "majority"])
@pytest.mark.parametrize("splits", ["binary", "multiway"])
def test_whole_weights_give_the_tree_of_repeated_rows(criterion, n_classes, missing, splits):
    for seed in range(6):
        X, y = random_table(seed, n_classes, n_rows=120, most_categories=4 + 3 * seed)
        weights = np.random.default_rng(seed).integers(1, 5, len(y))
        rows = np.arange(len(y)).repeat(weights)
        model = learner(criterion, missing=missing, categorical_splits=splits)
        model.set_params(ccp_alpha=0.001 * (seed % 2), min_impurity_decrease=0.0003 * (seed % 3))
        weighted = outline(model.fit(X, y, weights), "weight"), model.feature_importances_
        assert outline(model.fit(X.iloc[rows], y[rows]), "weight") == weighted[0]
        assert model.feature_importances_ == pytest.approx(weighted[1])


@every_task
@pytest.mark.parametrize("missing", ["learn", "majority"])
def test_subsets_are_exact_under_a_leaf_limit(criterion, n_classes, missing):
    """The limit can rule out every run of categories that Breiman's theorem offers."""
    for seed in range(12):
        X, y = random_table(seed, n_classes, n_rows=24, most_categories=6)
        model = learner(criterion, missing=missing, min_samples_leaf=6 + seed % 7)
        check_tree(model.fit(X[["word"]], y), X[["word"]], y)


@pytest.mark.parametrize(
    ("criterion", "n_classes", "n_categories"),
    [
        ("gini", 5, MOST_ENUMERATED),
        ("entropy", 2, MOST_ENUMERATED + 1),
        ("squared_error", 0, MOST_ENUMERATED + 1),
    ],
)
def test_subsets_are_exact_at_the_limit_of_enumeration(criterion, n_classes, n_categories):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"word": [*"abcdefghijklm"[:n_categories], None] * 3})
    y = rng.integers(0, n_classes, len(X)) if n_classes else rng.normal(size=len(X))
    check_tree(learner(criterion, max_depth=1).fit(X, y), X, y)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("missing", ["learn", "majority"])
def test_the_bound_never_skips_the_best_subset(criterion, missing):
    for seed in range(4):
        X, y = random_table(seed, 5, n_rows=60, most_categories=9)
        model = learner(criterion, missing=missing, max_depth=2, min_samples_leaf=1 + 4 * seed)
        check_tree(model.fit(X, y), X, y)


@pytest.mark.parametrize("seed", range(5))
def test_the_heuristic_is_no_worse_than_its_candidates(seed):
    X, y = random_table(seed, 4, n_rows=200, most_categories=20)
    words, gini = X["word"].fillna("?"), IMPURITIES["gini"]
    model = DecisionTreeClassifier(max_depth=1).fit(X[["word"]], y)

    def gain(left):
        return gini(y) - left.mean() * gini(y[left]) - (~left).mean() * gini(y[~left])

    assert model.tree.gain == pytest.approx(gain(model.apply(X[["word"]]) == 1))
    shares = pd.crosstab(words, y, normalize="index")
    runs = [shares.index[shares[k] > cut] for k in shares for cut in sorted(set(shares[k]))[:-1]]
    for subset in runs + [[word] for word in shares.index]:
        assert model.tree.gain >= gain(words.isin(subset).to_numpy()) - 1e-12


@every_task
@pytest.mark.parametrize("most_categories", [5, 20])
def test_row_order_changes_nothing(criterion, n_classes, most_categories):
    for seed in range(6):
        X, y = random_table(seed, n_classes, 150, most_categories)
        rows = np.random.default_rng(seed).permutation(len(y))
        model = learner(criterion, min_samples_leaf=1 + seed % 3)
        assert outline(model.fit(X, y)) == outline(model.fit(X.iloc[rows], y[rows]))


def test_row_order_does_not_choose_among_categories_of_equal_mean():
    X = pd.DataFrame({"word": list("aaaabbbbccccdddd")})
    y = np.tile([0.1, 0.7, 0.2, 1.3], 4)
    orders = [np.random.default_rng(seed).permutation(len(y)) for seed in range(20)]
    roots = [DecisionTreeRegressor(1).fit(X.iloc[rows], y[rows]).tree for rows in orders]
    assert all(root.categories == roots[0].categories for root in roots)


@every_task
def test_the_curve_holds_the_gain_of_every_gap(criterion, n_classes):
    table, y = random_table(0, n_classes)
    features, X = describe_and_encode(table[["many"]].fillna(0.0))
    encoded, classes = encode_target(y, n_classes == 0)
    settings, curve = Settings(max_depth=1, criterion=criterion), np.full(len(y), -np.inf)
    sample = Sample(X, encoded, features, classes)
    grow(sample, settings.measure, settings.rules(sample), curve=curve)

    x, impurity = np.sort(X[:, 0]), IMPURITIES[criterion]
    expected = np.full(len(y), -np.inf)
    for gap in np.flatnonzero(np.diff(x)):
        sides = y[X[:, 0] <= x[gap]], y[X[:, 0] > x[gap]]
        expected[gap] = impurity(y) - sum(len(side) * impurity(side) for side in sides) / len(y)
    assert curve == pytest.approx(expected)
