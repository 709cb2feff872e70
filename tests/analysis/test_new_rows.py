from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from explorer.analysis import new_rows
from explorer.analysis.new_rows import predict_file
from explorer.analysis.scoring.decision import Goal, decided
from explorer.data.catalogue import CATALOGUE
from explorer.data.options import ReadOptions
from explorer.data.read import adjust
from explorer.data.target import Target
from tests.export.running import answers
from tests.samples import example, fitted, random_family_fit, random_table


def predicted(rows, fit, table):
    data = pd.DataFrame(rows).to_csv(index=False).encode()
    return predict_file(data, ReadOptions(), adjust(table), fit, Goal())


def on_iris(**rows):
    return predicted(rows, example("iris", max_depth=2), CATALOGUE["iris"].load())


PETALS = {"petal width": [0.2, 2.3], "petal length": [1.4, 6]}


def test_rows_get_their_class_its_rivals_and_their_leaf():
    predictions = on_iris(note=["a", "b"], **PETALS)
    table = predictions.table
    assert table["predicted species"].tolist() == ["setosa", "virginica"]
    assert table["probability of versicolor"].tolist() == pytest.approx([0, 1 / 46])
    assert table["probability of virginica"].tolist() == pytest.approx([0, 45 / 46])
    assert table["leaf"].tolist() == [1, 3]
    assert table["note"].tolist() == ["a", "b"]
    assert predictions.scores is None
    assert on_iris(**table).table.columns.is_unique


@pytest.mark.parametrize("seed", range(12))
def test_rows_with_only_the_used_features_get_the_answers_of_whole_rows(seed):
    table, fit = random_table(seed, seed % 3 == 0), random_family_fit(seed)
    used = [fit.tree.features[index].name for index in fit.tree.features_used()]
    rows = table[used].assign(note="a", y=table["y"])
    got, expected = predicted(rows, fit, table).table["predicted y"].tolist(), answers(fit)
    assert got == (pytest.approx(expected) if fit.prepared.regression else expected)


def test_a_missing_or_mistyped_column_is_named():
    with pytest.raises(ValueError, match="petal width"):
        on_iris(**{"petal length": [1.0]})
    with pytest.raises(ValueError, match="petal width"):
        on_iris(**{"petal length": [1.0], "petal width": ["wide"]})


def test_the_probabilities_count_towards_the_limit_on_cells(monkeypatch):
    monkeypatch.setattr(new_rows, "LIMITS", replace(new_rows.LIMITS, cells=5))
    with pytest.raises(ValueError, match="each of 3 classes"):
        on_iris(**PETALS)


def test_new_categories_are_counted():
    fit, table = example("titanic", max_depth=1), CATALOGUE["titanic"].load()
    notes = predicted({"sex": ["unknown", "male"], "age": 3}, fit, table).notes
    assert sum('1 of the rows "sex"' in note for note in notes) == 1


def test_a_file_with_the_target_is_scored_where_it_can_be():
    rows = {name: cells * 2 for name, cells in PETALS.items()}
    predictions = on_iris(**rows, species=["Setosa", "setosa", None, "rose"])
    assert predictions.scores.results["accuracy"].tree == 0.5
    assert len(predictions.table) == 4
    assert sum(note.startswith("Not scored: 1 row") for note in predictions.notes) == 2


@pytest.mark.parametrize("cells", [[None, None], ["to do", "to do"]])
def test_a_target_that_is_not_filled_in_does_not_stop_predictions(cells):
    table = pd.DataFrame({"x": [1, 2], "y": [1.5, 2.5]})
    predictions = predicted({"x": [1, 2], "y": cells}, fitted(table, regression=True), table)
    assert predictions.table["predicted y"].tolist() == [1.5, 2.5]
    assert predictions.scores is None


def test_probabilities_are_shares_of_real_rows_whatever_decides_the_answer():
    table = pd.DataFrame({"x": [0] * 4 + [1] * 8, "y": list("aaab") + ["a"] * 8})
    for fit in (
        fitted(table, class_weight="balanced"),
        decided(fitted(table), Goal(1, threshold=0.2)),
    ):
        answers = predicted({"x": [0, 1], "n": 1}, fit, table).table
        assert answers["predicted y"].tolist() == ["b", "a"]
        assert answers["probability of b"].tolist() == pytest.approx([0.25, 0])


def test_a_shared_row_mixes_its_leaves():
    table = pd.DataFrame({"x": [0] * 4 + [1] * 6, "y": list("aaaabbbbbb")})
    fit = fitted(table, missing="fractional")
    predictions = predicted({"x": [np.nan, 0], "y": ["b", "a"]}, fit, table)
    assert predictions.table["probability of b"].tolist() == pytest.approx([0.6, 0])
    assert predictions.table["main leaf"].tolist() == [2, 1]
    assert predictions.scores.results["accuracy"].tree == 1


@pytest.mark.parametrize("recipe", [Target("y", cut=8), Target("y", log=True)], ids=repr)
def test_a_new_files_target_is_cut_or_logged_as_in_training(recipe):
    table = pd.DataFrame({"x": [1, 2, 3, 4], "y": [2.0, 5.0, 9.0, 12.0]})
    fit = fitted(table[["x"]].join(recipe.values(table)), recipe.name, recipe.log)
    fit = replace(fit, prepared=replace(fit.prepared, made_from=recipe))
    predictions = predicted(table, fit, table)
    assert predictions.table[f"predicted {recipe.name}"].tolist() == recipe.values(table).tolist()
    assert predictions.scores.standing.score == 1
