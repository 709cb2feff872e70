import gc
import io
import logging
import re
import weakref

import pandas as pd
import pytest

from explorer.pages.screen import PAGES
from explorer.visit import sources
from tests.samples import AWKWARD, awkward_table, random_table
from tests.visitor import Visitor

PETS = "weight,ears,animal\n4,up,cat\n5,up,cat\n20,down,dog\n30,up,dog\n"


def tour(user):
    """Every page, with each of its views and all that they show on request."""

    def offered(key):
        return [value for value, _ in user[key].data["titles"]] if key in user else []

    for page in PAGES:
        user.go(page)
        for view in offered("view") or [None]:
            user.do({"view": view})
            for details in offered("details"):
                user.set("details", details)


@pytest.mark.parametrize(
    "table",
    [
        PETS,
        "x,y\n1,a\n2,b\n",
        "x,y\n-1.6e308,a\n1e308,a\n1.6e308,b\n",
        "x,z,y\n1,,1.5\n1,2,2.5\n2,,1.25\n",
        random_table(1).to_csv(index=False),
        random_table(2, regression=True).to_csv(index=False),
        awkward_table(AWKWARD[-1]).to_csv(index=False),
    ],
    ids=["pets", "two rows", "huge", "gaps", "classes", "numbers", "long name"],
)
def test_every_view_takes_an_upload(visit, table):
    user = visit("/")
    user.upload(table)
    tour(user)
    assert user.link["dataset"] == "upload" and not user.errors


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b"", "empty"),
        (b"a,b\n", "no rows"),
        (b"a\n1\n2\n", "one column"),
        (b"a,b\n1,x\n2,x\n", '"b" has only one value'),
        (b"%PDF-1.7\n\x00\x01", "PDF"),
        (b"a,b\n1,x\n2,y,9\n3,z\n", "ine 3"),
        (b"id,b\n" + b"".join(b"%d,%d\n" % (n, n % 2) for n in range(40)), "feature"),
        (b"a,b\n1,x\ninf,y\n", '"a"'),
    ],
)
def test_a_bad_file_is_named_and_the_work_stays(visit, bad, cause):
    user = visit("/?max_depth=5")
    user.upload(PETS)
    user.set("target", "ears")
    before = user.link
    user.upload(bad, "bad.csv")
    assert "bad.csv" in user.errors and cause in user.errors
    assert user.link == before and len(user.context.table.frame) == 4


def test_ambiguous_dates_are_asked_about(visit):
    user = visit("/")
    user.upload("day,y\n01/02/2020,a\n03/04/2020,b\n05/06/2020,a\n")
    assert user.link["dataset"] == "iris"
    user.click("Day first")
    assert user.context.table.frame["day"].dt.month.tolist() == [2, 4, 6]
    assert user.link["day_first"] == "1"


def test_the_data_page_overrides_the_reader(visit):
    user = visit("/data")
    user.upload("a,b\n1,x\n-999,y\n3,x\n3,x\n")
    user.set("read_missing_words", "-999")
    user.set("unique", True)
    assert user.context.table.frame["a"].fillna(0).tolist() == [1, 0, 3]
    user.set("read_separator", "pipe")
    assert "one column" in user.errors and len(user.context.table.frame) == 3


def test_switching_tables_leaves_nothing_stale(visit):
    user = visit("/splits?dataset=cars&target=origin&features=mpg&node=r.1&max_depth=5")
    user.set("dataset", "wine")
    assert set(user.link) == {"dataset", "criterion", "max_depth", "min_samples_split"}
    assert user.context.settings.max_depth == 5


def test_play_tennis_opens_as_id3_and_leaves_no_trace(visit):
    user = visit("/")
    user.set("dataset", "play_tennis")
    assert (user.link["criterion"], user.context.settings.categorical_splits) == (
        "entropy",
        "multiway",
    )
    assert "too small to hold any out" in user.text
    user.set("dataset", "titanic")
    assert (user.link["criterion"], user.context.settings.categorical_splits) == ("gini", "binary")


def test_an_upload_touches_no_shared_cache_and_goes_when_replaced(visit):
    user = visit("/")
    before = set(sources.SHARED._entries)
    user.upload(PETS)
    tour(user)
    assert set(sources.SHARED._entries) <= before
    frame = weakref.ref(user.context.table.frame)
    user.upload(PETS.replace("cat", "fox"))
    assert "fox" in user.context.prepared.sample.classes
    gc.collect()
    assert frame() is None


def test_an_unexpected_error_is_plain_and_logged_without_data(monkeypatch, caplog):
    user, cell = Visitor("/data"), "a private " + "cell"

    def fail(*_, **options):
        raise KeyError(cell)

    monkeypatch.setattr("explorer.pages.shared.regions_view.plane", fail)
    with caplog.at_level(logging.ERROR, "explorer"):
        user.open("/?seed=4321")
    assert "went wrong" in user.errors and "max_depth" in user
    assert "KeyError" in caplog.text and cell not in caplog.text + user.errors


def test_choices_on_an_upload_survive_a_look_at_another_table(visit):
    user = visit("/")
    user.upload(PETS)
    user.set("target", "ears")
    fingerprint = user.link["file"]
    user.set("dataset", "iris")
    user.set("dataset", f"upload {fingerprint}")
    assert user.context.problem.target == "ears"


def test_new_rows_come_back_as_they_were_written(visit):
    user = visit("/predict?max_depth=2")
    rows = "id,day,petal length,petal width\n007,01/02/2020,1.40,\n012,03/04/2020,6,\n"
    user.upload(rows, key="new_rows")
    user.go("data")
    user.go("predict")
    answered = user.all("dataframe")[0].body
    assert answered.iloc[0].tolist() == ["setosa", 1, 0, 0, 1, "007", "01/02/2020", "1.40", ""]


def test_new_rows_choose_their_sheet_and_get_their_score(visit):
    user, workbook = visit("/predict?max_depth=1"), io.BytesIO()
    with pd.ExcelWriter(workbook) as sheets:
        for sheet, species in (("May", "setosa"), ("June", "virginica")):
            rows = pd.DataFrame({"petal length": [1.0, 1.2], "species": species})
            rows.to_excel(sheets, sheet_name=sheet, index=False)
    user.upload(workbook.getvalue(), key="new_rows")
    assert "On these rows, accuracy 100%" in user.text
    user.set("batch_sheet", "June")
    assert "accuracy 0%" in user.text


def test_a_change_of_type_keeps_the_target_and_the_features(visit):
    rows = [f"{n % 3 + 1},{10_000 + 37 * n},{n * 7 % 50 + 0.5}\n" for n in range(60)]
    user = visit("/data")
    user.upload("school,postcode,score\n" + "".join(rows))
    before = user.context.problem
    for column in ("school", "postcode"):
        user.set("column", column)
        user.set("column_type", "category")
        assert user.context.table.frame[column].dtype == "category"
        assert user.context.problem == before


def test_a_refused_correction_keeps_the_earlier_ones(visit):
    user = visit("/data?dataset=cars&type.cylinders=category&column=origin")
    user.set("column_type", "number")
    assert "not made" in user.errors and user.link["type.cylinders"] == "category"
    user.set("dataset", "titanic")
    assert not user.errors
    user.set("dataset", "cars")
    assert user.link["type.cylinders"] == "category"


def test_reduced_error_pruning_stays_with_its_table(visit):
    user = visit("/?dataset=cars&reduced_error=1")
    user.set("dataset", "play_tennis")
    assert user.context.fit.tree.root.n_samples == 14


def test_the_gain_ratio_is_worked_out(visit):
    user = visit("/splits?dataset=play_tennis&criterion=gain_ratio")
    assert r"0.247 \div 1.577 \approx \mathbf{0.156}" in user.all("latex")[0].body


def test_the_page_asks_what_to_predict(visit):
    user = visit("/")
    user.upload(PETS)
    assert "What should the tree predict?" in user.text and 'predicts "animal"' in user.text
    user.set("target_offered", "ears")
    assert user.context.problem.target == "ears"
    user.upload(PETS + "6,up,cat\n")
    assert user.context.problem.target == "ears"


def test_a_leak_is_named_and_one_click_leaves_it_out(visit):
    rows = [f"{n * 7 % 11},{n % 2 * (n + 1)},{'wet' if n % 2 else 'dry'}\n" for n in range(80)]
    user = visit("/")
    user.upload("wind,rain_next_day,outlook\n" + "".join(rows))
    assert '"rain_next_day" gives the answer away' in user.text
    user.click("Leave it out")
    assert user.context.problem.features == ("wind",) and "answer away" not in user.text


def test_timings_are_shown_on_request(visit):
    user = visit("/")
    assert " ms" not in user.text
    user.set("details", "timings")
    assert re.search(r"scikit-learn: [\d.]+ m?s", user.text)


def test_export_gives_the_tree_that_is_being_built_and_says_so(visit):
    user = visit("/grow?view=hand&split.r=sepal+width&split.r=3")
    user.click("download_tree_leaves.txt")
    assert user.visit.downloads[0][1].decode().count("IF sepal width") == 2
    assert "the tree that you are building" in user.text
    assert "with 5 leaves, not the forest" in visit("/forest?trees=2").text


def test_a_refusal_stays_on_its_page(visit):
    user = visit("/")
    user.upload("")
    assert user.errors
    user.go("score")
    assert not user.errors


def test_a_slice_that_explains_few_rows_gives_way_to_the_tree(visit):
    user = visit("/forest?dataset=digits&max_depth=6&trees=3")
    assert "single_tree" in user and "forest_regions" not in user
    user.click("regions_anyway")
    assert "forest_regions" in user
