"""Workbooks, archives, Parquet, JSON, Orange and ARFF."""

import datetime
import decimal
import io
import zipfile

import openpyxl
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


def test_a_cell_merged_over_rows_is_in_each(read):
    rows = [
        ["Plots"],
        ["site", "n", "m"],
        ["A", 1, 5],
        [None, 2],
        [None, 7],
        ["B", 4, 6],
        [None, 5],
    ]
    merges = [(0, 0, 0, 2), (2, 4, 0, 0), (5, 6, 0, 0), (2, 3, 2, 2)]
    old, new = xlwt.Workbook(), openpyxl.Workbook()
    sheet = old.add_sheet("data", cell_overwrite_ok=True)
    for top, bottom, left, right in merges:  # the table starts at B3
        sheet.merge(top + 2, bottom + 2, left + 1, right + 1)
        new.active.merge_cells(None, top + 3, left + 2, bottom + 3, right + 2)
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            if cell:
                sheet.write(row + 2, column + 1, cell)
                new.active.cell(row + 3, column + 2, cell)
    for book in (old, new):
        book.save(file := io.BytesIO())
        expected = {"site": list("AAABB"), "n": [1, 2, 7, 4, 5], "m": [5, 5, None, 6, None]}
        assert read(file.getvalue()) == expected


def test_a_long_text_merged_over_many_rows_counts_towards_the_limit(read, lower_limits):
    book = openpyxl.Workbook()
    for row in [["x", "y"], ["a" * 30_000, 1]] + [[None, 2]] * 100:
        book.active.append(row)
    book.active.merge_cells("A2:A102")
    book.save(file := io.BytesIO())
    lower_limits(unpacked_megabytes=2)
    with pytest.raises(ValueError, match="limit of 2 MB"):
        read(file.getvalue())


def test_times_and_durations_are_written_in_hours(read, xlsx):
    spans = [datetime.timedelta(seconds=seconds) for seconds in (93_784, -5_400, 61.5)]
    rows = [["t", "y"], *([cell, "a"] for cell in (datetime.time(13, 5), *spans))]
    assert read(xlsx(data=rows), types={"t": "category"})["t"] == [
        *("13:05:00", "26:03:04", "-1:30:00", "0:01:01.500000")
    ]


def test_a_cover_and_a_list_of_variables_are_passed_over(reading, xlsx):
    cover, variables = [["Trial", ""], ["Term", 2]], [["Name", "Meaning"], ["x", "Size"]]
    rows = [["x", "y"]] + [[1, "a"]] * 20
    assert reading(xlsx(cover=cover, variables=variables, data=rows)).sheet == "data"
    assert reading(xlsx(first=rows, second=rows * 2)).sheet == "first"


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_an_archive_offers_its_tables(reading, read):
    tables = {"test.csv": "x\n7\n8\n9\n10", "data/train.csv": "x,y\n1,a", "other.csv": "p,q\n2,b"}
    data = zipped({"README.txt": "Hello", "__MACOSX/._test.csv": "\0", "a.png": "", **tables})
    assert sheet_names(data) == reading(data).sheets == list(tables)
    assert (reading(data).sheet, read(data)) == ("data/train.csv", {"x": [1], "y": ["a"]})
    assert read(data, sheet="other.csv") == {"p": [2], "q": ["b"]}
    assert read(data, features={"x": "number"}) == {"x": [7, 8, 9, 10]}
    with pytest.raises(ValueError, match=r'no table "absent\.csv"'):
        read(data, sheet="absent.csv")


@pytest.mark.parametrize(
    ("small", "large", "chosen"),
    [
        ("trains.csv", "licenses.csv", "licenses.csv"),
        ("constraint.csv", "rows.csv", "rows.csv"),
        ("2024_Training.csv", "rows.csv", "2024_Training.csv"),
        ("rows.txt", "LICENSE.txt", "rows.txt"),
    ],
)
def test_the_choice_in_an_archive(reading, small, large, chosen):
    files = {small: "x,y\n1,a", large: "x,y\n1,a\n2,b", "tiny.txt": "a b"}
    assert reading(zipped(files)).sheet == chosen


def test_an_answer_is_about_the_table_that_was_chosen_in_the_archive(read):
    data = zipped({"train.csv": "x,y\n1,a", "b.csv": "p,q\n1,a\n2,b,c"})
    with pytest.raises(ChoiceNeeded) as raised:
        read(data, sheet="b.csv")
    (answer,) = raised.value.answers.values()
    assert read(data, **vars(answer)) == {"p": [1], "q": ["a"]}


def test_an_archive_of_one_workbook_offers_its_sheets(read, xlsx):
    data = zipped({"book.xlsx": xlsx(one=[["x", "y"], [1, "a"]], two=[["p", "q"], [2, "b"]])})
    assert sheet_names(data) == ["one", "two"]
    assert read(data, sheet="two") == {"p": [2], "q": ["b"]}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.png": ""}, "holds no CSV"),
        ({"a.csv": "1,2\n" * 300_000}, "limit of 1 MB"),
        ({"a.csv": zipped({"b.csv": "x,y\n1,a"})}, "another ZIP"),
    ],
)
def test_archives_that_are_refused(read, lower_limits, files, message):
    lower_limits(megabytes=1)
    with pytest.raises(ValueError, match=message):
        read(zipped(files))


RECORDS = (
    '{"x": 1.234, "code": "007", "ok": true, "at": {"town": "Oslo"}, "tags": [1]}',
    '{"code": "12", "x": null, "ok": false, "late": 5}',
)


@pytest.mark.parametrize("form", ["[{},{}]", "{}\n{}\n", '{{"count": 2, "data": [{}, {}]}}'])
@pytest.mark.parametrize("decimal", [None, ","])
def test_json_records(read, form, decimal):
    assert read(form.format(*RECORDS), decimal=decimal) == {
        "x": [1.234, None],
        "code": ["007", "12"],
        "ok": ["True", "False"],
        "at.town": ["Oslo", None],
        "late": [None, 5],
    }


def test_orange_declares_types_and_roles(reading):
    text = "name\tlegs\tkind\tmass / string\td\tcat hen\tc / meta\t\tclass / Tom\t4\tcat\t3.125"
    result = reading(text)
    assert result.table.iloc[0].tolist() == ["Tom", "4", "cat", 3.125]
    assert (result.target, list(result.excluded)) == ("kind", ["name"])


@pytest.mark.parametrize("flags", ["", "\t"])
def test_orange_with_no_roles(read, flags):
    assert read(f"x\ty / c\td / {flags} / 1\t2") == {"x": [1], "y": ["2"]}


@pytest.mark.parametrize(
    ("header", "target"),
    [
        ("x\ty / continuous\t7 sea\\ bird / \t", None),
        ("x\ty / c\t7 sea\\ bird / unit=light\\ years\tclass", "y"),
        ("C#x\tcD#y", "y"),
    ],
)
def test_files_as_orange_writes_them(read, reading, header, target):
    text = f"{header} / 1.5\tsea bird / ~\t7 / 2\t~"
    assert read(text) == {"x": [1.5, None, 2], "y": ["sea bird", "7", None]}
    assert reading(text).target == target


def test_plain_tables_are_not_taken_for_oranges(read):
    assert read("x\ty / New York\tSan Jose /  / Oslo\tRome")["x"] == ["New York", "Oslo"]
    assert list(read("C#skill,pay / 1,2")) == ["C#skill", "pay"]


def test_single_letters_are_not_taken_for_an_orange_header(read):
    assert read("x\ty / c\td / c\tm / s\tt")["x"] == ["c", "c", "s"]


def test_far_dates_in_parquet(read):
    table = pa.table({"day": [datetime.datetime(9999, 12, 31)], "y": ["a"]})
    pq.write_table(table, file := io.BytesIO(), use_deprecated_int96_timestamps=True)
    assert read(file.getvalue())["day"] == [pd.Timestamp("9999-12-31")]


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
        "clock": 9.5,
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


def test_a_record_of_gaps_stays_in_a_format_of_records(read):
    assert read('[{"x": 1, "y": "a"}, {"x": null, "y": null}]')["x"] == [1, None]


def test_sparse_arff(read):
    text = "@relation r / @attribute x real / @attribute y {a,b} / @data / {0 2} / {1 b}"
    assert read(text) == {"x": [2, 0], "y": ["a", "b"]}


def test_arff_as_weka_reads_it(read):
    text = """@relation r % the name
        @attribute day date 'dd/MM/yy HH:mm'
        @attribute n string
        @attribute code numeric
        @attribute kind{x,'5% y'} % a comment
        @data
        '01/02/21 09:30',12,007,x % another
        "03/04/22 10:00"\t'it\\'s' 8\t'5% y'
    """
    assert read(text) == {
        "day": [pd.Timestamp("2021-02-01 09:30"), pd.Timestamp("2022-04-03 10:00")],
        "n": ["12", "it's"],
        "code": [7, 8],
        "kind": ["x", "5% y"],
    }


@pytest.mark.parametrize(
    ("attribute", "row", "message"),
    [
        ("relational", "1,1", '"relational" are not supported'),
        ("date 'yyyy-ww'", "1,1", '"ww" in the date format'),
        ("real", "1,1,{2}", "Weights of rows"),
        ("real", "{5 1}", 'no attribute number "5"'),
    ],
)
def test_what_arff_support_lacks_is_named(read, attribute, row, message):
    with pytest.raises(ValueError, match=message):
        read(f"@relation r / @attribute x real / @attribute y {attribute} / @data / {row}")


@pytest.mark.parametrize("row", ["1,Bo,?,7", "1,Bo", "1,'100%s", "ten,Bo,?,1", "1,Bo,soon,1"])
def test_a_bad_arff_row_is_named(read, row):
    with pytest.raises(ValueError, match="line 11"):
        read(ARFF + row)


@pytest.mark.parametrize(
    "form",
    [
        "```json\n[{},\n{}]\n```\n",
        "Here it is:\n\n```\n[{},\n{}]\n```\nAnything else?",
        '// the "pets"\n[{}, // first\n{}]',
        "/* two\nrows */ [ // pets\n{}, /* and */ {}]",
    ],
)
def test_json_may_have_comments_or_a_code_fence(read, form):
    records = '{"site": "http://a/*b*/", "n": 1}', '{"site": "\\"//```", "n": 2}'
    assert read(form.format(*records).encode()) == {
        "site": ["http://a/*b*/", '"//```'],
        "n": [1, 2],
    }


def test_json_comments_count_as_lines_in_a_message(read):
    with pytest.raises(ValueError, match="Line 4 is not valid JSON"):
        read(b'/* one\ntwo */\n[{"x": 1},\n{"x": }]')
