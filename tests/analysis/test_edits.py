from dataclasses import replace

import numpy as np
import pytest

from explorer.analysis.editing import edits
from explorer.analysis.editing.edits import Move
from explorer.analysis.prepared import fit_tree
from explorer.cart.tree import Node
from explorer.compare.differences import Cause, judge
from explorer.compare.reference import fit_reference
from explorer.export.rules import rules_text
from explorer.pages.compare.sentences import headline
from explorer.pages.grow.growth import growth_of
from explorer.text.edits import summary
from tests.samples import example, random_fit

EXTRAS = [
    {},
    {"missing": "fractional"},
    {"reduced_error": True},
    {"class_weight": "balanced"},
    {"pruning_confidence": 0.25, "missing": "fractional"},
]


def varied_fit(seed):
    fit = random_fit(seed)[1]
    return fit_tree(fit.prepared, replace(fit.settings, **EXTRAS[seed % len(EXTRAS)]))


def moves_of(tree, deepest=99):
    nodes = (Node(tree, index) for index in np.flatnonzero(tree.is_inner).tolist())
    return [edits.move_of(node.path, node.question) for node in nodes if node.depth <= deepest]


def training_answers(fit):
    return fit.predicted[fit.prepared.train]


@pytest.mark.parametrize("seed", range(25))
def test_the_algorithms_own_moves_rebuild_its_tree(seed):
    fit = varied_fit(seed)
    mine = edits.built(fit.prepared, fit.settings, moves_of(fit.tree)[::-1])
    assert mine.tree.n_leaves == fit.tree.n_leaves
    assert training_answers(mine) == pytest.approx(training_answers(fit))


@pytest.mark.parametrize("seed", range(40))
def test_finishing_honours_every_setting(seed):
    fit = varied_fit(seed)
    start = edits.built(fit.prepared, fit.settings, moves_of(fit.tree, deepest=seed % 3 - 1))
    finished = edits.finished(start)
    assert finished.tree.n_leaves == fit.tree.n_leaves
    assert training_answers(finished) == pytest.approx(training_answers(fit))


@pytest.mark.parametrize("limit", [{"ccp_alpha": 0.2}, {"max_leaf_nodes": 2}])
def test_finishing_keeps_the_students_splits(limit):
    fit = example("iris", **limit)
    moves = [Move((), 1, 3.0), Move((0,), 1, 2.5)]
    tree = edits.finished(edits.built(fit.prepared, fit.settings, moves)).tree
    assert [tree.at(move.path).split for move in moves] == [3.0, 2.5]
    assert tree.n_leaves == 3


def test_a_student_can_beat_greedy_search_on_xor():
    greedy = example("xor", 0.25, max_leaf_nodes=4)
    moves = [Move((), 0, 0.0), Move((0,), 1, 0.0), Move((1,), 1, 0.0)]
    mine = edits.built(greedy.prepared, greedy.settings, moves)
    assert mine.tree.n_leaves == 4
    assert mine.train_score > greedy.train_score + 0.05
    assert mine.test_score > greedy.test_score + 0.05
    assert summary(mine) == "This tree was built by hand."


def test_moves_that_the_rows_do_not_allow_are_left_out():
    fit = example("iris")
    moves = [Move((), 2, 2.5), Move((0,), 2, 5.0), Move((0, 1), 0, 5.0), Move((7,), 0, 5.0)]
    assert edits.built(fit.prepared, fit.settings, moves).tree.n_leaves == 2


def test_pruning_at_every_node_of_a_level_is_a_depth_limit():
    fit, shallow = example("titanic", max_depth=4), example("titanic", max_depth=1)
    pruned = edits.pruned_at(fit, [(0,), (1,), (1, 0), (5,), (0,) * 9])
    assert rules_text(pruned.tree, "y") == rules_text(shallow.tree, "y")
    assert summary(pruned) == "This tree was pruned by clicks at 2 nodes."
    assert edits.pruned_at(fit, [(5,), (0,) * 9]) is fit


def test_the_verdict_names_what_was_done_by_hand():
    fit = example("wine", max_depth=2)
    theirs = fit_reference(fit.prepared, fit.settings)
    verdict = judge(edits.pruned_at(fit, [(0,), (1,)]), theirs)
    assert [each.cause for each in verdict.differences] == [Cause.BY_HAND] * 2
    copied = edits.built(fit.prepared, fit.settings, moves_of(theirs.tree))
    assert "by hand" in headline(judge(copied, theirs))[0]


def test_growth_ends_in_the_whole_tree():
    fit = example("titanic", categorical_splits="multiway")
    growth = growth_of(fit)
    assert len(growth.order) > 100
    assert rules_text(growth.after(len(growth.order)).tree, "y") == rules_text(fit.tree, "y")
