"""Numbers, dates, categories and missing values."""

import pandas as pd
import pytest

from explorer.data.catalogue import CATALOGUE
from explorer.data.options import ReadOptions
from explorer.data.read import AmbiguousDates, StrayWords, adjust, column_kind


def with_x(*cells):
    return "x;y / " + " / ".join(f"{cell};a" for cell in cells)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,5", "2,5"], [1.5, 2.5]),
        (["2.644", "1.203.500", "87"], [2644, 1203500, 87]),
        (["1,234.5", "12", "1,23,456"], [1234.5, 12, 123456]),
        (["1.234,5", "0,125"], [1234.5, 0.125]),
        (["1\u202f234,5", "12 000", "1'000"], [1234.5, 12000, 1000]),
        (["$1,200.50", "-$3", "($4.25)", " $-   "], [1200.5, -3, -4.25, 0]),
        (["12,5 €", "3 €"], [12.5, 3]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["3 kg", "4.5kg", "5 kg"], [3, 4.5, 5]),
        (["−2", "3-", "+4", "１２", "1e3", ".5", "3504."], [-2, -3, 4, 12, 1000, 0.5, 3504]),
        (["1", "NA", "n/a", "-", "#DIV/0!", "?", " ", "null", "NAN"], [1] + [None] * 8),
        (["9007199254740993", "1"], [9007199254740993, 1]),
    ],
)
def test_numbers(read, cells, values):
    assert read(with_x(*cells))["x"] == values


def test_a_number_that_fits_both_marks_follows_the_file_or_is_noted(read, reading):
    assert read("a;b / 1.234;0,5 / 2.345;1,5")["a"] == [1234, 2345]
    assert read('a,b / "1,234",x / "2,345",y')["a"] == [1234, 2345]
    assert read(with_x("1,234", "2,345"))["x"] == [1.234, 2.345]
    assert read(with_x("1.234", "2.345"), decimal=",")["x"] == [1234, 2345]
    assert "set the decimal mark" in " ".join(reading(with_x("1.234", "2.345")).notes)


@pytest.mark.parametrize(
    "cells",
    [
        ["1st", "2nd", "3rd"],
        ["126/83", "125/80"],
        ["10-19", "20-29"],
        ["1.2.10", "1.3.11"],
        ["True", "False"],
        ["3 days", "2 weeks"],
        ["12:30", "13:45"],
        ["0", "1", "2", "3+"] * 5,
        [*map(str, range(1, 17))] * 5 + ["A", "B", "C", "D", "13 15"] * 4,
    ],
)
def test_codes_stay_text(read, cells):
    assert read(with_x(*cells))["x"] == cells


def test_missing_words_are_judged_by_column(read):
    assert read("prov,y / NA,None / MI,Apnea") == {"prov": ["NA", "MI"], "y": ["None", "Apnea"]}
    assert read("w,sex / 3.5,male / NA,NA") == {"w": [3.5, None], "sex": ["male", None]}
    assert read("w,y / NA,None / 1,? / 2,")["y"] == ["None", None, None]


def test_chosen_missing_words(read):
    text = "w,prov / -999,NA / NA,? / 3,unknown"
    assert read(text, missing_words=("-999", "unknown")) == {
        "w": [None, None, 3],
        "prov": ["NA", "?", None],
    }


def test_stray_words_are_named_and_can_be_answered(read, reading):
    text = "Title /  / " + with_x(*range(2000), "", "ten", *range(40))
    with pytest.raises(StrayWords, match=r'"ten" \(line 2,005\)') as raised:
        reading(text)
    assert raised.value.column == "x"
    as_numbers = reading(text, types=(("x", "number"),))
    assert as_numbers.table["x"].isna().sum() == 2
    assert '"ten"' in " ".join(as_numbers.notes)
    assert read(text, types=(("x", "category"),))["x"][2000:2003] == [None, "ten", "0"]


def test_one_word_on_many_rows_is_still_a_question(reading):
    with pytest.raises(StrayWords, match="and 27 more"):
        reading(with_x(*range(30), *["unknown"] * 30))


@pytest.mark.parametrize("cell", ["inf", "-Infinity", "1e999"])
def test_an_infinite_value(reading, cell):
    with pytest.raises(ValueError, match=r'"x" has an infinite value.*line 4'):
        reading(with_x(1, 2, cell))


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-31", "2024-02-03"],
        ["2024/1/31", "2024/2/3"],
        ["31/01/2024", "03/02/2024"],
        ["1/31/24", "2/3/24"],
        ["31.01.2024", "03.02.2024"],
        ["31 Jan 2024", "3 February 2024"],
        ["31-Jan-24", "03FEB2024"],
        ["Jan 31, 2024", "Feb. 3, 2024"],
        ["Wednesday, January 31, 2024", "Sat, 03 Feb 2024"],
        ["31st January 2024", "February 3rd, 2024"],
        ["1/31/2024 12:00 AM", "2/3/2024 0:00"],
        ["2024-01-31T00:00:00Z", "2024-02-03T05:30:00+05:30"],
    ],
)
def test_dates(read, cells):
    dates = [pd.Timestamp("2024-01-31"), pd.Timestamp("2024-02-03"), None]
    assert read(with_x(*cells, "NA"))["x"] == dates


def test_months_with_two_digit_years(reading):
    result = reading(with_x("Jan-24", "Aug-99"))
    assert result.table["x"].tolist() == [pd.Timestamp("2024-01-01"), pd.Timestamp("1999-08-01")]
    assert "1969 to 2068" in " ".join(result.notes)


@pytest.mark.parametrize("slip", ["WEAK", "Weak.", "Ｗｅａｋ"])
def test_categories_that_look_alike_are_named(reading, slip):
    result = reading(with_x("Weak", "Strong", slip))
    assert result.table["x"].nunique() == 3
    assert any("look alike" in note and slip in note for note in result.notes)


def test_a_no_break_space_is_a_space(read):
    assert read(with_x("São Paulo", "São\xa0Paulo"))["x"] == ["São Paulo"] * 2


def test_times_of_day(read):
    assert read(with_x("31/1/2024 1:05:30 pm"))["x"] == [pd.Timestamp("2024-01-31 13:05:30")]


def test_ambiguous_dates_are_asked_about(read):
    text = with_x("01/01/2024", "01/02/2024")
    with pytest.raises(AmbiguousDates, match=r'"x".*01/02/2024'):
        read(text)
    assert read(text, day_first=True)["x"][1] == pd.Timestamp("2024-02-01")
    assert read(text, day_first=False)["x"][1] == pd.Timestamp("2024-01-02")


def test_dates_with_a_stray_word(reading):
    text = with_x("2024-01-31", "soon", "2024-02-03")
    assert '"soon" (line 3)' in " ".join(reading(text).notes)
    assert reading(text, types=(("x", "date"),)).table["x"].isna().tolist() == [False, True, False]


def test_text_is_trimmed_and_composed_into_sorted_categories(reading):
    column = reading(with_x("é", " e\u0301\xa0", "b", "b ")).table["x"]
    assert column.cat.categories.tolist() == ["b", "é"]
    assert column.tolist() == ["é", "é", "b", "b"]


def test_a_long_column_of_identifiers_follows_the_same_rules(reading):
    table = reading(with_x(" ? ", "", *(f" n{row}" for row in range(100_000)))).table
    assert column_kind(table["x"]) == "category"
    assert table["x"].head(3).fillna("gap").tolist() == ["gap", "gap", "n0"]
    with pytest.raises(ValueError, match='"x" holds no numbers'):
        adjust(table, ReadOptions(types=(("x", "number"),)))
    prices = reading(with_x("", *(f"${row}" for row in range(100_000)))).table["x"]
    assert (prices.count(), prices.max()) == (100_000, 99_999)


def test_chosen_types_and_duplicates(read):
    assert read(with_x("007", "7"), types={"x": "category"})["x"] == ["007", "7"]
    assert read(with_x(1, 1.0, 2), drop_duplicates=True)["x"] == [1, 2]
    with pytest.raises(ValueError, match='"y" holds no numbers'):
        read(with_x(1, 2), types={"y": "number"})


def test_adjusting_a_built_in_table():
    cars = CATALOGUE["cars"].load()
    table = adjust(cars, ReadOptions(types=(("horsepower", "category"),))).table
    assert (table["horsepower"][0], table["horsepower"].isna().sum()) == ("130", 6)
    assert column_kind(cars["horsepower"]) == "number"
    back = adjust(table, ReadOptions(types=(("horsepower", "number"),))).table
    pd.testing.assert_frame_equal(back, cars)
    iris = adjust(CATALOGUE["iris"].load(), ReadOptions(drop_duplicates=True))
    assert (len(iris.table), iris.notes) == (149, ["Left out 1 duplicate row."])
