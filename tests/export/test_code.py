"""Exported code gives the app's answers for any tree."""

import sqlite3
from functools import partial

import numpy as np
import pandas as pd
import pytest

from explorer.compare import encoding
from explorer.data.read import adjust
from explorer.draw.palette import Palette
from explorer.draw.tree.dot import to_dot
from explorer.draw.tree.image import to_image
from explorer.export.python_function import python_function
from explorer.export.rules import rules_text
from explorer.export.sklearn_script import sklearn_script
from tests.export import running
from tests.samples import AWKWARD, awkward_table, example, fitted, random_fit


def check_all(table, fit):
    formats = adjust(table).formats
    for answered in (running.by_function, running.by_duckdb):
        assert answered(fit, formats, table) == running.answers(fit)
    # SQLite may miss the last digit when it reads a number.
    near = partial(pytest.approx, rel=1e-15) if fit.prepared.regression else list
    assert running.by_sqlite(fit, formats, table) == near(running.answers(fit))
    assert running.by_script(fit, formats, table) == running.sklearn_answers(fit)


@pytest.mark.parametrize("seed", range(24))
def test_random_trees(seed):
    check_all(*random_fit(seed))


@pytest.mark.parametrize(
    "name",
    [*AWKWARD, "row", "if", "math", "2020", "X", "a\nb", "x'); DROP TABLE t; --", "prediction"],
    ids=lambda name: name[:12],
)
def test_awkward_names(name):
    table = awkward_table(name).rename(columns={"x": "x " if name == "X" else "x"})
    fit = fitted(table)
    check_all(table, fit)
    assert name[:100].replace("\n", " ") in rules_text(fit.tree, "y")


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
        running.by_sqlite(fitted(table), adjust(table).formats, table[["y"]])


def test_a_plain_table_gets_plain_code():
    table = pd.DataFrame({"petal length": [1.4, 3.5], "y": list("ab")})
    code = python_function(fitted(table), adjust(table).formats)
    assert "    if petal_length <= 2.45:\n        return 'a'" in code
    assert code.count("def ") == 2


def test_rules_merge_the_conditions_on_a_feature():
    rules = rules_text(example("iris", max_depth=3).tree, "species")
    assert "IF 2.45 < petal length ≤ 4.95 AND petal width ≤ 1.75 THEN species = versicolor" in rules
