import numpy as np
import pandas as pd
import pytest

from explorer.compare.reference import fit_reference
from explorer.draw.palette import Palette
from explorer.draw.tree.diagram import to_dot, to_image
from explorer.export import code
from explorer.export.sklearn_script import sklearn_script
from tests.samples import AWKWARD, awkward_table, example, fitted, random_fit


def run(source):
    names = {"__name__": "exported"}
    exec(source.encode(), names)
    return names["predict"]


def answers(fit):
    classes = fit.tree.classes
    return fit.predicted if classes is None else classes[fit.predicted.astype(int)]


def check_both_exports(table, fit):
    predict = run(code.python_function(fit.tree))
    assert [predict(row) for row in table.to_dict("records")] == list(answers(fit))
    theirs = fit_reference(fit.prepared, fit.settings).fit
    assert list(run(sklearn_script(fit.prepared, fit.settings))(table)) == list(answers(theirs))


@pytest.mark.parametrize("seed", range(40))
def test_exported_code_predicts_as_the_app_does(seed):
    check_both_exports(*random_fit(seed))


@pytest.mark.parametrize("name", AWKWARD, ids=lambda name: name[:12])
def test_exported_code_survives_awkward_names(name):
    table = awkward_table(name)
    fit = fitted(table)
    check_both_exports(table, fit)
    assert name[:100] in code.rules_text(fit.tree, "y")


def test_a_chain_of_1500_splits_draws_and_exports():
    table = pd.DataFrame({"x": np.arange(1500), "y": np.arange(1500) % 2})
    fit = fitted(table)
    check_both_exports(table, fit)
    assert len(code.rules_text(fit.tree, "y").splitlines()) == 1500
    assert to_dot(fit.tree, Palette(None)).count("rounded") == 1500
    assert b"nodes</text>" in to_image(fit.tree, "svg")


def test_rules_merge_the_conditions_on_a_feature():
    rules = code.rules_text(example("iris", max_depth=3).tree, "species")
    assert "IF 2.45 < petal length ≤ 4.95 AND petal width ≤ 1.75 THEN species = versicolor" in rules
