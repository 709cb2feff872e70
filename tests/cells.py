"""Columns as people write them, and what each means. They test the reader and every export."""

import csv
import io
from typing import NamedTuple

from pandas import Timestamp


class Case(NamedTuple):
    cells: list[str]
    values: list | None = None  # None for a gap. By default, the cells themselves
    options: dict = {}  # noqa: RUF012 - never changed
    not_in_sql: tuple[str, ...] = ()  # the cells for which a query may give NULL
    misloaded: bool = False  # a loader that guesses types loses something, so code may refuse

    @property
    def meant(self):
        return self.cells if self.values is None else self.values


def saved(*rows):
    csv.writer(text := io.StringIO(), delimiter=";", lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


CATEGORY, NUMBER = {"types": {"x": "category"}}, {"types": {"x": "number"}}
MARKER = {"missing_words": ["-999"]}
TWO_DAYS = [Timestamp("2024-01-31"), Timestamp("2024-02-03")]


def days(*cells, **more):
    return Case([*cells, "NA"], [*TWO_DAYS, None], **more)


def moments(pairs, **more):
    return Case(list(pairs), [*map(Timestamp, pairs.values())], **more)


NUMBERS = {
    "whole": Case(["9", "10", "100"], [9, 10, 100]),
    "decimal comma": Case(["0,15", "2,5", "-1"], [0.15, 2.5, -1]),
    "fractions": Case(["0.15", "0.5", "1"], [0.15, 0.5, 1]),
    "thousands points": Case(["2.644", "1.203.500", "87"], [2644, 1203500, 87]),
    "only thousands points": Case(
        ["20.000", "122.665", "960"], [20000, 122665, 960], {"decimal": ","}, misloaded=True
    ),
    "thousands commas": Case(["1,037.5", "12", "-2,000,000"], [1037.5, 12, -2e6]),
    "lakhs": Case(["1,23,456", "12.5"], [123456, 12.5], not_in_sql=("1,23,456",)),
    "both marks": Case(["1.234,5", "0,125"], [1234.5, 0.125]),
    "spaced": Case(["1\u202f234,5", "12 000", "1'000", "3\xa0000"], [1234.5, 12000, 1000, 3000]),
    "dollars": Case(
        ["$1,200.50", "-$3", "($4.25)", " $-   ", ""],
        [1200.5, -3, -4.25, 0, None],
        not_in_sql=(" $-   ",),
    ),
    "euros": Case(["1.900 €", "960,50 €", "12€", "n.a."], [1900, 960.5, 12, None]),
    "whole euros": Case(["1.033 €", "960 €", "1.527 €"], [1033, 960, 1527]),
    "kroner after": Case(["27.323,71 kr.", "-5,00 kr."], [27323.71, -5]),
    "kroner before": Case(["kr 27\xa0323,71", "kr -5,00"], [27323.71, -5]),
    "no cents": Case(["1.200,-", "35,50"], [1200, 35.5], not_in_sql=("1.200,-",)),
    "percent": Case(["12%", "7.5 %", "90%"], [12, 7.5, 90]),
    "a unit": Case(["3 kg", "4.5kg", "5 kg"], [3, 4.5, 5]),
    "areas": Case(["73,5 m²", "120m²"], [73.5, 120]),
    "gigabytes": Case(["4GB", "16GB", "8 GB"], [4, 16, 8]),
    "signs": Case(
        ["−2", "3-", "+4", "１２", "1e3", ".5", "3504."],
        [-2, -3, 4, 12, 1000, 0.5, 3504],
        not_in_sql=("3-", "１２"),
    ),
    "leading zeros": Case(["007.5", "08", "0"], [7.5, 8, 0]),
    "gaps": Case(["1", "2", "NA", "n/a", "-", "?", " ", "null", "NAN"], [1, 2] + [None] * 7),
    "Excel's errors": Case(
        ["1", "2", "#DIV/0!", "#NV", "#WERT!", "#¿NOMBRE?", "#Н/Д", "#DZIEL/0!"],
        [1, 2] + [None] * 6,
    ),
    "a marker": Case(
        ["5", "-999", "7.5", "-999.0", "", "-3"], [5, None, 7.5, None, None, -3], MARKER
    ),
    "a marker among fractions": Case(["0.5", "-999", "0.25"], [0.5, None, 0.25], MARKER),
    "strays": Case(["5", "6", "17", "unknown"], [5, 6, 17, None], NUMBER),
    "times of day": Case(["9:30", "13:45", "0:00", ""], [9.5, 13.75, 0, None]),
    "durations": Case(["26:30:00", "0:00:36", "-1:15:00"], [26.5, 0.01, -1.25]),
    "days": Case(["1 day, 2:30:00", "0 days 00:45:00", "3:00:00"], [26.5, 0.75, 3]),
    "reais": Case(["-R$ 5,00", "R$ 1.200,00"], [-5, 1200]),
    "halves of the day": Case(["12:30 AM", "1:15 pm", "12:00 PM", "9:00 AM"], [0.5, 13.25, 12, 9]),
}
DATES = {
    "ISO": days("2024-01-31", "2024-02-03"),
    "year first": days("2024/1/31", "2024/2/3"),
    "day first": days("31/01/2024", "03/02/2024"),
    "month first": days("1/31/24", "2/3/24"),
    "points": days("31.01.2024", "03.02.2024"),
    "points and spaces": days("31. 1. 2024", "3. 2. 2024"),
    "month names": days("31 Jan 2024", "3 February 2024"),
    "joined month names": days("31-Jan-24", "03FEB2024"),
    "month names first": days("Jan 31, 2024", "Feb. 3, 2024"),
    "weekdays": days("Wednesday, January 31, 2024", "Sat, 03 Feb 2024"),
    "ordinals": days("31st January 2024", "February 3rd, 2024"),
    "midnight": days("1/31/2024 12:00 AM", "2/3/2024 0:00"),
    "zones": days(
        "2024-01-31T00:00:00Z",
        "2024-02-03T05:30:00+05:30",
        not_in_sql=("2024-02-03T05:30:00+05:30",),
    ),
    "seconds": moments({t: t for t in ("2024-01-31 09:00:00", "2024-01-31 09:00:01.5")}),
    "afternoons": moments(
        {"31/1/2024 1:05:30 pm": "2024-01-31 13:05:30", "31/1/2024 9:00:00 am": "2024-01-31 09:00"}
    ),
    "months": moments({"Jan-24": "2024-01-01", "Aug-99": "1999-08-01"}),
    "births": moments(
        {"03/15/55": "1955-03-15", "03/15/68": "1968-03-15", "03/15/94": "1994-03-15"},
        misloaded=True,
    ),
    "years ahead": moments({"15/03/26": "2026-03-15", "15/03/40": "2040-03-15"}, misloaded=True),
    "new year's days": moments({"01/01/2019": "2019-01-01", "01/01/2020": "2020-01-01"}),
}
CATEGORIES = {
    "booleans": Case(["TRUE", "false", "", "true"], ["True", "False", None, "True"]),
    "German booleans": Case(["WAHR", "FALSCH"]),
    "yes and no": Case(["Yes", "No", "", "no", "No"], ["Yes", "No", None, "No", "No"]),
    "t and f": Case(["t", "f"]),
    "y and n": Case(["Y", "N"]),
    "numbers": Case(
        ["3", "4.0", "", "1.50", "4"], ["3", "4", None, "1.50", "4"], CATEGORY, misloaded=True
    ),
    "whole numbers": Case(["3", "4", "5", "8"], None, CATEGORY),
    "codes": Case(["00184", "20121", "", "00042"], ["00184", "20121", None, "00042"]),
    "codes that differ in zeros": Case(["007", "7", "8"], misloaded=True),
    "long codes": Case(["9007199254740993", "9007199254740992", "0007199254740992"]),
    "long codes and gaps": Case(
        ["9007199254740993", "9007199254740992", ""],
        ["9007199254740993", "9007199254740992", None],
        misloaded=True,
    ),
    "dates": Case(["31/01/2024", "01/02/2024"], None, CATEGORY, misloaded=True),
    "letter case": Case(["Yes", "yes", "Yes", "No", "Maybe"], ["Yes"] * 3 + ["No", "Maybe"]),
    "codes that differ in case": Case(["a", "A", "Aa", "AA", "unknown"]),
    "accents": Case(["côte", "cote", "coté", "Ærø"]),
    "accents and case": Case(["Été", "ÉTÉ", "Hiver", "Été"], ["Été", "Été", "Hiver", "Été"]),
    "full stops": Case(
        ["Acme Inc.", "Acme Inc", "Acme Inc.", "Other"], ["Acme Inc."] * 3 + ["Other"]
    ),
    "padding": Case([" red", "red ", " blue", " ?"], ["red", "red", "blue", None]),
    "no-break spaces": Case(
        ["São Paulo", "São\xa0Paulo", "Rio"],
        ["São Paulo", "São Paulo", "Rio"],
        not_in_sql=("São\xa0Paulo",),
    ),
    "numbers among words": Case(
        ["1", "2.0", "3+", "many", "2"], ["1", "2", "3+", "many", "2"], CATEGORY
    ),
    "a marker among codes": Case(["5", "-999", "7", ""], ["5", None, "7", None], MARKER | CATEGORY),
    "a marker among words": Case(["red", "-999", "blue", ""], ["red", None, "blue", None], MARKER),
    "the province NA": Case(["NA", "MI", "TO"], misloaded=True),
    "None beside gaps": Case(["None", "Basic", ""], ["None", "Basic", None], misloaded=True),
    "ordinals": Case(["1st", "2nd", "3rd"]),
    "ratios": Case(["126/83", "125/80"]),
    "ranges": Case(["10-19", "20-29"]),
    "versions": Case(["1.2.10", "1.3.11"]),
    "two units": Case(["512GB", "1TB"]),
    "minutes or hours": Case(["59:10", "1:02:03"], misloaded=True),
    "chemistry": Case(["Co", "CO", "NO", "No"]),
    "colours": Case(["#FFF", "#ABC", "5"]),
}
CASES = {
    f"{kind}: {name}": case
    for kind, cases in (("number", NUMBERS), ("date", DATES), ("category", CATEGORIES))
    for name, case in cases.items()
}
