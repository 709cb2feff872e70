import doctest
import html
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import tree as theirs
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import explorer
from explorer.analysis.scoring.decision import Goal, decided, rates
from explorer.compare.encoding import TAKES_CATEGORIES
from explorer.data.catalogue import CATALOGUE
from explorer.data.read import adjust
from explorer.draw.palette import Palette
from explorer.export.report.from_app import Origin, app_report
from explorer.export.report.from_model import tree_and_rows
from tests.samples import AWKWARD, awkward_table, fitted

TITANIC = CATALOGUE["titanic"].load()
X, Y = TITANIC.drop(columns="fate"), TITANIC["fate"]
NUMBERS = pd.get_dummies(X)


def words_of(page):
    body = re.sub(r"(?s)<(script|style).*?</\1>", "", page)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


def from_app(table, fit, goal=Goal(1), excluded=None, link=""):  # noqa: B008
    origin = Origin("my.csv", True, adjust(table), excluded or {}, [], link)
    return app_report(decided(fit, goal), goal, Palette(None), origin)


def test_the_apps_report_says_what_was_used_and_what_was_not():
    table = TITANIC.assign(ticket=np.arange(len(TITANIC)), deck=1)
    fit = fitted(TITANIC, "fate", test_share=0.25, max_depth=1)
    text = words_of(from_app(table, fit, Goal(1, threshold=0.15), {"ticket": "row number"}))
    for expected in (
        "What predicts fate?",
        "982 to learn from and 327 held out",
        'never asked about: "age" and "class"',
        'Left out (row number): "ticket"',
        'Left out (by choice): "deck"',
        "max_depth = 1",
        "says “survived” if at least 15%",
    ):
        assert expected in text


@pytest.mark.parametrize("name", [*AWKWARD, "</script><img src=x>"], ids=lambda name: name[:12])
def test_names_stay_text(name):
    table = awkward_table(name)
    page = from_app(table, fitted(table), link='http://localhost/?a="><b>')
    assert name[:10] in words_of(page)
    assert not re.search('<img|<b>x|"><b></a>', page)
    assert page.count("</script>") == 1


@pytest.mark.parametrize("library", [explorer, theirs], ids=["ours", "theirs"])
@pytest.mark.parametrize("options", [{}, {"class_weight": "balanced"}])
def test_the_score_is_the_models_own(library, options):
    model = library.DecisionTreeClassifier(max_depth=4, **options).fit(NUMBERS[::2], Y[::2])
    text = words_of(explorer.report(model, NUMBERS[1::2], Y[1::2]))
    accuracy = accuracy_score(Y[1::2], model.predict(NUMBERS[1::2]))
    assert f"answers that are right {accuracy:.1%}" in text
    assert "On 654 test rows" in text
    assert "On 655 training rows" in words_of(explorer.report(model, NUMBERS[::2], Y[::2]))


@pytest.mark.parametrize(
    "model",
    [
        theirs.DecisionTreeRegressor(max_depth=3),
        theirs.DecisionTreeRegressor(max_depth=3, criterion="absolute_error"),
        explorer.DecisionTreeRegressor(max_depth=3, criterion="absolute_error"),
        explorer.DecisionTreeRegressor(max_depth=3, missing="fractional"),
        explorer.DecisionTreeRegressor(reduced_error=True),
    ],
    ids=repr,
)
def test_regression_on_plain_arrays(model):
    cars = CATALOGUE["cars"].load().dropna(subset="mpg")
    rows, mpg = cars[["weight", "year", "horsepower"]].to_numpy(), cars["mpg"].to_numpy()
    model.fit(rows[::2], mpg[::2])
    r2 = r2_score(mpg[1::2], model.predict(rows[1::2]))
    assert f"R² {r2:.3f}" in words_of(explorer.report(model, rows[1::2], mpg[1::2]))
    assert "those same rows" in explorer.report(model, rows[::2], mpg[::2])


@pytest.mark.parametrize("native", [False, True][: 1 + TAKES_CATEGORIES])
def test_a_stored_tree_answers_as_scikit_learn_does(native):
    rows, options = (X, {"categorical_features": ["sex", "class"]}) if native else (NUMBERS, {})
    model = theirs.DecisionTreeClassifier(max_leaf_nodes=60, **options).fit(rows[::2], Y[::2])
    tree, encoded = tree_and_rows(model, rows)
    assert tree.classes[tree.predict(encoded)].tolist() == model.predict(rows).tolist()
    assert tree.proba(encoded) == pytest.approx(model.predict_proba(rows))
    assert tree.importances() == pytest.approx(model.feature_importances_)


@pytest.mark.parametrize("library", [explorer, theirs], ids=["ours", "theirs"])
def test_a_leafs_rate_is_of_real_rows_under_class_weights(library):
    model = library.DecisionTreeClassifier(max_depth=1, class_weight="balanced").fit(NUMBERS, Y)
    tree, encoded = tree_and_rows(model, NUMBERS)
    survived = (Y == "survived").groupby(X["sex"]).transform("mean")
    assert rates(tree, encoded)[:, 1] == pytest.approx(survived.to_numpy())


def test_a_search_over_a_pipeline():
    steps = make_pipeline(OneHotEncoder(), theirs.DecisionTreeClassifier())
    search = GridSearchCV(
        steps, {"decisiontreeclassifier__max_depth": [1]}, cv=[(X.index, X.index)]
    )
    page = explorer.report(search.fit(X[["sex", "class"]], Y), X[["sex", "class"]], Y)
    assert re.search("sex_(fe)?male ≤ 0.5", words_of(page))


def test_what_cannot_be_reported_is_named():
    model = theirs.DecisionTreeClassifier(max_depth=1).fit(NUMBERS, Y)
    with pytest.raises(TypeError, match="not a RandomForestClassifier"):
        explorer.report(RandomForestClassifier(), NUMBERS, Y)
    with pytest.raises(ValueError, match="feature names should match"):
        explorer.report(model, NUMBERS.iloc[:, ::-1], Y)
    with pytest.raises(ValueError, match="never met"):
        explorer.report(model, NUMBERS, Y.cat.codes)


def test_it_needs_neither_streamlit_nor_a_program_on_the_path():
    script = (
        "import sys, explorer; from sklearn.tree import DecisionTreeClassifier as Tree\n"
        "X, y = [[0], [1]], ['a', 'b']\n"
        "assert '&lt;svg' in explorer.report(Tree().fit(X, y), X, y)._repr_html_()\n"
        "assert 'streamlit' not in sys.modules"
    )
    code = f"import os; os.environ['PATH'] = ''\n{script}"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])


def test_the_example_in_the_docs(tmp_path, monkeypatch):
    page = Path(__file__).parents[2] / "docs" / "export.md"
    monkeypatch.chdir(tmp_path)
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0
    assert "worst radius" in (tmp_path / "report.html").read_text("utf-8")
