"""Separators, titles, headers, encodings and the files that are refused."""

import io

import pandas as pd
import pytest

from explorer.data.encodings import code_page_for
from explorer.data.read import ChoiceNeeded, read_table

CLEAN = {"x": [1.5, 2.5, 4], "n": [10, 20, 30], "y": ["a", "b", "a"]}


@pytest.mark.parametrize(
    "text",
    [
        "x,n,y / 1.5,10,a / 2.5,20,b / 4,30,a",
        "x,n,y\r1.5,10,a\r2.5,20,b\r4,30,a\r",
        "x,n,y\r\n1.5,10,a\n\n  \n2.5,20,b\r\n,,\r\n4,30,a\n\n\x1a",
        "x;n;y / 1,5;10;a / 2,5;20;b / 4;30;a",
        "x\tn\ty / 1,5\t10\ta / 2,5\t20\tb / 4\t30\ta",
        "x|n|y / 1.5|10|a / 2.5|20|b / 4|30|a",
        "| x | n | y | / |---|---|---| / | 1.5 | 10 | a | / | 2.5 | 20 | b | / | 4 | 30 | a |",
        '  x   n y / 1.5  10 "a" / 2.5  20\tb /   4  30 a  ',
        "x n y / 1,5 10 a / 2,5 20 b / 4,0 30 a",
        "x\tn\ty / 1.5\t\t10\ta / 2.5\t20\tb / 4\t30\ta",
        'x , n , y / 1.5, 10, "a" / 2.5, 20, "b" / 4, 30, a ',
        "'x','n','y' / '1.5','10','a' / 2.5, '20', 'b' / '4','30','a'",
        "x,n,y / -,-, / 1.5,10,a / 2.5,20,b / 4,30,a",
        "sep=: / x:n:y / 1.5:10:a / 2.5:20:b / 4:30:a",
        "\ufeffsep=; / x;n;y / 1,5;10;a / 2,5;20;b / 4;30;a",
        "My results /  / x,n,y / 1.5,10,a / 2.5,20,b / 4,30,a",
        "Results, 2024 / x,n,y / 1.5,10,a / 2.5,20,b / 4,30,a",
        "Results;; / ;; / Exported;2024-01-31; / x;n;y / 1,5;10;a / 2,5;20;b / 4;30;a",
        "# made by a, b, c, d / # today / x,n,y / 1.5,10,a / 2.5,20,b / 4,30,a",
        "Size,,Kind / x,n,y / 1.5,10,a / 2.5,20,b / 4,30,a",
        "x,n,y, / 1.5,10,a / 2.5,20,b / 4,30,a",
        "x,n,y / 1.5,10,a, / 2.5,20,b, / 4,30,a,",
        "x,n,y / 1.5,10,a / 2.5,20,b,, / 4,30,a",
        ",x,n,notes,y / ,1.5,10,,a / ,2.5,20, ,b / ,4,30,,a",
        "x,n,y / 1.5,10,a / 2.5,20,b / 4,30,a /  / Source: ONS, 2020 / Note: a,,",
        "```csv / x,n,y / 1.5,10,a / # checked / 2.5,20,b / 4,30,a / ```",
        "x,n,y / 1.5,10,a / x,n,y / 2.5,20,b / 4,30,a",
        " x | n | y / ---+---+--- / 1.5 | 10 | a / 2.5 | 20 | b / 4 | 30 | a / (3 rows)",
        "+---+---+ / |x|n|y| / +---+---+ / |1.5|10|a| / |2.5|20|b| / |4|30|a| / +---+---+",
        '"x,n,y" / "1.5,10,""a""" / "2.5,20,b" / "4,30,a"',
    ],
)
def test_every_way_of_saving_gives_the_same_table(read, text):
    assert read(text) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(read, encoding):
    text = "Variété;NG/m²\r\nblé d’été;1,5\r\norge;2,5 €\r\n"
    assert read(text.encode(encoding)) == {"Variété": ["blé d’été", "orge"], "NG/m²": [1.5, 2.5]}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("sign", "é€°½×µ")
def test_a_table_that_is_mostly_signs(read, encoding, sign):
    text = f"{sign},b\n" + f"{sign * 3},{sign}a\n" * 5
    assert read(text.encode(encoding))[sign] == [sign * 3] * 5


def test_a_chosen_encoding(read):
    assert read("город,n\nМосква,1\n".encode("cp1251"), encoding="cp1251")["город"] == ["Москва"]


@pytest.mark.parametrize(
    ("language", "encoding", "word"),
    [
        ("zh-CN", "gbk", "颜色"),
        ("zh-TW", "cp950", "恒春"),
        ("ru", "cp1251", "вес"),
        ("pl-PL", "cp1250", "Łódź"),
        ("de-AT", "cp1252", "Köln"),
        (None, "cp1252", "Köln"),
    ],
)
def test_text_that_is_not_unicode_follows_the_language(reading, language, encoding, word):
    text, page = f"x,n\n{word},1\n", code_page_for(language)
    result = reading(text.encode(encoding), assumed_encoding=page)
    assert (result.table["x"][0], result.sample_words) == (word, [word])
    assert (result.encoding, result.encoding_assumed) == (page, True)
    assert not reading(text.encode(encoding), encoding=encoding).encoding_assumed
    unicode = reading(text.encode(), assumed_encoding=page)
    assert (unicode.table["x"][0], unicode.encoding_assumed) == (word, False)


def test_a_western_file_that_is_not_in_the_assumed_code_page(reading):
    data = "x,n\ncafé,1\n".encode("cp1252")
    with pytest.raises(ChoiceNeeded, match="Line 2") as raised:
        reading(data, assumed_encoding="gb18030")
    (answer,) = raised.value.answers.values()
    assert reading(data, **vars(answer)).table["x"][0] == "café"


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("5.1,3.5,setosa / 4.9,3.0,setosa", ["column 1", "column 2", "column 3"], 2),
        ("p,x / e,x / e,b / p,b", ["column 1", "column 2"], 4),
        ("a,?,? / a,1,2 / b,3,4 / a,5,6", ["column 1", "column 2", "column 3"], 4),
        ("0,1 / 1,0 / 1,1", ["column 1", "column 2"], 3),
        ("colour,size / red,big / red,small", ["colour", "size"], 2),
        (",play,wind / 0,no,weak / 1,yes,weak", ["column 1", "play", "wind"], 2),
        (",x / 0,1.5 / 1,2.5", ["column 1", "x"], 2),
        (",x,y / a,cold,wet / b,hot,dry", ["column 1", "x", "y"], 2),
        ("x, / 1,2 / 3,4", ["x", "column 2"], 2),
        ("By:,Ann,, / a,b,c,d / p,q,r,s", ["a", "b", "c", "d"], 1),
        ("Pets / a,,c / 1,2, / 3,4, / 5,,7 / 6,,9 / 2,8,", ["a", "column 2", "c"], 5),
        ("1,2 / yes,no / no,no", ["1", "2"], 2),
        ("0,1,2 / 5,3,1 / 0,1,2", ["0", "1", "2"], 2),
        ("country,2019,2020 / Peru,3.5,4 / Chad,1,2", ["country", "2019", "2020"], 2),
        ("kind,400,410 / ash,0.1,0.5 / oak,0.2,0.4", ["kind", "400", "410"], 2),
        ("land,2021,2020 / Peru,3.5,4 / Chad,1,2", ["land", "2021", "2020"], 2),
        ("land,2022,2021,2020 / Peru,900,2500,3100", ["land", "2022", "2021", "2020"], 1),
        ("land,2024-01-31 / Peru,3.5 / Chad,1", ["land", "2024-01-31"], 2),
        ("Height:,Likes: / 150,no / 160,yes", ["Height:", "Likes:"], 2),
        (
            "id,Tea?,Milk? / ,Answer,Answer" + " / 7,no,yes / 8,yes,no" * 5,
            ["id", "Tea? (Answer)", "Milk? (Answer)"],
            10,
        ),
        ('"x" "y" / "1" 5.1 "a" / "2" 4.9 "b"', ["column 1", "x", "y"], 2),
        ("a,a,,a (2) / 1,2,3,4 / 5,6,7,8", ["a", "a (3)", "column 3", "a (2)"], 2),
        ('"body\nmass",y / 1,a / 2,b', ["body mass", "y"], 2),
        ("len,mass,y / cm,(kg), / 1,2,a / 3,4,b", ["len (cm)", "mass (kg)", "y"], 2),
        (
            "first name,home town / Ann Lee,New York / Bo Li,San Jose",
            ["first name", "home town"],
            2,
        ),
    ],
)
def test_column_names(reading, text, names, rows):
    table = reading(text).table
    assert (list(table), len(table)) == (names, rows)


def test_header_and_separator_can_be_chosen(read):
    assert read("1,2 / 3,4", header=True) == {"1": [3], "2": [4]}
    assert read("a,b / c,d", header=False) == {"column 1": ["a", "c"], "column 2": ["b", "d"]}
    assert read("a;b,c / d;e,f", separator=",") == {"a;b": ["d;e"], "c": ["f"]}


def test_quoted_cells(read):
    text = 'a,b\n"x, ""y""",1\n"two\nlines",2\nsize 5",3'
    assert read(text)["a"] == ['x, "y"', "two\nlines", 'size 5"']


def test_quotes_escaped_with_a_backslash(read):
    assert read(r'a,b / "Ann \"Jo, Jr\" Lee",1')["a"] == ['Ann "Jo, Jr" Lee']
    assert read(r'a,b / "dir\",1')["a"] == ["dir\\"]


def test_a_backslash_that_ends_a_cell_drops_no_row(read):
    assert read(r'a,b / "x\"y",1 / "dir\",2 / "z",3')["a"] == ['x"y', "dir\\", "z"]


def test_single_quotes(read):
    text = r"a,b / 'x, y',1 / 'O'Brien',2 / 'it\'s 5" + "\"',3 / plain,4"
    assert read(text)["a"] == ["x, y", "O'Brien", "it's 5\"", "plain"]
    assert read("a,b / '90s,1 / '80s,2")["a"] == ["'90s", "'80s"]


@pytest.mark.parametrize(
    ("text", "first_row"),
    [
        ("Price, EUR;Size, m2 / 1,5;2,5 / 3,5;4,5", [1.5, 2.5]),
        ("1,5 2,5 / 3,5 4,5", [1.5, 2.5]),
        ("y\ttext, as sent / ham\tGo on, then / spam\tFree entry, now", ["ham", "Go on, then"]),
    ],
)
def test_a_comma_in_every_line_need_not_be_the_separator(reading, text, first_row):
    assert reading(text).table.iloc[0].tolist() == first_row


def test_a_record_that_starts_like_a_remark_stays(read):
    assert read("a,b / # 1,x / Note: late,y")["a"] == ["# 1", "Note: late"]


@pytest.mark.parametrize("slip", ["inf", "about 5"])
def test_a_slip_in_the_first_row_does_not_make_it_a_header(read, slip):
    with pytest.raises(ValueError, match=rf'"{slip}" \(line 1\)'):
        read(f"{slip},3.5,1.4,a / 4.9,3.0,1.3,a / 4.7,3.2,1.5,b")


def test_lines_that_excel_ends_early_are_completed(reading):
    result = reading("x,y,note / " + "1,a,hi / " * 80 + "2,b / " * 16)
    assert result.table["note"].isna().sum() == 16
    assert "16 short lines, starting at line 82" in " ".join(result.notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("x,y", "header but no rows"),
        ("x / 1 / 2", 'only one column, "x"'),
        ("x,y / 1, / 2,", "only one column"),
        ("x,y / 1,a /  / 2,b,c / 3,a", "Line 4.*3 cells.*2 columns"),
        ("x,y,z / 1,a,b / 2,b / 3,a,b", "Line 3.*2 cells.*3 columns"),
        ('x,y / 1,a / 2,"b / 3,a / 4,b', "Line 3 opens a quotation mark"),
        (b"%PDF-1.7\n1 0 obj", "PDF"),
        (b"<!DOCTYPE html><html>", "web page"),
        (b'[{"x": 1,\n"y": 2]', "Line 2 is not valid JSON"),
        (b'{"x": {"0": 1}, "y": {"0": 2}}', "no records"),
        (b"[[1, 2], [3, 4]]", "no records"),
        ('x,y / a,"b / c,"d" / e,f', "Line 2 opens a quotation mark"),
        (b"\x1f\x8b\x08\x00", "compressed"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", "damaged"),
        (b"PAR1\x15 cut short", "damaged"),
        (bytes(range(256)) * 3 + b"\x81", "not text"),
        ("name,y\nAnn,1".encode("utf-16-le"), "choose its encoding"),
        ("name,y\nAnn,1".encode("utf-32"), "choose its encoding"),
    ],
)
def test_refusals_name_the_cause(reading, text, message):
    with pytest.raises(ValueError, match=message):
        reading(text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encoding": "klingon"}, "no text encoding"),
        ({"encoding": "ascii"}, "Line 2 is not text in ascii"),
        ({"separator": "::"}, "one plain character"),
        ({"keep": "totals"}, "rows to keep must be among titles"),
        ({"decimal": "x"}, "point or a comma"),
        ({"types": {"x": "float"}}, "number, category or date"),
    ],
)
def test_wrong_options(reading, options, message):
    with pytest.raises(ValueError, match=message):
        reading("x,y / 1,é", **options)


def test_the_same_upload_read_twice_and_from_a_path(tmp_path):
    upload = io.BytesIO(b"x,y\n1,a\n2,b\n")
    (tmp_path / "table.xlsx").write_bytes(upload.getvalue())  # the name is not trusted
    first = read_table(upload)
    assert first.shape == (2, 2)
    pd.testing.assert_frame_equal(first, read_table(upload))
    pd.testing.assert_frame_equal(first, read_table(tmp_path / "table.xlsx"))
    with pytest.raises(ValueError, match="Cannot read"):
        read_table(tmp_path / "absent.csv")
