from dataclasses import replace

import numpy as np
import pytest

from explorer.analysis.prepared import fit_tree
from explorer.pages.predict.example_rows import clear_example, mistakes
from explorer.pages.predict.what_if import smallest_changes
from tests.samples import example, random_fit


@pytest.mark.parametrize("fractional", [False, True])
@pytest.mark.parametrize("seed", range(30))
def test_smallest_changes_work_and_no_smaller_one_does(seed, fractional):
    fit = random_fit(seed)[1]
    if fractional:
        fit = fit_tree(fit.prepared, replace(fit.settings, missing="fractional"))
    for row in fit.prepared.sample.X[:6]:
        answer = fit.tree.predict(row[None, :])[0]
        changes = {change.feature: change for change in smallest_changes(fit, row)}
        for index, feature in enumerate(fit.prepared.features):
            tried = np.tile(row, (len(fit.prepared.sample.X), 1))
            tried[:, index] = fit.prepared.sample.X[:, index]
            working = tried[~np.isclose(fit.tree.predict(tried), answer), index]
            assert len(working) == 0 or index in changes
            if change := changes.get(index):
                changed = row.copy()
                changed[index] = change.value
                assert fit.tree.predict(changed[None, :])[0] == change.answer != answer
                if feature.kind != "category":
                    assert not (abs(working - row[index]) < abs(change.value - row[index])).any()


def test_all_mistakes_are_listed_and_those_on_test_rows_first():
    fit = example("titanic", 0.25, max_depth=2)
    listed = mistakes(fit) - 1
    assert sorted(listed) == np.flatnonzero(fit.predicted != fit.prepared.sample.y).tolist()
    is_test = np.isin(listed, fit.prepared.test)
    assert is_test[0] and is_test[: is_test.sum()].all()


@pytest.mark.parametrize("name", ["iris", "penguins", "titanic", "wine", "attrition", "moons"])
def test_the_example_is_one_row_that_trees_of_any_depth_get_right(name):
    fits = [example(name, 0.25, seed=depth, max_depth=depth) for depth in (2, 3, 6)]
    (number,) = {clear_example(fit.prepared) for fit in fits}
    for fit in fits:
        row, label = fit.prepared.sample.X[number - 1], fit.prepared.sample.y[number - 1]
        assert fit.tree.proba(row[None, :])[0, label] > 0.75
