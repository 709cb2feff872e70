"""C4.5's fractional rows and its pruning, against the examples in the textbooks."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from explorer import DecisionTreeClassifier, DecisionTreeRegressor, read_table
from explorer.cart.features import encode
from explorer.cart.prune import likely_mistakes
from tests.cart.reference import random_table

TENNIS = Path(__file__).parents[2] / "datasets" / "play_tennis.csv"


def test_quinlans_day_with_an_unknown_outlook():
    """C4.5: Programs for Machine Learning, chapter 3: one overcast day loses its outlook."""
    days = read_table(TENNIS)
    outlook = days[["Outlook"]].astype(object)
    outlook.loc[(days["Outlook"] == "Overcast").idxmax(), "Outlook"] = None
    model = DecisionTreeClassifier(
        criterion="gain_ratio", categorical_splits="multiway", missing="fractional"
    )
    root = model.fit(outlook, days["Play"]).tree
    assert root.gain == approx(0.199, abs=5e-4)
    assert [child.weight for child in root.children] == approx([3 + 3 / 13, *[5 + 5 / 13] * 2])


@pytest.mark.parametrize(
    ("n", "mistakes", "rate"),
    [(6, 0, 0.206), (9, 0, 0.143), (1, 0, 0.750), (16, 1, 0.155), (2, 0.5, 0.698), (1.2, 1, 1)],
)
def test_the_upper_limit_of_a_leafs_error_rate(n, mistakes, rate):
    """The first three are Quinlan's. The rest are Wilson's formula, worked out apart."""
    charge = likely_mistakes(np.array([n], float), np.array([mistakes], float), 0.25)
    assert charge / n == approx(rate, abs=1e-3)


def test_quinlans_three_leaves_are_pruned_to_one():
    X = pd.DataFrame({"spending": ["n"] * 6 + ["y"] * 9 + ["u"]})
    y = ["democrat"] * 15 + ["republican"]
    model = DecisionTreeClassifier(categorical_splits="multiway")
    assert model.fit(X, y).get_n_leaves() == 3
    assert model.set_params(pruning_confidence=0.25).fit(X, y).get_n_leaves() == 1
    assert model.fit(X, y, sample_weight=[1] * 15 + [5]).get_n_leaves() == 3


@pytest.mark.parametrize("n_classes", [0, 3])
@pytest.mark.parametrize("splits", ["binary", "multiway"])
def test_a_prediction_mixes_its_leaves_as_the_recursion_does(n_classes, splits):
    X, y = random_table(1, n_classes, n_rows=400)
    kind = DecisionTreeClassifier if n_classes else DecisionTreeRegressor
    model = kind(missing="fractional", categorical_splits=splits).fit(X[:300], y[:300])
    X = X.mask(np.random.default_rng(0).random(X.shape) < 0.3).replace("a", "never met")

    def leaves(node, row, share):
        if node.is_leaf:
            return [(node, share)]
        value = row[node.feature_idx]
        if node.categories:
            taken = [
                c for c, sent in zip(node.children, node.categories, strict=True) if value in sent
            ]
        else:
            taken = [] if pd.isna(value) else [node.children[int(value > node.split)]]
        if taken:
            return leaves(taken[0], row, share)
        return [x for c in node.children for x in leaves(c, row, share * c.weight / node.weight)]

    reached = [leaves(model.tree, row, 1.0) for row in X.to_numpy()]
    if n_classes:
        mixed = np.array([sum(leaf.shares * share for leaf, share in each) for each in reached])
        assert model.predict_proba(X) == approx(mixed)
        assert model.predict(X).tolist() == mixed.round(9).argmax(axis=1).tolist()
    else:
        mixed = [sum(leaf.value * share for leaf, share in each) for each in reached]
        assert model.predict(X) == approx(mixed)
    largest = [max(each, key=lambda pair: round(pair[1], 12))[1] for each in reached]
    rows = zip(encode(X, model.tree_.features), reached, model.apply(X), largest, strict=True)
    for row, each, index, most in rows:
        assert dict(model.tree_.leaf_shares(row)) == approx(dict(each))
        assert {leaf.index: share for leaf, share in each}[index] == approx(most)


def test_many_gaps_in_a_large_table_lose_no_weight():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(4000, 3))
    y = X.sum(axis=1)
    X[rng.random(X.shape) < 0.3] = np.nan
    model = DecisionTreeRegressor(missing="fractional", min_samples_leaf=5).fit(X, y)
    tree, arrived = model.tree_, np.zeros(len(model.tree_.nodes))
    for _, leaves, shares in tree.arrivals(X):
        np.add.at(arrived, leaves, shares)
    assert arrived == approx(tree.nodes["weight"] * ~tree.is_inner)
    assert model.predict([[np.nan] * 3]) == approx(y.mean())
    assert model.cost_complexity_pruning_path(X, y).impurities[-1] == approx(y.var())
