"""Random tables, written in random dialects, read back as they were."""

import csv
import datetime
import io
import os
import random

import pandas as pd
import pytest
import xlwt

from explorer.data.read import read_bytes

TRIALS = int(os.environ.get("DIALECT_TRIALS", 150))
WORDS = ["red", "dark blue", "café", "Müller", "a,b", "x;y", 'size 5"', "R&D", "<=50K", "p|q"]
NAMES = ["age", "body mass", "città", "price, net", "kind", "Größe", "when"]
DATE_LAYOUTS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"]


def random_column(rng, kind, rows, mark, gap):
    """The values of a column, and its cells as written."""
    if kind == "text":
        values = rng.choices(rng.sample(WORDS, 3), k=rows)
        cells = list(values)
    elif kind == "date":
        first = pd.Timestamp("2021-03-25")  # a day past the 12th settles the order
        values = [first + datetime.timedelta(row * rng.randrange(99)) for row in range(rows)]
        layout = rng.choice(DATE_LAYOUTS)
        cells = [value.strftime(layout) for value in values]
    else:
        digits = rng.choice([1, 2, 4]) if kind == "decimal" else 0
        values = [round(rng.uniform(-1, 1) * 10 ** rng.randrange(7), digits) for _ in range(rows)]
        grouping = rng.choice(["", ","]) if digits else ""
        dress = rng.choice(["{}", "{}", "{} €", "${}", "{}%"])
        marks = str.maketrans(".,", ",.") if mark == "," else {}
        cells = [dress.format(f"{v:{grouping}.{digits}f}".translate(marks)) for v in values]
    for row in range(2, rows):
        if rng.random() < 0.1:
            values[row], cells[row] = None, rng.choice(["?", gap]) if kind != "text" else "?"
    return values, cells


def random_file(rng):
    separator, line_end = rng.choice(",;\t| "), rng.choice(["\n", "\r\n", "\r"])
    mark, rows = rng.choice(".,"), rng.choice([4, 12, 40, 150])
    gap = rng.choice(["NA", "#N/A", "null", "-"] + [""] * (separator != " "))
    kinds = ["decimal", *rng.choices(["decimal", "whole", "text", "date"], k=rng.randint(1, 5))]
    rng.shuffle(kinds)
    values, cells = zip(*(random_column(rng, k, rows, mark, gap) for k in kinds), strict=True)

    has_header = rng.random() < 0.8
    names = rng.sample(NAMES, len(kinds))
    lines = [names] * has_header + [list(row) for row in zip(*cells, strict=True)]
    if rng.random() < 0.3 and has_header:
        lines[:0] = [["Survey"] + [""] * rng.choice([0, len(kinds) - 1]) * (separator != " "), []]
    if rng.random() < 0.2 and separator != " ":
        lines = [[*line, ""] for line in lines]
    file = io.StringIO()
    if rng.random() < 0.1 and separator in ",;":
        file.write(f"sep={separator}{line_end}")
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(file, delimiter=separator, lineterminator=line_end, quoting=quoting).writerows(lines)
    data = file.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))

    if not has_header:
        names = [f"column {number + 1}" for number in range(len(kinds))]
    kept = [row for row in range(rows) if any(column[row] for column in cells)]
    return data, {n: [column[row] for row in kept] for n, column in zip(names, values, strict=True)}


@pytest.mark.parametrize("seed", range(TRIALS))
def test_a_random_table_survives_a_random_dialect(read, seed):
    data, expected = random_file(random.Random(seed))
    assert read(data) == expected, data[:300]


def test_a_damaged_file_gives_a_table_or_a_value_error(xlsx):
    rng = random.Random(0)
    table = pd.DataFrame({"x": [1.5, 2.5, None], "y": ["a", "b", "a"]})
    arff = b"@relation r\n@attribute x real\n@attribute y {a,b}\n@data\n1,a\n2,b\n"
    originals = [table.to_parquet(), xlsx(data=[["x", "y"], [1, "a"]]), arff]
    originals.append(table.to_json(orient="records").encode())
    table.to_csv(archive := io.BytesIO(), compression={"method": "zip", "archive_name": "a.csv"})
    book = xlwt.Workbook()
    book.add_sheet("data").write(1, 1, "a")
    book.save(xls := io.BytesIO())
    originals += [archive.getvalue(), xls.getvalue()]
    outcomes = set()
    for _ in range(TRIALS):
        data = bytearray(rng.choice([*originals, random_file(rng)[0][:200]]))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data))
            data[at : at + rng.randrange(2)] = [rng.choice(b'\x00\xff\n",; %{1a')]
        try:
            assert read_bytes(bytes(data)).table.columns.is_unique
            outcomes.add("table")
        except ValueError:
            outcomes.add("message")
    assert outcomes == {"table", "message"}
