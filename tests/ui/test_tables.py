"""Changing or correcting a table changes nothing else."""

import pytest


@pytest.mark.parametrize(
    "route",
    [
        ("cars", "iris"),
        ("cars", "wine"),
        ("play_tennis", "wine", "iris"),
        ("play_tennis", "cars", "iris"),
    ],
)
def test_the_criterion_outlasts_tables_that_it_does_not_suit(visit, route):
    user = visit("/data?criterion=gain_ratio")
    for dataset in route:
        user.set("dataset", dataset)
    assert user.context.settings.criterion == user.link["criterion"] == "gain_ratio"


def test_a_tables_own_criterion_comes_before_anothers(visit):
    user = visit("/data?criterion=entropy")
    user.set("dataset", "wine")
    user.set("criterion", "gain_ratio")
    user.set("dataset", "cars")
    user.set("dataset", "iris")
    assert user.link["criterion"] == "entropy"


def test_each_task_keeps_its_criterion_when_the_target_changes(visit):
    user = visit("/data?dataset=cars&criterion=absolute_error")
    user.set("target", "origin")
    user.set("criterion", "entropy")
    for target, criterion in (("mpg", "absolute_error"), ("origin", "entropy")):
        user.set("target", target)
        assert user.link["criterion"] == criterion


def test_a_small_table_under_reduced_error_pruning_is_not_said_to_train_on_every_row(visit):
    user = visit("/?dataset=play_tennis&reduced_error=1")
    assert user.context.fit.tree.root.n_samples < 14
    assert "too small to hold any out for testing." in user.text
    assert "train on all" not in user.text
