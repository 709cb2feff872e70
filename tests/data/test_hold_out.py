import numpy as np
import pandas as pd
import pytest

from explorer.data.dataset import make_dataset
from explorer.data.guess.exclusions import exclusions
from explorer.data.guess.hold_out import guess_hold_out
from explorer.data.guess.marker import find_marker
from explorer.data.hold_out import HoldOut, Units

ROWS = 600
RANDOM = np.random.default_rng(0)
OWNER = np.arange(ROWS) // 6
NOISE = {name: RANDOM.normal(size=ROWS).round(3) for name in "abc"}
COIN = RANDOM.choice(["yes", "no"], ROWS)
DAYS = pd.date_range("2020-01-01", periods=ROWS)
WALK = RANDOM.normal(size=ROWS).cumsum()
TOWN = RANDOM.zipf(1.3, ROWS) % 60


def table(**columns):
    frame = pd.DataFrame(NOISE | {"y": COIN} | columns)
    return frame.astype(dict.fromkeys(frame.select_dtypes("str"), "category"))


def guessed(frame):
    found = guess_hold_out(frame, exclusions(frame))
    return " ".join([found.way, *found.columns * (found.way != "copies")])


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        (table(patientID=OWNER + 1000), "group patientID"),
        (table(subject=OWNER // 10), "group subject"),
        (table(who=[f"p{n}" for n in OWNER], y=COIN[OWNER]), "group who"),
        (table(acct=OWNER * 7, y=COIN[OWNER]).iloc[:, ::-1], "group acct"),
        (table(day=DAYS, y=WALK), "latest day"),
        (table(day=DAYS, y=WALK).sample(frac=1, random_state=0), "latest day"),
        (table(year=np.arange(ROWS) + 1400, y=WALK)[::-1], "latest year"),
        (pd.concat([table()[:150]] * 4), "copies"),
        (table(id=np.arange(ROWS)), "random"),
        (table(region_id=OWNER % 6), "random"),
        (table(town=[f"t{n}" for n in TOWN], county=[f"c{n % 5}" for n in TOWN]), "random"),
        (table(day=DAYS), "random"),
        (table(born=DAYS, y=WALK), "random"),
        (table(**{name: RANDOM.integers(0, 3, ROWS) for name in "abcde"}), "random"),
    ],
)
def test_the_guess(frame, expected):
    assert guessed(frame) == expected


@pytest.mark.parametrize("seed", range(8))
def test_no_group_is_on_both_sides_and_no_fold_learns_from_its_future(seed):
    rng = np.random.default_rng(seed)
    numbers = rng.integers(0, rng.integers(4, 40), 200)
    for in_time in (False, True):
        units = Units(numbers, in_time)
        for learning, held in [units.parted(rng.uniform(0.01, 0.9), seed), *units.folds(5)]:
            assert len(learning) and len(held) and not set(numbers[learning]) & set(numbers[held])
            assert not in_time or numbers[learning].max() < numbers[held].min()


def test_a_saved_link_keeps_its_groups():
    frame, by_owner = table(owner=OWNER), HoldOut("group", ("owner",))
    rows = make_dataset(frame, "y", ["a"], "classification", 0.05, 0, by_owner)
    assert sorted(set(OWNER[rows.test])) == sorted(np.random.RandomState(0).permutation(100)[:5])


def test_a_marker_is_far_from_all_else_in_several_columns():
    marked = {name: np.where(OWNER % 9, NOISE[name], -200) for name in "ab"}
    assert find_marker(table(**marked)) == (-200, ["a", "b"])
    assert find_marker(table(a=marked["a"])) is None
    assert find_marker(table(**{n: (each + 200) for n, each in marked.items()})) is None
