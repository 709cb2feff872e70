"""Workbooks, Parquet and ARFF."""

import datetime
import decimal
import io
import zipfile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlwt

from explorer.data.read import ChoiceNeeded, sheet_names

CSV = "x,n,day,y / 1.234,1,2024-01-31,é / ,2,2024-02-03 12:30,NA / 3,3,2024-02-04,é"


def parquet(columns):
    pq.write_table(pa.table(columns), file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("engine", ["openpyxl", "odf", "parquet"])
def test_a_saved_table_reads_like_its_csv(reading, engine):
    table, file = reading(CSV).table, io.BytesIO()
    if engine == "parquet":
        table.set_axis([5, 3, 9]).to_parquet(file)
    else:
        table.to_excel(file, engine=engine, index=False, startrow=2, startcol=1)
    pd.testing.assert_frame_equal(reading(file.getvalue()).table, table)


def test_xls(read):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for row, cells in enumerate([["x", "y"], [1.5, True], [2, False]]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(file := io.BytesIO())
    assert read(file.getvalue()) == {"x": [1.5, 2], "y": ["True", "False"]}


def test_choice_of_sheet(reading, xlsx):
    data = xlsx(cover=[["Read me"]], one=[["x", "y"], [1, "a"]], two=[["p", "q"], [2, "b"]])
    result = reading(data)
    assert (result.sheet, result.sheets) == ("one", ["cover", "one", "two"])
    assert sheet_names(data) == result.sheets
    assert sheet_names(b"x,y") == sheet_names(data[:200]) == []
    assert list(reading(data, sheet="two").table) == ["p", "q"]
    for sheet, message in (("cover", "has no table"), ("three", "no sheet")):
        with pytest.raises(ValueError, match=message):
            reading(data, sheet=sheet)


def test_a_sheet_with_a_title_errors_and_typed_in_numbers(read, xlsx):
    rows = [["Title"], [], ["x", "t"], [1.234, "1,5"], ["#DIV/0!", "2,5"], [2.345, "3"]]
    expected = {"x": [1.234, None, 2.345], "t": [1.5, 2.5, 3]}
    assert read(xlsx(data=rows)) == read(xlsx(data=rows), decimal=",") == expected


def test_numbers_stored_as_text_share_their_decimal_mark(read, xlsx):
    rows = [["price", "count", "x"], ["1.234,5", "44.238", 1.234], ["7,5", "1.200", 2.345]]
    assert read(xlsx(data=rows)) == {
        "price": [1234.5, 7.5],
        "count": [44238, 1200],
        "x": [1.234, 2.345],
    }


def test_a_stray_word_is_named_by_its_row_in_the_sheet(read, xlsx):
    with pytest.raises(ChoiceNeeded, match=r'"two" \(row 6\)'):
        read(xlsx(data=[[], [], ["x", "y"], [1, "a"], [], ["two", "b"], [3, "a"]]))


def test_a_zipped_csv_is_named(read):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("train.csv", "x,y\n1,a")
    with pytest.raises(ValueError, match="ZIP archive"):
        read(file.getvalue())


def test_parquet_types(read):
    data = parquet(
        {
            "flag": [True, None],
            "price": [decimal.Decimal("1.25"), None],
            "day": [datetime.date(2024, 1, 31), None],
            "zoned": pa.array([0, 0], pa.timestamp("ns", "UTC")),
            "clock": [datetime.time(9, 30)] * 2,
            "code": pa.array(["01", "02"]).dictionary_encode(),
            "big": pa.array(["a", "b"], pa.large_string()),
            "small": pa.array([1, 2], pa.uint8()),
            "nested": [[1], [2]],
            "nothing": [None, None],
        }
    )
    assert {name: values[0] for name, values in read(data).items()} == {
        "flag": "True",
        "price": 1.25,
        "day": pd.Timestamp("2024-01-31"),
        "zoned": pd.Timestamp("1970-01-01"),
        "clock": "09:30:00.000000",
        "code": "01",
        "big": "a",
        "small": 1,
    }
    with pytest.raises(ValueError, match=r"infinite value.*row 2"):
        read(parquet({"x": [1.0, float("inf")], "y": ["a", "b"]}))


ARFF = """% A comment, with commas
@RELATION 'my data'
@ATTRIBUTE 'body mass'\tINTEGER
@attribute\tname string
@attribute day date "yyyy-MM-dd"
@attribute class {0, 1}
@data
1.5, 'Zoë, Jr', 2024-01-31, 0
% another
?,Bo,?,1
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_arff(read, line_end):
    assert read(ARFF.replace("\n", line_end)) == {
        "body mass": [1.5, None],
        "name": ["Zoë, Jr", "Bo"],
        "day": [pd.Timestamp("2024-01-31"), None],
        "class": ["0", "1"],
    }


def test_sparse_arff(read):
    text = "@relation r / @attribute x real / @attribute y {a,b} / @data / {0 2} / {1 b}"
    assert read(text) == {"x": [2, 0], "y": ["a", "b"]}


@pytest.mark.parametrize("row", ["1,Bo,?,7", "1,Bo", "1,'100%s"])
def test_a_bad_arff_row_is_named(read, row):
    with pytest.raises(ValueError, match="line 11"):
        read(ARFF + row)
