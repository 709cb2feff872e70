"""Teachers keep links. What a link here opens must never change."""

import re

import pytest

from explorer.app_folder import APP_FOLDER
from explorer.cart.learn import Settings
from explorer.ui.state.choices import Problem


def test_the_bare_address(visit):
    user = visit("/")
    features = ("sepal length", "sepal width", "petal length", "petal width")
    assert user.context.problem == Problem("species", False, features, 0.25, 0)
    assert user.context.settings == Settings(3, 2, "gini", 1, None, 0, 0, "binary", "learn")
    assert user.context.prepared.test[:6].tolist() == [7, 8, 16, 18, 22, 24]
    assert user.link == {
        "dataset": "iris",
        "criterion": "gini",
        "max_depth": "3",
        "min_samples_split": "2",
    }


def test_every_setting(visit):
    user = visit(
        "/?dataset=titanic&target=class&features=age&features=sex&test=0.4&seed=7"
        "&criterion=gain_ratio&max_depth=none&min_samples_split=0.05&min_samples_leaf=3"
        "&max_leaf_nodes=9&min_impurity_decrease=0.001&ccp_alpha=0.002"
        "&categorical_splits=multiway&missing=majority&reduced_error=1&projector=1&tree=sklearn"
    )
    context = user.context
    assert context.problem == Problem("class", False, ("sex", "age"), 0.4, 7)
    assert context.settings == Settings(
        None, 0.05, "gain_ratio", 3, 9, 0.001, 0.002, "multiway", "majority", reduced_error=True
    )
    assert context.projector and not user.app.warning


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("/splits?dataset=iris&test=0&node=r.1", "100 rows where petal length > 2.45"),
        ("/splits?dataset=play_tennis&feature=Wind", "The entropy before and after asking “Wind"),
        ("/grow?dataset=iris&test=0&step=2", "The best question is “petal width ≤ 1.75”"),
        ("/grow?dataset=xor&size=400&noise=0&view=hand", "Can you beat the algorithm?"),
        ("/predict?dataset=iris&test=0&row=1&set.petal+length=3", "2.45 < petal length ≤ 4.95"),
        (
            "/predict?dataset=titanic&test=0&row=1&set.sex=male&set.age=",
            "sex is male, age is missing",
        ),
        ("/?dataset=wine&x=ash&y=hue&at.proline=1000", "proline = 1000"),
        ("/prune?dataset=cars&view=reduced_error", "We set aside 99 training rows"),
        ("/data?dataset=iris&unique=1", "Left out 1 duplicate row."),
        ("/data?dataset=cars&type.cylinders=category", '"cylinders" has the type category'),
        ("/data?dataset=cars&target=cylinders&task=regression&without=mpg", "predicts a number"),
    ],
)
def test_views(visit, link, expected):
    user = visit(link)
    assert expected in user.text
    assert not user.app.warning


@pytest.mark.parametrize(
    "wrong",
    [
        *("dataset=none", "max_depth=0", "max_depth=2.5", "criterion=squared_error", "seed=-1"),
        *("min_samples_split=1", "ccp_alpha=nan", "ccp_alpha=inf", "target=x", "features=x"),
        *("node=7", "x=x", "test=1", "task=regression", "at.petal+width=wide"),
    ],
)
def test_a_wrong_value_falls_back_with_a_notice(visit, wrong):
    user, usual = visit(f"/?{wrong}"), visit("/")
    assert wrong.replace("=", " = ").replace("+", " ") in user.text
    assert user.link == usual.link


def test_a_link_made_on_a_file_asks_for_it_and_then_applies(visit):
    user = visit("/?dataset=upload&target=b&max_depth=1&separator=pipe&type.a=category")
    assert "Upload the same file" in user.text
    user.upload("a|b|c\n1|x|3\n2|y|4\n3|x|3\n")
    assert (user.context.problem.target, user.context.settings.max_depth) == ("b", 1)
    assert user.context.prepared.features[0].kind == "category"


def test_the_links_in_the_docs_open_cleanly(visit):
    docs = [path for path in (APP_FOLDER / "docs").glob("*.md") if path.name != "lesson.md"]
    text = "".join(path.read_text("utf-8") for path in docs)  # the lesson has tests of its own
    links = set(re.findall(r"\(http://localhost:8501(/[^)]*)\)", text))
    assert links
    assert [link for link in links if visit(link).app.warning] == []
