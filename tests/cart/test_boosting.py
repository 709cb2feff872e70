import numpy as np
import pandas as pd
import pytest
from sklearn import datasets, ensemble

import explorer
from explorer import GradientBoostingClassifier, GradientBoostingRegressor

OPTIONS = [
    {},
    {"learning_rate": 0.5, "max_depth": 2},
    {"max_depth": None, "max_leaf_nodes": 5},
    {"min_impurity_decrease": 0.001, "min_weight_fraction_leaf": 0.1},
]


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize(("seed", "options"), list(enumerate(OPTIONS, 4)))
def test_every_round_gives_scikit_learns_answers(seed, options, n_classes, is_weighted):
    """These tables of float32 values have no tied splits, so both must grow the same trees."""
    X, y = datasets.make_friedman1(500, 5, noise=1, random_state=seed)
    X, y = X.astype(np.float32), pd.qcut(y, n_classes, labels=False) if n_classes else y
    weights = np.random.default_rng(seed).uniform(0.5, 2, len(y)) if is_weighted else None
    name = "GradientBoostingClassifier" if n_classes else "GradientBoostingRegressor"
    ours, theirs = (
        getattr(library, name)(n_estimators=12, min_samples_leaf=25, **options).fit(X, y, weights)
        for library in (explorer, ensemble)
    )
    for method in ["staged_predict"] + ["staged_predict_proba"] * bool(n_classes):
        found, expected = (list(getattr(model, method)(X)) for model in (ours, theirs))
        np.testing.assert_allclose(found, expected, atol=1e-9)
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-9)
    if n_classes:
        np.testing.assert_allclose(*(m.decision_function(X) for m in (ours, theirs)), atol=1e-9)


def test_each_round_halves_what_is_wrong_on_categories_and_gaps():
    X = pd.DataFrame({"town": ["Ayr", "Bath", "Cork", None] * 3})
    y = np.array([0.0, 8, 16, 40] * 3)
    model = GradientBoostingRegressor(n_estimators=3, learning_rate=0.5).fit(X, y)
    expected = [y - (y - 16) / 2**rounds for rounds in (1, 2, 3)]
    np.testing.assert_allclose(list(model.staged_predict(X)), expected)


def test_a_subsample_is_drawn_afresh_each_round_and_follows_the_seed():
    X, y = datasets.make_friedman1(200, random_state=0)
    first, again, other = (
        GradientBoostingRegressor(n_estimators=4, subsample=0.3, random_state=seed).fit(X, y)
        for seed in (0, 0, 1)
    )
    assert {tree.root.n_samples for [tree] in first.trees_} == {60}
    assert np.array_equal(first.predict(X), again.predict(X))
    assert not np.allclose(first.predict(X), other.predict(X))


def test_classes_that_part_perfectly_keep_finite_scores():
    X, y = np.arange(20.0)[:, None], ["low"] * 10 + ["high"] * 10
    model = GradientBoostingClassifier(n_estimators=300, learning_rate=5).fit(X, y)
    assert np.isfinite(model.decision_function(X)).all() and list(model.predict(X)) == y


@pytest.mark.parametrize(
    "bad", [{"loss": "huber"}, {"learning_rate": -1}, {"subsample": 0}, {"n_estimators": 0}]
)
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must be"):
        GradientBoostingRegressor(**bad).fit([[0], [1]], [0, 1])
