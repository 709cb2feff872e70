import re

import numpy as np
import pytest
from sklearn import ensemble, metrics

from explorer import RandomForestRegressor


def traces(user, key):
    return user[key].data["figure"]["data"]


def curves(user, key):
    lines = (trace for trace in traces(user, key) if trace["mode"] == "lines")
    return {trace["name"]: np.asarray(trace["y"]) for trace in lines}


def rows(user):
    prepared = user.context.prepared
    X, y = prepared.sample.X, prepared.sample.y
    return X[prepared.train], y[prepared.train], X[prepared.test], y[prepared.test]


def test_the_residuals_their_tree_and_the_errors_are_scikit_learns(visit):
    user = visit("/forest?dataset=sine&max_depth=1")
    user.set("method", "boosting")
    user.set("rounds", 4)
    user.set("learning_rate", 0.2)
    X, y, X_test, y_test = rows(user)
    model = ensemble.GradientBoostingRegressor(n_estimators=30, learning_rate=0.2).fit(X, y)
    points, steps = traces(user, "residuals")
    np.testing.assert_allclose(points["y"], y - list(model.staged_predict(X))[2], atol=1e-9)
    middles = np.reshape(steps["x"], (-1, 2)).mean(axis=1, keepdims=True)
    np.testing.assert_allclose(steps["y"][::2], model.estimators_[3, 0].predict(middles))
    errors = [metrics.mean_squared_error(y_test, said) for said in model.staged_predict(X_test)]
    np.testing.assert_allclose(curves(user, "boosting_errors")["test rows"][:30], errors)
    assert f"the sum's MSE is {errors[3]:.3g}," in user.text
    assert user.context.fit.tree.depth == 1


def test_class_weights_and_a_threshold_reach_the_sum(visit):
    user = visit("/forest?dataset=moons&method=boosting&class_weight=costs&threshold=0.3")
    X, y, _, _ = rows(user)
    assert user.context.goal.positive == 1 and user.context.goal.measure == "accuracy"
    model = ensemble.GradientBoostingClassifier(n_estimators=20).fit(X, y, 1 + 4 * y)
    real = [shares / [1, 5] for shares in model.staged_predict_proba(X)]
    errors = [np.mean((each[:, 1] / each.sum(axis=1) >= 0.3) != y) for each in real]
    np.testing.assert_allclose(curves(user, "boosting_errors")["training rows"][:20], errors)


def test_a_logged_target_is_scored_in_its_own_units(visit):
    user = visit("/forest?dataset=diabetes&task=log&method=boosting")
    X, y, _, _ = rows(user)
    model = ensemble.GradientBoostingRegressor(n_estimators=10).fit(X, np.log(y))
    errors = [np.mean((np.exp(said) - y) ** 2) for said in model.staged_predict(X)]
    np.testing.assert_allclose(curves(user, "boosting_errors")["training rows"][:10], errors)


def test_the_methods_are_laid_over_each_other_whatever_the_sidebar_says(visit):
    user = visit("/forest?dataset=diabetes&max_depth=1&method=boosting&details=methods")
    X, y, X_test, y_test = rows(user)
    shown = curves(user, "methods")
    assert len(shown["boosting"]) == 500
    for name, max_features in (("bagging", 10), ("random forest, 3 of 10", 3)):
        forest = RandomForestRegressor(500, max_features=max_features, random_state=0).fit(X, y)
        assert shown[name][-1] == pytest.approx(np.mean((forest.predict(X_test) - y_test) ** 2))


def test_the_tours_forest_beats_its_tree_whichever_rows_are_held_out(visit):
    for seed in range(8):
        text = visit(f"/forest?dataset=diabetes&max_depth=none&seed={seed}").text
        forest, tree = re.search(
            r"forest's R² is (\S+), and your one tree's (\S+)\.", text
        ).groups()
        assert float(forest) > float(tree) + 0.2


def test_a_gap_is_called_luck_only_when_it_may_be(visit):
    assert "With 75 test rows, any gap" in visit("/forest?dataset=moons").text
    assert (
        "The many trees are ahead"
        in visit("/forest?dataset=moons&size=4000&max_depth=1&method=boosting").text
    )


@pytest.mark.parametrize(
    "link", ["dataset=titanic&test=0", "dataset=play_tennis", "dataset=penguins&features=island"]
)
def test_it_shows_on_awkward_tables(visit, link):
    user = visit(f"/forest?{link}&method=boosting&details=methods")
    assert "training rows" in curves(user, "boosting_errors")
    assert not user.errors and not user.warnings
