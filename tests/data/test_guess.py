import numpy as np
import pandas as pd
import pytest

from explorer.data.guess.exclusions import exclusions
from explorer.data.guess.target import guess_task, likely_targets

ROWS = 60
COLUMNS = {
    "amount": np.random.default_rng(0).normal(50, 9, ROWS),
    "small": np.resize([3, 5, 14, 2, 7], ROWS),
    "two": np.resize(["p", "e"], ROWS),
    "three": np.resize(["a", "b", "c"], ROWS),
    "yes_no": np.resize(["Yes", "No"], ROWS),
    "zero_one": np.resize([0, 1], ROWS),
    "count": np.arange(1, ROWS + 1),
    "serial": np.random.default_rng(0).permutation(ROWS) * 977 + 800_000,
    "year": np.arange(1960, 1960 + ROWS),
    "code": [f"C-{row}" for row in range(ROWS)],
    "sentence": [f"the car number {row}" for row in range(ROWS)],
    "same": ["p"] * ROWS,
    "tick": np.resize(np.array(["x", None]), ROWS),
    "stamp": pd.date_range("2024-01-01", periods=ROWS, freq="3607s"),
    "hour": pd.date_range("2024-01-01", periods=ROWS, freq="h"),
    "rising": np.arange(ROWS) * 3 + 2,
    "gappy": np.where(np.arange(ROWS) < 25, np.arange(ROWS), np.nan),
    "date": pd.date_range("2024-01-01", periods=ROWS),
}


def table_of(columns):
    """From "name:kind, name:kind"."""
    pairs = (column.split(":") for column in columns.split(", "))
    table = pd.DataFrame({name: COLUMNS[kind] for name, kind in pairs})
    return table.astype(dict.fromkeys(table.select_dtypes("str"), "category"))


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ("a:amount, b:three", "b"),
        ("a:amount, b:amount", "b"),
        ("a:two, b:amount, c:small", "a"),
        ("id:count, a:two, b:three", "a"),
        ("Gender:two, b:amount, Disorder:three", "Disorder"),
        ("a:two, b:amount, c:zero_one", "c"),
        ("a:three, Survived:zero_one, class:three, b:three", "Survived"),
        ("age:amount, class:three, fate:two", "fate"),
        ("a:amount, Salary:amount, League:two", "Salary"),
        ("a:amount, Salary:amount, Purchased:zero_one", "Purchased"),
        ("a:amount, work class:three, b:two", "b"),
        ("carat:amount, price:amount, x:amount, y:amount, z:amount", "price"),
        ("X1:amount, X2:amount, X3:amount, Y1:amount, Y2:amount", "Y1"),
        ("a:amount, b:small, c:sentence", "a"),
        ("a:amount, b:three, c:date, d:same", "b"),
        ("RoofClass:small, a:three, SalePrice:amount", "SalePrice"),
        ("a:amount, b:two, RiskClass:three", "RiskClass"),
        ("region:three, a:small, rent:amount", "rent"),
    ],
)
def test_target(columns, target):
    assert target in likely_targets(table_of(columns))[:2]


def test_a_declared_target_wins():
    table = table_of("a:amount, b:small, target:two")
    assert likely_targets(table, "b")[0] == "b"
    assert likely_targets(table, "since renamed")[0] == "target"


@pytest.mark.parametrize(
    ("values", "task"),
    [
        (["a", "b"], "classification"),
        ([0, 1, np.nan, 1], "classification"),
        ([3, 5, 8] * 5, "classification"),
        ([1.5, 2.5] * 5, "regression"),
        ([10, 25, 31, 47, 52], "regression"),
        (list(range(40)) * 5, "regression"),
    ],
)
def test_task(values, task):
    assert guess_task(pd.Series(values)) == task


@pytest.mark.parametrize(
    ("column", "reason"),
    [
        ("Id:count", "row number"),
        ("Day:count", "row number"),
        ("customerID:serial", "identifier"),
        ("column 1:serial", "identifier"),
        ("order:code", "identifier"),
        ("name:sentence", "free text"),
        ("veil:same", "constant"),
        ("Sent:stamp", "timestamp"),
        ("Badge No:rising", "identifier"),
        ("column 1:gappy", "row number"),
        ("Number:small", None),
        ("measured:hour", None),
        ("year:year", None),
        ("income:serial", None),
        ("store_id:small", None),
        ("ticked:tick", None),
        ("when:date", None),
    ],
)
def test_exclusions(column, reason):
    found = exclusions(table_of(f"{column}, a:amount, b:two"))
    assert [text.split(":")[0] for text in found.values()] == ([reason] if reason else [])


def test_a_count_that_is_the_only_feature_stays():
    assert exclusions(table_of("x:count, y:two")) == {}
    assert exclusions(pd.DataFrame({"x": [1, 2, 3, 4], "y": list("aabb")})) == {}


def test_the_index_of_a_shuffled_frame_is_a_row_number(reading):
    frame = pd.DataFrame({"size": np.arange(30) % 7, "pet": ["cat"] * 15 + ["dog"] * 15})
    shuffled = frame.sample(frac=0.8, random_state=0)
    assert exclusions(reading(shuffled.to_csv()).table) == {"column 1": "row number"}


@pytest.mark.parametrize(("steps", "left_out"), [(np.arange(40) ** 2, ["when"]), (range(40), [])])
def test_a_timestamp_without_seconds_is_told_from_even_steps(steps, left_out):
    moments = pd.Timestamp("2024-03-01 09:02") + pd.to_timedelta(steps, unit="min")
    table = pd.DataFrame({"when": moments, "age": [15, 16] * 20, "happy": ["y", "n"] * 20})
    assert list(exclusions(table)) == left_out


def test_a_box_for_comments_is_no_target():
    comments = ["nice", "too long", *[None] * 8] * 4
    table = pd.DataFrame({"age": [15, 16] * 20, "happy": ["y", "n"] * 20, "else": comments})
    assert likely_targets(table)[0] == "happy"
