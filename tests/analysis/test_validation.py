from dataclasses import replace

import numpy as np
import pytest

from explorer.analysis.prepared import fit_tree
from explorer.analysis.scoring.decision import Goal
from explorer.analysis.scoring.folds import fold_numbers
from explorer.analysis.scoring.validation import (
    Curve,
    are_alike,
    cross_validate,
    sizes_of,
    unpruned,
)
from explorer.cart.learn import Settings
from explorer.export.rules import rules_text
from tests.samples import example, random_fit


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("titanic", {}),
        ("cars", {}),
        ("wine", {}),
        ("titanic", {"missing": "fractional", "class_weight": "balanced"}),
        ("cars", {"missing": "fractional", "min_samples_leaf": 3}),
    ],
)
@pytest.mark.parametrize("limit", ["max_depth", "ccp_alpha"])
def test_curves_equal_a_refit_at_every_point(name, options, limit):
    whole = example(name, 0.25, **options)
    prepared, folds = whole.prepared, fold_numbers(whole.prepared.training)
    sizes = sizes_of(whole, limit)
    curve = cross_validate(sizes, "accuracy", Goal())
    settings = [replace(whole.settings, **{limit: value}) for value in sizes.values[::4].tolist()]
    assert curve.train[::4] == pytest.approx([fit_tree(prepared, s).train_score for s in settings])
    for fold in range(5):
        rows = prepared.train
        part = replace(prepared, train=rows[folds != fold], test=rows[folds == fold])
        scores = [fit_tree(part, each).test_score for each in settings]
        assert curve.validation[fold, ::4] == pytest.approx(scores)


@pytest.mark.parametrize("name", ["titanic", "diabetes", "play_tennis"])
@pytest.mark.parametrize("limit", ["max_depth", "ccp_alpha"])
def test_each_tree_on_offer_is_the_one_that_its_setting_gives(name, limit):
    whole = example(name, categorical_splits="multiway")
    sizes = sizes_of(whole, limit)
    for step, n_leaves in enumerate(sizes.n_leaves):
        offered = sizes.at(step)
        assert offered.tree.n_leaves == n_leaves
        assert are_alike(offered.tree, fit_tree(whole.prepared, offered.settings).tree)
    assert n_leaves == whole.tree.n_leaves
    assert not are_alike(sizes.at(0).tree, whole.tree)


def test_the_one_standard_error_rule():
    scores = np.array([[0.5, 0.85, 0.8, 0.8], [0.5, 0.85, 1.0, 0.8]])  # the best is 0.9 ± 0.1
    curve = Curve("accuracy", scores[0], scores)
    assert (curve.best, curve.simplest_good) == (2, 1)


def test_validation_rows_come_from_the_training_rows():
    plain = example("titanic", 0.25).prepared
    prepared = plain.split_for(Settings(reduced_error=True))
    assert sorted([*prepared.train, *prepared.validation]) == plain.train.tolist()
    assert fit_tree(prepared, Settings()).tree.root.n_samples == len(prepared.train)


@pytest.mark.parametrize("seed", range(20))
def test_a_deep_tree_cut_to_a_depth_is_the_tree_grown_to_it(seed):
    fit = random_fit(seed)[1]
    deep = fit_tree(fit.prepared, unpruned(fit.settings))
    grown = fit_tree(fit.prepared, replace(deep.settings, max_depth=2))
    assert deep.cut_to_depth(2).settings == grown.settings
    assert rules_text(deep.cut_to_depth(2).tree, "y") == rules_text(grown.tree, "y")
