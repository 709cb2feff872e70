import io
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlwt

from explorer.app_folder import APP_FOLDER
from explorer.data import limits
from explorer.data.limits import MEGABYTE, Limits, limits_for, memory_budget


@pytest.mark.parametrize(
    ("setting", "container", "megabytes"),
    [("", "max", 3000), ("", 2**63, 3000), ("", 700 * MEGABYTE, 700), ("900", 700 * MEGABYTE, 900)],
)
@pytest.mark.parametrize(
    ("groups", "file"),
    [
        ("0::/", "memory.max"),
        ("0::/user.slice/app.scope", "user.slice/app.scope/memory.max"),
        ("0::/user.slice/app.scope", "user.slice/memory.max"),
        ("5:cpu:/other\n4:memory:/slurm/job", "memory/slurm/job/memory.limit_in_bytes"),
        ("4:memory:/docker/unseen", "memory/memory.limit_in_bytes"),
    ],
)
def test_the_budget(monkeypatch, tmp_path, setting, container, megabytes, groups, file):
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text(f"{container}\n")
    (tmp_path / "own").write_text(f"{groups}\n")
    monkeypatch.setattr(limits, "_GROUPS", tmp_path)
    monkeypatch.setattr(limits, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=3000 * MEGABYTE))
    monkeypatch.setenv("TREE_EXPLORER_MEMORY_MB", setting)
    assert memory_budget() == megabytes * MEGABYTE


@pytest.mark.parametrize("setting", ["1GB", "-5", "0", "100"])
def test_a_bad_budget_is_named(monkeypatch, reading, setting):
    monkeypatch.setenv("TREE_EXPLORER_MEMORY_MB", setting)
    with pytest.raises(ValueError, match=f'TREE_EXPLORER_MEMORY_MB.*"{setting}"'):
        reading("x,y / 1,a")


def test_limits_follow_the_budget():
    assert limits_for(7_600 * MEGABYTE) == Limits()
    for budget in range(500, 9_000, 95):
        assert 380 + limits_for(budget * MEGABYTE).reading_megabytes < 0.9 * budget


def test_a_small_host_takes_three_megabytes_of_digits(monkeypatch, reading):
    monkeypatch.setattr(limits, "LIMITS", limits_for(690 * MEGABYTE))
    assert reading(b"x,y\n" + b"1,2\n" * 786_000).table.shape == (786_000, 2)


def sparse_xls(sheets):
    book = xlwt.Workbook()
    for number in range(sheets):
        sheet = book.add_sheet(str(number))
        for row, column in [(0, 0), (0, 1), (1, 0), (12_000, 255)]:
            sheet.write(row, column, 1)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_workbook_that_would_not_fit_is_refused(reading, lower_limits):
    lower_limits(reading_megabytes=160)
    with pytest.raises(ValueError, match="limit of 160 MB of memory"):
        reading(sparse_xls(1))


@pytest.mark.parametrize("kind", ["commas", "spaces", "xlsx", "ods", "parquet"])
@pytest.mark.parametrize(("unit", "exact"), [("rows", 12), ("columns", 3), ("cells", 36)])
def test_a_table_at_a_limit_reads_and_one_past_it_does_not(
    reading, lower_limits, kind, unit, exact
):
    table, file = pd.DataFrame(np.arange(36).reshape(12, 3), columns=list("abc")), io.BytesIO()
    if kind in ("commas", "spaces"):
        table.to_csv(file, index=False, sep="," if kind == "commas" else " ")
    elif kind == "parquet":
        table.to_parquet(file)
    else:
        table.to_excel(file, index=False, engine="odf" if kind == "ods" else "openpyxl")
    lower_limits(**{unit: exact})
    assert reading(file.getvalue()).table.shape == (12, 3)
    lower_limits(**{unit: exact - 1})
    with pytest.raises(ValueError, match=f"limit of {exact - 1} {unit}"):
        reading(file.getvalue())


def test_file_size(reading, lower_limits):
    lower_limits(megabytes=1)
    with pytest.raises(ValueError, match="limit of 1 MB"):
        reading(b"1,2\n" * 300_000)


@pytest.mark.parametrize(
    "text", ["\n" * 13, ",,\n" * 13, "@relation r / @attribute x real / @data" + " / {0 1}" * 13]
)
def test_empty_lines_and_arff_rows_count_towards_the_limit(reading, lower_limits, text):
    lower_limits(rows=12)
    with pytest.raises(ValueError, match="limit of 12 rows"):
        reading(text)


def test_unpacked_size(reading, lower_limits, xlsx):
    data = xlsx(data=[["x", "y"]] + [[f"{row}" + "a" * 30_000, 1] for row in range(100)])
    lower_limits(unpacked_megabytes=2)
    with pytest.raises(ValueError, match="unpacks to more than the limit of 2 MB"):
        reading(data)


def far_corner(corner="ALL1048576"):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[corner] = 1
    book.save(file := io.BytesIO())
    return file.getvalue()


def rewritten(data, changes):
    source = zipfile.ZipFile(io.BytesIO(data))
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in {*source.namelist(), *changes}:
            content = source.read(name) if name in source.namelist() else b""
            archive.writestr(name, changes.get(name, bytes)(content))
    return file.getvalue()


def repeated_ods_rows():
    pd.DataFrame({"x": [1], "y": [2]}).to_excel(file := io.BytesIO(), engine="odf", index=False)
    row, repeated = b"<table:table-row", b'<table:table-row table:number-rows-repeated="90000000"'
    return rewritten(file.getvalue(), {"content.xml": lambda xml: xml.replace(row, repeated)})


def repeated_xlsx_text():
    cell = '<row r="{0}"><c r="A{0}" t="s"><v>0</v></c><c r="B{0}" t="s"><v>0</v></c></row>'
    rows = "".join(map(cell.format, range(1, 60_000)))
    space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    sheet = f"<worksheet {space}><sheetData>{rows}</sheetData></worksheet>"
    strings = f"<sst {space}><si><t>{'a' * 32_000}</t></si></sst>"
    changes = {
        "xl/worksheets/sheet1.xml": lambda _: sheet,
        "xl/sharedStrings.xml": lambda _: strings,
    }
    return rewritten(far_corner(), changes)


def repeated_xls_text():
    book = xlwt.Workbook()
    sheet, text = book.add_sheet("data"), "a" * 32_000
    for cell in range(15_000):
        sheet.write(*divmod(cell, 100), text)
    book.save(file := io.BytesIO())
    return file.getvalue()


def xlsx_cells_with_no_place():
    cell = "<c><v>1</v></c>"
    rows = f"<row>{cell * 1000}</row>" + f"<row>{cell}</row>" * 60_000
    sheet = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    return rewritten(far_corner(), {"xl/worksheets/sheet1.xml": lambda _: sheet})


def parquet_of(column, **options):
    table = pa.table({"x": column, "y": column})
    pq.write_table(table, file := io.BytesIO(), store_schema=False, **options)
    return file.getvalue()


READ_UNDER_A_CAP = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
from explorer.data import limits
from explorer.data.read import read_table
limits.LIMITS = limits.Limits()
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))  # an upload is never written to disk
for path in sys.argv[1:]:
    try:
        print(read_table(path).shape)
    except ValueError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with Linux's RLIMIT_DATA")
def test_small_files_that_expand_hugely_stay_under_a_cap_on_memory_and_time(tmp_path, xlsx):
    long_text = pa.DictionaryArray.from_arrays(np.zeros(100_000, "int32"), ["a" * 100_000])
    delta = {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}
    repeats = pa.chunked_array([pa.repeat("a" * 50_000, 100)] * 200)
    cases = {
        b"x,y\n1,a": "(1, 2)",
        xlsx(data=[["x", "y"], [1, "a"]]): "(1, 2)",
        xlsx_cells_with_no_place(): "limit of 50,000,000 cells",
        parquet_of(repeats, **delta): "unpacks to more than the limit of 400 MB",
        far_corner(): "limit of 50,000,000 cells",
        sparse_xls(40): "nearly empty",
        far_corner("Z1000000"): "nearly empty",
        repeated_xls_text(): "unpacks to more than the limit of 400 MB",
        repeated_ods_rows(): "limit of 2,000,000 rows",
        repeated_xlsx_text(): "unpacks to more than the limit of 400 MB",
        parquet_of(np.zeros(2_000_001, "int8")): "limit of 2,000,000 rows",
        parquet_of(long_text): "(100000, 2)",  # 20 GB if each row had its own copy
    }
    paths = [tmp_path / str(number) for number in range(len(cases))]
    for path, data in zip(paths, cases, strict=True):
        assert len(data) < 2**20
        path.write_bytes(data)
    command = [sys.executable, "-c", READ_UNDER_A_CAP, *paths]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60, cwd=APP_FOLDER)
    assert result.returncode == 0, result.stderr
    for line, expected in zip(result.stdout.splitlines(), cases.values(), strict=True):
        assert expected in line
