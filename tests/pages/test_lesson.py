"""Every step of the lesson opens cleanly, and what it says is true of what it opens."""

import re
from dataclasses import replace
from urllib.parse import urlencode

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from explorer.analysis.prepared import fit_tree
from explorer.analysis.rules import leaf_rules
from explorer.app_folder import APP_FOLDER
from explorer.text import lesson, words

STEPS = lesson.steps()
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


@says("test", "112 **training**", "other 38")
def _(user, fit):
    assert (len(fit.prepared.train), len(fit.prepared.test)) == (112, 38)


@says("tie", "only where two questions are equally good")
def _(user, fit):
    assert "The trees differ only in" in user.text


@says("titanic", "the one leaf", "Boys up to 13.5 years old, in first or second class")
def _(user, fit):
    surviving = [rule for rule, leaf in rules(fit).items() if leaf.leaf_value == "survived"]
    assert [rule for rule in surviving if "sex is male" in rule] == [
        "sex is male and age ≤ 13.5 and class is 1st or 2nd"
    ]


@says("impurity", "14 days", "0.940")
def _(user, fit):
    assert (fit.tree.root.n_samples, round(fit.tree.root.impurity, 3)) == (14, 0.94)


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
    user.set("threshold", 0.15)
    assert (outcomes(user.context.fit)[:, 0] > outcomes(fit)[:, 0]).all()


@says("balance", "35 of the 60", "76.6%", "18 fewer", "38 more")
def _(user, fit):
    plain = fit_tree(fit.prepared, replace(fit.settings, class_weight=None))
    assert (outcomes(fit)[0, 0], round(fit.test_score, 3)) == (35, 0.766)
    assert (outcomes(fit) - outcomes(plain))[:, 0].tolist() == [18, 38]


@says("every-branch", "most of him goes their way")
def _(user, fit):
    assert re.search(r"Together: 9\d", user.text) and "The tree says died" in user.text
    assert "It ends in 2 leaves" in user.text


@says("cancel", "worse than guessing", "25 such trees is better")
def _(user, fit):
    forest = float(re.search(r"the forest's R² is (\S+),", user.text)[1])
    assert "The vote of 25 trees" in user.text and fit.test_score < 0 < 0.1 < forest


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


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_step(visit, step):
    user = visit(f"/{step.page}?{urlencode(step.link, doseq=True)}")
    assert not user.warnings and not user.errors
    assert step.markdown in [element.body for element in user.all("markdown")]
    quotes, check = FACTS.get(step.name, ((), None))
    assert [quote for quote in quotes if quote not in " ".join(step.markdown.split())] == []
    if check:
        check(user, user.context.fit)


def test_every_link_is_a_step_with_a_name_of_its_own():
    text = (APP_FOLDER / "docs" / "lesson.md").read_text("utf-8")
    assert text.count("](http://localhost") == len(STEPS) and FACTS.keys() <= STEPS.keys()
    exercises = [step.markdown for step in STEPS.values() if "**Exercise.**" in step.markdown]
    assert exercises and all("<summary>Answer" in markdown for markdown in exercises)


def test_a_file_uploaded_during_the_tour_stays_when_it_ends(visit):
    user = visit("/")
    user.click("Take the tour")
    user.upload("size,kind\n" + "1,a\n2,b\n3,b\n" * 4)
    user.click("Leave")
    assert user.link["dataset"] == "upload" and "tour" not in user.link
