"""Changing or correcting a table changes nothing else."""

from urllib.parse import urlencode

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


def test_the_criterion_last_chosen_for_a_task_holds_on_every_table(visit):
    user = visit("/data?criterion=entropy")
    user.set("dataset", "wine")
    user.set("criterion_rarer", "gain_ratio")
    user.set("dataset", "cars")
    user.set("dataset", "iris")
    assert user.link["criterion"] == "gain_ratio"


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


def _pets(last_weight, separator=","):
    rows = [(n % 3 + 1, -999 if n == 4 else n, "cat" if n % 2 else "dog") for n in range(12)]
    rows = [("floor", "weight", "pet"), *rows, (1, last_weight, "cat")]
    return "\n".join(separator.join(map(str, row)) for row in rows)


def test_a_new_version_of_a_file_keeps_what_was_said_about_its_columns(visit):
    user = visit("/data?dataset=upload&separator=comma&type.floor=category&missing_words=-999")
    user.upload(_pets(5))
    user.upload(_pets(6, ";"))
    table = user.context.table.frame
    assert table["weight"].iloc[-1] == 6 and table["weight"].min() == 0
    assert table["floor"].dtype == "category"
    assert "What should the tree predict" in user.text  # it was never confirmed
    files = user.visit.belongings.files
    assert [file.name for file in files] == ["table.csv", "table.csv (version 2)"]


def test_a_file_that_comes_after_a_detour_is_read_as_its_link_said(visit):
    first = visit("/data?dataset=upload&missing_words=-999")
    first.upload(_pets(5))
    reloaded = visit("/data?" + urlencode(first.link))
    reloaded.set("dataset", "iris")
    reloaded.upload(_pets(5))
    assert reloaded.context.table.frame["weight"].min() == 0


def test_another_encoding_keeps_the_chosen_target_and_features(visit):
    user = visit("/data?dataset=upload&target=p³eæ&without=d³ugoœæ")
    user.upload("płeć,długość,łapy,typ\nk,1,2,a\nm,2,4,b\nk,3,4,b".encode("cp1250"))
    user.set("read_encoding", "cp1250")
    problem = user.context.problem
    assert (problem.target, problem.features) == ("płeć", ("łapy", "typ"))


def test_a_refused_file_says_why_and_hides_the_questions_about_the_last(visit):
    user = visit("/data")
    user.upload(_pets(5))
    user.upload("id,y\n1,a\n2,b\n3,a")
    assert (
        'Left out: "id" (row number).' in user.errors
        and "What should the tree predict" not in user.text
    )
    user.click("Dismiss")
    assert "What should the tree predict" in user.text


def test_a_missing_word_may_have_a_decimal_comma(visit):
    data = "heat;rain;off\n-99,0;0,0;a\n3,5;0;b\n-99,0;1,5;a\n7,5;9,0;b"
    user = visit("/data")
    user.upload(data)
    user.set("read_missing_words", "-99,0, lost")
    reloaded = visit("/data?" + urlencode(user.link | {"missing_words": "-99,0"}))
    reloaded.upload(data)
    for each in (user, reloaded):
        assert each.context.table.frame.isna().sum().tolist() == [2, 0, 0]


def test_a_link_that_says_big5_reads_what_windows_writes(visit):
    user = visit("/data?dataset=upload&encoding=big5")
    user.upload("x,town\n1,恒春\n2,台北".encode("cp950"))
    assert user.context.table.frame["town"][0] == "恒春"


def test_a_row_left_out_of_new_rows_is_named_and_can_be_kept(visit):
    user = visit("/predict?dataset=iris&max_depth=2")
    user.upload("petal length,petal width\n1.4,0.2\n,\n6,2.3", key="new_rows")
    assert "2 rows" in user.text and "Left out 1 empty row" in user.text
    user.click("Keep in the table")
    assert "3 rows" in user.text and "Left out 1 empty row" not in user.text
