"""Every record is kept, nothing else is, and what was left out is named."""

import random

import pytest

from explorer.data.read import ChoiceNeeded

AREAS, RENTS = [31, 75, 48, 102, 66, 54, 89], [410.5, 980, 615.25, 1300, 702.1, 688, 1115.4]
FLATS = "flat,area,rent / " + " / ".join(
    f"F{at},{area},{rent}" for at, (area, rent) in enumerate(zip(AREAS, RENTS, strict=True))
)


def answers(read, text):
    with pytest.raises(ChoiceNeeded) as raised:
        read(text)
    return {label: read(text, **vars(options)) for label, options in raised.value.answers.items()}


@pytest.mark.parametrize(
    "ending",
    [
        "Yhteensä,465,5811.25",
        ",,5811.25",
        "all,-,5811",
        "all,66.4,830.18",
        "all,66.4,5811.25",
        "sum,465,5811.25 / mean,66.43,830.2",
        "mean,66.43,830.2 / ,, / sum,465,5811.25 /  / Lähde: a survey,,",
    ],
)
def test_closing_sums_and_means_go_whatever_they_are_called(read, reading, ending):
    assert read(f"{FLATS} / {ending}")["rent"] == RENTS
    assert "summaries" in reading(f"{FLATS} / {ending}").left_out
    assert len(read(f"{FLATS} / {ending}", keep="summaries")["rent"]) > len(RENTS)


@pytest.mark.parametrize(
    "ending",
    [
        "Average,66.9,830.18",
        "F3,66.4,830.18",  # the label of another record
    ],
)
def test_a_last_record_stays(read, ending):
    assert len(read(f"{FLATS} / {ending}")["rent"]) == len(RENTS) + 1


def test_a_sum_of_digits_that_the_file_does_not_show(read):
    rng = random.Random(0)
    exact = [rng.uniform(1, 99) for _ in range(300)]
    assert abs(sum(round(x, 2) for x in exact) - sum(exact)) > 0.01
    text = "y,x / " + "".join(f"a,{x:.2f} / " for x in exact) + f",{sum(exact):.2f}"
    assert len(read(text)["x"]) == 300


@pytest.mark.parametrize(
    "rows",
    [
        ["1,10", "2,20", "3,30"],
        ["1000,2000", "3000,6000", "2000,4000"],
        ["150,-1", "150,1", "200,-1", "200,1", "175,0"],  # an experiment's centre point
        ["1,5", "5,1", "2,4", "4,2"] * 50 + ["3,3"],
        ["0,2024"] * 2000,
    ],
)
def test_a_record_that_equals_a_sum_or_mean_by_chance_stays(read, rows):
    text = "name,p,q / " + " / ".join(f"n{at},{row}" for at, row in enumerate(rows))
    assert len(read(text)["p"]) == len(rows)


def test_a_possible_total_of_a_tiny_table_is_asked_about(read):
    tables = answers(read, "brand,n / Shell,3 / Esso,4 / Aral,9 / Total,16")
    assert {label: table["n"] for label, table in tables.items()} == {
        "A summary: leave it out": [3, 4, 9],
        "A record: keep it": [3, 4, 9, 16],
    }


@pytest.mark.parametrize(
    ("rows", "records"),
    [
        ("A,10,10.5 / B,20,7.5 / C,5,12 / D,8,9 / Total,43,9.00", "ABCD"),
        ("A,10,1 / B,20,2 / C,5,7 / D,8,1 / Total,43,11 / Count,4,4", "ABCD"),
        ("Total,43,11 / A,10,1 / B,20,2 / C,5,7 / D,8,1", "ABCD"),
        ("A,120,1 / B,345,2 / East,465,3 / C,210,4 / West,210,4 / All,675,7", "ABC"),
        ("A,120,1 / B,345,2 / East,465,3 / C,210,4 / D,33,1 / West,243,5", "ABCD"),
    ],
)
def test_other_rows_that_add_up_records_are_asked_about(read, rows, records):
    tables = answers(read, f"shop,units,price / {rows}")
    assert "".join(tables["A summary: leave it out"]["shop"]) == records
    assert len(tables["A record: keep it"]["shop"]) == rows.count("/") + 1


def test_a_total_of_durations_goes(read):
    text = "who,hours,pay / A,7:30,150 / B,8:00,160 / C,6:15,125 / D,9:00,181 / Total,30:45,616"
    assert read(text)["hours"] == [7.5, 8, 6.25, 9]


def test_a_first_record_with_no_first_cell_stays(read):
    rows = (f"n{at},{['Rome', 'Oslo'][at % 2]},{['cook', 'vet'][at % 2]}" for at in range(12))
    assert read(f"name,city,job / ,Paris,baker / {' / '.join(rows)}")["job"][0] == "baker"


@pytest.mark.parametrize(
    ("kind", "text", "named"),
    [
        ("second_header", "x,y / (cm),(kg) / 1,2 / 5,7 / 2,4", '"(cm), (kg)"'),
        ("remarks", "x,y / a,1 / Bron: CBS, / b,2", '"Bron: CBS"'),
        ("remarks", "x,y,z / a,1,2 / # checked / b,2,3", '"# checked"'),
        ("remarks", "x,y / 1,a / 2,b / Counted by hand", '"Counted by hand"'),
        ("repeated_headers", "x,y / 1,a / x,y / 2,b / 3,b", "1 repeated header"),
        ("empty_rows", "x,y / 1,a / , / 2,b / , / ,", "1 empty row"),
    ],
)
def test_what_is_left_out_is_named_and_can_be_kept(reading, kind, text, named):
    usual = reading(text)
    assert list(usual.left_out) == [kind] and named in usual.left_out[kind]
    as_text = dict.fromkeys(["x", "y"], "category")
    kept = reading(text, keep=[kind], types=as_text)
    assert (len(kept.table), kept.left_out) == (len(usual.table) + 1, {})


def test_a_kept_title_is_the_header(reading):
    assert '"Pets"' in reading("Pets / cat,1 / cat,2").left_out["titles"]
    assert list(reading("Pets / cat,1 / cat,2", keep="titles").table) == ["Pets", "column 2"]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("land,n / Peru,1 / Saint Kitts and Nevis,", "Saint Kitts and Nevis"),
        ("film,n / Rocky: Two,1 / Alien: Three,", "Alien: Three"),
    ],
)
def test_a_record_with_only_its_first_cell_stays(reading, text, last):
    assert reading(text).table.iloc[-1, 0] == last


def test_short_lines_that_hold_words_are_no_remarks(read):
    assert len(read("n,name,note / " + "1,Ann Lee,hi / " * 20 + "2,Bo Li / " * 16)["n"]) == 36


def test_a_short_line_can_be_skipped_or_completed(read):
    tables = answers(read, "x,y,z / 1,a,b / 2,b / 7,a,c")
    assert {label: table["z"] for label, table in tables.items()} == {
        "Skip that line": ["b", "c"],
        "Read the last cells as missing": ["b", None, "c"],
    }


def test_skipping_bad_lines_keeps_the_others_and_their_numbers(reading):
    text = "x,y,z / 1,a,b,c / " + "1,a,b / " * 20 + "2,b / " * 16
    assert len(reading(text, skip="bad_lines").table) == 36
    assert '"1,a,b,c"' in reading(text, skip="bad_lines").left_out["bad_lines"]
    with pytest.raises(ChoiceNeeded, match=r'"two" \(line 39\)'):
        reading(text + "two,a,b", skip="bad_lines")


def test_many_bad_lines_are_not_offered_for_skipping(read):
    assert answers(read, "x,y / " + "1,a / 2,b / 3,b,c / " * 9) == {}


@pytest.mark.parametrize(
    "text",
    [
        "land,2019,2020 / Peru,1800,2500 / Chad,950,1200",
        "name,1,2,3 / Ann,2,2,1 / Bo,3,1,1",
        "Ann,red / Bo,red / Cy,blue",
    ],
)
def test_a_first_row_that_could_be_either_is_asked_about(read, text):
    tables = answers(read, text)
    assert next(iter(tables["It names the columns"])) == text.split(",")[0]
    assert tables["It is data"]["column 1"][0] == text.split(",")[0]


def test_words_under_the_header(read):
    numbers = {"age": "number", "pay": "number"}
    record = read("age,pay,buys / refused,unknown,yes / 2,3,no / 4,5,yes", types=numbers)
    assert record["buys"] == ["yes", "no", "yes"]
    with pytest.raises(ChoiceNeeded, match="units or data"):
        read("age,pay / years,euros / 2,3 / 4,5")
    assert read("age,pay / years,euros / 2,3", header=2) == {"age (years)": [2], "pay (euros)": [3]}
