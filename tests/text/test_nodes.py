"""What Grow, Splits and the pictures say of each node, against a search by brute force."""

import re
from collections import Counter
from dataclasses import replace
from math import ceil
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from explorer.analysis.editing.own_split import Outcome
from explorer.analysis.prepared import fit_tree
from explorer.analysis.rivals import rivals_at
from explorer.analysis.scoring.decision import Goal, decided
from explorer.analysis.scoring.leaves import leaf_table
from explorer.cart.routing import Stop
from explorer.draw.palette import Palette
from explorer.draw.score_tables import leaves_table
from explorer.draw.tree import tree_picture
from explorer.draw.tree.diagram import Diagram
from explorer.draw.tree.dot import to_dot
from explorer.draw.tree.image import to_image
from explorer.export.rules import rules_text
from explorer.pages.grow.growth import growth_of
from explorer.pages.grow.sentences import step_text
from explorer.text import splits
from tests.cart.reference import Reference, random_table
from tests.samples import fitted

C45 = {"criterion": "gain_ratio", "categorical_splits": "multiway", "missing": "fractional"}
KINDS = {
    "classes": (3, {}),
    "weights": (2, {"class_weight": "balanced"}),
    "c4.5": (3, C45),
    "c4.5 with weights": (2, C45 | {"class_weight": "balanced"}),
    "numbers": (0, {}),
    "numbers with shared gaps": (0, {"missing": "fractional"}),
}
LIMITS = [
    {"max_depth": 3},
    {"min_samples_split": 0.3},
    {"min_samples_leaf": 0.11},
    {"min_impurity_decrease": 0.02},
]


def figures(pattern, text):
    found = re.search(pattern.replace("#", r"(\d[\d.]*(?:e-\d+)?)(?<!\.)"), text)
    assert found, text
    return [float(figure) for figure in found.groups()]


def to_three_digits(value):
    return approx(value, abs=6e-4, rel=6e-3)


def walk(kind, seed, limits):
    """The fit, and each node with its rows and each column's best splits, by brute force."""
    n_classes, options = KINDS[kind]
    X, y = random_table(seed, n_classes)
    if not n_classes:
        y = y * 5
    usual = fitted(X.assign(y=y), regression=not n_classes)
    fit = fit_tree(usual.prepared, replace(usual.settings, **options | limits))
    counts, weights = Counter(y), [1] * len(y)
    if "class_weight" in options:
        weights = [len(y) / len(counts) / counts[label] for label in y]
    model = SimpleNamespace(**vars(fit.settings))
    if isinstance(model.min_samples_leaf, float):
        model.min_samples_leaf = ceil(model.min_samples_leaf * len(y))
    reference, nodes = Reference(model, y.tolist(), weights), []
    for node, rows in (waiting := [(fit.tree.root, dict.fromkeys(range(len(y)), 1))]):
        best = [reference.best_candidates(X[name].tolist(), rows) for name in X]
        taken = None
        if not node.is_leaf:
            parts = [child.fractions(fit.prepared.sample.X) for child in node.children]
            children = [approx({row: f[row] for row in rows if f[row]}) for f in parts]
            taken = next(each for each in best[node.feature_idx] if each.children == children)
            waiting += zip(node.children, taken.children, strict=True)
        nodes.append(SimpleNamespace(node=node, rows=rows, best=best, taken=taken))
    return fit, reference, nodes


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_each_step_of_growth(kind, seed):
    fit, reference, nodes = walk(kind, seed, {"max_depth": 3})
    growth = growth_of(fit)
    for each in (each for each in nodes if each.taken):
        text, _ = step_text(growth, growth.order.index(each.node.index) + 1)
        sizes = [sum(child.values()) for child in each.taken.children]
        assert figures(r"Take \w+ # rows", text) == approx([sum(sizes)], abs=0.0051)
        parts = re.search(r"into (.*) and (lowers|gains)", text)[1]
        assert list(map(float, re.split(", | and ", parts))) == approx(sizes, abs=0.0051)
        assert figures(r"(?:by|gains) #\.", text) == to_three_digits([each.taken.gain])
        if "lowers" in text:
            after = sum(map(reference.total_impurity, each.taken.children))
            fall = (reference.total_impurity(each.rows) - after) / reference.weight(each.rows)
            assert fall == approx(each.taken.gain, abs=1e-9)
            assert ("weighted" in text) == ("weights" in kind)


@pytest.mark.parametrize("kind", KINDS)
def test_each_reason_for_a_split_or_a_leaf(kind):
    met = set()
    for seed, limits in enumerate(LIMITS * 2):
        fit, reference, nodes = walk(kind, seed, limits)
        for each in nodes:
            rivals, size = rivals_at(fit, each.node), sum(each.rows.values())
            text = splits.story(fit, each.node, rivals)
            gains = {i: found[0].gain for i, found in enumerate(each.best) if found}
            if is_mixed := len({reference.y[row] for row in each.rows}) > 1:
                assert {r.feature: r.stump.gain for r in rivals} == approx(gains, abs=1e-9)
            assert figures(r"holds \w+ # row", text) == approx([size], abs=0.0051)
            met.add(each.node.stop)
            if "earlier column wins" in text:
                tied = [rival.feature for rival in rivals if rival.is_tied]
                assert min(tied) == each.node.feature_idx and len(tied) > 1
            if "gains the most" in text:
                assert each.taken.gain == approx(max(gains.values()), abs=1e-9)
            assert ("same answer" in text) != is_mixed
            if "depth limit" in text:
                assert figures("max_depth = #", text) == [len(each.node.path)]
            if "min_samples_split" in text:
                fewest = 12 if "min_samples_split" in limits else 2
                assert size < figures("fewer than the # rows", text)[0] == fewest
            if "min_samples_leaf" in text:
                assert not gains
                assert figures("fewer than the # row", text) == [reference.model.min_samples_leaf]
            if "min_impurity_decrease" in text:
                gain, share, product, least = figures(r"gains # on #%.* makes #, less .* = #", text)
                true_share = reference.weight(each.rows) / sum(reference.weights)
                true_gain = gains[rivals[0].feature]
                assert share == approx(100 * true_share, abs=0.051)
                assert [gain, product] == to_three_digits([true_gain, true_gain * true_share])
                assert product < least
    assert met >= {Stop.MAX_DEPTH, Stop.MIN_SAMPLES_SPLIT, Stop.MIN_IMPURITY_DECREASE}


def test_a_column_that_lacks_average_gain_is_in_no_tie():
    table = pd.DataFrame({"rare": [1] + [0] * 8, "half": [0] * 5 + [1] * 4, "y": list("abbbbcccc")})
    fit = fitted(table, criterion="gain_ratio")  # both ratios are 1
    text = splits.story(fit, fit.tree.root, rivals_at(fit, fit.tree.root))
    assert "half" in text and "rare" not in text


def test_a_close_second_is_not_less_than_itself():
    fit = fitted(pd.DataFrame({"x": [1, 2], "y": list("ab")}))
    lead, text = splits.own_split(
        Outcome(0.3331, 0.3334, False, 1, None), fit.tree.root, fit.settings
    )
    assert f"{lead} {text}".startswith("Yours gains 0.3331, less than 0.3334")


def everywhere(fit):
    """Each form in which a tree is shown."""
    tree, palette = fit.tree, Palette(None)
    picture = tree_picture.picture(Diagram(tree, palette, range(len(tree.nodes))), "gini")
    del picture["tree"]
    return [
        str(picture),
        to_image(tree, "svg").decode(),
        to_dot(tree, palette),
        rules_text(tree, "y"),
    ]


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_rows_that_go_down_every_branch_add_up(class_weight):
    table = pd.DataFrame({"x": [1, 1, 2, np.nan, np.nan], "y": list("aabab")})
    fit = fitted(table, missing="fractional", class_weight=class_weight, max_depth=1)
    left = 2 + 2 * (4 / 7 if class_weight else 2 / 3)  # balanced, an a weighs 5/6 and a b 5/4
    sizes = [f"{left:.2f}", f"{5 - left:.2f}"]
    for text in everywhere(fit):
        assert set(re.findall(r"([\d.]+) rows", text)) - {"5"} == set(sizes)
    assert all(f">{size}<" in leaves_table(fit, leaf_table(fit, 0), 0) for size in sizes)


@pytest.mark.parametrize(
    ("class_weight", "threshold", "rule"),
    [(None, 0.3, "at least 30%"), ("balanced", None, "more than 17.5%"), (None, None, None)],
)
def test_a_leaf_that_says_its_rarer_class_comes_with_the_rule(class_weight, threshold, rule):
    table = pd.DataFrame({"x": [0] * 20 + [1] * 20, "y": ["No"] * 33 + ["Yes"] * 7})
    fit = decided(fitted(table, class_weight=class_weight), Goal(1, threshold=threshold))
    assert fit.tree.root.right.leaf_value == ("Yes" if rule else "No")
    for text in everywhere(fit):
        assert re.findall("A leaf says “Yes” if (.*?) of its rows", text) == [rule] * bool(rule)
