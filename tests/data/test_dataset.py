import numpy as np
import pandas as pd
import pytest

from explorer.data.dataset import make_dataset


def dataset(labels, task="classification", share=0.25, seed=0, features=("x",)):
    table = pd.DataFrame({"x": range(len(labels)), "y": labels})
    return make_dataset(table, "y", features, task, share, seed)


def test_the_split_is_stratified_sorted_and_seeded():
    labels = ["a"] * 80 + ["b"] * 20
    split = dataset(labels)
    assert split.y.iloc[split.test].value_counts().to_dict() == {"a": 20, "b": 5}
    assert sorted([*split.train, *split.test]) == list(range(100))
    assert (np.diff(split.train) > 0).all() and (np.diff(split.test) > 0).all()
    assert split.test.tolist() == dataset(labels).test.tolist()
    assert split.test.tolist() != dataset(labels, seed=1).test.tolist()


@pytest.mark.parametrize("share", [0.01, 0.5, 0.99])
def test_every_class_is_trained_on(share):
    split = dataset(["a"] * 40 + ["b", "b", "lone"], share=share)
    assert set(split.y.iloc[split.train]) == {"a", "b", "lone"}
    assert len(split.test) > 0


def test_rows_with_no_target_are_left_out_and_counted():
    split = dataset([1, None, 0, None, 1])
    assert split.X.index.tolist() == split.y.index.tolist() == [0, 2, 4]
    assert list(map(str, split.y)) == ["1", "0", "1"]
    assert "2 rows with no value" in split.notes[0]


def test_when_nothing_is_held_out():
    small = dataset(np.arange(29), "regression")
    assert len(small.test) == 0 and "too small" in small.notes[0]
    assert len(dataset(np.arange(30), "regression", share=0.2).test) == 6
    whole = dataset(np.arange(30), "regression", share=0)
    assert (len(whole.train), whole.notes) == (30, [])


@pytest.mark.parametrize(
    ("labels", "arguments", "message"),
    [
        (["a", "a"], {}, 'only one class, "a"'),
        ([None, None], {}, "no values"),
        (range(101), {}, "limit of 100 classes"),
        (["a", "b"], {"task": "regression"}, "Regression needs numbers"),
        (pd.date_range("2024", periods=2), {}, "holds dates"),
        (["a", "b"], {"features": []}, "at least one feature"),
        (["a", "b"], {"features": ["y"]}, "cannot also be a feature"),
        (["a", "b"], {"features": ["z"]}, 'no column "z"'),
        (["a", "b"], {"share": 1.0}, "test share"),
        (["a", "b"], {"share": 2}, "2 test rows would leave"),
    ],
)
def test_refusals(labels, arguments, message):
    with pytest.raises(ValueError, match=message):
        dataset(labels, **arguments)
