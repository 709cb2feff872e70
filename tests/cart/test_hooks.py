"""A subclass's `_impurity` and `_leaf_value` drive the same search."""

import numpy as np
import pytest
from sklearn.base import ClassifierMixin, RegressorMixin

from explorer import DecisionTree, DecisionTreeClassifier, DecisionTreeRegressor
from tests.cart.reference import check_tree, outline, random_table


class StaticError(DecisionTreeClassifier):
    @staticmethod
    def _impurity(counts):
        return 1 - counts.max() / counts.sum()


class MethodError(DecisionTreeClassifier):
    def _impurity(self, counts):
        return 1 - counts.max() / counts.sum()


class DirectError(ClassifierMixin, DecisionTree):
    _impurity = staticmethod(StaticError._impurity)

    def _leaf_value(self, counts):
        return counts.argmax()


class OwnGini(DecisionTreeClassifier):
    def _impurity(self, counts):
        return 1 - ((counts / counts.sum()) ** 2).sum()


class OwnEntropy(DecisionTreeClassifier):
    @staticmethod
    def _impurity(counts):
        bits = 0.0
        for count in counts:
            if count:
                bits -= count / counts.sum() * np.log2(count / counts.sum())
        return bits


class OwnVariance(RegressorMixin, DecisionTree):
    def _impurity(self, moments):
        n, total, squares = moments
        return squares / n - (total / n) ** 2

    def _leaf_value(self, moments):
        return moments[1] / moments[0]


@pytest.mark.parametrize("kind", [StaticError, MethodError, DirectError])
@pytest.mark.parametrize("splits", ["binary", "multiway"])
def test_misclassification_error_against_brute_force(kind, splits):
    for seed in range(3):
        X, y = random_table(seed, 2 + seed)
        model = kind(categorical_splits=splits).fit(X, y)
        check_tree(model.set_params(criterion="misclassification"), X, y)


@pytest.mark.parametrize(
    ("hooked", "built_in", "n_classes"),
    [
        (OwnGini(), DecisionTreeClassifier(), 2),
        (OwnGini(), DecisionTreeClassifier(), 7),
        (OwnEntropy(), DecisionTreeClassifier(criterion="entropy"), 4),
        (OwnEntropy(criterion="gain_ratio"), DecisionTreeClassifier(criterion="gain_ratio"), 3),
        (OwnVariance(), DecisionTreeRegressor(), 0),
    ],
)
def test_the_constant_time_scans_agree_with_the_hook_scan(hooked, built_in, n_classes):
    for seed in range(4):
        X, y = random_table(seed, n_classes, n_rows=600)
        X, weights = X.select_dtypes("number"), 1 + np.arange(600) % 3 * seed
        assert outline(hooked.fit(X, y, weights)) == outline(built_in.fit(X, y, weights))


def test_a_subclass_is_as_precise_as_the_built_in_variance():
    model = OwnVariance().fit([[1], [2], [3], [4]], [1e9, 1e9, 1e9 + 1, 1e9 + 1])
    assert (model.get_n_leaves(), model.tree.split, model.tree.impurity) == (2, 2.5, 0.25)


def test_an_impurity_that_needs_the_mean_gets_the_true_moments():
    class Dispersion(DecisionTreeRegressor):
        def _impurity(self, moments):
            mean = moments[1] / moments[0]
            return (moments[2] / moments[0] - mean**2) / mean

    X, y = [[1], [2], [3]], np.array([1.0, 30, 70])
    root = Dispersion(max_depth=1).fit(X, y).tree
    assert (root.split, root.impurity) == (1.5, pytest.approx(y.var() / y.mean()))
    assert DecisionTreeRegressor(max_depth=1).fit(X, y).tree.split == 2.5


def test_a_leaf_value_hook_may_use_self():
    class Cautious(DecisionTreeClassifier):
        alarm = 0.2

        def _leaf_value(self, counts):
            return int(counts[1] / counts.sum() > self.alarm)

    class Shrunk(DecisionTreeRegressor):
        def _leaf_value(self, moments):
            return moments[1] / (moments[0] + 1)

    X = [[0], [0], [0], [1]]
    assert Cautious().fit(X, ["fine", "fine", "ill", "fine"]).predict(X[2:]).tolist() == [
        "ill",
        "fine",
    ]
    assert Shrunk().fit(X, [4, 4, 4, 10]).predict(X[2:]).tolist() == [3, 5]


def test_a_leaf_value_hook_may_read_the_classes():
    class AlwaysB(DecisionTreeClassifier):
        def _leaf_value(self, counts):
            return list(self.classes_).index("b")

    assert AlwaysB().fit([[0], [1]], ["a", "b"]).predict([[0]]).tolist() == ["b"]


def test_the_base_class_is_abstract():
    with pytest.raises(TypeError, match="_impurity"):
        DecisionTree()


def test_a_faulty_hook_is_named():
    class UsesSelf(DecisionTreeClassifier):
        def _impurity(self, counts):
            return counts.max() * self.min_samples_split

    class LogOfZero(DecisionTreeClassifier):
        @staticmethod
        def _impurity(counts):
            return -counts[0] * np.log2(counts[0] / counts.sum())

    class DividesByZero(DecisionTreeClassifier):
        def _impurity(self, counts):
            return counts[0] / counts[1]

    class NoSuchClass(DecisionTreeClassifier):
        def _leaf_value(self, counts):
            return len(counts)

    for kind, error, message in [
        (UsesSelf, TypeError, "_impurity must be a plain function"),
        (LogOfZero, ValueError, "_impurity must return a finite number"),
        (DividesByZero, ValueError, "_impurity must return a finite number"),
        (NoSuchClass, ValueError, "_leaf_value must return a position"),
    ]:
        with pytest.raises(error, match=message):
            kind(max_depth=1).fit([[0], [1], [2], [3], [4], [5]], [0, 1, 0, 1, 0, 1])
