"""The limits and cost-complexity pruning against scikit-learn; the rest against definitions."""

import numpy as np
import pandas as pd
import pytest
from sklearn import tree as theirs
from sklearn.ensemble import AdaBoostClassifier

from explorer import DecisionTreeClassifier, DecisionTreeRegressor
from explorer.cart.learn import set_aside
from tests.cart.reference import outline, random_table

WEIGHTS = [None, "balanced", {0: 3.5, 2: 0.4}]
every_criterion = pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])


def both(criterion, gaps=0.0, **settings):
    """Our model, scikit-learn's, and rows on which nodes of the allowed size have no ties."""
    rng = np.random.default_rng(3)
    X = rng.normal(size=(1500, 4)).astype(np.float32).astype(float)
    y = X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(size=len(X))
    X[rng.random(X.shape) < gaps] = np.nan
    settings = {"criterion": criterion, "min_samples_split": 100, **settings}
    if criterion == "squared_error":
        return DecisionTreeRegressor(**settings), theirs.DecisionTreeRegressor(**settings), X, y
    labels = np.digitize(y, [-0.6, 0.6])
    settings = {"min_samples_leaf": 20, **settings}
    return DecisionTreeClassifier(**settings), theirs.DecisionTreeClassifier(**settings), X, labels


@every_criterion
@pytest.mark.parametrize(
    "settings",
    [
        {"max_depth": 4},
        {"max_depth": 3, "gaps": 0.1},
        {"min_samples_split": 0.1001},
        {"min_samples_split": 1.0},
        {"min_samples_leaf": 0.0301},
        {"max_leaf_nodes": 2},
        {"max_leaf_nodes": 11},
        {"max_leaf_nodes": 11, "max_depth": 4},
        {"min_impurity_decrease": 0.006},
        {"ccp_alpha": 0.006},
        {"ccp_alpha": 0.006, "max_leaf_nodes": 12},
    ],
    ids=str,
)
def test_the_tree_equals_scikit_learns(criterion, settings):
    ours, peer, X, y = both(criterion, **settings)
    ours.fit(X, y)
    peer.set_params(random_state=0).fit(X, y)
    assert (ours.get_n_leaves(), ours.get_depth()) == (peer.get_n_leaves(), peer.get_depth())
    assert len(set(zip(ours.apply(X), peer.apply(X), strict=True))) == ours.get_n_leaves()
    assert ours.predict(X) == pytest.approx(peer.predict(X))
    assert ours.feature_importances_ == pytest.approx(peer.feature_importances_)
    if criterion != "squared_error":
        assert np.allclose(ours.predict_proba(X), peer.predict_proba(X))


@every_criterion
def test_the_pruning_path_equals_scikit_learns(criterion):
    ours, peer, X, y = both(criterion, ccp_alpha=0.5)
    path = ours.cost_complexity_pruning_path(X, y)
    expected = peer.set_params(random_state=0).cost_complexity_pruning_path(X, y)
    assert path.ccp_alphas == pytest.approx(expected.ccp_alphas)
    assert path.impurities == pytest.approx(expected.impurities)
    for alpha in expected.ccp_alphas:
        leaves = [m.set_params(ccp_alpha=alpha).fit(X, y).get_n_leaves() for m in (ours, peer)]
        assert leaves[0] == leaves[1]


@every_criterion
@pytest.mark.parametrize(
    "settings",
    [
        {"max_depth": 4},
        {"min_weight_fraction_leaf": 0.04},
        {"max_leaf_nodes": 11},
        {"min_impurity_decrease": 0.006},
        {"ccp_alpha": 0.006},
    ],
    ids=str,
)
def test_the_weighted_tree_equals_scikit_learns(criterion, settings):
    ours, peer, X, y = both(criterion, **settings)
    weights = np.random.default_rng(0).exponential(size=len(y)) * (np.arange(len(y)) % 9 > 0)
    by_class = [{}] if criterion == "squared_error" else [{"class_weight": w} for w in WEIGHTS]
    for more in by_class:
        ours.set_params(**more).fit(X, y, weights)
        peer.set_params(**more, random_state=0).fit(X, y, weights)
        assert ours.get_n_leaves() == peer.get_n_leaves()
        assert ours.predict(X[weights > 0]) == pytest.approx(peer.predict(X[weights > 0]))
        assert ours.feature_importances_ == pytest.approx(peer.feature_importances_)
        assert ours.tree.weight == pytest.approx(peer.tree_.weighted_n_node_samples[0])


def test_absolute_error_equals_scikit_learns():
    _, _, X, y = both("squared_error")
    weights = np.random.default_rng(0).exponential(size=len(y))
    ours, peer = (
        kind(criterion="absolute_error", max_depth=3, min_samples_leaf=30).fit(X, y, weights)
        for kind in (DecisionTreeRegressor, theirs.DecisionTreeRegressor)
    )
    assert ours.predict(X) == pytest.approx(peer.predict(X))


@pytest.mark.parametrize("depth", [1, 2])
def test_adaboost_gives_the_same_ensemble_as_with_scikit_learns_trees(depth):
    _, _, X, y = both("gini")
    ours, peer = (
        AdaBoostClassifier(kind(max_depth=depth, min_samples_leaf=20), n_estimators=30).fit(X, y)
        for kind in (DecisionTreeClassifier, theirs.DecisionTreeClassifier)
    )
    assert ours.estimator_weights_ == pytest.approx(peer.estimator_weights_)
    assert ours.predict(X).tolist() == peer.predict(X).tolist()


@every_criterion
def test_rows_of_vanishing_weight_do_not_choose_the_split(criterion):
    """Boosting makes such weights, and a side found by subtraction then holds only noise."""
    for seed in range(10):
        model, _, X, y = both(criterion, max_depth=1, min_samples_leaf=1)
        rng = np.random.default_rng(seed)
        is_heavy = (np.abs(X) < 1.5).all(axis=1)
        weights = rng.random(len(y)) * np.where(is_heavy, 1, 10 ** -rng.uniform(9, 25, len(y)))
        expected = model.fit(X[is_heavy], y[is_heavy], weights[is_heavy]).tree.gain
        assert model.fit(X, y, weights).tree.gain == pytest.approx(expected)


@pytest.mark.parametrize("weights", [[1, -1], [1, np.nan], [1, np.inf], [1], [0, 0]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(ValueError, match="weight"):
        DecisionTreeClassifier().fit([[0], [1]], [0, 1], weights)


def test_a_misspelt_class_weight_is_refused():
    with pytest.raises(ValueError, match="class_weight names 'Yes'"):
        DecisionTreeClassifier(class_weight={"Yes": 5}).fit([[0], [1]], ["no", "yes"])


def test_reduced_error_as_a_setting_prunes_on_a_third_of_the_rows():
    X, y = random_table(3, 2, n_rows=300)
    y = np.where(X["side"] == "left", 1, y)
    growing, held = set_aside(300)
    settings = {"class_weight": {0: 3.0}}
    by_steps = DecisionTreeClassifier(**settings).fit(X.iloc[growing], y[growing])
    by_steps.prune_reduced_error(X.iloc[held], y[held])
    at_once = DecisionTreeClassifier(reduced_error=True, **settings).fit(X, y)
    assert (len(held), outline(at_once)) == (100, outline(by_steps))
    assert at_once.get_n_leaves() > 1


def test_validation_rows_count_by_their_weight():
    def leaves(weights):
        model = DecisionTreeClassifier().fit([[1], [2], [3]], list("aab"))
        return model.prune_reduced_error([[3], [3]], list("ab"), weights).get_n_leaves()

    assert (leaves([2, 1]), leaves([1, 2])) == (1, 2)


def test_a_decrease_equal_to_the_minimum_passes():
    X, y = [[1], [2], [3], [4]], list("aabb")
    assert DecisionTreeClassifier(min_impurity_decrease=0.5).fit(X, y).get_n_leaves() == 2
    assert DecisionTreeClassifier(min_impurity_decrease=0.5001).fit(X, y).get_n_leaves() == 1


@pytest.mark.parametrize("limit", [2, 3, 7, 20])
def test_multiway_splits_respect_max_leaf_nodes(limit):
    X, y = random_table(0, 3, n_rows=200)
    model = DecisionTreeClassifier(max_leaf_nodes=limit, categorical_splits="multiway")
    leaves = model.fit(X.drop(columns="word"), y).get_n_leaves()
    assert limit - 2 <= leaves <= limit


@pytest.mark.parametrize("alpha", [0.001, 0.004, 0.008])
def test_pruning_a_multiway_tree_minimises_the_cost(alpha):
    X, y = random_table(2, 3, n_rows=200)

    def cost(node, may_prune):
        as_leaf = node.impurity * node.n_samples / len(y) + alpha
        if node.is_leaf:
            return as_leaf
        as_split = sum(cost(child, may_prune) for child in node.children)
        return min(as_leaf, as_split) if may_prune else as_split

    model = DecisionTreeClassifier(categorical_splits="multiway")
    least = cost(model.fit(X, y).tree, may_prune=True)
    pruned = model.set_params(ccp_alpha=alpha).fit(X, y).tree
    assert cost(pruned, may_prune=False) == pytest.approx(least)


@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize("splits", ["binary", "multiway"])
@pytest.mark.parametrize("seed", range(3))
def test_reduced_error_pruning_equals_the_recursion(n_classes, splits, seed):
    X, y = random_table(seed, n_classes, n_rows=300)
    kind = DecisionTreeClassifier if n_classes else DecisionTreeRegressor
    model = kind(categorical_splits=splits).fit(X[:150], y[:150])
    X, y = X[30:180], y[30:180]  # partly training rows, so that some splits are worth keeping
    reached = model.apply(X)

    def pruned(node):
        """The best loss below the node, and the paths of the leaves that give it."""
        errors = y[node.holds(reached)] - node.value
        as_leaf = np.count_nonzero(errors) if n_classes else errors @ errors
        below = [pruned(child) for child in node.children]
        if below and (as_split := sum(loss for loss, _ in below)) < as_leaf - 1e-12:
            return as_split, set().union(*(paths for _, paths in below))
        return as_leaf, {node.path}

    def leaves(node):
        return set().union(*map(leaves, node.children)) or {node.path}

    _, expected = pruned(model.tree)
    assert len(expected) > 1
    assert leaves(model.prune_reduced_error(X, y).tree) == expected


def test_validation_rows_may_lack_classes_or_bring_new_ones():
    X = pd.DataFrame({"x": [1, 2, 3, 4]})
    model = DecisionTreeClassifier().fit(X, list("bbbc"))
    grown = outline(model)
    assert outline(model.prune_reduced_error(X[2:], ["a", "c"])) == grown
    assert model.prune_reduced_error(X[2:], ["b", "a"]).get_n_leaves() == 1


def test_rows_of_no_weight_change_nothing_in_reduced_error_pruning():
    X, y = random_table(3, 2, n_rows=300)
    y, kept = np.where(X["side"] == "left", 1, y), np.arange(300) % 4 > 0
    weighted = DecisionTreeClassifier(reduced_error=True).fit(X, y, kept)
    without = DecisionTreeClassifier(reduced_error=True).fit(X[kept], y[kept])
    assert outline(weighted) == outline(without)
    with pytest.raises(ValueError, match="weight of zero"):
        DecisionTreeClassifier(reduced_error=True).fit(X, y, np.zeros(300))
