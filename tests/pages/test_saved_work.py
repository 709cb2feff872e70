import io
import json
import random
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.choices import PAGE_NAMES
from explorer.data.catalogue import CATALOGUE
from explorer.export.saved.work import INDEX, from_bytes
from tests.export.databases import DATABASES
from tests.samples import random_table

SAMPLE = Path(__file__).with_name("saved_work_1.zip")
PENGUINS = CATALOGUE["penguins"].load()
CHOICES = [
    {"max_depth": 4, "pruned": [(0, 0)], "page": "prune"},
    {"class_weight": "balanced", "threshold": 0.3, "missing": "fractional", "page": "score"},
    {"split.r": ["island"], "by_hand": True, "finish": True, "reduced_error": True},
    {"target": "body mass", "task": "log", "page": "predict", "row": 5},
    {"target": "body mass", "task": "cut", "hold_out": "group", "hold_by": "flipper length"},
]


def at_work(visit, changes, table=PENGUINS):
    user = visit("/")
    user.upload(table.to_csv(index=False), "birds.csv")
    for name, value in changes.items():
        user.do({name: value})
    return user


def downloaded(user, key):
    user.visit.downloads.clear()
    user.click(key)
    return user.visit.downloads[0][1]


def edited(data, change):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        change(index := json.loads(old.read(INDEX)))
        for name in old.namelist():
            new.writestr(name, json.dumps(index) if name == INDEX else old.read(name))
    return file.getvalue()


@pytest.mark.parametrize("changes", CHOICES)
def test_it_opens_the_same_screen_and_loads_as_the_same_model(visit, tmp_path, changes):
    user, colleague = at_work(visit, changes), visit("/?dataset=cars&seed=3")
    (path := tmp_path / "work.zip").write_bytes(downloaded(user, "download_work"))
    colleague.upload(path.read_bytes())
    assert (colleague.address, colleague.screen.layout.frame) == (
        user.address,
        user.screen.layout.frame,
    )

    model, fit = explorer.load(path), user.context.fit
    said = (
        fit.predicted if fit.tree.classes is None else fit.tree.classes[fit.predicted.astype(int)]
    )
    as_pandas_reads_it = pd.read_csv(io.StringIO(PENGUINS.to_csv(index=False)))
    rows = as_pandas_reads_it.iloc[fit.prepared.row_numbers - 1, ::-1]
    assert list(model.predict(rows)) == list(said)
    assert explorer.rules(model) == downloaded(user, "download_tree_rules.txt").decode()
    assert explorer.to_sql(model) == downloaded(user, "download_tree.sql")
    assert explorer.to_sql(model, dialect="duckdb") == downloaded(user, "download_tree_duckdb.sql")


def test_the_pinned_tree_comes_back(visit):
    user, colleague = visit("/score?dataset=titanic&max_depth=1"), visit("/")
    user.click("Pin this tree")
    user.set("max_depth", 4)
    colleague.upload(downloaded(user, "download_work"))
    assert colleague.text == user.text and "Pinned, with 2 leaves" in user.text


@pytest.mark.parametrize("changes", CHOICES[:3])
def test_its_rows_with_other_line_ends_or_in_another_order_give_the_same_tree(visit, changes):
    user = at_work(visit, changes)
    work, fit = downloaded(user, "download_work_alone"), user.context.fit
    assert zipfile.ZipFile(io.BytesIO(work)).namelist() == [INDEX]
    for table, is_asked in ((PENGUINS, False), (PENGUINS.sample(frac=1, random_state=0), True)):
        colleague = visit("/")
        colleague.upload(work)
        assert 'made on "birds.csv"' in colleague.text
        colleague.upload(table.to_csv(index=False, lineterminator="\r\n"))
        again = colleague.context.fit
        assert (again.predicted == fit.predicted[table.index]).all()
        assert again.test_score == fit.test_score and ("keep_tree" in colleague) == is_asked


@pytest.mark.parametrize("changes", CHOICES)
def test_with_new_rows_the_tree_is_kept_or_grown_again(visit, changes):
    user = at_work(visit, changes, PENGUINS[::2])
    before = user.context.fit
    user.upload(downloaded(user, "download_work"))
    few = PENGUINS[1::8].assign(island=lambda t: t["island"].cat.rename_categories({"Biscoe": "A"}))
    user.upload(few.to_csv(index=False))
    user.click("Keep the tree")
    assert np.array_equal(user.context.fit.tree.stats, before.tree.stats)
    for page in PAGE_NAMES:
        user.go(page)
        for path in [(), (0, 0, 0, 0), (0, 1, 1), (1, 1, 0), (1, 0, 1)]:
            user.do({"node": path, "tree": "ours"})
            assert not user.errors
    user.do(*(part.on(None) for part in user.all("button") if part.key.startswith("download_")))
    assert not user.warnings
    user.click("Grow it again")
    assert user.context.fit.tree.root.n_samples < len(few)


def test_work_saved_alone_waits_for_its_table_and_reads_it_as_before(visit):
    user, colleague = at_work(visit, {"type.flipper length": "category"}), visit("/")
    user.do({"page": "score", "target": "species", "max_depth": 1})
    user.click("Pin this tree")
    user.set("max_depth", 4)
    colleague.upload(downloaded(user, "download_work_alone"))
    colleague.upload(CATALOGUE["cars"].load().to_csv(index=False))
    colleague.upload(PENGUINS.sample(frac=1, random_state=0).to_csv(index=False))
    assert downloaded(colleague, "download_tree_rules.txt") == downloaded(
        user, "download_tree_rules.txt"
    )
    assert "Pinned, with 2 leaves" in colleague.text


def test_work_saved_alone_holds_no_cell_of_a_column_that_the_tree_ignores(visit, tmp_path):
    table = PENGUINS.assign(keeper=np.resize(["Quill", "Zephyr"], len(PENGUINS)))
    user = at_work(visit, {"target": "species", "max_depth": 1}, table)
    assert "keeper" in user.context.problem.features
    (path := tmp_path / "work.zip").write_bytes(downloaded(user, "download_work_alone"))
    assert b"Zephyr" not in zipfile.ZipFile(path).read(INDEX)
    model, fit = explorer.load(path), user.context.fit
    assert list(model.predict(table)) == list(fit.tree.classes[fit.predicted.astype(int)])
    assert explorer.to_sql(model) == downloaded(user, "download_tree.sql")


def test_work_on_a_table_that_this_app_lacks_is_refused(visit):
    user = visit("/?dataset=cars")
    work = downloaded(user, "download_work")
    user.upload(edited(work, lambda index: index["link"].update(dataset=["Carseats"])))
    assert '"Carseats", which this app lacks' in user.text and user.context.source.name == "cars"


def test_a_link_names_its_file_and_says_when_it_gets_another(visit):
    user = visit(at_work(visit, {}).address)
    assert 'made on "birds.csv"' in user.text
    user.upload(PENGUINS[1:].to_csv(index=False))
    assert "This file's contents differ" in user.text


def test_a_bad_file_is_refused_and_loses_nothing(visit):
    user = at_work(visit, CHOICES[0])
    good, address = downloaded(user, "download_work"), user.address
    with zipfile.ZipFile(huge := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr(INDEX, b" " * 201 * 2**20)
    for data, reason in (
        (edited(good, lambda index: index.update(version=2)), "newer Tree Explorer"),
        (edited(good, lambda index: index.pop("tree")), "damaged"),
        (edited(good, lambda index: index["link"].update(file=["0"])), "damaged"),
        (good[:-40], "damaged"),
        (huge.getvalue(), "larger than the limit"),
    ):
        user.upload(data)
        assert reason in user.text + user.errors and user.address == address


def test_no_number_in_the_file_can_lead_a_row_out_of_the_tree(visit):
    good, rng = downloaded(at_work(visit, CHOICES[2]), "download_work_alone"), random.Random(0)
    X, refused = np.random.default_rng(0).integers(0, 3, (50, 7)) * 1.0, 0

    def spoil(index):
        tree = index["tree"]
        numbers = rng.choice([*tree["nodes"].values(), *tree["listed"]])
        numbers[rng.randrange(len(numbers))] = rng.choice([-2, -1, 0, 1, 3, 10**6, 10**20, "x"])

    for _ in range(400):
        try:
            tree = from_bytes(edited(good, spoil)).tree
        except ValueError:
            refused += 1
        else:
            assert not tree.is_inner[tree.apply(X)].any()
    assert 100 < refused < 400


def test_work_saved_in_format_1_opens(visit):
    user = visit("/")
    user.upload(SAMPLE.read_bytes())
    fit, model = user.context.fit, explorer.load(SAMPLE)
    assert user.address.startswith("/prune?dataset=upload") and user.link["pruned"] == "r.0.0"
    assert not user.warnings and (fit.tree.n_leaves, len(fit.prepared.test)) == (8, 86)
    assert (model.predict(PENGUINS) == PENGUINS["species"]).sum() == 337


@pytest.mark.parametrize("seed", range(4))
def test_a_tree_fitted_in_python_has_rules_and_sql_too(seed):
    table = random_table(seed)
    model = explorer.DecisionTreeClassifier(max_depth=4).fit(
        X := table.drop(columns="y"), table["y"]
    )
    assert list(DATABASES["sqlite"](X, explorer.to_sql(model))) == list(model.predict(X))
    assert explorer.rules(model).splitlines()[-1].startswith("OTHERWISE y = ")


def test_predictions_come_back_in_the_files_own_marks(visit):
    user, text = visit("/predict"), PENGUINS.to_csv(index=False, sep=";", decimal=",")
    user.upload(text)
    user.upload(text, key="new_rows")
    back = pd.read_csv(io.BytesIO(downloaded(user, "download_csv")), sep=";", decimal=",")
    assert np.allclose(back.filter(like="probability").sum(axis=1), 1)
    assert back["bill length"].equals(PENGUINS["bill length"])
