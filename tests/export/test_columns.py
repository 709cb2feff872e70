"""Exported code reads each of the reader's cases as the app did, or gives no answer."""

import io
from contextlib import suppress

import numpy as np
import openpyxl
import pandas as pd
import pytest

from explorer.data.options import ReadOptions
from explorer.data.read import read_bytes, read_table
from explorer.export.sql import select
from tests.cells import CASES, Case, saved
from tests.export import running
from tests.export.databases import DATABASES, duck
from tests.samples import fitted

COPIES = 4


class Trained:
    """Each distinct value has its own answer, so a value that is misread changes it."""

    def __init__(self, case, labels=None, heading="x"):
        groups, _ = pd.factorize(pd.Series(case.meant, dtype=object), use_na_sentinel=False)
        self.answers = (
            np.array(labels or [f"class-{k}-" for k in range(9)])[groups].tolist() * COPIES
        )
        self.cells = case.cells * COPIES
        self.data = saved([heading, "y"], *zip(self.cells, self.answers, strict=True))
        reading = read_bytes(self.data, ReadOptions(separator=";", header=True, **case.options))
        self.fit, self.formats, self.as_read = fitted(reading.table), reading.formats, reading.table
        self.as_guessed = pd.read_csv(io.BytesIO(self.data), sep=";")
        self.as_text = pd.read_csv(io.BytesIO(self.data), sep=";", dtype=str, keep_default_na=False)

    def python(self, table, answered=running.by_function):
        return answered(self.fit, self.formats, table)

    def sql(self, dialect, table):
        return DATABASES[dialect](table, select(self.fit, self.formats, dialect))

    def wrong(self, answers):
        """The cells that got another answer, and those that got none."""
        rows = list(zip(self.cells, answers, self.answers, strict=True))
        return (
            {cell for cell, got, right in rows if got not in (right, None)},
            {cell for cell, got, _ in rows if got is None},
        )


@pytest.mark.parametrize("answered", [running.by_function, running.by_script])
@pytest.mark.parametrize("name", CASES)
def test_python(name, answered):
    trained = Trained(CASES[name])
    right = trained.answers
    if answered is running.by_script:
        right = running.sklearn_answers(trained.fit)
    assert trained.python(trained.as_text, answered) == right
    assert trained.python(trained.as_read.astype(object).replace({np.nan: None}), answered) == right
    for table in (trained.as_guessed, trained.as_read):
        with suppress(*[ValueError] * CASES[name].misloaded):
            assert trained.python(table, answered) == right


@pytest.mark.parametrize("dialect", DATABASES)
@pytest.mark.parametrize("name", CASES)
def test_sql(name, dialect):
    trained, case = Trained(CASES[name]), CASES[name]
    for table in (trained.as_text, trained.as_read):
        wrong, unanswered = trained.wrong(trained.sql(dialect, table))
        assert not wrong
        assert unanswered <= set(case.not_in_sql)
    wrong, unanswered = trained.wrong(trained.sql(dialect, trained.as_guessed))
    assert not wrong
    assert case.misloaded or unanswered <= set(case.not_in_sql)


@pytest.mark.parametrize("name", CASES)
def test_sql_on_the_file_as_duckdb_loads_it(name, tmp_path):
    trained = Trained(CASES[name])
    (file := tmp_path / "table.csv").write_bytes(trained.data)
    wrong, _ = trained.wrong(duck(file, select(trained.fit, trained.formats, "duckdb")))
    assert not wrong


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("number: whole", ["1,5", "0,125", "1,2345", "12 kg", "ten", "1.2.3", "1 2", "0x10"]),
        ("number: both marks", ["1234.5", "1,2,3", "1.23,5"]),
        ("number: dollars", ["1$50", "€5", "$"]),
        ("number: times of day", ["9:75x", "noon"]),
        ("date: day first", ["01/31/2024", "31/02/2024", "00/01/2024", "soon", "31/01"]),
        ("date: month names", ["31 Foo 2024"]),
        ("date: new year's days", ["01/02/2020"]),
    ],
)
def test_a_cell_in_another_style_gets_no_answer(name, cells):
    trained = Trained(CASES[name])
    for dialect in DATABASES:
        assert trained.sql(dialect, pd.DataFrame({"x": cells})) == [None] * len(cells)
    for cell in cells:
        with pytest.raises(ValueError, match="is no"):
            trained.python(pd.DataFrame({"x": [cell]}))


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("category: accents and case", {"éTÉ": "Été", "HIVER": "Hiver", "Hiver.": "Hiver"}),
        ("category: full stops", {"acme inc": "Acme Inc.", "Ｏｔｈｅｒ": "Other"}),
        ("category: codes", {"184": "00184", "42.00": "00042", "+20121": "20121"}),
        ("category: German booleans", {"TRUE": "WAHR", "0": "FALSCH", "vrai": "WAHR"}),
        ("category: codes that differ in case", {"a\t": "a", "A ": "A"}),
        ("number: fractions", {"15%": "0.15", "50 %": "0.5"}),
    ],
)
def test_a_new_spelling_gets_its_own_answer_or_none(name, spellings):
    trained = Trained(CASES[name])
    right = [trained.answers[trained.cells.index(cell)] for cell in spellings.values()]
    table = pd.DataFrame({"x": list(spellings)})
    assert trained.python(table) == right
    for dialect in DATABASES:
        got = trained.sql(dialect, table)
        assert [answer or own for answer, own in zip(got, right, strict=True)] == right
        assert any(got)


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("number: fractions", read_table(io.BytesIO(b"x,n\n1%,1\n25%,2\n"))),
        ("number: percent", pd.DataFrame({"x": [0.12, 0.9]})),  # as a workbook stores them
    ],
)
def test_percentages_on_another_scale_get_no_answer(name, table):
    trained = Trained(CASES[name])
    with pytest.raises(ValueError, match="give 25% as"):
        trained.python(table)
    for dialect in DATABASES:
        assert trained.sql(dialect, table) == [None, None]


def test_a_category_that_pandas_loses():
    without_gaps = Trained(CASES["category: the province NA"])
    assert without_gaps.python(without_gaps.as_guessed) == without_gaps.answers
    with_gaps = Trained(CASES["category: None beside gaps"])
    with pytest.raises(ValueError, match="keep_default_na=False"):
        with_gaps.python(with_gaps.as_guessed)
    alike = Trained(CASES["category: None beside gaps"], ["low", "high", "low"])
    assert alike.python(alike.as_guessed) == alike.answers


def test_a_category_that_only_rows_with_no_target_have():
    data = b"x,y\n" + b"red,a\nblue,b\n" * 3 + b"none,\nnone,\nNone,\n"
    reading = read_bytes(data)
    fit, table = fitted(reading.table), reading.table.head(2)
    for answered in (running.by_function, running.by_sql):
        assert answered(fit, reading.formats, table) == ["a", "b"]


@pytest.mark.parametrize("heading", [" weight ", "weight\n(kg)", "net  weight", "a\xa0b", "it's "])
@pytest.mark.parametrize("name", ["number: dollars", "date: ISO", "category: accents"])
def test_an_untidy_heading(name, heading, tmp_path):
    trained = Trained(CASES[name], heading=heading)
    assert heading not in trained.as_read
    for answered in (running.by_function, running.by_script):
        assert trained.python(trained.as_text, answered) == trained.python(
            trained.as_read, answered
        )
    (file := tmp_path / "table.csv").write_bytes(trained.data)
    for dialect, table in [*((each, trained.as_text) for each in DATABASES), ("duckdb", file)]:
        assert trained.wrong(trained.sql(dialect, table)) == (set(), set(CASES[name].not_in_sql))


@pytest.mark.parametrize(
    ("labels", "options", "typed"),
    [
        (["TRUE", "FALSE"], {}, [True, False]),
        (["3", "10"], {}, [3, 10]),
        (["3", "10"], {"types": {"y": "category"}}, [3, 10]),
        (["007", "010"], {}, ["007", "010"]),
        (["+", "-"], {}, ["+", "-"]),
    ],
)
def test_answers_have_the_type_of_the_target(labels, options, typed):
    trained = Trained(Case(["1", "2"], [1, 2], options), labels)
    table = trained.as_read
    for answers in (
        trained.python(table),
        trained.python(table, running.by_script),
        trained.sql("duckdb", table),
        trained.sql("postgresql", table),
    ):
        assert (answers[:2], type(answers[0])) == (typed, type(typed[0]))


def test_a_heading_with_its_unit_on_the_next_row():
    data = b"x,y\n(km),\n" + b"1,near\n9,far\n" * 3
    reading = read_bytes(data)
    fit, loaded = fitted(reading.table), pd.read_csv(io.BytesIO(data), skiprows=[1])
    assert list(reading.table) == ["x (km)", "y"]
    for answered in (running.by_function, running.by_script, running.by_sql):
        assert answered(fit, reading.formats, loaded) == ["near", "far"] * 3
    assert running.by_function(fit, reading.formats, reading.table) == ["near", "far"] * 3


def test_merged_cells():
    book = openpyxl.Workbook()
    for row in (["team", "y"], ["red", "a"], [None, "a"], ["blue", "b"], [None, "b"], ["red", "a"]):
        book.active.append(row)
    for cells in ("A2:A3", "A4:A5", "A6:A7", "B6:B7"):  # the last record is two rows tall
        book.active.merge_cells(cells)
    book.save(file := io.BytesIO())
    reading = read_bytes(file.getvalue())
    assert reading.table["team"].tolist() == ["red", "red", "blue", "blue", "red"]
    fit, loaded = fitted(reading.table), pd.read_excel(file, engine="openpyxl").head(5)
    assert running.by_sql(fit, reading.formats, loaded) == ["a", None, "b", None, "a"]
    with pytest.raises(ValueError, match="merged"):
        running.by_function(fit, reading.formats, loaded)
