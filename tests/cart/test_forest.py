"""Forests against their definition, and against scikit-learn's scores."""

import numpy as np
import pytest
from pytest import approx
from sklearn import ensemble
from sklearn.datasets import load_diabetes, load_digits
from sklearn.model_selection import train_test_split

import explorer
from explorer import DecisionTreeClassifier, RandomForestClassifier, RandomForestRegressor
from explorer.cart import forest
from explorer.cart.learn import Settings, learn
from tests.cart.reference import random_table
from tests.samples import example


def test_a_member_is_a_best_tree_of_its_draw():
    fit = example("cars")
    sample = fit.prepared.training
    for member in forest.members(sample, Settings(1, criterion="squared_error"), 3):
        assert member.draws.sum() == len(sample.y)
        assert 0.3 < (member.draws == 0).mean() < 0.44
        repeated = learn(sample.take(np.arange(len(sample.y)).repeat(member.draws)), fit.settings)
        assert member.tree.root.gain == approx(repeated.root.gain)
        assert member.tree.root.value == approx(repeated.root.value)


def test_a_member_depends_only_on_the_seed_and_its_number():
    sample, settings = example("titanic").prepared.training, Settings(max_features=1)
    *_, last = forest.members(sample, settings, 4)
    [alone] = forest.members(sample, settings, 4, first=3)
    assert alone.tree.nodes.tobytes() == last.tree.nodes.tobytes()


@pytest.mark.parametrize(
    ("kind", "n_classes"), [(RandomForestClassifier, 3), (RandomForestRegressor, 0)]
)
def test_one_seed_gives_one_forest_for_any_n_jobs_and_row_order(kind, n_classes):
    X, y = random_table(0, n_classes, n_rows=200)

    def answers(rows=slice(None), **settings):
        model = kind(8, **settings).fit(X.iloc[rows], y[rows])
        return (model.predict_proba(X) if n_classes else model.predict(X)).tolist()

    assert answers(random_state=1) == answers(random_state=1, n_jobs=3)
    assert answers(random_state=1) != answers(random_state=2)
    assert np.allclose(answers(random_state=1), answers(slice(None, None, -1), random_state=1))


def test_the_forest_answers_with_the_mean_of_its_members():
    X, y = random_table(2, 3, n_rows=200)
    model = RandomForestClassifier(6, missing="fractional", random_state=0).fit(X, y)
    members = model.estimators_
    assert model.predict_proba(X) == approx(np.mean([m.predict_proba(X) for m in members], 0))
    assert model.feature_importances_ == approx(
        np.mean([m.feature_importances_ for m in members], 0)
    )


def test_out_of_bag_votes_come_only_from_members_that_never_drew_the_row():
    sample = example("wine").prepared.training
    members, out_of_bag = list(forest.members(sample, Settings(2), 4)), forest.OutOfBag(sample)
    for member in members:
        out_of_bag.add(member)
    for row, votes in enumerate(out_of_bag.votes):
        own = [m.tree.proba(sample.X[[row]])[0] for m in members if not m.draws[row]]
        assert votes == approx(np.mean(own, axis=0)) if own else np.isnan(votes).all()


def test_max_features_draws_each_feature_alike_and_looks_on_if_it_must():
    X, y = np.tile(np.arange(6.0)[:, None], 4), [0, 0, 0, 1, 1, 1]

    def roots():
        models = (DecisionTreeClassifier(max_features=1, random_state=s) for s in range(400))
        return np.bincount([model.fit(X, y).tree.feature_idx for model in models], minlength=4)

    assert roots() == approx([100] * 4, abs=30)
    X[:, :3] = 0
    assert roots().tolist() == [0, 0, 0, 400]


@pytest.mark.parametrize(
    ("name", "load"),
    [("RandomForestClassifier", load_digits), ("RandomForestRegressor", load_diabetes)],
)
def test_it_scores_as_well_as_scikit_learns(name, load):
    X, X_test, y, y_test = train_test_split(*load(return_X_y=True), random_state=0)

    def scores(library):
        kind = getattr(library, name)
        models = [kind(40, random_state=seed, oob_score=True).fit(X, y) for seed in range(4)]
        return np.mean([(m.score(X_test, y_test), m.oob_score_) for m in models], axis=0)

    assert scores(explorer) == approx(scores(ensemble), abs=0.03)


@pytest.mark.parametrize(
    "settings",
    [
        {"n_estimators": 0},
        {"max_samples": 1.5},
        {"oob_score": True, "bootstrap": False},
        {"class_weight": "even"},
    ],
)
def test_a_bad_parameter_is_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        RandomForestClassifier(**settings).fit([[0], [1]], [0, 1])


def test_no_member_is_left_with_only_rows_of_no_weight():
    model = RandomForestClassifier(30, class_weight={"a": 0}, random_state=0)
    assert model.fit([[1], [2], [3]], list("aab")).predict([[1]]).tolist() == ["b"]


def test_a_member_can_be_pruned_like_any_tree():
    model = RandomForestClassifier(1, bootstrap=False).fit([[1], [2]], ["a", "b"])
    assert model.estimators_[0].prune_reduced_error([[2]], ["a"]).get_n_leaves() == 1


@pytest.mark.parametrize("class_weight", ["balanced", "balanced_subsample"])
def test_balanced_classes_allow_for_the_weights_of_the_rows(class_weight):
    X, y, weights = np.zeros((4, 1)), [0, 0, 0, 1], [1, 2, 3, 20]
    model = RandomForestClassifier(1, bootstrap=False, class_weight=class_weight)
    assert model.fit(X, y, weights).predict_proba(X[:1])[0] == approx([0.5, 0.5])


def test_a_huge_column_does_not_let_the_order_of_the_rows_matter():
    random = np.random.RandomState(0)
    X = np.column_stack([random.randint(2, size=60) * 1.7e18, random.rand(60)])
    y = random.randint(2, size=60)
    one, other = (RandomForestClassifier(3, random_state=0).fit(X[::s], y[::s]) for s in (1, -1))
    assert one.predict_proba(X) == approx(other.predict_proba(X))


def test_oob_score_may_be_a_function():
    def share_of_b(y, predicted):
        return np.mean((y == "b") & (predicted == "b"))

    model = RandomForestClassifier(30, oob_score=share_of_b, random_state=0)
    assert model.fit([[0]] * 30 + [[1]] * 10, ["a"] * 30 + ["b"] * 10).oob_score_ == 0.25


@pytest.mark.parametrize("class_weight", [None, "balanced", "balanced_subsample", {1: 10}])
def test_it_finds_as_much_of_a_rare_class_as_scikit_learns(class_weight):
    random = np.random.RandomState(0)
    X = random.normal(size=(9000, 4))
    y = (X[:, 0] + random.normal(size=len(X)) > 2).astype(int)
    ours, theirs = (
        library.RandomForestClassifier(60, class_weight=class_weight, random_state=0)
        .fit(X[:1000], y[:1000])
        .predict(X[1000:][y[1000:] == 1])
        for library in (explorer, ensemble)
    )
    assert ours.mean() == approx(theirs.mean(), abs=0.06)


@pytest.mark.parametrize("class_weight", [None, "balanced", "balanced_subsample", {1: 4}])
@pytest.mark.parametrize("max_samples", [None, 0.5, 150])
def test_members_draw_as_much_of_each_class_as_scikit_learns(class_weight, max_samples):
    X, y, weights = np.zeros((200, 1)), np.arange(200) % 5 == 0, np.tile([1, 3, 0, 4], 50)
    options = {"class_weight": class_weight, "max_samples": max_samples, "random_state": 0}
    ours, theirs = (
        library.RandomForestClassifier(60, **options).fit(X, y, weights)
        for library in (explorer, ensemble)
    )
    drawn = theirs.estimators_[0].tree_.weighted_n_node_samples[0]
    assert ours.estimators_[0].tree.weight == approx(drawn, abs=1.01)
    assert ours.predict_proba(X[:1]) == approx(theirs.predict_proba(X[:1]), abs=0.02)


def test_equal_weights_change_nothing():
    X, y = random_table(0, 2, n_rows=100)
    plain, heavy = (
        RandomForestClassifier(30, oob_score=True, random_state=0).fit(X, y, weight)
        for weight in (None, 10)
    )
    assert np.array_equal(plain.oob_decision_function_, heavy.oob_decision_function_)


def test_weights_that_starve_the_draws_or_the_out_of_bag_score_are_warned_of():
    X, y = np.arange(100.0)[:, None], np.arange(100) < 2
    with pytest.warns(UserWarning, match="draws only 1 of"):
        RandomForestClassifier(2, max_samples=0.5).fit(X, y, 0.01)
    with pytest.warns(UserWarning, match="Every tree drew 2 of the rows"):
        RandomForestClassifier(30, class_weight="balanced", oob_score=True, random_state=0).fit(
            X, y
        )
