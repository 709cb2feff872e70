"""Exported code reads every kind of column as the app did, and answers in the target's type."""

import io

import duckdb
import numpy as np
import pandas as pd
import pytest

from explorer.data.options import ReadOptions
from explorer.data.read import read_bytes
from explorer.export.sql import TABLE, select
from tests.export import running
from tests.samples import fitted

CATEGORY = {"types": {"x": "category"}}
PLAIN = {
    "booleans": (["True", "False"], {}),
    "booleans with gaps": (["TRUE", "false", "", "true"], {}),
    "yes and no": (["Yes", "No", "", "no"], {}),
    "t and f": (["t", "f"], {}),
    "y and n": (["Y", "N"], {}),
    "numbers as categories": (["3", "4", "5", "8"], CATEGORY),
    "numbers as categories, with gaps": (["3", "4.0", "", "1.50", "4"], CATEGORY),
    "leading zeros": (["00184", "20121", "00042"], {}),
    "leading zeros with gaps": (["00184", "20121", "", "00042"], {}),
    "long codes": (["9007199254740993", "9007199254740992", "0007199254740992"], {}),
    "letter case": (["Yes", "yes", "YES", "No", "no", "Maybe"], {}),
    "codes that differ in case": (["a", "A", "b", ""], {}),
    "accents and case": (["Été", "ÉTÉ", "Hiver", "Été"], {}),
    "padded text": ([" red", "red ", " blue", " ?"], {}),
    "numbers among words": (["1", "2.0", "3+", "many", "2"], CATEGORY),
    "-999 among numbers": (["5", "-999", "7.5", "-999.0", "", "-3"], {"missing_words": ["-999"]}),
    "-999 among codes": (["5", "-999", "7", ""], {"missing_words": ["-999"], **CATEGORY}),
    "-999 among words": (["red", "-999", "blue", ""], {"missing_words": ["-999"]}),
    "NA among numbers": (["5", "NA", "7"], {}),
    "words among numbers": (["5", "?", "17.5", " ", "-"], {}),
    "strays": (["5", "6", "17", "unknown"], {"types": {"x": "number"}}),
    "whole numbers": (["9", "10", "100"], {}),
    "dates": (["2024-01-31", "2024-02-01", "", "2024-02-03"], {}),
    "times": (["2024-01-31 09:00:00", "2024-01-31 09:00:01", "2024-01-31 17:30:00"], {}),
}
# pandas loads these as text or loses a category, so only Python can make up for it.
AS_WRITTEN = {
    "the category None": (["None", "Basic", "Premium"], {}),
    "the province NA": (["NA", "MI", "TO"], {}),
    "money": (["$1,200.50", "$960", "", "$3,000"], {}),
    "euros": (["1.900 €", "960,50 €", "12 €", "n.a."], {}),
    "percent": (["25%", "7.5%", "90%"], {}),
    "day first": (["31/01/2024", "01/02/2024", "02/01/2024", ""], {}),
    "month first": (["1/31/24 9:15", "2/1/24 17:00", "1/2/24"], {}),
    "month names": (["31 Jan 2024", "1 Feb 2024", "5 Mar 2023"], {}),
    "time zones": (["2024-01-31T09:00:00+02:00", "2024-01-31T08:00:00Z"], {}),
}


def trained_on(cells, options, labels=None):
    """Each distinct value has its own answer, so a value that is misread changes it."""

    def saved(y):
        return pd.DataFrame({"x": cells * 6, "n": 1, "y": y}).to_csv(index=False).encode()

    options = ReadOptions(**options)
    groups, _ = pd.factorize(read_bytes(saved("y"), options).table["x"], use_na_sentinel=False)
    data = saved(np.array(labels or [f"class {k}" for k in range(9)])[groups])
    reading = read_bytes(data, options)
    fit = fitted(reading.table)
    assert fit.train_score == 1
    return fit, reading, data


@pytest.mark.parametrize("kind", PLAIN | AS_WRITTEN)
def test_python_on_read_csv_and_on_read_table(kind):
    fit, reading, data = trained_on(*(PLAIN | AS_WRITTEN)[kind])
    for table in (pd.read_csv(io.BytesIO(data)), reading.table):
        assert running.by_function(fit, reading.formats, table) == running.answers(fit)
        assert running.by_script(fit, reading.formats, table) == running.sklearn_answers(fit)


@pytest.mark.parametrize("by_database", [running.by_sqlite, running.by_duckdb])
@pytest.mark.parametrize("kind", PLAIN)
def test_sql_on_the_file_as_loaded_and_as_read(kind, by_database):
    fit, reading, data = trained_on(*PLAIN[kind])
    as_text = pd.read_csv(io.BytesIO(data), dtype=str, keep_default_na=False)  # as .import does
    for table in (pd.read_csv(io.BytesIO(data)), as_text, reading.table):
        assert by_database(fit, reading.formats, table) == running.answers(fit)


@pytest.mark.parametrize("kind", PLAIN)
def test_sql_on_the_file_as_duckdb_itself_loads_it(kind, tmp_path):
    fit, reading, data = trained_on(*PLAIN[kind])
    (file := tmp_path / "table.csv").write_bytes(data)
    with duckdb.connect(config={"threads": 1}) as database:
        database.read_csv(str(file)).create(TABLE)
        rows = database.execute(select(fit, reading.formats)).fetchall()
    assert [row[0] for row in rows] == running.answers(fit)


def test_none_beside_real_gaps_needs_the_advice_that_the_code_gives():
    fit, reading, data = trained_on(["None", "Basic", ""], {})
    assert "keep_default_na=False" in running.python_function(fit, reading.formats)
    for table in (pd.read_csv(io.BytesIO(data), keep_default_na=False), reading.table):
        assert running.by_function(fit, reading.formats, table) == running.answers(fit)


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
    fit, reading, _ = trained_on(["1", "2"], options, labels)
    for answered in (running.by_function, running.by_script, running.by_duckdb):
        answers = answered(fit, reading.formats, reading.table)[:2]
        assert (answers, type(answers[0])) == (typed, type(typed[0]))


def test_a_number_that_cannot_be_read_is_an_error_not_a_gap():
    fit, reading, _ = trained_on(["1", "2"], {})
    with pytest.raises(ValueError, match="1,5"):
        running.by_function(fit, reading.formats, pd.DataFrame({"x": ["1,5"]}))
