from dataclasses import replace

import numpy as np
import pytest

from explorer.analysis.prepared import fit_tree
from explorer.analysis.stability import resampled_trees
from explorer.analysis.validation import Curve, cross_validate, fold_numbers, pruning_path, unpruned
from explorer.cart.learn import Settings
from explorer.export.rules import rules_text
from tests.samples import example, random_fit


@pytest.mark.parametrize(
    ("name", "options", "weighted"),
    [
        ("titanic", {}, False),
        ("cars", {}, False),
        ("wine", {}, False),
        ("titanic", {"missing": "fractional", "class_weight": "balanced"}, False),
        ("cars", {"missing": "fractional", "criterion": "absolute_error"}, True),
        ("wine", {"max_features": 3}, True),
    ],
)
def test_curves_equal_a_refit_at_every_point(name, options, weighted):
    whole = example(name, 0.25)
    sample = whole.prepared.sample
    if weighted:
        sample = replace(sample, weights=np.random.default_rng(0).random(len(sample.y)))
    whole = fit_tree(replace(whole.prepared, sample=sample), replace(whole.settings, **options))
    prepared, folds = whole.prepared, fold_numbers(whole.prepared.training)
    alphas = pruning_path(whole.tree).alphas[::4]
    for setting, values in (("max_depth", np.arange(1, 7)), ("ccp_alpha", alphas)):
        curve = cross_validate(prepared.training, whole.settings, setting, values)
        for fold in range(5):
            part = replace(
                prepared, train=prepared.train[folds != fold], test=prepared.train[folds == fold]
            )
            fits = [fit_tree(part, replace(whole.settings, **{setting: v})) for v in curve.settings]
            assert curve.train[fold] == pytest.approx([fit.train_score for fit in fits])
            assert curve.validation[fold] == pytest.approx([fit.test_score for fit in fits])


@pytest.mark.parametrize("name", ["titanic", "diabetes", "play_tennis"])
def test_each_alpha_on_the_path_gives_the_promised_leaves(name):
    whole = example(name, categorical_splits="multiway")
    _, alphas, n_leaves = pruning_path(whole.tree)
    fits = [fit_tree(whole.prepared, replace(whole.settings, ccp_alpha=alpha)) for alpha in alphas]
    assert [fit.tree.n_leaves for fit in fits] == n_leaves.tolist()
    assert (n_leaves[0], n_leaves[-1]) == (1, whole.tree.n_leaves)


def test_the_one_standard_error_rule():
    scores = np.array([[0.5, 0.85, 0.8, 0.8], [0.5, 0.85, 1.0, 0.8]])  # the best is 0.9 ± 0.1
    curve = Curve(np.arange(4), scores, scores)
    assert (curve.best, curve.simplest_good) == (2, 1)


def test_validation_rows_come_from_the_training_rows():
    plain = example("titanic", 0.25).prepared
    prepared = plain.split_for(Settings(reduced_error=True))
    assert sorted([*prepared.train, *prepared.validation]) == plain.train.tolist()


def test_resamples_move_the_root():
    fit = example("breast_cancer", max_depth=1)
    trees = resampled_trees(fit.prepared, fit.settings, lambda _: None)
    assert len({tree.root.feature_idx for tree in trees}) > 1


@pytest.mark.parametrize("seed", range(20))
def test_a_deep_tree_cut_to_a_depth_is_the_tree_grown_to_it(seed):
    fit = random_fit(seed)[1]
    deep = fit_tree(fit.prepared, unpruned(fit.settings))
    grown = fit_tree(fit.prepared, replace(deep.settings, max_depth=2))
    assert deep.cut_to_depth(2).settings == grown.settings
    assert rules_text(deep.cut_to_depth(2).tree, "y") == rules_text(grown.tree, "y")
