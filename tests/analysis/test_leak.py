import numpy as np
import pandas as pd
import pytest

from explorer.analysis.leak import find_leak
from explorer.data.catalogue import CATALOGUE
from tests.samples import example, fitted

ROWS = 600
NOISE, RAIN, LUCK = np.random.default_rng(0).uniform(size=(3, ROWS))
WET = RAIN > 0.7


def leak_among(y, regression=False, **columns):
    table = pd.DataFrame({"noise": NOISE, **columns, "y": y})
    leak = find_leak(fitted(table, "y", regression, 0.25, max_depth=1).prepared)
    return leak and " and ".join(leak.features)


@pytest.mark.parametrize(
    ("column", "is_leak"),
    [
        (RAIN, True),
        (np.where(WET, "umbrella", np.where(LUCK > 0.5, "hat", "cap")), True),
        (np.where(WET ^ (LUCK < 0.01), LUCK, np.nan), True),
        (np.where(WET ^ (LUCK < 0.02), "grey", "blue"), False),
        (RAIN + LUCK / 10, False),
        ([f"row {row}" for row in range(ROWS)], False),
    ],
)
def test_two_classes(column, is_leak):
    assert leak_among(WET, clue=column) == ("clue" if is_leak else None)


def test_grades_made_from_a_mark():
    assert leak_among(pd.cut(RAIN, 5, labels=list("edcba")), mark=RAIN) == "mark"


def test_a_number_on_another_scale():
    assert leak_among(RAIN, True, log=-np.log(RAIN)) == "log"
    assert leak_among(RAIN, True, near=RAIN + LUCK / 4) is None


def test_a_handful_of_rare_rows_proves_nothing():
    assert leak_among(RAIN > 0.995, clue=RAIN) is None


@pytest.mark.parametrize("name", CATALOGUE)
def test_no_built_in_dataset_has_one(name):
    assert find_leak(example(name, 0.25, max_depth=1).prepared) is None
