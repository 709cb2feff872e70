from itertools import product

import numpy as np
import pandas as pd
import pytest

from explorer.analysis.scoring.decision import Goal, decided
from explorer.analysis.short_rules import short_rules
from explorer.export.rules import rules_text
from tests.samples import fitted, random_table


def passes(values, condition):
    known = np.nan_to_num(values)
    if condition.among:
        through = condition.categories[known.astype(int)]
    else:
        through = (condition.low < known) & (known <= condition.high)
    return np.where(np.isnan(values), condition.missing, through)


@pytest.mark.parametrize("seed", range(24))
def test_they_give_the_trees_answer_to_any_mix_of_the_tables_values(seed):
    options = {"max_depth": 2 + seed % 6, "categorical_splits": ["binary", "multiway"][seed % 2]}
    fit = fitted(random_table(seed, seed % 8 == 7), regression=seed % 8 == 7, **options)
    fit, rng = decided(fit, Goal(1, threshold=[None, 0.3][seed % 3 == 0])), np.random.default_rng(0)
    X = np.transpose([rng.choice(column, 4000) for column in fit.prepared.sample.X.T])
    rules, otherwise = short_rules(fit.tree)
    truth, covered = fit.tree.predict(X), np.zeros(len(X), bool)
    for rule, answer in rules:
        rows = np.all([passes(X[:, index], each) for index, each in rule.items()], axis=0)
        assert (truth[rows] == answer).all()
        covered |= rows
    assert (truth[~covered] == otherwise).all()


def test_a_condition_that_makes_no_difference_is_dropped():
    table = pd.DataFrame([(a, b) for a in "pqr" for b in range(10)], columns=["a", "b"])
    table["y"] = np.where((table["a"] != "r") | (table["b"] > 6), "yes", "no")
    lines = rules_text(fitted(table).tree, "y", in_short=True).splitlines()[1:]
    assert lines == ["IF a is r AND b ≤ 6.5 THEN y = no", "OTHERWISE y = yes"]
    table = pd.DataFrame(product([0, 1], repeat=4), columns=list("abcd"))
    table["y"] = np.where((table["a"] & table["b"]) | (table["c"] & table["d"]), "yes", "no")
    assert sorted(rules_text(fitted(table).tree, "y", in_short=True).splitlines()[1:]) == [
        "IF a > 0.5 AND b > 0.5 THEN y = yes",
        "IF c > 0.5 AND d > 0.5 THEN y = yes",
        "OTHERWISE y = no",
    ]
