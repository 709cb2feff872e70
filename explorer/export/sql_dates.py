"""SQL that reads dates and times by where their parts stand in the training file's cells."""

import re

from explorer.data import one_cell
from explorer.data.column_format import ColumnFormat
from explorer.export.sql_dialects import Dialect

# How databases write their own dates and times as text.
_STORED_DATES = [
    f"2024-01-31{time}" for time in ("", " 09:30:00", " 09:30:00+00", " 09:30:00.000000")
]
_STORED_TIMES = ["09:30:00", "9:30:00", "1 day, 09:30:00", "1 day, 9:30:00"]
_MONTHS = "".join(f"{name}{number:02}" for number, name in enumerate(one_cell.MONTHS, 1))


def date_cases(text: str, column: ColumnFormat, sql: Dialect) -> list[tuple[str, str]]:
    """For each shape of cell, its test and the date as "2024-01-31 09:30:00"."""
    cases = {}
    for found in filter(None, map(one_cell.DATE.match, [*column.examples, *_STORED_DATES])):
        parts = one_cell.parts_of_day(found["day"], bool(column.day_first))
        year, month, *day = (
            _piece(text, *parts[name].span(), after=found.start("day"))
            for name in ("year", "month", "day")
            if name in parts
        )
        test = sql.matches(text, _shape(found))
        if len(parts["year"][0]) == 2:
            century, first = divmod(column.first_year, 100)
            before = f"CASE WHEN {year} >= '{first:02}' THEN '{century}' ELSE '{century + 1}' END"
            year = sql.joined([before, year])
        if not parts["month"][0].isdigit():
            name = f"LOWER(SUBSTR({month}, 1, 3))"
            month = f"SUBSTR('{_MONTHS}', {sql.position}('{_MONTHS}', {name}) + 3, 2)"
        elif column.day_first is None and day and parts["year"].start() > 0:
            test += f" AND {month} = {day[0]}"  # training did not show which comes first
        pieces = [year, "'-'", _two(month, parts["month"][0], sql), "'-'"]
        pieces.append(_two(day[0], parts["day"][0], sql) if day else "'01'")
        if found["hour"]:
            hour = _two(_piece(text, *found.span("hour")), found["hour"], sql)
            if found["half"]:
                hour = f"SUBSTR({sql.text.format(f'100 + {_hour(text, found)}')}, 2)"
            end = min(max(found.end("minute"), found.end("second")), found.start("minute") + 12)
            pieces += ["' '", hour, _piece(text, found.end("hour"), end)]
        cases[test] = sql.joined(pieces)
    return list(cases.items())


def is_no_date(date: str, column: ColumnFormat) -> str:
    """The test that text in the form "2024-01-31" is none of this column's dates."""
    tests = [
        f"SUBSTR({date}, 6, 2) NOT BETWEEN '01' AND '12'",
        f"SUBSTR({date}, 9, 2) NOT BETWEEN '01' AND '31'",
        f"SUBSTR({date}, 6, 5) IN ('02-30', '02-31', '04-31', '06-31', '09-31', '11-31')",
    ]
    days = filter(None, map(one_cell.DATE.match, column.examples))
    if any(not re.search(r"\d{4}", found["day"]) for found in days):
        years = f"'{column.first_year}' AND '{column.first_year + 99}'"
        tests.append(f"SUBSTR({date}, 1, 4) NOT BETWEEN {years}")  # a loader chose the century
    return " OR ".join(tests)


def time_cases(text: str, column: ColumnFormat, sql: Dialect) -> list[tuple[str, str]]:
    """For each shape of cell, its test and the time as hours."""
    cases = {}
    for found in filter(None, map(one_cell.TIME.match, [*column.examples, *_STORED_TIMES])):
        minute, second = (
            sql.double.format(_piece(text, *found.span(name)) if found[name] else 0)
            for name in ("minute", "second")
        )
        seconds = f"{found['minus'] or ''}(3600 * {_hour(text, found)} + 60 * {minute} + {second})"
        days = sql.double.format(_piece(text, *found.span("days")) if found["days"] else 0)
        cases[sql.matches(text, _shape(found))] = f"(86400 * {days} + {seconds}) / 3600"
    return list(cases.items())


def _shape(found: re.Match[str]) -> str:
    """The pattern of all cells that are written like this one. Of time zones it fits only UTC."""
    zone = found.start("zone") if found.groupdict().get("zone") else len(found[0])
    shape = re.sub(r"[.+]", r"[\g<0>]", re.sub("[A-Za-z]", "a", found[0][:zone]))
    shape = re.sub(r"\d", "[0-9]", shape).replace("a", "[A-Za-z]")
    return shape + re.sub(r"\d", "0", found[0][zone:]).replace("-", "+").replace("+", "[+-]")


def _piece(text: str, start: int, end: int, after: int = 0) -> str:
    return f"SUBSTR({text}, {after + start + 1}, {end - start})"


def _two(piece: str, example: str, sql: Dialect) -> str:
    return sql.joined(["'0'", piece]) if len(example) == 1 else piece


def _hour(text: str, found: re.Match[str]) -> str:
    hour = f"CAST({_piece(text, *found.span('hour'))} AS INTEGER)"
    if not found["half"]:
        return hour
    half = f"LOWER({_piece(text, *found.span('half'))})"
    return f"({hour} % 12 + CASE {half} WHEN 'pm' THEN 12 ELSE 0 END)"
