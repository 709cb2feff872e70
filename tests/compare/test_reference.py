import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from explorer.compare import encoding
from explorer.compare.cost import estimate
from explorer.compare.encoding import TAKES_CATEGORIES, Encoding
from explorer.compare.reference import fit_reference, reference_or_reason
from tests.samples import example, fitted, random_family_fit, random_fit


@pytest.fixture
def always_sparse(monkeypatch):
    monkeypatch.setattr(encoding, "MOST_DENSE_CELLS", 0)
    monkeypatch.setattr(encoding, "MOST_DENSE_WIDENING", 0)


def check_routing(fit, seed):
    """On the table's rows, and on rows of shuffled cells, some missing or never met."""
    reference, rng = fit_reference(fit.prepared, fit.settings), np.random.default_rng(seed)
    made_up = rng.permuted(np.tile(fit.prepared.sample.X, (5, 1)), axis=0)
    made_up[::7, 2] = -1
    X = np.vstack([fit.prepared.sample.X, made_up])
    assert reference.tree.predict(X) == pytest.approx(reference.predict(X))
    assert reference.tree.n_leaves == reference.model.get_n_leaves()
    return reference


@pytest.mark.parametrize("seed", range(40))
def test_the_converted_tree_routes_rows_as_scikit_learn_does(seed):
    check_routing(random_family_fit(seed), seed)


@pytest.mark.parametrize("seed", range(20))
def test_sparse_input_finds_as_good_a_split_as_dense_even_with_gaps(seed, request, monkeypatch):
    monkeypatch.setattr(encoding, "TAKES_CATEGORIES", False)
    fit = random_fit(seed)[1]
    dense = fit_reference(fit.prepared, fit.settings)
    request.getfixturevalue("always_sparse")
    sparse = check_routing(fit, seed)
    assert sparse.encoding.is_sparse and not dense.encoding.is_sparse
    assert sparse.tree.root.gain == pytest.approx(dense.tree.root.gain)


def test_sparse_input_parts_gaps_from_values(always_sparse):
    fit = fitted(pd.DataFrame({"x": [-5, 7, None, None], "y": list("aabb")}))
    theirs = fit_reference(fit.prepared, fit.settings)
    assert theirs.tree.root.split == np.inf and theirs.train_score == 1


def test_categories_are_native_where_scikit_learn_can_take_them():
    letters = list("abcdef") * 10
    two = fitted(pd.DataFrame({"x": letters, "y": list("pq") * 30}), max_depth=1)
    score = fit_reference(two.prepared, two.settings).train_score
    assert score == pytest.approx(1 if TAKES_CATEGORIES else 4 / 6)
    three = fitted(pd.DataFrame({"x": letters, "y": list("pqr") * 20}))
    assert Encoding.best_for(three.prepared, three.settings).one_hot == {0}


def test_many_categories_take_little_memory_and_no_more_than_estimated():
    rng, rows = np.random.default_rng(0), 20_000
    x = np.where(rng.random(rows) < 0.1, np.nan, rng.random(rows))
    towns = rng.integers(900, size=rows).astype(str)
    fit = fitted(pd.DataFrame({"town": towns, "x": x, "y": x > 0.5}), max_depth=3)
    fit_reference(fit.prepared, fit.settings)  # imports and compiles
    tracemalloc.start()
    reference = fit_reference(fit.prepared, fit.settings)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert reference.train_score == 1
    assert peak < estimate(fit.prepared, fit.settings).peak_bytes < rows * 900 * 4 / 10


@pytest.mark.parametrize("name", ["max_leaf_nodes", "max_depth", "min_samples_leaf"])
def test_a_huge_count_gives_the_tree_that_it_means(name):
    fit = example("iris", **{name: 10**20})
    assert fit_reference(fit.prepared, fit.settings).tree.n_leaves == fit.tree.n_leaves


def test_a_value_too_large_for_float32_is_refused_in_words():
    fit = fitted(pd.DataFrame({"x": [1e308, 1.6e308], "y": ["a", "b"]}))
    assert "float32" in reference_or_reason(fit.prepared, fit.settings)


@pytest.mark.parametrize(("error", "said"), [(MemoryError, "memory"), (KeyError, "KeyError")])
def test_any_failure_becomes_a_reason(error, said, monkeypatch):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(DecisionTreeClassifier, "fit", fail)
    fit = example("iris")
    assert said in reference_or_reason(fit.prepared, fit.settings)
