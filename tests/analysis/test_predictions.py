import numpy as np
import pandas as pd
import pytest

from explorer.analysis.new_rows import with_predictions
from explorer.analysis.what_if import leaf_of, rows_worst_first, smallest_changes
from tests.samples import example, random_fit


def predicted(table, fit):
    return with_predictions(table, table, fit)


@pytest.mark.parametrize("seed", range(30))
def test_smallest_changes_work_and_no_smaller_one_does(seed):
    fit = random_fit(seed)[1]
    for row in fit.prepared.sample.X[:6]:
        answer, changes = (
            leaf_of(fit, row).value,
            {c.feature: c for c in smallest_changes(fit, row)},
        )
        for index, feature in enumerate(fit.prepared.features):
            tried = np.tile(row, (len(fit.prepared.sample.X), 1))
            tried[:, index] = fit.prepared.sample.X[:, index]
            working = tried[fit.tree.predict(tried) != answer, index]
            assert len(working) == 0 or index in changes
            if change := changes.get(index):
                changed = row.copy()
                changed[index] = change.value
                assert leaf_of(fit, changed).value == change.leaf.value != answer
                if feature.kind != "category":
                    assert not (abs(working - row[index]) < abs(change.value - row[index])).any()


def test_misclassified_rows_come_first():
    fit = example("titanic", 0.25, max_depth=2)
    wrong = (fit.predicted != fit.prepared.sample.y)[rows_worst_first(fit)]
    assert wrong[: wrong.sum()].all()


def test_new_rows_match_columns_by_name():
    fit = example("iris", max_depth=2)
    rows = pd.DataFrame({"note": ["a", "b"], "petal width": [0.2, 2.3], "petal length": [1.4, 6]})
    table, _ = predicted(rows, fit)
    assert table["predicted species"].tolist() == ["setosa", "virginica"]
    assert table["probability"].tolist() == pytest.approx([1, 45 / 46])
    assert table[list(rows)].equals(rows)
    assert predicted(table, fit)[0].columns.is_unique


def test_a_missing_or_mistyped_column_is_named():
    fit = example("iris", max_depth=2)
    with pytest.raises(ValueError, match="petal width"):
        predicted(pd.DataFrame({"petal length": [1.0]}), fit)
    with pytest.raises(ValueError, match="petal width"):
        predicted(pd.DataFrame({"petal length": [1.0], "petal width": ["wide"]}), fit)


def test_new_categories_are_counted():
    _, notes = predicted(pd.DataFrame({"sex": ["Male", "male"]}), example("titanic", max_depth=1))
    assert len(notes) == 1 and '1 of the rows "sex"' in notes[0]
