"""Files of rows to predict: the columns and their types are known from training."""

import io

import pandas as pd
import pytest

from explorer.data.catalogue import CATALOGUE
from explorer.data.options import ReadOptions
from explorer.data.read import ChoiceNeeded, adjust, read_new_rows


def new_rows(training, text, **options):
    """The first column of the training table, read from a file of new rows."""
    data = text if isinstance(text, bytes) else text.replace(" / ", "\n").encode()
    name = training.table.columns[0]
    column = read_new_rows(data, ReadOptions(**options), training, [name])[0].table[name]
    return [None if pd.isna(value) else value for value in column]


FEBRUARY_FIRST = pd.Timestamp("2024-02-01")


@pytest.mark.parametrize(
    ("training", "options", "new", "values"),
    [
        ("x;y / 439,76 €;a", {}, "x;z / 1.900 €;a / 2.300 €;b", [1900, 2300]),
        ("x;y / 439,76 €;a", {}, "x / 1.900 EUR", [1900]),
        ("x;y / 439,76 €;a", {}, "x,z / 1900.5,a / 1.125,b", [1900.5, 1.125]),
        ("x;y / 1,5;a", {}, "x,y / 1.900,a", [1900]),
        ("x;y / 1.500;2", {"decimal": ","}, "x;y;due / 7.144;0.5;09.2025", [7144]),
        ("x;y / 1.500;2", {"decimal": ","}, '[{"x": "7.144"}, {"x": 7.144}]', [7144, 7.144]),
        ("x;y / 15;a", {}, "x;z / 1,5;0.5 / 2,125;0.25", [1.5, 2.125]),
        ("x;y / 4.5;a", {}, "x;z / 1.900;a", [1.9]),
        ("x,y / 5,a", {"missing_words": ["-999"]}, "x / -999.0 / 3", [None, 3]),
        ("x,y / 5,a / lost,b", {"types": {"x": "number"}}, "x / lost / 3", [None, 3]),
        ("x,y / 5,a", {}, "x,y / NA,a", [None]),
        ("x,y / 5,a", {}, "x / 007", [7]),
        ("x,y / 5,a", {}, "Y,X / a,7", [7]),
        ("x,n / ?,1 / b,2", {"missing_words": []}, "x,n / ?,1 / ,2", ["?", None]),
        ("x,n / None,1 / Basic,2", {}, "x,n / None,None / NA,2", ["None", None]),
        ("x,n / NA,NA / Basic,2", {}, "x,n / NA,1", [None]),
        ("x,y / 0.84,a / 0.4,b", {}, "x / 7% / 0.5", [0.07, 0.5]),
        ("x,y / 84,a / 40,b", {}, "x / 25%", [25]),
        ("x,y / 0.8%,a / 1%,b", {}, "x / 0.5%", [0.5]),
        ("x,y / Yes,a / No,b", {}, "x / YES / no / maybe", ["Yes", "No", "maybe"]),
        ("x,y / a,1 / B,2", {}, "x / A / B", ["A", "B"]),
        ("x,y / 00184,a / 20121,b", {}, "x / 184 / 20121.0", ["00184", "20121"]),
        ("x,y / 31/01/2024,a", {}, "x / 01/02/2024", [FEBRUARY_FIRST]),
        ("x,y / 01/31/2024,a", {}, "x / 02/01/2024", [FEBRUARY_FIRST]),
        ("x,y / 03/15/55,a / 03/15/94,b", {}, "x / 03/15/30", [pd.Timestamp("1930-03-15")]),
        ("x,y / 1955-03-15,a", {}, "x / 03/15/60", [pd.Timestamp("1960-03-15")]),
        ("x,y / 31/01/2024,a", {}, "x / 01/31/2024", [pd.Timestamp("2024-01-31")]),
        ("x,y / WAHR,a / FALSCH,b", {}, "x / TRUE / false", ["WAHR", "FALSCH"]),
        ("x,y / True,a / False,b", {}, "x / VRAI / FAUX", ["True", "False"]),
        ("x,y / 9:30,a / 13:00,b", {}, "x / 10:15:00 / 8:30", [10.25, 8.5]),
        ("red,1 / red,2 / blue,3", {}, "blue,x", ["blue"]),
    ],
)
def test_new_rows_are_read_as_the_training_rows_were(reading, training, options, new, values):
    assert new_rows(reading(training, **options), new) == values


def test_percentages_in_a_workbook_are_fractions(reading, xlsx):
    training = reading("x,y / 84%,a / 40%,b")
    assert new_rows(training, xlsx(new=[["x"], [0.07], [1]])) == [7, 100]
    assert new_rows(training, xlsx(new=[["x"], [25], [60]])) == [25, 60]


@pytest.mark.parametrize(
    ("training", "new", "values"),
    [
        ("x,y / 5,a", "x / ten", [[None]]),
        ("x,y / 2024-01-31,a", "x / soon", [[None]]),
        ("x,y / 9:30 AM,a / 1:05 PM,b", "x / 3 PM", [[None]]),
        ("x,y / 1:02:03,a / 0:45:10,b", "x / 45:10", [[None]]),
        ("x,y / 45:00,a / 59:10,b", "x / 1:02:03", [[None]]),
        ("x;y / 1200;a / 30;b", "x;z / 1,200;q", [[1.2], [1200]]),
        ("x;y / 15;a", "x;y / 1.900;a", [[1.9], [1900]]),
        ("x,y / 2024-01-31,a", "x / 01/02/2024", [[FEBRUARY_FIRST], [pd.Timestamp("2024-01-02")]]),
    ],
)
def test_what_training_does_not_settle_is_asked(reading, training, new, values):
    with pytest.raises(ChoiceNeeded) as raised:
        new_rows(reading(training), new)
    answers = raised.value.answers.values()
    assert [new_rows(reading(training), new, **vars(answer)) for answer in answers] == values


def test_neither_the_target_nor_an_unused_column_changes_the_mark(reading, xlsx):
    training = reading("km;price / 1.500;2,5")
    rows = [["km", "price", "due"], ["7.144", "0.5", "09.2025"]]
    for data in (xlsx(new=rows), "\n".join(map(";".join, rows)).encode()):
        table = read_new_rows(data, ReadOptions(), training, ["km"], "price")[0].table
        assert table.iloc[0].tolist() == [7144, 0.5]


def test_new_rows_with_both_marks_are_asked_about(reading):
    with pytest.raises(ChoiceNeeded, match=r'both "1\.25" and "2,5"'):
        new_rows(reading("x;y / 1,5;a"), "x;y / 2,5;a / 1.25;a / 1.900;a")


def test_a_second_row_is_joined_to_the_names_only_if_training_did_so(reading):
    assert new_rows(reading("x,z / (cm),(kg) / 1,2 / 3,4"), "x,z / (cm),(kg) / 5,6") == [5]
    words_first = "x,z / lost,unknown / 5,6 / 7,8"
    assert new_rows(reading("x,z / 1,2"), words_first, types={"x": "number"}) == [None, 5, 7]


def test_one_slip_does_not_turn_the_other_dates_round(reading):
    with pytest.raises(ChoiceNeeded, match="01/02/2024"):
        new_rows(reading("x,y / 31/01/2024,a"), "x / 01/02/2024 / 03/13/2024")


def test_new_rows_need_no_row_of_units(reading):
    assert new_rows(reading("x,y / (km),(kg) / 5,1 / 7,2"), "y,x / 1,9") == [9]


def test_another_unit_is_refused(reading):
    with pytest.raises(ValueError, match=r'"x" is in "g".*"kg"'):
        new_rows(reading("x,y / 3 kg,a"), "x / 3000 g")


def test_the_sheet_with_the_features_is_read_unless_another_is_chosen(reading, xlsx):
    data = xlsx(other=[["p", "q"]] + [[1, 2]] * 200, new=[["x"], [1]], newer=[["x"], [2]])
    assert new_rows(reading("x,y / 5,a"), data) == [1]
    assert new_rows(reading("x,y / 5,a"), data, sheet="newer") == [2]


def test_the_encoding_of_the_training_file_is_assumed(reading):
    data = "город,n\nМосква,1\n".encode("cp1251")
    assert new_rows(reading(data, encoding="cp1251"), data) == ["Москва"]


def test_a_built_in_table_reads_new_rows_and_their_target():
    cars = adjust(CATALOGUE["cars"].load(), ReadOptions(types={"cylinders": "category"}))
    assert list(cars.formats) == list(cars.table)
    assert cars.formats["cylinders"].category_type == "number"
    data = b"note,cylinders,origin,mpg\nmine,4.00,JAPAN,31.5"
    new, as_written = read_new_rows(data, ReadOptions(), cars, ["cylinders", "origin", "mpg"])
    assert new.table.iloc[0].tolist() == ["4", "Japan", 31.5]
    assert as_written.iloc[0].tolist() == ["mine", "4.00", "JAPAN", "31.5"]


@pytest.mark.parametrize(
    ("text", "kind", "values"),
    [
        ("petal length / 1.5", "number", [1.5]),
        ("x / 1,5 / 2,5", "number", [1.5, 2.5]),
        ("2019 / 3 / 4", "number", [3, 4]),
        ("home town / New York / San Jose", "category", ["New York", "San Jose"]),
        ('city / "Austin, TX" / Oslo', "category", ["Austin, TX", "Oslo"]),
        ("day / 31 Jan 2024", "date", [pd.Timestamp("2024-01-31")]),
    ],
)
def test_one_column(read, text, kind, values):
    name = text.split(" / ")[0]
    assert read(text, features={name: kind}) == {name: values}


def test_one_column_in_a_workbook(read, xlsx):
    assert read(xlsx(empty=[], new=[["x"], [1.5]]), features={"x": "number", "z": "number"}) == {
        "x": [1.5]
    }
    covered = xlsx(cover=[["Read me"], ["first"]], new=[["x", "z"], [1, 2]])
    assert read(covered, features={"x": "number", "z": "number"}) == {"x": [1], "z": [2]}


@pytest.mark.parametrize("gap", ["", "?"])
def test_one_row_keeps_its_empty_features_and_absent_names_are_ignored(reading, gap):
    types = {"x": "number", "n": "number", "c": "category", "d": "date", "absent": "number"}
    table = reading(f"x,n,c,d / 1,{gap},{gap},{gap}", features=types).table
    assert table.isna().to_numpy().tolist() == [[False, True, True, True]]


@pytest.mark.parametrize("save", ["to_csv", "to_excel", "to_parquet"])
def test_categories_are_spelled_as_in_training(read, save):
    trained = read("code,flag / 1,TRUE / 2,FALSE / x,TRUE / x,TRUE / y,TRUE")
    new = pd.DataFrame({"code": [1.0, 2.0], "flag": [True, False]})
    getattr(new, save)(file := io.BytesIO(), index=False)
    table = read(file.getvalue(), types=dict.fromkeys(new, "category"))
    assert table == {name: values[:2] for name, values in trained.items()}
