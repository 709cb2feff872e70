import numpy as np
import pandas as pd
import pytest

from explorer.analysis.prepared import fit_tree
from explorer.compare.differences import Cause, judge
from explorer.compare.reference import fit_reference
from explorer.data.catalogue import CATALOGUE
from explorer.text.verdict import headline
from tests.samples import example, fitted, random_fit


def verdict_on(fit):
    return judge(fit, fit_reference(fit.prepared, fit.settings).fit)


def causes(fit):
    return {difference.cause for difference in verdict_on(fit).differences}


def test_no_difference_goes_unexplained():
    seen = set()
    for seed in range(300):
        fit = random_fit(seed)[1]
        if seed % 10 == 0:
            fit = fit_tree(fit.prepared.with_validation, fit.settings)
        seen |= causes(fit)
        assert Cause.UNEXPLAINED not in seen, seed
    assert seen >= set(Cause) - {Cause.UNEXPLAINED, Cause.FLOAT32, Cause.ROUNDING}


@pytest.mark.parametrize("name", CATALOGUE)
def test_whole_trees_on_the_built_in_tables_are_explained(name):
    assert Cause.UNEXPLAINED not in causes(example(name, 0.25))


def test_a_worse_split_of_ours_would_be_caught():
    fit = example("iris", max_depth=1)
    sepals_only = example("iris", max_depth=1)
    sepals_only.prepared.training.X[:, 2:] = 0
    handicapped = fit_tree(sepals_only.prepared, fit.settings)
    verdict = judge(handicapped, fit_reference(fit.prepared, fit.settings).fit)
    assert [difference.cause for difference in verdict.differences] == [Cause.UNEXPLAINED]


@pytest.mark.parametrize("seed", range(40))
def test_the_converted_tree_routes_rows_as_scikit_learn_does(seed):
    fit = random_fit(seed)[1]
    reference = fit_reference(fit.prepared, fit.settings)
    X = fit.prepared.sample.X
    assert reference.fit.tree.predict(X) == pytest.approx(reference.predict(X))
    assert reference.fit.tree.n_leaves == reference.model.get_n_leaves()


def test_iris_differs_by_ties_alone_and_both_gains_are_given():
    verdicts = [verdict_on(example("iris", 0.25, seed, max_depth=4)) for seed in range(12)]
    differences = [difference for verdict in verdicts for difference in verdict.differences]
    assert {difference.cause for difference in differences} == {Cause.TIE}
    assert all(one.gain == pytest.approx(other.gain) for one, other, *_ in differences)
    title, sentence = headline(next(verdict for verdict in verdicts if verdict.differences))
    assert "tie" in title and sentence.count("(gain ") == 2


@pytest.mark.parametrize("x", [np.arange(1, 5) * 1e-8, np.arange(1, 5) + 1.7e9])
def test_float32_is_named(x):
    fit = fitted(pd.DataFrame({"x": x, "y": list("aabb")}))
    assert causes(fit) == {Cause.FLOAT32}
    assert verdict_on(fit).agreement == 0.5


def test_rounding_is_named():
    table = pd.DataFrame({"x": [1, 2, 3, 4], "y": [1e9, 1e9, 1e9 + 1, 1e9 + 1]})
    assert causes(fitted(table, regression=True)) == {Cause.ROUNDING}


def test_one_hot_is_named():
    assert causes(fitted(pd.DataFrame({"x": list("abcd"), "y": list("ppqq")}))) == {Cause.ONE_HOT}


def test_a_value_too_large_for_float32_is_refused_in_words():
    fit = fitted(pd.DataFrame({"x": [1e308, 1.6e308], "y": ["a", "b"]}))
    with pytest.raises(ValueError, match="float32"):
        fit_reference(fit.prepared, fit.settings)
