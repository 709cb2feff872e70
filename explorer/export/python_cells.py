"""How generated Python reads a cell as the app did, whether pandas or `read_table` loaded it."""

import io
import re
import textwrap
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from explorer.cart.features import Feature
from explorer.data.column_format import ColumnFormat
from explorer.text.phrases import shorten

FLOAT_DIGITS = 15

_NUMBER = '''
def number(value, gaps=()):
    """NaN for a gap."""
    if str(value).strip() in ("", "None", "<NA>", *gaps) or float(value) in gaps:
        return math.nan
    return float(value)
'''
_AMOUNT = r'''
def amount(value, thousands, units=(), gaps=()):
    """A number that may be written with a thousands mark or a unit."""
    if isinstance(value, str) and value.strip() not in gaps:
        for unit in units:
            value = value.replace(unit, "")
        value = re.sub(rf"[{thousands}\s](?=\d\d\d\b)", "", value)
        value = value.replace(",", ".") if thousands == "." else value
    return number(value, gaps)
'''
_TRUTH = '''
def truth(value):
    """True or False, however it is written. None for a gap."""
    return {"true": True, "false": False}.get(str(value).strip().lower())
'''
_TEXT = '''
def text(value, gaps=(), nan=None):
    """Text, whatever type it was read as. None for a gap."""
    if not isinstance(value, str):
        if str(value) in ("None", "<NA>", "NaT", "nan"):
            return nan if str(value) == "nan" else None
        value = str(value).removesuffix(".0")
    return None if value.strip() in ("", *gaps) else value.strip()
'''
_WORD = '''
def word(value, gaps=(), nan=None):
    """Text in lower case."""
    value = text(value, gaps, nan)
    return value and value.lower()
'''
_RESPELL = """
def respell(value, spellings):
    return spellings.get(value, value)
"""
_SECONDS = '''
def seconds(value, gaps=(), order=None):
    """A date as seconds since 1970, in UTC unless it has a time zone. NaN for a gap."""
    value = str(value).strip()
    if value in ("", "None", "<NA>", "NaT", "nan", *gaps):
        return math.nan
    try:
        moment = datetime.fromisoformat(value)
    except ValueError:
        moment = written_date(re.sub("[-/., ]+", " ", value), order)
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()


def written_date(words, order):
    days = ["%Y %m %d", "%Y %m", "%d %b %Y", "%d %b %y", "%d %B %Y", "%b %d %Y", "%B %d %Y"]
    for day in [f"{order} %Y", f"{order} %y"] * bool(order) + days + ["%b %Y", "%B %Y", "%b %y"]:
        for time in ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"):
            with suppress(ValueError):
                return datetime.strptime(words, day + time)
    raise ValueError(f"Cannot read the date {words!r}. Write it like 2024-01-31.")
'''
_IMPORTS = {
    "math.": "import math",
    "re.sub": "import re",
    "suppress(": "from contextlib import suppress",
    "datetime.": "from datetime import datetime, timezone",
}


@dataclass(frozen=True)
class CellReader:
    call: tuple[str, str]  # the code before and after the cell
    helpers: tuple[str, ...]
    value_of: Callable[[str], Any] = str  # what the call returns for a category
    gap_is_nan: bool = True  # else None
    advice: str = ""

    def code(self, cell: str) -> str:
        return cell.join(self.call)


def cell_reader(feature: Feature, column: ColumnFormat) -> CellReader:
    gaps = [*column.missing_words, *column.missing_numbers]
    if feature.kind == "date":
        order = {True: "%d %m", False: "%m %d", None: None}[column.day_first]
        return CellReader(_call("seconds", gaps=gaps, order=order), (_SECONDS,))
    if feature.kind == "number":
        return _number_reader(column, gaps)
    if column.category_type == "boolean":
        return CellReader(_call("truth"), (_TRUTH,), column.typed, gap_is_nan=False)
    if column.category_type != "text" and max(map(len, feature.categories)) <= FLOAT_DIGITS:
        gaps += [float(word) for word in column.missing_words if re.fullmatch(r"-?\d+", word)]
        return CellReader(_call("number", gaps=gaps), (_NUMBER,), _as_number)
    return _text_reader(feature, column)


def helpers_of(readers: Iterable[CellReader]) -> list[str]:
    return list(dict.fromkeys(helper for reader in readers for helper in reader.helpers))


def imports_for(helpers: Collection[str]) -> list[str]:
    return [line for use, line in _IMPORTS.items() if any(use in helper for helper in helpers)]


def comment(sentence: str, indent: int = 0) -> list[str]:
    start = "    " * indent + "# "
    return textwrap.wrap(sentence, 100, initial_indent=start, subsequent_indent=start)


def _call(helper: str, **arguments: Any) -> tuple[str, str]:
    given = "".join(f", {name}={value!r}" for name, value in arguments.items() if value)
    return f"{helper}(", f"{given})"


def _as_number(category: str) -> float:
    return int(value) if (value := float(category)).is_integer() else value


def _number_reader(column: ColumnFormat, gaps: list[Any]) -> CellReader:
    units = [unit for unit in column.units if unit != "%" or column.percent_scale == 1]
    if not units and column.decimal != ",":
        return CellReader(_call("number", gaps=gaps), (_NUMBER,))
    thousands = "." if column.decimal == "," else ","
    units.sort(key=len, reverse=True)  # "US$" before "$"
    call = _call("amount", thousands=thousands, units=units, gaps=gaps)
    return CellReader(call, (_NUMBER, _AMOUNT))


def ignores_case(feature: Feature) -> bool:
    """As in the reader, case does not tell words apart, but may tell short codes apart."""
    categories = feature.categories
    has_words = any(re.search(r"[^\W\d_]{3}", category) for category in categories)
    return has_words and len({category.lower() for category in categories}) == len(categories)


def _text_reader(feature: Feature, column: ColumnFormat) -> CellReader:
    folded = ignores_case(feature)
    name, helpers = ("word", [_TEXT, _WORD]) if folded else ("text", [_TEXT])

    def value_of(category: str) -> str:
        return category.lower() if folded else category

    nan, advice, quoted_name = None, "", repr(shorten(feature.name))
    lost = _lost_by_pandas(feature.categories)
    if len(lost) == 1 and not feature.has_missing:
        nan = lost[0]
        advice = f"pandas reads the category {nan!r} as NaN. For a real gap there, pass None."
    elif lost:
        advice = (
            f"pandas cannot tell the category {lost[0]!r} in {quoted_name} from other values: "
            "use read_csv(path, keep_default_na=False)."
        )
    elif all(category.isdigit() for category in feature.categories):
        advice = f"pandas may change the digits in {quoted_name}: use read_csv(path, dtype=str)."
    before, after = _call(name, gaps=list(column.missing_words), nan=nan)

    pairs = list(column.spellings)
    if column.category_type == "code":
        pairs += [(code.lstrip("0"), code) for code in feature.categories]
    if spellings := {value_of(a): value_of(b) for a, b in pairs if value_of(a) != value_of(b)}:
        before, after = f"respell({before}", f"{after}, {spellings!r})"
        helpers.append(_RESPELL)
    return CellReader((before, after), tuple(helpers), value_of, False, advice)


def _lost_by_pandas(categories: Iterable[str]) -> list[str]:
    """The categories that `pandas.read_csv` takes for gaps, such as "None"."""
    written = pd.Series(list(categories), name="category")
    read = pd.read_csv(io.StringIO(written.to_csv(quoting=1)), dtype=str)["category"]
    return written[read.isna()].tolist()
