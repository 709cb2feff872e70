import numpy as np
import pytest

from explorer.analysis.prepared import Fit
from explorer.data.catalogue import CATALOGUE
from explorer.pages.predict import sentences as prediction


def test_a_target_is_cut_or_logged_and_the_test_set_counted(visit):
    mpg = CATALOGUE["cars"].load()[CATALOGUE["cars"].target].dropna()
    user = visit("/score?dataset=cars&task=cut&cut=25&test=200")
    prepared = user.context.prepared
    assert prepared.target == f"{mpg.name} > 25" and len(prepared.test) == 200
    assert list(prepared.sample.classes[prepared.sample.y] == "Yes") == list(mpg > 25)
    user.set("threshold", 0.2)
    user.set("task", "log")
    assert user.context.prepared.sample.y == pytest.approx(mpg.to_numpy())
    assert "threshold" not in user.link and "RMSE" in user.text
    assert visit("/?test=5000").screen.unusable == ["test"]


def test_compare_offers_the_click_that_helps(visit):
    user = visit("/?dataset=attrition&max_depth=1")
    assert "No better than guessing" in user.text
    user.click("Balance the classes")
    assert user.link["class_weight"] == "balanced" and "Better than guessing" in user.text
    user = visit("/?dataset=titanic&max_depth=none")
    grown = user.context.fit.tree.n_leaves
    user.click("Prune it")
    assert user.context.fit.tree.n_leaves < grown / 4 and "Overfitted" not in user.text


@pytest.mark.parametrize(
    ("link", "why"),
    [("threshold=0.1", "reaches the threshold of 10%"), ("class_weight=balanced", "times as much")],
)
def test_an_answer_of_the_minority_is_explained(visit, link, why):
    fit: Fit = visit(f"/predict?dataset=attrition&{link}").context.fit
    leaves = [fit.tree.at(path) for path in np.ndindex(2, 2, 2)]
    leaf = next(leaf for leaf in leaves if leaf.rates[int(leaf.value)] < 0.5)
    rows = fit.training_rows(leaf)
    text = prediction.reason(leaf, fit.prepared.sample.X[rows[0]], fit.settings)
    assert f"{(fit.prepared.sample.y[rows] == leaf.value).sum()} of them" in text and why in text


def test_a_tree_pruned_by_clicks_is_not_cross_validated(visit):
    assert "Cross-validated accuracy" in visit("/score").text
    assert "cannot repeat your choices" in visit("/score?pruned=r.1").text
    assert "no rows are held out" in visit("/score?test=0").text


def test_auc_names_the_class_that_it_is_of(visit):
    assert "ranks “setosa” above the rest" in visit("/score?positive=setosa").text


def test_a_pin_lists_changes_to_the_tree_and_not_to_the_view(visit):
    user = visit("/score")
    user.click("Pin this tree")
    user.set("criterion", "entropy")
    user.do({"row": 3, "leaves": 0, "pruned": "r.1"})
    assert "Changed: criterion from gini to entropy and what was built or pruned" in user.text
