"""Exported code gives the app's answers for any tree."""

import re
import sqlite3

import numpy as np
import pandas as pd
import pytest

from explorer.analysis.prepared import fit_tree
from explorer.analysis.scoring.decision import Goal, decided
from explorer.cart.learn import Settings
from explorer.compare import encoding
from explorer.data.read import adjust
from explorer.draw.palette import Palette
from explorer.draw.tree.dot import to_dot
from explorer.draw.tree.image import to_image
from explorer.export.python_function import python_function
from explorer.export.rules import rules_text
from explorer.export.sklearn_script import sklearn_script
from tests.export import running
from tests.export.databases import DATABASES
from tests.samples import AWKWARD, awkward_table, example, fitted, random_fit, random_table


def check_all(table, fit, dialects=DATABASES):
    formats = adjust(table).formats
    expected = running.answers(fit)
    if fit.prepared.regression:  # sums may differ in their last digits
        expected = pytest.approx(expected, rel=1e-13, abs=1e-13)
    assert running.by_function(fit, formats, table) == expected
    for dialect in dialects:
        assert running.by_sql(fit, formats, table, dialect) == expected
    assert running.by_script(fit, formats, table) == running.sklearn_answers(fit)


@pytest.mark.parametrize("seed", range(24))
def test_random_trees(seed):
    check_all(*random_fit(seed))


@pytest.mark.parametrize(
    "name",
    [
        *AWKWARD,
        "row",
        "if",
        "math",
        "2020",
        "X",
        "a\nb",
        "x'); DROP TABLE t; --",
        "prediction",
        "a`b",
    ],
    ids=lambda name: name[:12],
)
def test_awkward_names(name):
    table = awkward_table(name).rename(columns={"x": "z" if name == "X" else "x"})
    fit = fitted(table)
    check_all(table, fit, [d for d in DATABASES if d != "mariadb" or len(name) <= 64])  # its limit
    assert name[:100].replace("\n", " ") in rules_text(fit.tree, "y")


def gappy_table(seed, regression=False):
    table, rng = random_table(seed, regression), np.random.default_rng(seed)
    return table.mask((rng.random(table.shape) < 0.15) & (table.columns != "y"))


@pytest.mark.parametrize("missing", ["learn", "fractional"])
@pytest.mark.parametrize("seed", range(6))
def test_weights_and_thresholds(seed, missing):
    table = gappy_table(seed)
    goal = Goal(1, ["equal", "balanced", "costs"][seed % 3], threshold=[None, 0.2][seed // 3])
    weights = goal.class_weight(np.unique(table["y"]))
    options = {"categorical_splits": ["binary", "multiway"][seed % 2], "missing": missing}
    fit = fitted(table, test_share=0.4, max_depth=4, class_weight=weights, **options)
    assert fit.tree.fractional == (missing == "fractional")
    check_all(table, decided(fit, goal))


@pytest.mark.parametrize("missing", ["learn", "fractional"])
@pytest.mark.parametrize("criterion", ["squared_error", "absolute_error"])
def test_means_and_medians(criterion, missing):
    table = gappy_table(1, regression=True)
    prepared = fitted(table, "y", True, 0.4, max_depth=1).prepared
    check_all(table, fit_tree(prepared, Settings(4, criterion=criterion, missing=missing)))


def test_a_new_category_is_shared_out_like_a_gap():
    table = pd.DataFrame({"x": list("aabbb"), "y": [1.0, 1, 6, 6, 6]})
    fit, rows = (
        fitted(table, "y", True, missing="fractional"),
        pd.DataFrame({"x": ["a", "z", None]}),
    )
    formats, right = adjust(table).formats, pytest.approx([1, 4, 4])
    assert running.by_function(fit, formats, rows) == right
    for dialect in DATABASES:
        assert running.by_sql(fit, formats, rows, dialect) == right


def test_rules_give_real_shares_and_say_how_gaps_go():
    table = pd.DataFrame({"x": [0] * 4 + [1] * 8, "y": list("aabb") + ["a"] * 8})
    rules = rules_text(fitted(table, class_weight="balanced", missing="fractional").tree, "y")
    assert "THEN y = b  (4 rows; 50% a and 50% b)" in rules
    assert "goes down every branch" in rules.splitlines()[0]


def test_a_chain_of_1500_splits():
    table = pd.DataFrame({"x": np.arange(1500), "y": np.arange(1500) % 2})
    fit = fitted(table)
    check_all(table, fit)
    assert len(rules_text(fit.tree, "y").splitlines()) == 1500
    assert to_dot(fit.tree, Palette(None)).count("rounded") == 1500
    assert b"nodes</text>" in to_image(fit.tree, "svg")


def test_a_bushy_tree():
    table = pd.DataFrame({"x": np.arange(2048), "y": np.arange(2048) / 7})
    check_all(table, fitted(table, regression=True))


def test_a_tree_of_one_leaf():
    table = pd.DataFrame({"x": [1, 1, 1], "y": list("aab")})
    check_all(table, fitted(table))


def test_the_script_is_sparse_where_the_app_was(monkeypatch):
    monkeypatch.setattr(encoding, "MOST_DENSE_CELLS", 0)
    rng = np.random.default_rng(0)
    town = pd.Series(rng.integers(0, 40, 300)).map("town {}".format).mask(rng.random(300) < 0.1)
    x = np.where(rng.random(300) < 0.2, np.nan, rng.normal(size=300))
    table = pd.DataFrame({"town": town, "x": x, "y": rng.choice(list("abc"), 300)})
    fit = fitted(table, test_share=0.25)
    assert "sparse.hstack" in sklearn_script(fit, adjust(table).formats)
    check_all(table, fit)


def test_sqlite_refuses_a_table_that_lacks_a_column():
    table = pd.DataFrame({"x": [1, 2], "y": list("ab")})
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        running.by_sql(fitted(table), adjust(table).formats, table[["y"]])


def test_a_plain_table_gets_plain_code():
    table = pd.DataFrame({"petal length": [1.4, 3.5], "y": list("ab")})
    code = python_function(fitted(table), adjust(table).formats)
    assert "    if petal_length <= 2.45:\n        return 'a'" in code
    assert "def seconds" not in code
    assert "explorer" not in code


def test_the_script_prints_the_answers_of_the_threshold(capsys):
    table = pd.DataFrame({"x": [0] * 10 + [1] * 10, "y": ["no"] * 17 + ["yes"] * 3})
    fit = decided(fitted(table), Goal(1, threshold=0.3))
    exec(sklearn_script(fit, adjust(table).formats), {"__name__": "__main__"})
    assert re.findall("class: (.*)", capsys.readouterr().out) == ["no", "yes"]


def test_rules_merge_the_conditions_on_a_feature():
    rules = rules_text(example("iris", max_depth=3).tree, "species")
    assert "IF 2.45 < petal length ≤ 4.95 AND petal width ≤ 1.75 THEN species = versicolor" in rules
