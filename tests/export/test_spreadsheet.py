import io

import openpyxl
import pandas as pd
import pytest

from explorer.export import spreadsheet


def excel_columns(table):
    sheet = openpyxl.load_workbook(io.BytesIO(spreadsheet.to_excel(table))).active
    return {column[0]: list(column[1:]) for column in sheet.iter_cols(values_only=True)}


def test_formulas_stay_text_in_spreadsheets():
    cells = ["=1+1", "@SUM(A1)", "{=A1}", "http://example.org"]
    table = pd.DataFrame({"=name": cells, "kind": pd.Categorical(cells), "n": [-1, 2, None, 4]})
    sheet = openpyxl.load_workbook(io.BytesIO(spreadsheet.to_excel(table))).active
    for column in ("A", "B"):
        assert [(c.value, c.data_type, c.hyperlink) for c in sheet[column][1:]] == [
            (cell, "s", None) for cell in cells
        ]
    lines = spreadsheet.to_csv(table).decode("utf-8-sig").splitlines()
    assert lines[:3] == ["'=name,kind,n", "'=1+1,'=1+1,-1.0", "'@SUM(A1),'@SUM(A1),2.0"]


@pytest.mark.parametrize(
    ("cell", "is_guarded"),
    [(cell, False) for cell in ("+", "-", "++", "+/-", "+5", "-2.5%", "A+")]
    + [(cell, True) for cell in ("+1+1", "-A1", "+SUM(1)", "=", "-ve", "+\n=1")],
)
def test_only_what_could_run_gets_an_apostrophe(cell, is_guarded):
    saved = spreadsheet.to_csv(pd.DataFrame({"class": [cell]}))
    assert pd.read_csv(io.BytesIO(saved), dtype=str)["class"][0] == "'" * is_guarded + cell


def test_a_csv_file_is_the_same_in_pieces(monkeypatch):
    table = pd.DataFrame(
        {
            "é": ['say "a"', None, "b\nc"],
            "kind": pd.Categorical([None, "=1", "'=1"]),
            "count": pd.Series([1, None, 2**60 + 1], dtype=object),
        }
    )
    text = f'é,kind,count\n"say ""a""",,1\n,\'=1,\n"b\nc",\'=1,{2**60 + 1}\n'
    for piece in (1, 100, 2**20):
        monkeypatch.setattr(spreadsheet, "CSV_PIECE", piece)
        assert spreadsheet.to_csv(table).replace(b"\r", b"") == text.encode("utf-8-sig")


def test_a_column_is_all_numbers_or_all_text():
    table = pd.DataFrame(
        {"rooms": ["1", "2", "3+"], "zip": ["00184", "20121", ""], "size": ["1.5", "", "-7"]}
    )
    assert excel_columns(table) == {
        "rooms": ["1", "2", "3+"],
        "zip": ["00184", "20121", None],
        "size": [1.5, None, -7],
    }
