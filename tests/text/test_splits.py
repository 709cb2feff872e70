import math
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from explorer.analysis.editing import by_hand, edits
from explorer.analysis.editing.own_split import Obstacle, on_known_rows, outcome
from explorer.analysis.prepared import fit_tree
from explorer.analysis.rivals import gain_ratio, rivals_at
from explorer.cart.criteria import CRITERIA
from explorer.cart.tree import Node
from explorer.pages.splits.impurity_key import impurity_key
from explorer.text import splits, words
from explorer.text.arithmetic import arithmetic
from tests.samples import example, fitted, random_table


def as_python(latex):
    """The printed working, as an expression in the targets `y` and their weights `w`."""
    latex = re.sub(r"\\tfrac\{([^}]*)\}\{([^}]*)\}", r"(\1/\2)", latex)
    latex = latex.replace("{,}", "")
    latex = re.sub(r" \\times 10\^\{(-?\d+)\}", r"e\1", latex)
    latex = re.sub(r"\\textstyle\\sum (.*)", r"* w @ (\1)", latex)
    latex = re.sub(r"\|(.*)\|", r"abs(\1)", latex)
    latex = re.sub(r"\\mathbf\{(.*)\}", r"\1", latex)
    words = {r"\log_2 ": "* log2", r"\cdot": "*", r"\div": "/", "^": "**", r"\max\left(": "max(0,"}
    for tex, python in (words | {r"\left": "", r"\right": ""}).items():
        latex = latex.replace(tex, python)
    return latex


def check_sums(fit, node):
    """Work every line out from the printed figures, as a student with a calculator would."""
    stump = by_hand.try_split(fit, node, node.question)
    latex = arithmetic(stump, fit.settings.measure, on_known_rows(fit, node, stump), fit.tree.root)
    lines = latex.removesuffix(r" \end{aligned}").split(r" \\[2pt] ")
    sample = fit.sample_at(node)
    branches = node.question.branches(sample.X[:, node.feature_idx])
    groups = [branches >= 0, *(branches == i for i in range(len(node.children)))]
    printed = {}
    for line, rows in zip(lines, groups + [None] * 5, strict=False):
        name, sums = line.split(" &: ")
        working, result = map(as_python, re.split(r" = | \\approx ", sums))
        printed[name] = float(result)
        mantissa, _, power = result.partition("e")
        unit = 10.0 ** (int(power or 0) - len(mantissa.partition(".")[2]))
        if "cdots" not in sums and "gain ratio" not in name and "share" not in name:
            names = {"log2": math.log2, "y": sample.y[rows], "w": sample.row_weights[rows]}
            assert eval(working, names) == pytest.approx(float(result), abs=1.6 * unit), line
        if name == r"\text{gain}":
            assert float(result) == pytest.approx(node.gain, abs=0.51 * unit)
        if "share" in name:
            decrease = node.gain * node.weight / fit.tree.root.weight
            assert float(result) == pytest.approx(decrease, abs=0.51 * unit + 1e-12 * node.impurity)
            assert eval(working) == pytest.approx(decrease, 0.05, 1e-9 * node.impurity)
    assert any("share" in name for name in printed)
    return printed


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("missing", ["learn", "fractional"])
def test_the_arithmetic_works_out(criterion, missing):
    regression = CRITERIA[criterion].regression
    for seed in range(6):
        table = random_table(seed, regression)
        if regression:
            table["y"] = (table["y"] + 500) * [1, 1e-9, 1e3, 1e12, 1, 30][seed]
        usual = fitted(table, regression=regression, max_depth=1)
        settings = replace(
            usual.settings,
            criterion=criterion,
            missing=missing,
            max_depth=3,
            class_weight=[None, "balanced"][seed % 2],
            categorical_splits="multiway" if seed == 4 else "binary",
        )
        fit = fit_tree(usual.prepared, settings)
        for index in np.flatnonzero(fit.tree.is_inner).tolist():
            check_sums(fit, Node(fit.tree, index))


def test_branches_are_named_and_play_tennis_gives_the_textbook_figures():
    fit = example("play_tennis", criterion="gain_ratio", categorical_splits="multiway")
    printed = check_sums(fit, fit.tree.root)
    expected = {"Overcast": 0, "Sunny": 0.971, "gain": 0.247, "split information": 1.577}
    assert {name: printed[rf"\text{{{name}}}"] for name in expected} == expected
    assert printed[r"\text{gain ratio}"] == 0.156


def test_a_mean_keeps_its_decimals():
    table = pd.DataFrame({"x": range(5), "y": [500, 500, 500, 501, 502]})
    fit = fitted(table, regression=True)
    assert "(y - 500.6)" in arithmetic(fit.tree.root, fit.settings.measure)


def own_outcomes(fit, feature):
    root, values = fit.tree.root, fit.prepared.training.X[:, feature]
    rivals = rivals_at(fit, root)
    for split in by_hand.threshold_splits(feature, values):
        own = by_hand.try_split(fit, root, by_hand.with_missing_rule(split, fit, root))
        yield own, outcome(fit, root, own, rivals)


def test_an_own_split_is_judged_by_ratio_and_a_win_is_explained():
    table = pd.DataFrame({"x": range(12), "y": list("aaababbabbbc")})
    fit = fitted(table, criterion="gain_ratio")
    results = list(own_outcomes(fit, 0))
    assert [judged.score for _, judged in results] == [gain_ratio(own) for own, _ in results]
    wins = [j for _, j in results if j.score > j.best_score and not j.is_tied]
    assert wins and all(judged.obstacle for judged in wins)
    lead, sentence = splits.own_split(wins[0], fit.tree.root, fit.settings)
    assert "gain ratio" in lead and "more than" in sentence and "But" in sentence


def test_an_own_split_that_breaks_min_samples_leaf_is_told_so():
    fit = example("iris", min_samples_leaf=20)
    for own, judged in own_outcomes(fit, 2):
        too_small = min(child.n_samples for child in own.children) < 20
        assert (judged.obstacle is Obstacle.SMALL_BRANCH) == too_small
        assert ("min_samples_leaf" in splits.own_split(judged, own, fit.settings)[1]) == too_small


def story(fit, path):
    node = fit.tree.at(path)
    return splits.story(fit, node, rivals_at(fit, node))


def test_a_leaf_tells_its_own_story_only():
    fit = example("titanic", 0.25, max_depth=3)
    assert "still made" in story(fit, (1, 1))
    assert "still made" not in story(fit, (1, 1, 0)) and "max_depth = 3" in story(fit, (1, 1, 0))


def test_branches_that_do_not_fit_are_not_called_worthless():
    fit = example(
        "play_tennis", criterion="entropy", categorical_splits="multiway", max_leaf_nodes=2
    )
    assert "the 3 branches of its best split do not fit" in story(fit, ())
    assert "used up max_leaf_nodes = 2" in story(example("iris", max_leaf_nodes=2), (1,))


def test_a_tie_between_columns_is_mentioned():
    assert "petal width does as well, and the earlier column wins" in story(example("iris"), ())


@pytest.mark.parametrize(
    ("criterion", "figures"),
    [("gini", "0 0.32 0.5"), ("entropy", "0 0.72 1"), ("squared_error", "0 0.67 6")],
)
def test_the_picture_of_impurity_is_measured_by_the_criterion(criterion, figures):
    assert re.findall(r": <b>([\d.]+)</b>", impurity_key(CRITERIA[criterion])) == figures.split()


def test_a_median_is_not_called_a_mean():
    usual = fitted(pd.DataFrame({"x": [1, 1, 1], "y": [1, 2, 9]}), regression=True)
    fit = fit_tree(usual.prepared, replace(usual.settings, criterion="absolute_error"))
    assert words.spread_text(usual.tree.root) == "mean 4 ± 3.56"
    assert words.spread_text(fit.tree.root) == "median 2 ± 2.67"


def test_a_split_made_by_hand_is_not_called_the_best():
    usual = example("iris")
    fit = edits.built(usual.prepared, usual.settings, [edits.Move((), 1, 3.05)])
    assert "chosen by hand" in story(fit, ()) and "gains the most" not in story(fit, ())
