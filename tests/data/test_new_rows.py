"""Files of rows to predict: the columns and their types are known from training."""

import io

import pandas as pd
import pytest


@pytest.mark.parametrize(
    ("text", "kind", "values"),
    [
        ("petal length / 1.5", "number", [1.5]),
        ("x / 1,5 / 2,5", "number", [1.5, 2.5]),
        ("2019 / 3 / 4", "number", [3, 4]),
        ("home town / New York / San Jose", "category", ["New York", "San Jose"]),
        ('city / "Austin, TX" / Oslo', "category", ["Austin, TX", "Oslo"]),
        ("day / 31 Jan 2024", "date", [pd.Timestamp("2024-01-31")]),
    ],
)
def test_one_column(read, text, kind, values):
    name = text.split(" / ")[0]
    assert read(text, features={name: kind}) == {name: values}


def test_one_column_in_a_workbook(read, xlsx):
    assert read(xlsx(empty=[], new=[["x"], [1.5]]), features={"x": "number", "z": "number"}) == {
        "x": [1.5]
    }
    covered = xlsx(cover=[["Read me"], ["first"]], new=[["x", "z"], [1, 2]])
    assert read(covered, features={"x": "number", "z": "number"}) == {"x": [1], "z": [2]}


@pytest.mark.parametrize("gap", ["", "?"])
def test_one_row_keeps_its_empty_features_and_absent_names_are_ignored(reading, gap):
    types = {"x": "number", "n": "number", "c": "category", "d": "date", "absent": "number"}
    table = reading(f"x,n,c,d / 1,{gap},{gap},{gap}", features=types).table
    assert table.isna().to_numpy().tolist() == [[False, True, True, True]]


@pytest.mark.parametrize("save", ["to_csv", "to_excel", "to_parquet"])
def test_categories_are_spelled_as_in_training(read, save):
    trained = read("code,flag / 1,TRUE / 2,FALSE / x,TRUE / x,TRUE / y,TRUE")
    new = pd.DataFrame({"code": [1.0, 2.0], "flag": [True, False]})
    getattr(new, save)(file := io.BytesIO(), index=False)
    table = read(file.getvalue(), types=dict.fromkeys(new, "category"))
    assert table == {name: values[:2] for name, values in trained.items()}
