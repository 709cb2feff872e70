"""Trees and figures that textbooks print."""

from pathlib import Path

import pandas as pd
import pytest
from sklearn.datasets import load_iris

from explorer import DecisionTreeClassifier

DATASETS = Path(__file__).parents[2] / "datasets"


def test_iris():
    root = DecisionTreeClassifier(max_depth=2).fit(*load_iris(return_X_y=True)).tree
    assert [(node.feature_idx, node.split) for node in (root, root.right)] == [(2, 2.45), (3, 1.75)]
    leaves = [root.left, *root.right.children]
    assert [leaf.stats.tolist() for leaf in leaves] == [[50, 0, 0], [0, 49, 5], [0, 1, 45]]
    assert [leaf.leaf_value for leaf in leaves] == [0, 1, 2]
    assert (root.leaf_value, root.parent, root.right.left.parent) == (None, None, root.right)


@pytest.mark.parametrize("criterion", ["entropy", "gain_ratio"])
def test_quinlans_play_tennis_tree(criterion):
    days = pd.read_csv(DATASETS / "play_tennis.csv")
    X = days[["Temperature", "Humidity", "Wind", "Outlook"]]
    model = DecisionTreeClassifier(criterion=criterion, categorical_splits="multiway")

    def written_out(node):
        if node.is_leaf:
            return node.leaf_value
        branches = zip(node.categories, node.children, strict=True)
        return X.columns[node.feature_idx], {name: written_out(child) for [name], child in branches}

    assert written_out(model.fit(X, days["Play"]).tree) == (
        "Outlook",
        {
            "Overcast": "Yes",
            "Rain": ("Wind", {"Strong": "No", "Weak": "Yes"}),
            "Sunny": ("Humidity", {"High": "No", "Normal": "Yes"}),
        },
    )


@pytest.mark.parametrize(
    ("feature", "gain"),
    [("Outlook", 0.247), ("Humidity", 0.152), ("Wind", 0.048), ("Temperature", 0.029)],
)
def test_play_tennis_gains(feature, gain):
    days = pd.read_csv(DATASETS / "play_tennis.csv")
    model = DecisionTreeClassifier(criterion="entropy", categorical_splits="multiway")
    root = model.fit(days[[feature]], days["Play"]).tree
    assert (root.impurity, root.gain) == pytest.approx((0.940, gain), abs=5e-4)


def test_titanic_asks_sex_then_the_age_of_males():
    people = pd.read_csv(DATASETS / "titanic.csv")
    root = DecisionTreeClassifier(2).fit(people[["sex", "age", "class"]], people["fate"]).tree
    assert root.categories == [["female"], ["male"]]
    assert [child.n_samples for child in root.children] == [466, 843]
    assert (root.right.feature_idx, root.right.split) == (1, 9.5)
