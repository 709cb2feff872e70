"""Random tables, saved in random styles and formats, read back as they were."""

import csv
import datetime
import io
import os
import random
import zipfile

import pandas as pd
import xlwt

from explorer.data.read import ChoiceNeeded, read_bytes

TRIALS = int(os.environ.get("DIALECT_TRIALS", 150))
WORDS = [
    *("red", "dark blue", "café", "Müller", "a,b", "x;y", 'size 5"', "R&D", "<=50K", "p|q"),
    *("two\nlines", '"so"', "O'Brien", "tab\there", "Total", "Average", "Note: late", "# 1"),
]
NAMES = ["age", "body mass", "città", "price, net", "kind", "Größe", "when", "Why:", "a;b", "#"]
DATE_LAYOUTS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"]


def random_column(rng, kind, rows, mark, gap):
    """The values of a column, and its cells as written."""
    if kind == "text":
        values = rng.choices(rng.sample(WORDS, 3), k=rows)
        values[-1] = rng.choice([values[-1], "Total", "Average"])
        cells = list(values)
    elif kind == "rating":
        values = rng.choices(range(1, 6), k=rows)
        cells = list(map(str, values))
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
            values[row], cells[row] = None, rng.choice(["?", gap if kind != "text" else "?"])
    return values, cells


def random_file(rng, xlsx):
    """The file, and the table that it holds."""
    form = rng.choice(["text"] * 6 + ["zip", "xlsx", "json", "parquet"])
    separator, mark, rows = rng.choice(",;\t| "), rng.choice(".,"), rng.choice([4, 12, 40, 150])
    gap = rng.choice(["NA", "#N/A", "null", "-"] + [""] * 4 * (separator != " "))
    kinds = rng.choices(["decimal", "whole", "rating", "text", "text", "date"], k=rng.randint(2, 6))
    values, cells = zip(*(random_column(rng, k, rows, mark, gap) for k in kinds), strict=True)
    names = rng.sample(NAMES, len(kinds))
    if rng.random() < 0.2 and len(kinds) > 2 and kinds[0] != "text":
        names[1:] = [str(2024 - number) for number in range(1, len(kinds))]
    # A line or a sheet's row with nothing in it is no record.
    written = {"xlsx": values, "json": [[1] * rows], "parquet": [[1] * rows]}.get(form, cells)
    kept = [row for row in range(rows) if any(each[row] not in ("", None) for each in written)]
    values, cells = ([[column[row] for row in kept] for column in each] for each in (values, cells))

    frame = pd.DataFrame(dict(zip(names, values, strict=True)))
    if form == "json":
        data = frame.to_json(orient="records", date_format="iso").encode()
    elif form == "parquet":
        data = frame.to_parquet()
    elif form == "xlsx":
        data = xlsx(data=[["Survey"]] * rng.randrange(2) + [names, *zip(*values, strict=True)])
    else:
        # Nothing can show that a first row of words is a record.
        has_header = rng.random() < 0.8 or {*kinds} == {"text"}
        data = random_text(rng, [names] * has_header, cells, separator)
        names = names if has_header else [f"column {at + 1}" for at in range(len(kinds))]
    if form == "zip":
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            archive.writestr("table.csv", data)
        data = file.getvalue()
    return data, dict(zip(names, values, strict=True))


def random_text(rng, header, columns, separator):
    lines = header + [list(row) for row in zip(*columns, strict=True)]
    if rng.random() < 0.3 and header:
        lines[:0] = [["Survey"] + [""] * rng.choice([0, len(columns) - 1]) * (separator != " "), []]
    if rng.random() < 0.2 and separator != " ":
        lines = [[*line, ""] for line in lines]
    file, line_end = io.StringIO(), rng.choice(["\n", "\r\n", "\r"])
    if rng.random() < 0.1 and separator in ",;":
        file.write(f"sep={separator}{line_end}")
    quoting = csv.QUOTE_ALL if separator == " " else rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    for line in lines:  # the writer quotes only the line ends that it is told of
        csv.writer(row := io.StringIO(), delimiter=separator, quoting=quoting).writerow(line)
        file.write(row.getvalue().removesuffix("\r\n") + line_end)
    return file.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def readings(read, data, **options):
    """The table, or what each answer to the reader's questions gives."""
    try:
        return [read(data, **options)]
    except ChoiceNeeded as question:
        answers = question.answers.values()
        return [table for answer in answers for table in readings(read, data, **vars(answer))]
    except ValueError as refusal:
        return [refusal]


def test_a_random_table_reads_back_as_itself(read, xlsx):
    asked = 0
    for seed in range(TRIALS):
        data, expected = random_file(random.Random(seed), xlsx)
        tables = readings(read, data)
        assert expected in tables, (seed, data[:300])
        asked += len(tables) > 1
    assert asked < TRIALS / 10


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
        data = bytearray(rng.choice([*originals, random_file(rng, xlsx)[0][:200]]))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data))
            data[at : at + rng.randrange(2)] = [rng.choice(b'\x00\xff\n",; %{1a')]
        try:
            assert read_bytes(bytes(data)).table.columns.is_unique
            outcomes.add("table")
        except ValueError:
            outcomes.add("message")
    assert outcomes == {"table", "message"}
