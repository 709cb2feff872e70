"""Every step of the lesson opens cleanly, and what it says is true of what it opens."""

import re
from dataclasses import replace
from urllib.parse import urlencode

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from explorer.analysis.prepared import fit_tree
from explorer.analysis.rules import leaf_rules
from explorer.analysis.scoring.folds import FOLDS
from explorer.app_folder import APP_FOLDER
from explorer.choices import PAGE_NAMES
from explorer.course import lesson
from explorer.text import words
from explorer.visit import lesson_check

STEPS = lesson.named(None).steps
FACTS = {}


def says(name, *quotes):
    """Have the function check a step, for as long as the step holds these words."""

    def register(check):
        FACTS[name] = quotes, check

    return register


def rules(fit):
    return {words.rule_text(rule, fit.tree.features): leaf for leaf, rule in leaf_rules(fit.tree)}


def outcomes(fit):
    """On the test rows, with a row for each true class and a column for each answer."""
    test = fit.prepared.test
    return confusion_matrix(fit.prepared.sample.y[test], fit.predicted[test])


@says("table", "150 iris flowers of three species")
def _(user, fit):
    assert (len(fit.prepared.sample.y), len(fit.tree.classes)) == (150, 3)


@says("question", "at most 2.35 cm", "every setosa")
def _(user, fit):
    leaf = rules(fit)["petal length ≤ 2.35"]
    assert (leaf.holds(fit.leaves) == (fit.prepared.sample.y == 0)).all()
    assert leaf.leaf_value == "setosa"


@says("leaf", "parts those two", "commonest species")
def _(user, fit):
    assert [leaf.leaf_value for leaf in rules(fit).values()] == list(fit.tree.classes)


@says("test", "112 flowers", "other 38", "share of flowers that it gets right")
def _(user, fit):
    assert (len(fit.prepared.train), len(fit.prepared.test)) == (112, 38)
    assert f"test {np.trace(outcomes(fit)) / 38:.1%}" in user.text


@says("regions", "Each dot is a flower", "each coloured region is a leaf")
def _(user, fit):
    regions, points = user["ours_regions"].data["figure"]["data"][:2]
    assert (len(regions["x"]), len(points["x"])) == (fit.tree.n_leaves, 150)


@says("noisy", "**depth** 2", "82% of")
def _(user, fit):
    assert (fit.tree.depth, np.trace(outcomes(fit))) == (2, 82) and outcomes(fit).sum() == 100


@says("deeper", "climbs to 100%", "from 82% to 73%")
def _(user, fit):
    assert "test 82%" in user.text
    user.set("max_depth", 20)
    assert "train 100%test 73%" in user.text
    falls = []
    for seed in range(10):  # and not by luck
        user.do({"seed": seed})
        deep = user.context.fit
        falls.append(deep.cut_to_depth(2).test_score - deep.test_score)
    assert np.mean(falls) > 0.03


@says("size", "dozens of leaves", "many for a single stray point", "four leaves")
def _(user, fit):
    sizes, small = [leaf.n_samples for leaf in rules(fit).values()], fit.cut_to_depth(2)
    assert len(sizes) >= 36 and sizes.count(1) >= 12
    assert small.tree.n_leaves == 4 and small.test_score > fit.test_score


@says("threshold", "Can you gain more")
def _(user, fit):
    user.set("trying", True)
    for stop in user["own_threshold"].data["stops"]:
        user.set("own_threshold", stop)
        assert "Yours gains" in user.text and ", more than" not in user.text


@says("number", "the mean of its cars")
def _(user, fit):
    for leaf in rules(fit).values():
        assert leaf.value == pytest.approx(fit.prepared.sample.y[fit.training_rows(leaf)].mean())


@says("grow", "Press **Play**")
def _(user, fit):
    user.click("Play")
    user.set("play", True)
    assert "Split 1 of" in user.text and user["play"].data["pressed_after"]


@says("overfit", "chases every stray point")
def _(user, fit):
    user.set("no_limit", False)
    user.set("max_depth", 4)
    assert fit.train_score > 0.99 and user.context.fit.test_score > fit.test_score


@says("cross-validation", "each fifth")
def _(user, fit):
    assert FOLDS == 5 and "unseen rows" in str(user["curve"].data)


@says("fooled", "200 customers", "six monthly rows", "over 90%")
def _(user, fit):
    assert user.context.table.frame["customer"].value_counts().tolist() == [6] * 200
    assert fit.test_score > 0.9


@says("groups", "about as well as the coin")
def _(user, fit):
    customers = user.context.table.frame["customer"]
    assert not set(customers[fit.prepared.train]) & set(customers[fit.prepared.test])
    assert 0.35 < fit.test_score < 0.65 and "Better than" not in user.text


@says("path", "type that change in", "another path")
def _(user, fit):
    name, value, answer = re.search(r"If (.*?) were (\S+) .*? say (\w+)", user.text).groups()
    user.set(next(box.key for box in user.all("text_input") if box.label == name), value)
    assert f"The tree says {answer}" in user.text


@says("vote", "edge between the moons soften")
def _(user, fit):
    def shades():
        return len(np.unique(user["forest_regions"].data["figure"]["data"][0]["z"]))

    before = shades()
    user.set("trees", 50)
    assert before == 2 < shades()


@says("export", "report", "SQL or Python")
def _(user, fit):
    assert all(f"download_{name}" in user for name in ("tree_report.html", "tree.sql", "tree.py"))


@says("upload", "in the sidebar", "how it was read")
def _(user, fit):
    assert "upload" in user and "How it was read" in user.text


@says("tie", "only where two questions are equally good")
def _(user, fit):
    assert "The trees differ only in" in user.text


@says("titanic", "the one leaf", "Boys up to 13.5 years old, in first or second class")
def _(user, fit):
    surviving = [rule for rule, leaf in rules(fit).items() if leaf.leaf_value == "survived"]
    assert [rule for rule in surviving if "sex is male" in rule] == [
        "sex is male and age ≤ 13.5 and (class is 1st or 2nd)"
    ]


@says("impurity", "9 of these 14 days", "0.940", "overcast days are pure")
def _(user, fit):
    assert (fit.tree.root.n_samples, round(fit.tree.root.impurity, 3)) == (14, 0.94)
    assert fit.tree.root.counts.max() == 9 and rules(fit)["Outlook is Overcast"].impurity == 0


@says("gain", "Outlook gains 0.247", "only 0.048")
def _(user, fit):
    assert round(fit.tree.root.gain, 3) == 0.247
    assert "0.048" in user.all("latex")[0].body


@says("humidity", "three humid ones have no tennis", "0.971")
def _(user, fit):
    humid = rules(fit)["Outlook is Sunny and Humidity is High"]
    assert (humid.n_samples, humid.leaf_value, humid.parent.n_samples) == (3, "No", 5)
    assert round(humid.parent.gain, 3) == round(humid.parent.impurity, 3) == 0.971


@says("purer", 'say "died"', "purer")
def _(user, fit):
    node = fit.tree.at((1, 1))
    assert [child.leaf_value for child in node.children] == ["died", "died"] and node.gain > 0


@says("xor", "x near 0", "little better than a coin")
def _(user, fit):
    greedy = fit_tree(fit.prepared, replace(fit.settings, max_depth=None, max_leaf_nodes=4))
    x, y = fit.prepared.sample.X.T
    assert greedy.test_score < 0.6 < 0.85 < np.mean((x * y > 0) == fit.prepared.sample.y)


@says("memorise", "1 in training, and below 0 in the test")
def _(user, fit):
    assert fit.train_score == 1 and fit.test_score < 0


@says("prune", "Use 5 leaves")
def _(user, fit):
    user.click("Use 5 leaves")
    assert user.context.fit.test_score > 0.1 > fit.test_score


@says("guessing", "82.1%", "83.7%")
def _(user, fit):
    (found, missed), (alarms, stayed) = outcomes(fit)
    right = np.array([found + stayed, alarms + stayed]) / (found + missed + alarms + stayed)
    assert right.round(3).tolist() == [0.821, 0.837]


@says("recall", "17 of 60", '"quit" 40 times')
def _(user, fit):
    (found, missed), (alarms, _) = outcomes(fit)
    assert (found, found + missed, found + alarms) == (17, 60, 40)


@says("cut-off", "finds more", "more false alarms")
def _(user, fit):
    user.set("threshold", 0.19)
    assert (outcomes(user.context.fit)[:, 0] > outcomes(fit)[:, 0]).all()


@says("balance", "35 of the 60", "76.6%", "18 fewer", "38 more")
def _(user, fit):
    plain = fit_tree(fit.prepared, replace(fit.settings, class_weight=None))
    assert (outcomes(fit)[0, 0], round(fit.test_score, 3)) == (35, 0.766)
    assert (outcomes(fit) - outcomes(plain))[:, 0].tolist() == [18, 38]


@says("every-branch", "most of him goes their way")
def _(user, fit):
    assert re.search(r"Together: 9\d", user.text) and "The tree says died" in user.text


@says("cancel", "worse than guessing", "25 such trees is better")
def _(user, fit):
    forest = float(re.search(r"the forest's R² is (\S+),", user.text)[1])
    assert user.visit.choices["trees"] == 25 and fit.test_score < 0 < 0.1 < forest


@says("boost", "a tenth of it", "the wave fades")
def _(user, fit):
    def likeness_to_the_wave():
        points = user["residuals"].data["figure"]["data"][0]
        return np.corrcoef(np.sin(points["x"]), points["y"])[0, 1]

    assert user.visit.choices["learning_rate"] == 0.1 and likeness_to_the_wave() > 0.9
    user.set("rounds", 50)
    assert abs(likeness_to_the_wave()) < 0.2


@says("rounds", "the test error rises again", "A higher rate gets there sooner")
def _(user, fit):
    slow = user["boosting_errors"].data["figure"]["data"][0]["y"]
    user.set("learning_rate", 0.5)
    quick = user["boosting_errors"].data["figure"]["data"][0]["y"]
    assert all(errors[-1] > 1.3 * min(errors) for errors in (slow, quick))
    assert np.argmin(quick) < np.argmin(slow)


@says("random", "down to 1", "more than twice as often")
def _(user, fit):
    def disagreement():
        return float(re.search(r"different answers for (\S+)%", user.text)[1])

    before = disagreement()
    user.set("max_features", 1)
    assert disagreement() > 2 * before


@says("missing", "baby boy", "With the adults", "predicted to die")
def _(user, fit):
    assert "The tree says survived" in user.text
    sex, age, _ = row = fit.prepared.sample.X[1].copy()
    assert age < 1 and fit.tree.features[0].categories[int(sex)] == "male"
    rows = np.array([row, row])
    rows[:, 1] = np.nan, 30
    assert len(set(fit.tree.apply(rows))) == 1
    assert fit.tree.classes[fit.tree.predict(rows)[0]] == "died"


@pytest.mark.parametrize("screen", [{}, {"projector": True}, {"screen_width": 390}], ids=str)
@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_step(visit, step, screen):
    user = visit(f"/{step.page}?{urlencode(step.link, doseq=True)}")
    user.do(screen)
    assert not user.warnings and not user.errors
    assert f"tour_text_{step.line}" in user
    if step.pictures:
        assert not user.in_sidebar and len(user.all("tree", "chart")) <= 1
        assert step.pictures[0] in user and all(key in user for key in step.controls)
    quotes, check = FACTS[step.name]
    assert [
        quote for quote in quotes if quote not in " ".join(f"{step.text} {step.answer}".split())
    ] == []
    check(user, user.context.fit)


def test_the_first_chapter_is_short_and_the_suggested_experiment_is_in_it(visit):
    first, user = next(iter(lesson.named(None).chapters.values())), visit("/?max_depth=4")
    user.click("Is deeper better?")
    assert len(first) <= 8 and user.link["tour"] == "deeper" and STEPS["deeper"] in first
    user.click("Next")
    user.click("Finish")
    assert (user.link["dataset"], user.link["max_depth"]) == ("iris", "4")


def test_every_link_is_a_step_with_a_name_of_its_own():
    text = (APP_FOLDER / "docs" / "lesson.md").read_text("utf-8")
    assert text.count("](http://localhost") == len(STEPS) and FACTS.keys() <= STEPS.keys()
    assert not lesson_check.problems(None, PAGE_NAMES)
    assert {step.is_exercise == bool(step.answer) for step in STEPS.values()} == {True}


def test_a_file_uploaded_during_the_tour_stays_when_it_ends(visit):
    user = visit("/")
    user.click("Take the tour")
    user.click("The whole app")
    user.upload("size,kind\n" + "1,a\n2,b\n3,b\n" * 4)
    user.click("Leave")
    assert user.link["dataset"] == "upload" and "tour" not in user.link
