"""Teachers keep links. What a link here opens must never change."""

import re
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest

from explorer.app_folder import APP_FOLDER
from explorer.cart.learn import Settings
from explorer.choices import IN_A_LINK, MOVED
from explorer.data.hold_out import HoldOut
from explorer.visit.problem import Problem


def test_the_bare_address(visit):
    user = visit("/")
    features = ("sepal length", "sepal width", "petal length", "petal width")
    assert user.context.problem == Problem("species", False, features, 0.25, 0, HoldOut())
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
    assert context.problem == Problem("class", False, ("sex", "age"), 0.4, 7, HoldOut())
    assert context.settings == Settings(
        None, 0.05, "gain_ratio", 3, 9, 0.001, 0.002, "multiway", "majority", reduced_error=True
    )
    assert context.choices["projector"] and not user.warnings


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
        ("/prune?dataset=cars&view=reduced_error", "without 99 training rows"),
        ("/data?dataset=iris&unique=1", "Left out 1 duplicate row."),
        ("/data?dataset=cars&type.cylinders=category", '"cylinders" has the type category'),
        ("/data?dataset=cars&target=cylinders&task=regression&without=mpg", "predicts a number"),
    ],
)
def test_views(visit, link, expected):
    user = visit(link)
    assert expected in user.text
    assert not user.warnings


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
    assert user.screen.unusable == [wrong.partition("=")[0].replace("+", " ")]
    assert user.link == usual.link


def test_a_link_made_on_a_file_asks_for_it_and_then_applies(visit):
    user = visit("/?dataset=upload&target=b&max_depth=1&separator=pipe&type.a=category")
    assert "Upload it in the sidebar" in user.text
    user.upload("a|b|c\n1|x|3\n2|y|4\n3|x|3\n")
    assert (user.context.problem.target, user.context.settings.max_depth) == ("b", 1)
    assert user.context.prepared.features[0].kind == "category"


def test_the_links_in_the_docs_open_cleanly(visit):
    docs = [path for path in (APP_FOLDER / "docs").glob("*.md") if path.name != "lesson.md"]
    text = "".join(path.read_text("utf-8") for path in docs)  # the lesson has tests of its own
    links = set(re.findall(r"\(http://localhost:8501(/[^)]*)\)", text))
    assert links
    assert [link for link in links if visit(link).warnings] == []


def documented():
    """Each name in the tables of links.md, with its default where its table has that column."""
    found, has_defaults = {}, False
    for line in (APP_FOLDER / "docs" / "links.md").read_text("utf-8").splitlines():
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        if cells[0] == "Name":
            has_defaults = cells[-1] == "Default"
        elif line.startswith("| `"):
            names = re.findall(r"`([a-z_]+\.?)(?:<\w+>)?`", cells[0])
            defaults = cells[-1].replace("`", "").split(", ") if has_defaults else []
            is_plain = len(defaults) == len(names) and re.fullmatch(r"`\w+`|[\d., ]+", cells[-1])
            found |= dict(zip(names, defaults, strict=True)) if is_plain else dict.fromkeys(names)
    return found


def test_the_docs_list_every_name():
    assert documented().keys() == IN_A_LINK.keys()


def test_the_docs_give_the_defaults():
    plain = {name: text for name, text in documented().items() if text}
    assert len(plain) > 15
    assert {name: IN_A_LINK[name].parse(text) for name, text in plain.items()} == {
        name: IN_A_LINK[name].default for name in plain
    }


SHOWN_AFTER_A_MOVE = {
    ("prune", "stability"): "roots",
    ("forest", "row"): "ballots",
    ("forest", "importances"): "forest_importances",
    ("forest", "sklearn"): "contest",
}


@pytest.mark.parametrize(("page", "view"), MOVED)
def test_a_link_to_a_view_that_moved_finds_it(visit, page, view):
    kept = {"dataset": "wine", "max_features": "2", "member": "3", "row": "7"}
    user = visit(f"/{page}?view={view}&trees=5&{urlencode(kept)}")
    assert SHOWN_AFTER_A_MOVE[page, view] in user and not user.warnings
    assert user.link.items() >= kept.items()
    assert visit(user.address).screen.layout.digest == user.screen.layout.digest


RELEASED = [
    "/?dataset=moons&size=60&noise=0.1&projector=1&tree=sklearn&node=r.0&sklearn_node=r.0",
    "/?dataset=wine&regions=leaves&tree=both&unique=1&test=40&seed=4294967295",
    "/score?dataset=cars&task=cut&cut=20&view=leaves&sort=-lift&threshold=0.001",
    "/score?dataset=titanic&view=pinned&positive=died&class_weight=costs&miss_cost=2&alarm_cost=3",
    "/score?dataset=cars&task=log&criterion=absolute_error&missing=fractional&without=origin",
    "/splits?criterion=misclassification&node=r.1.0.1.1.1&feature=sepal+width",
    "/grow?view=steps&step=0&min_samples_leaf=0.1&max_leaf_nodes=3",
    "/grow?view=hand&split.r=petal+width&split.r=0.8&finish=1&by_hand=1&pruned=r.1",
    "/prune?view=alpha&leaves=0&prune_by=cost&pruning_confidence=0.5",
    "/prune?dataset=cars&view=depth&prune_by=auc",
    "/forest?view=members&trees=100&max_features=1&member=100",
    "/forest?view=vote&trees=1&x=sepal+width&y=petal+width&at.petal+length=",
    "/data?dataset=penguins&column=island&tour=upload",
]


@pytest.mark.parametrize("link", RELEASED)
def test_a_link_of_an_earlier_release_opens_whole(visit, link):
    user = visit(link)
    assert not user.warnings and not user.errors
    assert parse_qs(urlsplit(link).query, True).items() <= user.screen.link.items()
