import io
import itertools
import operator
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pygraphviz
import pytest
from PIL import Image

from explorer.analysis.editing import edits
from explorer.analysis.rules import leaf_rules
from explorer.cart.tree import Node
from explorer.compare.reference import fit_reference
from explorer.data.catalogue import CATALOGUE
from explorer.draw.palette import Palette, class_colour
from explorer.draw.tree import font, tree_picture
from explorer.draw.tree.diagram import Diagram
from explorer.draw.tree.dot import to_dot
from explorer.draw.tree.image import to_image
from explorer.export.rules import rules_text
from explorer.pages.predict.sentences import reason
from explorer.pages.shared.tree_view import PROJECTED, SHORT, WIDE
from explorer.text import words
from explorer.text.phrases import percent, shorten
from explorer.text.questions import question_at, split_text
from tests.samples import AWKWARD, awkward_table, example, fitted, random_fit


def palette_of(fit):
    return Palette.spanning(fit.prepared.training.y if fit.prepared.regression else None)


def svg_texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def pictured(fit, frame=SHORT):
    look = {"sideways": False, "rows_of": fit} if frame.with_data else {}
    room = frame.width / frame.magnified, frame.height / frame.magnified
    diagram = tree_picture.fitting(Diagram(fit.tree, palette_of(fit), (), **look), *room)
    return tree_picture.picture(diagram, fit.settings.criterion)


def text_size(picture, frame):
    return font.SIZE * min(frame.width / picture["width"], frame.height / picture["height"])


def wordy_table():
    """Long names for columns, categories and classes, long thresholds, and gaps."""
    rng = np.random.default_rng(0)
    kinds = [f"a rather long kind of thing, number {i}" for i in range(12)]
    table = pd.DataFrame(
        {f"what the customer said to question {i}": rng.choice(kinds, 9000) for i in range(3)}
    )
    table["monthly charges before any discount"] = rng.normal(size=9000) / 1000
    return table.mask(rng.random(table.shape) < 0.1).assign(y=rng.choice(kinds[:3], 9000))


@pytest.mark.parametrize("name", [*CATALOGUE, "wordy"])
def test_at_depth_three_every_leaf_is_in_view_and_legible(name):
    ours = fitted(wordy_table(), max_depth=3) if name == "wordy" else example(name, max_depth=3)
    theirs = fit_reference(ours.prepared, ours.settings)
    for fit, frame in itertools.product([ours, theirs], [SHORT, WIDE, PROJECTED]):
        picture = pictured(fit, frame)
        assert len(picture["nodes"]) == len(fit.tree.nodes)
        assert text_size(picture, frame) >= 11 * frame.magnified


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("sideways", [True, False])
def test_no_boxes_or_words_overlap(seed, sideways):
    fit = random_fit(seed)[1]
    every = range(len(fit.tree.nodes))
    rows_of = None if sideways else fit
    diagram = Diagram(fit.tree, palette_of(fit), every, sideways=sideways, rows_of=rows_of)
    assert "nan" not in diagram.svg
    boxes = []
    for group in ElementTree.fromstring(diagram.svg):
        if group.get("id", "").startswith("n"):
            x, y = map(float, re.findall(r"[-\d.]+", group.get("transform")))
            boxes.append(
                (x, y, x + float(group[0].get("width")), y + float(group[0].get("height")))
            )
        elif (label := group.find("text")) is not None:
            x, y = float(label.get("x")), float(label.get("y"))
            boxes.append((x, y - 9, x + font.text_width(label.text), y + 2))
    assert len(boxes) == 2 * len(every) - 1
    for a, b in itertools.combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    assert np.min(boxes) >= 0 and (np.max(boxes, axis=0)[2:] <= diagram.size).all()


def test_a_huge_tree_folds_to_fit_its_frame():
    rng = np.random.default_rng(0)
    fit = fitted(pd.DataFrame({"x": rng.random(30_000), "y": rng.integers(0, 2, 30_000)}))
    assert len(fit.tree.nodes) > 20_000
    for frame in (SHORT, WIDE):
        picture = pictured(fit, frame)
        assert text_size(picture, frame) >= 11
        stubs = [t.split()[1].replace(",", "") for t in svg_texts(picture["svg"]) if "nodes" in t]
        assert sum(map(int, stubs)) + len(picture["nodes"]) == len(fit.tree.nodes)


def test_boxes_keep_their_places_while_the_tree_grows():
    fit = example("titanic", max_depth=3)
    depths, every = fit.tree.nodes["depth"], range(len(fit.tree.nodes))
    steps = [Diagram(fit.tree, Palette(None), every, depths < depth) for depth in (1, 2, 3)]
    branches = [set(re.findall(r'<g id="b\d+">.*?</g>', step.svg)) for step in steps]
    assert branches[0] < branches[1] < branches[2]


def test_leaves_show_their_share_or_mean():
    table = pd.DataFrame({"x": [1, 1, 1, 1, 9], "y": list("aaabb")})
    assert {"a", "75%", "4 rows", "b", "100%"} <= set(svg_texts(pictured(fitted(table))["svg"]))
    numbers = fitted(table.assign(y=[1, 2, 3, 4, 50]), regression=True)
    assert {"2.5", "50", "mean"} <= set(svg_texts(pictured(numbers)["svg"]))
    assert percent(0.9999, decimals=0) == "99%"


def test_a_nodes_histogram_has_each_class_on_its_side_of_the_threshold():
    fit = fitted(pd.DataFrame({"x": range(100), "y": ["a"] * 30 + ["b"] * 70}))
    root = ElementTree.fromstring(pictured(fit, WIDE)["svg"]).find("g[@id='n0']")
    cut = float(re.match(r"M([\d.]+)", root.find(".//path[@stroke-dasharray]").get("d"))[1])
    heights = []
    for label, on_its_side in enumerate([operator.lt, operator.gt]):
        path = root.find(f".//path[@fill='{class_colour(label)}']").get("d")
        bars = np.array(re.findall(r"M([\d.]+) [\d.]+h[\d.]+v([\d.]+)", path), float)
        assert on_its_side(bars[:, 0], cut).all()
        heights.append(bars[:, 1].sum())
    assert heights[0] / heights[1] == pytest.approx(30 / 70, rel=0.02)


def test_branches_use_the_tables_own_words():
    texts = svg_texts(to_image(example("titanic", max_depth=2).tree, "svg"))
    assert {"sex?", "female", "male", "survived", "died"} <= set(texts)
    assert any(text.endswith("or missing") for text in texts)
    table = pd.DataFrame({"x": [1, 2, None, None], "y": list("aabb")})
    assert split_text(fitted(table).tree.root) == "x is missing"
    table["x"] = pd.to_datetime(["2020-01-01", "2020-01-02", "2020-01-06", "2020-01-07"])
    assert split_text(fitted(table).tree.root) == "x ≤ 2020-01-04"


def test_a_branch_names_no_category_that_cannot_reach_it():
    table = pd.DataFrame({"x": list("aaaabbc"), "y": list("ppppqqr")})
    ours = fitted(table)
    second = fit_reference(ours.prepared, ours.settings).tree.at((1,))
    assert question_at(second).answers == ["b", "c"]


def test_the_details_name_every_category_that_a_question_only_counts():
    names = [f"{letter * 30}" for letter in "abcdefghij"]
    picture = pictured(fitted(pd.DataFrame({"x": names, "y": list("pppqqqqqqq")})))
    assert any(
        re.fullmatch(r"x is (a.* or 2 more|one of 3)\?", text) for text in svg_texts(picture["svg"])
    )
    assert all(name in picture["nodes"][0]["facts"] for name in names[:3])


@pytest.mark.parametrize("seed", range(6))
def test_each_category_gets_the_answer_of_the_branch_that_it_takes(seed):
    rng = np.random.default_rng(seed)
    x = rng.choice([*"abcdefghijkl", None], 60)
    table = pd.DataFrame({"x": x, "z": rng.normal(size=60), "y": rng.choice(["p", "q"], 60)})
    ours = fitted(table, test_share=0.4)
    for fit in (ours, fit_reference(ours.prepared, ours.settings)):
        for index in np.flatnonzero(fit.tree.is_inner & (fit.tree.nodes["feature"] == 0)).tolist():
            node = Node(fit.tree, index)
            asked, rows = question_at(node), np.flatnonzero(node.holds(fit.leaves))
            for row, branch in zip(
                rows, node.question.branches(fit.prepared.sample.X[rows, 0]), strict=True
            ):
                value = x[row] or "missing"
                is_so = value in asked.categories or asked.test == f"is {value}"
                assert asked.answers[branch] == (
                    ("yes" if is_so else "no") if asked.test else value
                )


def test_a_name_cannot_turn_the_words_beside_it_round():
    assert shorten("\u202eyes\u200f") == "yes" and shorten("כן") == "\u2068כן\u2069"


def test_a_long_threshold_trails_off_and_the_details_give_it_exactly():
    picture = pictured(fitted(pd.DataFrame({"x": [0.06012345, 0.063225], "y": list("ab")})))
    assert "x ≤ 0.0616…?" in svg_texts(picture["svg"])
    assert "exactly 0.061674225" in picture["nodes"][0]["facts"]


def drawn_branch(label, value):
    """The branch that a reader of the first one's words takes. None if the digits run out."""
    sign, drawn = label.split()
    if "…" in drawn and repr(value).startswith(drawn.partition("…")[0]):
        return None
    return int(
        not {"≤": operator.le, "<": operator.lt}[sign](value, float(drawn.replace("…", "1")))
    )


@pytest.mark.parametrize("scale", [1e-9, 1, 1e4, 1e12])
@pytest.mark.parametrize("decimals", [1, 4, 12])
def test_no_value_goes_against_a_drawn_threshold(scale, decimals):
    rng = np.random.default_rng(1)
    x = np.array([float(f"{v * scale:.{decimals + 1}g}") for v in rng.normal(size=200)])
    ours = fitted(pd.DataFrame({"x": x, "y": rng.integers(0, 2, 200)}), test_share=0.75)
    for fit in (ours, fit_reference(ours.prepared, ours.settings)):
        for index in np.flatnonzero(fit.tree.is_inner).tolist():
            node = Node(fit.tree, index)
            label = question_at(node).test
            typed = [float(f"{node.split:.{digits}g}") for digits in range(1, 7)]
            for value in [*x.tolist(), *typed]:
                taken = node.question.branches(np.array([value]))[0]
                assert drawn_branch(label, value) in (None, taken), (label, value)
            for value in x[fit.training_rows(node)].tolist():
                assert drawn_branch(label, value) is not None


@pytest.mark.parametrize(("low", "high", "words_"), [(1.9, 3.0, "< 2.45"), (1.7, 3.0, "≤ 2.35")])
def test_the_sign_says_where_scikit_learn_sends_its_threshold(low, high, words_):
    ours = fitted(pd.DataFrame({"x": [low, high], "y": list("ab")}))
    theirs = fit_reference(ours.prepared, ours.settings)
    assert split_text(theirs.tree.root) == f"x {words_}"
    assert rules_text(theirs.tree, "y").startswith(f"IF x {words_} THEN")
    assert theirs.model.predict([[float(words_[2:])]]) == words_.startswith("<")


def test_a_threshold_made_by_hand_stays_as_it_is_on_other_rows():
    usual = example("iris", 0.25, seed=1)
    fit = edits.built(usual.prepared, usual.settings, [edits.Move((), 2, 2.35)])
    assert fit.tree.root.question.high > 3
    for text in (
        " ".join(svg_texts(to_image(fit.tree, "svg"))),
        to_dot(fit.tree, Palette(None)),
        rules_text(fit.tree, "species"),
        reason(fit.tree.root.left, np.array([5, 3, 2.3, 1]), fit.settings),
    ):
        assert re.findall(r"≤ ([\d.]*\d)", text) == ["2.35"]


@pytest.mark.parametrize("seed", range(20))
def test_a_leafs_conditions_let_through_just_its_rows(seed):
    fit = random_fit(seed)[1]
    X = fit.prepared.sample.X
    for leaf, rule in leaf_rules(fit.tree):
        through = np.ones(len(X), bool)
        for index, condition in rule.items():
            values = X[:, index]
            if condition.among:
                known = np.isin(values, condition.among.first(99))
                assert np.flatnonzero(condition.categories).tolist() == condition.among.first(99)
            else:
                known = (condition.low < values) & (values <= condition.high)
            through &= np.where(np.isnan(values), condition.missing, known)
        assert (through == (fit.leaves == leaf.index)).all()


def test_a_multiway_split_is_decoded_a_fixed_number_of_times(monkeypatch):
    """Once for each branch would make rules, DOT and the picture quadratic."""
    decode, decoded = Node.question.func, []
    table = pd.DataFrame({"x": [f"c{i}" for i in range(300)], "y": np.arange(300) % 2})
    fit = fitted(table, categorical_splits="multiway")
    monkeypatch.setattr(Node, "question", property(lambda node: decoded.append(1) or decode(node)))
    assert (
        len([words.rule_text(rule, fit.tree.features) for _, rule in leaf_rules(fit.tree)]) == 300
    )
    assert to_dot(fit.tree, Palette(None)).count("->") == 300
    assert "+ 284 smaller branches" in svg_texts(pictured(fit)["svg"])
    assert len(decoded) < 100


@pytest.mark.parametrize("name", AWKWARD, ids=lambda name: name[:12])
def test_awkward_names_are_drawn_as_typed(name):
    fit = fitted(awkward_table(name))
    from_dot = pygraphviz.AGraph(to_dot(fit.tree, Palette(None))).draw(format="svg", prog="dot")
    # As a question and a class, and in our own picture in the title and the legend too.
    for svg, times in ((from_dot, 2), (to_image(fit.tree, "svg", target=name), 4)):
        is_clipped = times == 4 and name != shorten(name)  # in its leaf
        assert " ".join(svg_texts(svg)).count(shorten(name)) == times - is_clipped
        assert b"href" not in svg and b"<image" not in svg
    assert to_image(fit.tree, "png").startswith(b"\x89PNG")


def test_a_download_has_the_target_and_a_legend_and_is_dark_on_white():
    fit = example("iris", max_depth=1)
    texts = svg_texts(to_image(fit.tree, "svg", target="species"))
    assert texts[:4] == ["Predicting species, learnt from 150 rows", *fit.tree.classes]
    png = Image.open(io.BytesIO(to_image(fit.tree, "png", target="species"))).convert("RGBA")
    assert png.getextrema()[3] == (255, 255) and png.getpixel((1, 1)) == (255,) * 4
    title = png.crop((0, 0, png.width, 110)).convert("L")  # drawn with none of the host's fonts
    assert title.getextrema()[0] < 60
