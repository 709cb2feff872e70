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
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    MinMaxScaler,
    OneHotEncoder,
    OrdinalEncoder,
    PowerTransformer,
    RobustScaler,
    StandardScaler,
)

import explorer
from explorer.analysis.scoring.decision import Goal, decided
from explorer.compare.encoding import TAKES_CATEGORIES
from explorer.data.catalogue import CATALOGUE
from explorer.data.read import adjust
from explorer.draw.palette import Palette
from explorer.export.report.from_app import Origin, app_report
from explorer.export.report.from_model import checked_tree, unwrapped
from explorer.export.report.weights import Weighing, weighing_of
from explorer.export.rules import rules_text
from tests.samples import AWKWARD, awkward_table, fitted

TITANIC = CATALOGUE["titanic"].load()
X, Y = TITANIC.drop(columns="fate"), TITANIC["fate"]
NUMBERS = pd.get_dummies(X)


def words_of(page):
    body = re.sub(r"(?s)<(script|style).*?</\1>", "", page)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


def tree_and_rows(model, rows):
    return checked_tree(*unwrapped(model, rows))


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
    assert "On 654 given rows" in text


@pytest.mark.parametrize("rows", [slice(0, None, 2), slice(1, None, 2), slice(0, 200, 2)])
def test_it_never_says_whether_the_tree_has_seen_the_rows(rows):
    model = theirs.DecisionTreeClassifier(max_depth=3).fit(NUMBERS[::2], Y[::2])
    text = words_of(explorer.report(model, NUMBERS[rows], Y[rows]))
    assert "only if the tree learned from none of these" in text
    assert not re.search(r"(?i)test|new rows|same rows|held out|\d training rows", text)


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
    assert "weighted" not in words_of(explorer.report(model, rows, mpg))


@pytest.mark.parametrize("native", [False, True][: 1 + TAKES_CATEGORIES])
@pytest.mark.parametrize("kind", [theirs.DecisionTreeClassifier, theirs.ExtraTreeClassifier])
def test_a_stored_tree_answers_as_scikit_learn_does(kind, native):
    rows, options = (X, {"categorical_features": ["sex", "class"]}) if native else (NUMBERS, {})
    model = kind(max_leaf_nodes=60, random_state=0, **options).fit(rows[::2], Y[::2])
    tree, encoded = tree_and_rows(model, rows)
    assert tree.classes[tree.predict(encoded)].tolist() == model.predict(rows).tolist()
    assert tree.proba(encoded) == pytest.approx(model.predict_proba(rows))
    assert tree.importances() == pytest.approx(model.feature_importances_)


@pytest.mark.skipif(not TAKES_CATEGORIES, reason="scikit-learn has categories from release 1.10")
def test_a_random_tree_on_hundreds_of_categories():
    table, y = pd.DataFrame({"shop": [f"s{n}" for n in range(300)]}), np.arange(300) % 3
    model = theirs.ExtraTreeClassifier(categorical_features=["shop"], random_state=0).fit(table, y)
    assert "answers that are right 100" in words_of(explorer.report(model, table, y))


def test_a_tree_that_is_drawn_otherwise_than_it_answers_is_refused():
    class Hopeful(theirs.DecisionTreeClassifier):
        def predict(self, X):
            return self.classes_[(self.predict_proba(X)[:, 1] > 0.1).astype(int)]

    class Rounding(theirs.DecisionTreeClassifier):
        def apply(self, X):
            return super().apply(X.round(-2))

    for kind in (Hopeful, Rounding):
        with pytest.raises(ValueError, match="another leaf or answer than the model does"):
            explorer.report(kind(max_depth=3).fit(NUMBERS, Y), NUMBERS, Y)


@pytest.mark.parametrize("labels", [(1, 2, 3), ("c", "a", "b"), (0, 1, 2), (-1, 0, 1)])
@pytest.mark.parametrize("kind", [RandomForestClassifier, explorer.RandomForestClassifier])
def test_a_forests_member_is_scored_on_the_forests_classes(kind, labels):
    rows, y = np.arange(90.0)[:, None], np.repeat(labels, 30)
    rows[30:] += 100 * (np.arange(30, 90) // 30)[:, None]
    member = kind(1, random_state=0).fit(rows, y).estimators_[0]
    text = words_of(explorer.report(member, rows, y))
    assert "answers that are right 100" in text and "Not scored" not in text


def test_numbered_classes_that_y_does_not_explain_are_refused():
    rows, y = np.arange(90.0)[:, None], np.repeat([1, 2, 3], 30)
    for kind, n_rows in ((RandomForestClassifier, 60), (BaggingClassifier, 90)):
        member = kind(n_estimators=1, random_state=0).fit(rows, y).estimators_[0]
        with pytest.raises(ValueError, match="numbers its classes from 0 to 2"):
            explorer.report(member, rows[:n_rows], y[:n_rows])


@pytest.mark.parametrize("library", [explorer, theirs], ids=["ours", "theirs"])
@pytest.mark.parametrize(
    ("class_weight", "sample_weight"), [("balanced", None), (None, np.where(Y == "died", 0.3, 7))]
)
def test_a_leafs_rate_is_of_real_rows_under_weights_by_class(library, class_weight, sample_weight):
    model = library.DecisionTreeClassifier(max_depth=1, class_weight=class_weight)
    text = words_of(explorer.report(model.fit(NUMBERS, Y, sample_weight), NUMBERS, Y))
    assert "On these rows, balanced accuracy" in text
    for _, rows in (Y == "survived").groupby(X["sex"]):
        assert f"{len(rows)} {rows.mean():.1%}" in text


@pytest.mark.parametrize("library", [explorer, theirs], ids=["ours", "theirs"])
@pytest.mark.parametrize("depth", [1, 4])
def test_weighted_shares_are_not_passed_off_as_shares_of_rows(library, depth):
    model = library.DecisionTreeClassifier(max_depth=depth)
    model.fit(NUMBERS, Y, np.random.RandomState(0).randint(4, size=len(Y)))
    assert "so are the shares in its leaves" in explorer.report(model, NUMBERS, Y)
    tree, _ = tree_and_rows(model.fit(NUMBERS, Y, np.full(len(Y), 0.1)), NUMBERS)
    assert weighing_of(tree, False)[0] is Weighing.EQUAL


@pytest.mark.parametrize("library", [explorer, theirs], ids=["ours", "theirs"])
@pytest.mark.parametrize("scaler", [StandardScaler(), MinMaxScaler((-1, 3)), RobustScaler()])
@pytest.mark.parametrize(
    "encoder", [OneHotEncoder(), OneHotEncoder(drop="first"), OrdinalEncoder()]
)
def test_rules_are_in_the_tables_own_names_and_units(library, scaler, encoder):
    table = pd.DataFrame(
        {"tenure": [1, 2, 3, 40, 41, None] * 3, "plan": np.repeat(["a", "b", "c"], 6), "id": 0}
    )
    y = np.where(table["plan"] == "c", "kept", np.where(table["tenure"] > 20, "long", "short"))
    numbers = make_pipeline(SimpleImputer(strategy="median"), scaler)
    steps = make_column_transformer(
        (encoder, ["plan"]), (numbers, ["tenure"]), remainder="passthrough"
    )
    model = make_pipeline(steps, library.DecisionTreeClassifier()).fit(table, y)
    text = rules_text(tree_and_rows(model, table)[0], "y")
    text = text.replace("<", "≤").replace("≥", ">")  # rounding decides where 21.5 itself goes
    rules = re.findall("IF (.*) THEN y = (.*?) ", text)
    assert dict(rules) == {
        "plan is c": "kept",
        "(plan is a or b) AND tenure ≤ 21.5 (or missing)": "short",
        "(plan is a or b) AND tenure > 21.5": "long",
    }


@pytest.mark.parametrize("library", [explorer, theirs], ids=["ours", "theirs"])
@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_rows_just_on_a_threshold_and_new_categories_go_the_models_way(library, precision):
    random = np.random.RandomState(0)
    table = pd.DataFrame({"n": random.randint(200, size=400), "word": random.choice(5, 400)})
    table = table.mask(random.rand(400, 2) < 0.1).astype(precision)
    table.loc[390:, "word"] = 9
    y, imputer = random.randint(2, size=400), SimpleImputer(strategy="median", add_indicator=True)
    encoder = OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=4)
    steps = make_column_transformer(
        (make_pipeline(imputer, StandardScaler()), [0]), (make_pipeline(imputer, encoder), [1])
    )
    model = make_pipeline(steps, library.DecisionTreeClassifier()).fit(table[:150], y[:150])
    tree, encoded = tree_and_rows(model, table)
    assert {feature.name for feature in tree.features} == {"n", "word"}
    assert tree.predict(encoded).tolist() == model.predict(table).tolist()


@pytest.mark.parametrize(
    ("step", "asked", "is_undone"),
    [
        (PCA(1), "pca0 [≤<]", False),
        (PowerTransformer(), "width after PowerTransformer [≤<]", False),
        (SelectKBest(k=1), "width [≤<] 25 ", True),
    ],
)
def test_a_step_that_cannot_be_undone_is_named(step, asked, is_undone):
    table, y = pd.DataFrame({"height": [1, 3, 2, 4], "width": [10, 20, 30, 40]}), list("aabb")
    model = make_pipeline(StandardScaler(), step, theirs.DecisionTreeClassifier()).fit(table, y)
    text = words_of(explorer.report(model, table, y))
    assert re.search(asked, text)
    assert (f"{type(step).__name__} cannot be undone" not in text) == is_undone


def test_a_search_over_a_pipeline():
    steps = make_pipeline(OneHotEncoder(), theirs.DecisionTreeClassifier())
    search = GridSearchCV(
        steps, {"decisiontreeclassifier__max_depth": [1]}, cv=[(X.index, X.index)]
    )
    page = explorer.report(search.fit(X[["sex", "class"]], Y), X[["sex", "class"]], Y)
    assert "sex is female" in words_of(page)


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


def test_a_member_whose_numbers_look_like_other_labels_is_refused():
    X, y = load_iris(return_X_y=True)
    member = BaggingClassifier(random_state=1).fit(X, y - 1).estimators_[0]
    with pytest.raises(ValueError, match="numbers its classes"):
        explorer.report(member, X, y - 1)
