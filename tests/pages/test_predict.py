"""What Predict and the top of Compare say."""

import re

import pytest

from explorer.pages.predict import sentences as prediction
from tests.samples import example


def test_a_row_with_no_target_can_be_predicted(visit):
    user = visit("/predict")
    rows = [f"{'red' if n % 2 else 'blue'},{'ab'[n % 2]}" for n in range(12)]
    user.upload("\n".join(["colour,y", *rows, "green,", "red,"]))
    user.set("row", 14)
    assert "The tree says b" in user.text and "The table has no answer" in user.text
    user.set("row", 13)
    assert "No training row has this colour" in user.text


def test_the_question_follows_the_table(visit):
    user = visit("/")
    assert "iris flower's species" in user.text and "38 flowers it never saw" in user.text
    user.upload("<b>size</b>,colour,kind\n" + "1,red,a\n2,blue,b\n3,red,b\n" * 4)
    assert 'Can we predict "kind" from "<b>size</b>" and "colour"?' in user.text
    assert "decision tree" not in user.text and "start_tour" not in user
    assert 'predict "species" from "sepal width"?' in visit("/?features=sepal+width").text


@pytest.mark.parametrize("name", ["titanic", "cars"])
def test_the_sum_over_a_divided_row_gives_the_answer(name):
    fit = example(name, max_depth=3, missing="fractional")
    row = fit.prepared.sample.X[:1] * float("nan")
    answer, paths = fit.tree.predict(row)[0], fit.tree.leaf_shares(row[0])
    text = prediction.mixture(fit.tree, paths, answer, most=8)
    *terms, total = map(float, re.findall(r"\d+(?:\.\d+)?", text))
    worked = sum(share / 100 * value for share, value in zip(terms[::2], terms[1::2], strict=True))
    expected = answer if name == "cars" else 100 * fit.tree.proba(row).max()
    assert len(paths) == 8 and [worked, total] == pytest.approx([expected] * 2, rel=0.005)
