import zlib

import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from explorer.data.catalogue import CATALOGUE
from explorer.data.dataset import make_dataset

# Saved links depend on these: the shape, the target and a checksum of all names and cells.
PINNED = {
    "iris": ((150, 5), "species", 1391077119),
    "penguins": ((344, 8), "species", 3615367317),
    "titanic": ((1309, 4), "fate", 1148619246),
    "play_tennis": ((14, 5), "Play", 884796700),
    "wine": ((178, 14), "cultivar", 1085017105),
    "breast_cancer": ((569, 31), "diagnosis", 2832612178),
    "digits": ((1797, 65), "digit", 2886259861),
    "attrition": ((1470, 12), "employee", 12570318),
    "cars": ((406, 9), "mpg", 2676061780),
    "diabetes": ((442, 11), "progression", 472855289),
    "customers": ((1200, 5), "defaults", 2571242991),
    "moons": ((300, 3), "moon", 2888746914),
    "xor": ((300, 3), "signs", 1043777221),
    "sine": ((300, 2), "y", 1592353497),
}


def as_csv(table):
    return table.to_csv(float_format="%.6g", lineterminator="\n").encode()


def test_names_and_rows_stay_the_same():
    tables = {key: example.load() for key, example in CATALOGUE.items()}
    assert list(tables) == list(PINNED)
    assert {
        key: (table.shape, CATALOGUE[key].target, zlib.crc32(as_csv(table)))
        for key, table in tables.items()
    } == PINNED


def test_cars_has_the_years_of_auto_mpg():
    known = CATALOGUE["cars"].load().groupby("year")["mpg"].count()
    assert known.loc[1980:].tolist() == [29, 29, 31]


def test_a_seed_keeps_its_test_rows():
    iris = CATALOGUE["iris"].load()
    split = make_dataset(iris, "species", ["petal length"], "classification", 0.25, 0)
    assert split.test[:6].tolist() == [7, 8, 16, 18, 22, 24]


@pytest.mark.parametrize("key", CATALOGUE)
def test_each_is_typed_like_an_upload(reading, key):
    table = CATALOGUE[key].load()
    upload = reading(table.to_csv(index=False).encode(), types={"digit": "category"}).table
    pd.testing.assert_frame_equal(table, upload, check_dtype=False)
    assert list(table.select_dtypes("category")) == list(upload.select_dtypes(exclude="number"))


@pytest.mark.parametrize("key", ["moons", "xor", "sine"])
def test_size_and_noise(key):
    load = CATALOGUE[key].load
    assert [len(load(size)) for size in (30, 31, 20_000)] == [30, 31, 20_000]
    assert not load(noise=0).equals(load(noise=1))
    with pytest.raises(ValueError, match="size must be from 30 to 20,000"):
        load(5)


@pytest.mark.parametrize("seed", range(5))
def test_splitting_xor_by_hand_beats_greedy_search(seed):
    split = make_dataset(CATALOGUE["xor"].load(), "signs", ["x", "y"], "classification", 0.25, seed)
    X, y = split.X.iloc[split.train], split.y.iloc[split.train]
    by_hand = (((X.x > 0) == (X.y > 0)) == (y == "same")).mean()
    greedy = DecisionTreeClassifier(max_leaf_nodes=4, random_state=0).fit(X, y).score(X, y)
    assert by_hand > greedy + 0.25
