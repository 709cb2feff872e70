"""Numbers, dates, categories and missing values."""

import pandas as pd
import pytest

from explorer.data.catalogue import CATALOGUE
from explorer.data.kinds import column_kind
from explorer.data.options import ReadOptions
from explorer.data.read import ChoiceNeeded, adjust
from tests.cells import CASES, saved


def with_x(*cells):
    return "x;y / " + " / ".join(f"{cell};a" for cell in cells)


@pytest.mark.parametrize("name", CASES)
def test_cells_mean_what_they_say(read, name):
    case = CASES[name]
    assert (
        read(saved(["x", "y"], *([c, "a"] for c in case.cells)), **case.options)["x"] == case.meant
    )


@pytest.mark.parametrize("name", [name for name in CASES if not name.startswith("category")])
def test_a_typed_value_is_read_as_the_files_cells_are(reading, name):
    case = CASES[name]
    column = reading(saved(["x", "y"], *([c, "a"] for c in case.cells)), **case.options).formats[
        "x"
    ]
    for cell, value in zip(case.cells, case.meant, strict=True):
        if value is not None:
            number = value.timestamp() if column.kind == "date" else value
            assert column.value_of(cell) == column.value_of(column.written(number)) == number


def test_a_number_that_fits_both_marks_follows_the_file(read):
    assert read("a;b / 1.234;0,5 / 2.345;1,5")["a"] == [1234, 2345]
    assert read('a,b / "1,234",x / "2,345",y')["a"] == [1234, 2345]
    assert read("a,b / 1.234,x / 2.345,y / 3,y")["a"] == [1.234, 2.345, 3]
    assert read("a,b / 1.234 €,x / 950 €,y")["a"] == [1234, 950]
    assert read(with_x("1,234", "2,345"))["x"] == [1.234, 2.345]
    assert read(with_x("1,234", "987"))["x"] == [1234, 987]
    assert read(with_x("1.234", "2.345"), types={"x": "category"})["x"] == ["1.234", "2.345"]
    assert read(with_x(*range(999), "1.033", 5))["x"][-2] == 1033
    assert read(with_x(*["1.234"] * 999, "0.5", "1.234"))["x"][0] == 1.234


@pytest.mark.parametrize(
    "text", [with_x("1.234", "2.345"), "x\ty / 1,234\ta / 7\tb", "x,y / 1.234,a / 950,b"]
)
def test_a_number_that_the_file_cannot_settle_is_asked_about(read, text):
    with pytest.raises(ChoiceNeeded, match=r"1[.,]234") as raised:
        read(text)
    answers = raised.value.answers
    assert {label: read(text, decimal=a.decimal)["x"][0] for label, a in answers.items()} == {
        "A decimal: about 1.2": 1.234,
        "Thousands: 1234": 1234,
    }


@pytest.mark.parametrize(
    "cells",
    [
        ["3 days", "2 weeks"],
        [*map(str, range(600)), "012"],
        ["9007199254740993", "1"],
        ["AAA", "Aaa", "aabb", "AABB"],
        ["xKq", "XkQ"],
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


def test_chosen_missing_words_add_to_the_usual_ones(read):
    text = "w,prov / -999,NA / NA,? / 3,unknown / -999.0,-999.0 / -999.00,MI"
    assert read(text, missing_words=("-999", "unknown")) == {
        "w": [None, None, 3, None, None],
        "prov": [None, None, None, None, "MI"],
    }
    assert read(with_x("-999,0", "1,5"), missing_words=["-999"])["x"] == [None, 1.5]
    assert read(text, missing_words=[])["prov"][:2] == ["NA", "?"]


def test_a_missing_word_is_missing_in_any_spelling(read):
    text = with_x("Unknown", "unknown", "UNKNOWN", "red")
    assert read(text, missing_words=["Unknown"])["x"] == [None, None, None, "red"]


@pytest.mark.parametrize("slip", ["WEAK", "Weak.", "Ｗｅａｋ"])
def test_a_slip_in_typing_a_word(read, slip):
    assert read(with_x("Weak", "Weak", slip))["x"] == ["Weak"] * 3


def test_codes_and_text_have_gaps_too(read):
    assert read(with_x("007", "NA", "12"))["x"] == ["007", None, "12"]
    assert read(with_x("red", "#NV", "#N/A"))["x"] == ["red", None, None]


def test_a_word_in_several_cases_takes_its_commonest_spelling(reading):
    result = reading(with_x("YES", "yes", "yes", "No", "no", "No", "McLeod", "MCLEOD"))
    assert result.table["x"].tolist() == ["yes"] * 3 + ["No"] * 3 + ["McLeod"] * 2
    assert dict(result.formats["x"].spellings) == {"YES": "yes", "no": "No", "MCLEOD": "McLeod"}
    assert 'read "MCLEOD" as "McLeod"' in " ".join(result.notes)


@pytest.mark.parametrize(
    ("cells", "category_type", "typed"),
    [
        (["TRUE", "false"], "boolean", [True, False]),
        (["3.0", "-2.5"], "number", [3, -2.5]),
        (["007", "12"], "code", ["007", "12"]),
        (["007", "7"], "text", ["007", "7"]),
        (["3", "many"], "text", ["3", "many"]),
    ],
)
def test_a_format_knows_the_own_type_of_its_categories(reading, cells, category_type, typed):
    result = reading(with_x(*cells), types={"x": "category"})
    assert result.formats["x"].category_type == category_type
    assert repr([*map(result.formats["x"].typed, result.table["x"])]) == repr(typed)


def test_stray_words_are_asked_about_once_for_the_file(read):
    text = "a,b,c / 1,2,3 / 4,5,6 / ten,7,8 / 9,lost,inf"
    with pytest.raises(ChoiceNeeded, match=r'"a".*"ten".*"b".*"lost".*"c".*"inf"') as raised:
        read(text)
    as_missing, as_categories = (read(text, types=a.types) for a in raised.value.answers.values())
    assert as_missing == {"a": [1, 4, None, 9], "b": [2, 5, 7, None], "c": [3, 6, 8, None]}
    assert as_categories["b"] == ["2", "5", "7", "lost"]


def test_stray_words_are_named_and_can_be_answered(read, reading):
    text = "Title /  / " + with_x(*range(2000), "", "ten", *range(40))
    with pytest.raises(ChoiceNeeded, match=r'"ten" \(line 2,005\)') as raised:
        reading(text)
    assert [answer.types for answer in raised.value.answers.values()] == [
        (("x", "number"),),
        (("x", "category"),),
    ]
    as_numbers = reading(text, types=(("x", "number"),))
    assert as_numbers.table["x"].isna().sum() == 2
    assert '"ten"' in " ".join(as_numbers.notes)
    assert read(text, types=(("x", "category"),))["x"][2000:2003] == [None, "ten", "0"]


def test_one_word_on_many_rows_is_still_a_question(reading):
    with pytest.raises(ChoiceNeeded, match="and 29 more"):
        reading(with_x(*range(30), *["unknown"] * 30))


@pytest.mark.parametrize("cell", ["inf", "-Infinity", "1e999"])
def test_an_infinite_value(reading, cell):
    with pytest.raises(ValueError, match=r'"x" has an infinite value.*line 4'):
        reading(with_x(1, 2, cell))


@pytest.mark.parametrize(
    ("first", "last"), [(1931, 1960), (1945, 2020), (2019, 2045), (1930, 2029)]
)
def test_two_digit_years_are_one_run(reading, first, last):
    result = reading(with_x(*(f"31/12/{year % 100:02}" for year in range(first, last + 1))))
    assert result.table["x"].dt.year.tolist() == list(range(first, last + 1))
    assert f"{first} to {last}" in " ".join(result.notes)


@pytest.mark.parametrize("slip", ["We ak", "We  ak."])
def test_categories_that_look_alike_are_named(reading, slip):
    result = reading(with_x("Weak", "Strong", slip))
    assert result.table["x"].nunique() == 3
    assert any("look alike" in note and slip in note for note in result.notes)


def test_ambiguous_dates_are_asked_about(read):
    text = with_x("01/01/2024", "01/02/2024")
    with pytest.raises(ChoiceNeeded, match=r'"x".*01/02/2024'):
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


def test_a_question_about_strays_names_different_words(read):
    cells = ["<1", "<1", "<1", "lost", *map(str, range(50))]
    with pytest.raises(ValueError, match=r'"<1" \(line 2\), "lost" \(line 5\) and 2 more'):
        read("lead,safe / " + " / ".join(f"{cell},y" for cell in cells))
