import re

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.metrics import balanced_accuracy_score

from benchmarks.serving import settle, slide
from explorer import RandomForestClassifier
from explorer.compare.forests import SEEDS
from explorer.data.catalogue import CATALOGUE
from explorer.text.phrases import count, percent
from tests.samples import example


def follow_a_row(page):
    page.get_by_role("link", name="Predict").click()
    page.get_by_role("radio", name="What a forest says").click()


def test_a_saved_link_to_stability_leads_into_the_forest(open_app):
    page = open_app("/prune?dataset=breast_cancer&view=stability")
    page.wait_for_url("**/forest?**")
    main = page.get_by_test_id("stMain")
    expect(page.locator(".st-key-roots")).to_contain_text("mean concave points")
    settle(page)
    slide(page, "max_features", 0)
    expect(main).to_contain_text("picks each question from 1 of the 30 features")
    expect(page.locator(".st-key-roots")).to_contain_text("other features")

    follow_a_row(page)
    expect(main).to_contain_text("The forest says")
    settle(page)
    page.locator(".st-key-ballots").scroll_into_view_if_needed()
    tile = page.locator(".st-key-ballots .point").nth(6).bounding_box()
    page.mouse.click(tile["x"] + tile["width"] / 2, tile["y"] + tile["height"] / 2, delay=100)
    expect(page.get_by_role("spinbutton", name="Member")).to_have_value("7")

    page.get_by_role("link", name="Prune").click()
    expect(main).to_contain_text("How many leaves")


def test_boosting_follows_its_rounds_and_survives_a_reload(open_app):
    page = open_app("/forest?dataset=sine")
    page.get_by_role("radio", name="Boosting").click()
    main = page.get_by_test_id("stMain")
    expect(main).to_contain_text("The sum after 50 rounds")
    settle(page)
    slide(page, "rounds", 0)
    expect(main).to_contain_text("tree 1 fitted to it")
    page.wait_for_url("**rounds=1**")
    page.reload()
    expect(main).to_contain_text("The sum after 1 round")
    page.get_by_role("radio", name="Bagging").click()
    expect(main).to_contain_text("The vote of 25 trees")


@pytest.mark.parametrize("threshold", [None, 0.31])
def test_the_views_agree_with_a_forest_fitted_in_python(open_app, threshold):
    prepared, table = example("titanic", 0.25).prepared, CATALOGUE["titanic"].load()
    X, survived = table.drop(columns="fate"), (table["fate"] == "survived").to_numpy()
    shares = [
        RandomForestClassifier(10, max_features=None, class_weight="balanced", random_state=seed)
        .fit(X.iloc[prepared.train], survived[prepared.train])
        .predict_proba(X.iloc[prepared.test])[:, 1]
        .round(9)
        for seed in range(SEEDS)
    ]
    rate = survived[prepared.train].mean()  # balanced weights make this share of the rows a half
    real = [each * rate / (each * rate + (1 - each) * (1 - rate)) for each in shares]
    said = [each >= threshold if threshold else each > rate + 1e-9 for each in real]
    scores = [balanced_accuracy_score(survived[prepared.test], each) for each in said]
    row = int(np.abs(shares[0] - 0.46).argmin())

    link = "/forest?dataset=titanic&max_depth=none&class_weight=balanced&trees=10"
    link += "&measure=balanced_accuracy"
    link += f"&row={prepared.test[row] + 1}" + f"&threshold={threshold}" * bool(threshold)
    page = open_app(link)
    main = page.get_by_test_id("stMain")
    expect(main).to_contain_text(f"the forest's balanced accuracy is {percent(scores[0])}")
    page.get_by_role("radio", name="scikit-learn").click()
    spread = f"({percent(min(scores))} to {percent(max(scores))})"
    expect(main).to_contain_text(f"{percent(np.mean(scores))} {spread} for ours")
    expect(main).to_contain_text("The two score alike.")
    follow_a_row(page)
    name, share = ("survived", shares[0][row]) if threshold else ("died", 1 - shares[0][row])
    expect(main).to_contain_text(re.compile(rf"That makes .*\b{count(10 * share)} for {name}"))
