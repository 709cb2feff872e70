"""Columns and targets of every kind, taken as they come."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from explorer import DecisionTreeClassifier, DecisionTreeRegressor
from tests.cart.reference import outline

DAYS = pd.to_datetime(["2020-01-01", "2020-01-02", "2021-06-01", None])
# Four different values, or three and a gap.
COLUMNS = {
    "int8": ("number", pd.Series([1, 2, 3, 4], dtype="int8")),
    "float16": ("number", pd.Series([1, 2, 3, None], dtype="float16")),
    "nullable integer": ("number", pd.Series([1, 2, 3, None], dtype="Int64")),
    "nullable float": ("number", pd.Series([1, 2, 3, None], dtype="Float32")),
    "arrow integer": ("number", pd.Series([1, 2, 3, None], dtype="int64[pyarrow]")),
    "sparse": ("number", pd.Series([1, 2, 0, np.nan], dtype="Sparse[float]")),
    "numbers as objects": ("number", pd.Series([1, 2.5, 3, pd.NA], dtype=object)),
    "decimal": ("number", pd.Series([Decimal(1), Decimal("1.5"), Decimal(2), None])),
    "duration": ("number", pd.Series(DAYS - DAYS[0])),
    "durations as objects": ("number", pd.Series([*map(dt.timedelta, [1, 2, 3]), None], None, "O")),
    "datetime": ("date", pd.Series(DAYS)),
    "nanoseconds": ("date", pd.Series(DAYS.as_unit("ns"))),
    "time zone": ("date", pd.Series(DAYS.tz_localize("Asia/Tokyo"))),
    "arrow date": ("date", pd.Series(DAYS).astype("date32[pyarrow]")),
    "date": ("date", pd.Series([dt.date(1, 1, 1), dt.date(1969, 1, 1), dt.date(9999, 1, 1), None])),
    "text": ("category", pd.Series(["", "nan", "名前", None])),
    "category": ("category", pd.Series([30, 10, 20, None], dtype="category")),
    "intervals": ("category", pd.Series(pd.cut([1, 2, 3, np.nan], 3))),
    "periods": ("category", pd.Series(DAYS.to_period("D"))),
    "mixed": ("category", pd.Series([1, "1", 2.5, None])),
    "unsortable": ("category", pd.Series([dt.date(2020, 1, 1), "soon", 3, None])),
    "tuples": ("category", pd.Series([(1, 2), (1, 3), (2,), None])),
}


@pytest.mark.parametrize(("kind", "column"), COLUMNS.values(), ids=COLUMNS)
def test_every_kind_of_column_is_learnt(kind, column):
    X, y = pd.DataFrame({"x": column}), list("abcd")
    model = DecisionTreeClassifier().fit(X, y)
    assert model.tree_.features[0].kind == kind
    assert model.predict(X).tolist() == y
    assert [model.predict(X[row : row + 1])[0] for row in range(4)] == y


@pytest.mark.parametrize("dtype", [bool, "boolean", object])
def test_booleans_are_categories(dtype):
    X = pd.DataFrame({"x": pd.Series([True, False], dtype=dtype)})
    model = DecisionTreeClassifier().fit(X, ["on", "off"])
    assert model.tree.categories == [[False], [True]]
    for same in ([True, False], [1, 0], [1.0, 0.0]):
        assert model.predict(pd.DataFrame({"x": same})).tolist() == ["on", "off"]


def test_a_moment_is_the_same_in_any_time_zone():
    hours = pd.DataFrame({"at": pd.date_range("2024-03-01", periods=4, freq="h", tz="UTC")})
    model = DecisionTreeClassifier().fit(hours, list("abcd"))
    elsewhere = hours.assign(at=hours["at"].dt.tz_convert("America/Lima"))
    assert model.predict(elsewhere).tolist() == list("abcd")


@pytest.mark.parametrize("dtype", [float, object, "str", "Int64", "boolean", "category", "M8[s]"])
def test_an_empty_column_is_ignored(dtype):
    X = pd.DataFrame({"empty": pd.Series([None] * 4, dtype=dtype), "x": [1, 2, 3, 4]})
    model = DecisionTreeClassifier().fit(X, list("aabb"))
    assert model.feature_importances_.tolist() == [0, 1]
    assert model.predict(X).tolist() == list("aabb")


@pytest.mark.parametrize("n_categories", [255, 256, 257, 700])
def test_a_multiway_split_with_hundreds_of_branches(n_categories):
    words = [f"w{number:03}" for number in range(n_categories)] + [None]
    X = pd.DataFrame({"word": words * 2, "half": np.repeat([0, 0.25], len(words))})
    y = np.tile(np.arange(len(words)), 2) + X["half"]
    model = DecisionTreeRegressor(categorical_splits="multiway").fit(X, y)
    assert [child.n_samples for child in model.tree.children] == [2] * len(words)
    assert model.predict(X).tolist() == y.tolist()


def test_more_classes_than_a_byte_can_number():
    X, y = np.arange(600)[:, None], np.arange(600) // 2
    model = DecisionTreeClassifier(criterion="entropy").fit(X, y)
    assert (model.get_n_leaves(), model.score(X, y)) == (300, 1)


def test_a_large_array_is_predicted_and_checked_to_its_last_row():
    X = np.random.default_rng(0).integers(0, 2, (20_001, 30)) * 1.0
    y = X[:, 0] + 2 * X[:, -1]
    model = DecisionTreeRegressor().fit(X[:100], y[:100])
    assert np.array_equal(model.predict(X), y)
    X[-1, 7] = np.inf
    with pytest.raises(ValueError, match="'x7' holds an infinite"):
        model.predict(X)


def test_an_ordered_category_keeps_its_order_and_drops_unused_levels():
    sizes = pd.Categorical(["large", "small"], ["small", "medium", "large"], ordered=True)
    model = DecisionTreeClassifier().fit(pd.DataFrame({"size": sizes}), ["b", "a"])
    assert model.tree_.features[0].categories == ("small", "large")
    assert model.predict(pd.DataFrame({"size": ["small", "large"]})).tolist() == ["a", "b"]


def test_a_list_may_mix_numbers_and_words():
    model = DecisionTreeClassifier().fit([[1, "a"], [10, "a"], [2, "b"]], [0, 1, 0])
    assert (model.tree.feature_idx, model.tree.split) == (0, 6)


def test_memory_layout_changes_nothing_and_the_input_is_untouched():
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 50, (2500, 3)) * 1.0, rng.integers(0, 3, 2500)
    model = DecisionTreeClassifier(max_depth=6)
    expected = outline(model.fit(X, y)), model.apply(X).tolist()
    for same in (
        np.asfortranarray(X),
        X.repeat(2, axis=1)[:, ::2],
        X.astype(">f4"),
        X.astype("u1"),
    ):
        assert (outline(model.fit(same, y)), model.apply(same).tolist()) == expected
        assert same.flags.writeable
        assert np.array_equal(same, X)


@pytest.mark.parametrize(
    "y",
    [
        np.array([True, False]),
        np.array(["yes", "no"]),
        np.array([2.0, 1.0]),
        pd.Series(["yes", "no"], index=[7, 3]),
        pd.Series(pd.Categorical(["yes", "no"], ["yes", "unused", "no"])),
        pd.Series([5, 3], dtype="Int64"),
        pd.Series([True, False], dtype="boolean"),
    ],
    ids=lambda y: str(y.dtype),
)
def test_every_kind_of_label(y):
    model = DecisionTreeClassifier().fit([[0], [1]], y)
    assert model.predict([[0], [1]]).tolist() == list(y)
    assert model.classes_.tolist() == sorted(y)
    assert model.score([[0], [1]], y) == 1


@pytest.mark.parametrize(
    ("kind", "y", "message"),
    [
        (DecisionTreeClassifier, ["a", None], "missing values"),
        (DecisionTreeClassifier, ["a", np.nan], "missing values"),
        (DecisionTreeClassifier, [0.5, 1.5], "Use DecisionTreeRegressor"),
        (DecisionTreeClassifier, [0, 1, 0], "2 rows but y has 3"),
        (DecisionTreeRegressor, [1, np.nan], "missing values"),
        (DecisionTreeRegressor, [1, np.inf], "infinity"),
        (DecisionTreeRegressor, ["a", "b"], "must hold numbers"),
    ],
)
def test_a_bad_target_is_refused(kind, y, message):
    with pytest.raises(ValueError, match=message):
        kind().fit([[0], [1]], y)


@pytest.mark.parametrize(
    ("trained", "given", "message"),
    [
        ([1, 2], ["one", "two"], "'x' must hold numbers"),
        ([1, 2], DAYS[:2], "'x' must hold numbers"),
        (DAYS[:2], ["soon", "later"], "'x' must hold dates"),
        (DAYS[:2], [1, 2], "'x' must hold dates"),
        (["10", "20"], [10, 20], "'x' must hold text, as in training, but it holds numbers"),
        (["10", "20"], ["10", 20.0], "'x' must hold text"),
        (["True", "False"], [True, False], "'x' must hold text, .* but it holds booleans"),
        ([True, False], ["True", "False"], "'x' must hold booleans, .* but it holds text"),
        (pd.Categorical([10, 20]), ["10", "20"], "'x' must hold numbers"),
        (["2020-01-01", "2020-01-02"], DAYS[:2], "'x' must hold text, .* but it holds dates"),
        (["a", "b"], [["a"], ["b"]], "'x' must hold categories"),
    ],
)
@pytest.mark.filterwarnings("ignore:Could not infer format")
def test_a_column_of_another_kind_is_refused_by_name(trained, given, message):
    model = DecisionTreeClassifier().fit(pd.DataFrame({"x": trained}), [0, 1])
    with pytest.raises(ValueError, match=message):
        model.predict(pd.DataFrame({"x": given}))


def test_cells_that_are_lists_are_refused_by_name():
    with pytest.raises(ValueError, match="'tags'"):
        DecisionTreeClassifier().fit(pd.DataFrame({"tags": [["a"], ["b"]]}), [0, 1])
