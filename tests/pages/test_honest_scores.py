"""A verdict that can be believed, on tables where the truth is known."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics

from explorer import DecisionTreeRegressor
from explorer.analysis.forest import grow_forest, record_of
from explorer.analysis.scoring.drift import drift_table
from explorer.analysis.scoring.folds import fold_scores, grow_folds
from explorer.analysis.scoring.leaves import leaf_table
from explorer.analysis.scoring.measures import luck, measure_for
from explorer.data.catalogue import CATALOGUE
from explorer.pages.score.steadiness import comebacks
from explorer.pages.screen import PAGES
from tests.samples import example, fitted


def coin_tosses(seed, copies=False):
    rng, owner = np.random.default_rng(seed), np.arange(150).repeat(4)
    table = pd.DataFrame(rng.normal(size=(150, 3)).round(3), columns=list("abc"))
    table = table.assign(target=rng.choice(["ill", "well"], 150)).iloc[owner]
    return table if copies else table.assign(patient_id=owner + 100, c=rng.normal(size=600))


def random_walk(seed):
    rng, days = np.random.default_rng(seed), pd.date_range("2020-01-01", periods=300)
    return pd.DataFrame(
        {"date": days, "x": rng.random(300), "price": rng.normal(size=300).cumsum()}
    )


def uploaded(visit, table, address="/score?max_depth=none"):
    user = visit(address)
    user.upload(table.to_csv(index=False))
    return user


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("make", "way"),
    [(coin_tosses, "group"), (lambda s: coin_tosses(s, True), "copies"), (random_walk, "latest")],
)
def test_noise_is_not_certified_by_default(visit, make, way, seed):
    user = uploaded(visit, make(seed))
    assert user.link["hold_out"] == way and "patient_id" not in user.context.problem.features
    assert "Better than guessing" not in user.text and "✓" not in user.text
    if way != "latest":
        context = user.context
        folds = grow_folds(context.prepared, context.settings)
        forest = grow_forest(context.prepared, context.settings, 30, np.inf)
        assert fold_scores(folds, "accuracy", context.goal).mean() < 0.65
        assert record_of(forest).out_of_bag[-1] < 0.65
        user.do({"reduced_error": True})
        rows, units = user.context.fit.prepared, context.prepared.units.numbers
        assert not set(units[rows.train]) & set(units[rows.validation])
        user.do({"reduced_error": None, "hold_out": "random"})
        assert user.context.fit.test_score > 0.8


def test_a_guess_that_is_unlucky_in_its_groups_makes_no_tree_good(visit):
    user = uploaded(visit, coin_tosses(0, copies=True), "/?max_depth=2")
    for seed in range(20):
        user.do({"seed": seed})
        assert float(re.search(r"always saying .*?: ([\d.]+)%", user.text)[1]) >= 50


def test_each_of_several_series_is_held_against_its_own_last_value(visit):
    shops = pd.concat(
        [
            random_walk(n).assign(shop="abc"[n], price=lambda t, n=n: t["price"] + 99 * n)
            for n in range(3)
        ]
    )
    user = uploaded(visit, shops.sort_values(["date", "shop"]))
    assert user.link["hold_out"] == "latest" and "than repeating the last value" in user.text


def test_rows_that_may_be_anyones_are_left_out(visit):
    table = coin_tosses(0).reset_index(drop=True)
    user = uploaded(visit, table.assign(patient_id=table["patient_id"].mask(table.index % 4 == 3)))
    assert "Left out 150 rows" in user.text and "✓" not in user.text


def test_a_link_from_an_earlier_release_keeps_its_rows(visit):
    user = uploaded(visit, coin_tosses(0), "/?dataset=upload&target=target")
    assert "hold_out" not in user.link and "patient_id" in user.context.problem.features


def test_luck_is_counted_in_groups():
    values = np.random.default_rng(0).normal(size=400)
    assert luck(values.repeat(8), np.arange(400).repeat(8)) == approx(luck(values), rel=0.01)


def test_every_page_works_where_a_class_is_only_among_the_test_rows(visit):
    table = random_walk(0).assign(kind=["a", "b"] * 140 + ["late"] * 20)
    user = uploaded(visit, table, "/?class_weight=balanced")
    user.do({"target": "kind", "trees": 3}, {"class_weight": "balanced"}, {"threshold": 0.3})
    for page in PAGES:
        user.go(page)
        assert not user.errors and "could not grow" not in user.text


def test_a_second_file_gives_the_test_rows(visit):
    penguins = CATALOGUE["penguins"].load()
    first, second = penguins[::2], penguins[1::2].assign(island=lambda t: t["island"].astype(str))
    second.iloc[0, second.columns.get_loc("island")] = "Elsewhere"
    user = uploaded(visit, first, "/score")
    user.set("hold_out", "file")
    user.upload(second.drop(columns="species").to_csv(index=False), key="hold_out_file")
    assert 'no values for "species"' in user.text and not len(user.context.prepared.test)
    user.upload(second.to_csv(index=False), key="hold_out_file")
    prepared = user.context.prepared
    assert len(prepared.train) == len(first) and f"On {len(second)} test rows" in user.text
    assert list(prepared.sample.classes[prepared.sample.y[prepared.test]]) == list(
        second["species"]
    )


def test_two_columns_whose_gaps_give_the_class_and_a_marker_are_asked_about(visit):
    rng, kind = np.random.default_rng(0), np.arange(120) % 3
    a, b, c, d = rng.normal(size=(4, 120))
    table = pd.DataFrame({"a": a, "b": b, "c": c, "d": d, "target": np.array([*"xyz"])[kind]})
    table.loc[kind != 0, "a"] = table.loc[kind != 1, "b"] = np.nan
    table.loc[:9, ["c", "d"]] = -200
    user = uploaded(visit, table)
    assert '"a" and "b" give the answer away' in user.text and "Is -200 a gap?" in user.text
    user.click("Yes, a gap")
    user.click("Leave them out")
    assert user.context.table.frame["c"].isna().sum() == 10 and "a gap?" not in user.text
    assert user.context.problem.features == ("c", "d")


def test_the_measure_changes_only_when_the_user_changes_it(visit):
    user = visit("/score?dataset=attrition")
    verdict = user["standing"].data
    user.set("threshold", 0.35)
    assert user["standing"].data == verdict and "balanced accuracy" in str(verdict)
    user.set("measure", "accuracy")
    user.set("class_weight", "costs")
    assert "Test accuracy" in user.text


@pytest.mark.parametrize("depth", [1, 3, "none"])
@pytest.mark.parametrize("dataset", ["iris", "titanic", "attrition", "diabetes", "customers"])
def test_each_button_helps_by_cross_validation_until_none_is_offered(visit, dataset, depth):
    def cross_validated():
        context = user.context
        folds = grow_folds(context.prepared, context.settings)
        return fold_scores(folds, measure_for(context.prepared, context.goal), context.goal).mean()

    user = visit(f"/score?dataset={dataset}&max_depth={depth}")
    while helps := [b.key for b in user.all("button") if b.key.startswith(("remedy", "suggested"))]:
        before, said = cross_validated(), user.context.fit.predicted
        user.click(helps[0])
        assert cross_validated() > before and (user.context.fit.predicted != said).any()


def test_the_forest_shows_what_a_small_tree_gives_up(visit):
    assert re.search(
        r"gives up \d\d\.\d points of accuracy, which is more", visit("/score?dataset=digits").text
    )
    assert "more than luck" not in visit("/score").text


def test_side_by_side_scores_both_by_the_current_measure(visit):
    user = visit("/score?dataset=attrition&max_depth=1")
    user.click("Pin this tree")
    user.do({"max_depth": 3, "class_weight": "costs", "measure": "cost"})
    y = user.context.prepared.sample.y[user.context.prepared.test]
    assert "The current tree is better" in user.text
    assert f"against {5 * np.mean(y == user.context.goal.positive):.3g}" in user.text


@pytest.mark.parametrize(
    "more", ["", "&reduced_error=1", "&split.r=weight&split.r=3000&by_hand=1&finish=1"]
)
def test_a_logged_target_comes_back_in_its_own_units(visit, more):
    user = visit("/score?dataset=cars")
    user.click("Pin this tree")
    user.open(f"/score?dataset=cars&view=pinned&task=log{more}")
    fit, prepared = user.context.fit, user.context.fit.prepared
    y, said, train = prepared.sample.y, fit.predicted, prepared.train
    for leaf in leaf_table(fit, 0).itertuples():
        own = y[train][fit.leaves[train] == leaf.Index]
        assert (leaf.answer, leaf.lift) == approx(
            (np.exp(np.log(own).mean()), own.mean() / y[train].mean())
        )
    assert f"Test R² {metrics.r2_score(y[prepared.test], said[prepared.test]):.3f}" in user.text
    assert not user.warnings and "pinned_verdict" in user
    frame = user.context.table.frame.iloc[prepared.row_numbers - 1]
    user.click("download_tree.py")
    exec(user.visit.downloads[0][1], code := {})
    assert frame.apply(code["predict"], axis=1).to_numpy() == approx(said)
    if not more:
        X = frame[list(user.context.problem.features)]
        by_hand = DecisionTreeRegressor(max_depth=3).fit(X.iloc[train], np.log(y[train]))
        assert said == approx(np.exp(by_hand.predict(X)))
        user.click("download_sklearn_tree.py")
        exec(user.visit.downloads[1][1], code := {"__name__": "script"})
        assert metrics.r2_score(y, code["predict"](frame)) > 0.7
        user.go("compare")
        assert "no known cause" not in user.text and "could not" not in user.text


def churn(seed, risk=0.7):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"plan": rng.choice([*"abc"], 3000), "months": rng.integers(0, 60, 3000)})
    chance = np.where((table["plan"] == "a") & (table["months"] < 20), risk, 0.1)
    return table.assign(churn=np.where(rng.random(3000) < chance, "yes", "no"))


@pytest.mark.parametrize("way", [{}, {"hold_out": "latest", "hold_by": "id"}])
def test_a_new_file_names_the_leaf_that_moved(visit, way):
    user = uploaded(visit, churn(0).assign(id=range(3000)), "/score?max_depth=2")
    user.do(way)
    user.click("Does it still hold")
    user.upload(churn(1, 0.34).to_csv(index=False), key="new_rows")
    found = re.findall(r"Leaf \d: (.*?)\. Its share of “yes” went from [67]\d.*? to 3\d", user.text)
    assert found == ["plan is a and months ≤ 19.5"] or found == ["months ≤ 19.5 and plan is a"]
    assert "1 leaf moved" in user.text and "Overfitted" not in user.text


def test_a_new_file_names_the_leaf_whose_mean_moved(visit):
    cars, user = CATALOGUE["cars"].load(), visit("/score?dataset=cars&view=leaves&details=new")
    user.upload(cars.to_csv(index=False), key="new_rows")
    assert "No leaf moved" in user.text
    user.click("Put it away")
    cars.loc[cars["cylinders"] == 8, "mpg"] += 10
    user.upload(cars.to_csv(index=False), key="new_rows")
    assert re.search(r"Leaf \d: cylinders > 4.5.*? Its mean went from 1\d.*? to 2\d", user.text)


def test_where_nothing_has_changed_a_leaf_is_seldom_named():
    alarms = 0
    for seed in range(30):
        fit = fitted(churn(seed), "churn", test_share=0.25, max_depth=4)
        new = fitted(churn(100 + seed), "churn", max_depth=1).prepared.sample
        table = drift_table(fit, 1, fit.tree.apply(new.X), new.y)
        alarms += (table["rate_moved"] | table["share_moved"]).any()
    assert alarms <= 3


def test_a_real_question_comes_back_and_one_about_noise_does_not():
    fit = fitted(churn(0).assign(noise=np.random.default_rng(1).random(3000)), "churn", max_depth=3)
    shares = comebacks(fit.prepared, fit)
    deepest = [share for index, share in shares.items() if fit.tree.nodes["depth"][index] == 2]
    assert shares[0] == 1 and np.mean(deepest) < 0.6


def test_small_leaves_come_last(visit):
    user, fit = (
        visit("/score?dataset=attrition&view=leaves"),
        example("attrition", 0.25, max_depth=3),
    )
    order = re.findall(r'<tr data-pick="(\d+)"', user["leaves_table"].data["markup"])
    is_small = [fit.tree.sizes[int(index)] < 30 for index in order]
    assert any(is_small) and is_small == sorted(is_small)
