"""How the text of one cell becomes a number, a moment or a category.

The reader, Predict's boxes and exported Python all run these functions. An export holds a copy of
their source, so they use only the standard library. The patterns also suit Arrow's RE2.
"""

import math
import re
import unicodedata
from datetime import date
from decimal import Context, Decimal
from functools import lru_cache

# What surrounds a value unseen: spaces, no-break and zero-width spaces, NUL, a stray BOM.
PADDING = " \t\r\n\x00\x1a\xa0\u200b\u202f\u3000\ufeff"
# Missing among numbers and dates, in any case. Among text, "NA" or "None" may be a category.
GAP_WORDS = (
    *("", "?", "na", "n/a", "n.a.", "nan", "nat", "null", "none", "<na>", r"\n"),
    *("-", "--", "–", "—", ".", ".."),
)

_NUMBER = r"(?i)^[+-]?(?:(?:(?:\d+|{grouped})(?:{mark}\d*)?|{mark}\d+)(?:e[+-]?\d+)?|inf|infinity)$"
NUMBER = {  # by decimal mark. India groups its digits like 1,23,456.
    ".": re.compile(_NUMBER.format(mark="[.]", grouped=r"[1-9]\d?(?:\d?|(?:,\d\d)+)(?:,\d{3})+")),
    ",": re.compile(_NUMBER.format(mark=",", grouped=r"[1-9]\d{0,2}(?:[.]\d{3})+")),
}
PLAIN_NUMBER = re.compile(r"^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]\d{1,3})?$")
_SIGN_REWRITES = (
    (r"[−–]", "-"),
    (r"(\d)[.,]--?$", r"\1"),  # 120,- is 120 and no cents
    (r"^\( *([\d.,'’ ]+?) *\)$", r"-\1"),  # accountants' negatives
    (r"^([\d.,'’ ]+?) *-$", r"-\1"),
    (r"^([+-]) +", r"\1"),
)

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAYS = (
    r"\d{4}(?:[-/]|\. ?)\d\d?(?:[-/]|\. ?)\d\d?\.?",
    r"\d{4}-\d\d",
    r"\d\d?(?:[-/]|\. ?)\d\d?(?:[-/]|\. ?)\d{4}\.?",
    r"\d\d?[-/]\d\d?[-/]\d\d",
    r"\d\d\.\d\d\.\d\d",  # two digits each, so that version 1.2.10 is no date
    r"\d\d?(?:\.|st|nd|rd|th)?[-/ ]?[a-z]{3,9}\.?[-/ ,]*(?:\d{4}|\d\d)",
    r"[a-z]{3,9}\.?[- ](?:\d\d?(?:st|nd|rd|th)?,? )?\d{4}",
    rf"(?:{'|'.join(MONTHS)})-\d\d",  # Excel's month and year
)
_CLOCK = (
    r"(?P<minus>-)?(?P<hour>\d+):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]m)?"
)
_ZONE = r" ?(?:z|utc|(?P<zone>[+-]\d\d):?(?P<zone_minute>\d\d)?)?"
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "
TIME = re.compile(rf"(?i)^(?:(?P<days>\d+) days?,? )?{_CLOCK}$")
DATE = re.compile(
    rf"(?i)^(?:{_WEEKDAY})?(?P<day>{'|'.join(_DAYS)})(?P<time>(?:t|,? +){_CLOCK}{_ZONE})?$"
)

# As databases, surveys and Excel in its languages write them.
TRUTHS = {
    "yes": "true 1 yes t wahr vrai verdadero verdadeiro vero waar prawda sant sand sann истина",
    "no": "false 0 no f falsch faux falso onwaar fałsz falskt falsk usann ложь",
}


def tidy(text: str) -> str:
    """macOS may store "é" as two characters."""
    return unicodedata.normalize("NFC", text.strip(PADDING).replace("\xa0", " "))


def tidy_name(heading: str) -> str:
    return " ".join(tidy(heading).split())


def digits_in(text: str, units: tuple[str, ...]) -> str:
    """The sign, digits and marks of an amount: "-1234,5" for "(1 234,5 €)"."""
    digits = written = unicodedata.normalize("NFKC", text)  # full-width digits, narrow spaces
    for unit in units:
        digits = digits.replace(unit, " ")
    digits = digits.strip()
    if digits == "-" and "Sc" in map(unicodedata.category, written):
        return "0"  # how Excel shows no money
    if not set(digits).isdisjoint("−–-+( '’"):
        for pattern, replacement in _SIGN_REWRITES:
            digits = re.sub(pattern, replacement, digits)
        if re.fullmatch(r"[+-]?[1-9]\d{0,2}(?:[ '’]\d{3})+(?:[.,]\d*)?", digits):
            return re.sub("[ '’]", "", digits)
    return digits


def number_in(text: str, decimal: str, units: tuple[str, ...], fractions: bool = False) -> float:
    """NaN if the text is no number with this decimal mark. Among `fractions`, 25% is 0.25."""
    is_number = NUMBER[decimal].match
    if not (is_number(digits := text) or is_number(digits := digits_in(text, units))):
        return math.nan
    plain = digits.replace(",", "") if decimal == "." else digits.replace(".", "").replace(",", ".")
    if fractions and ("%" in text or "％" in text):
        return float(Decimal(plain).scaleb(-2))  # 7 * 0.01 is a little over 0.07
    return float(plain)


def hours_in(text: str) -> float:
    """A time of day or a duration: 9.5 for "9:30". NaN if the text is neither."""
    time = TIME.match(text)
    return (86_400 * int(time["days"] or 0) + _clock_seconds(time)) / 3600 if time else math.nan


def seconds_in(text: str, day_first: bool | None, first_year: int) -> float:
    """A date as seconds since 1970, in UTC. NaN if the text is none, or could be two."""
    found = DATE.match(text)
    if not found or found["minus"] or int(found["hour"] or 0) > 23:
        return math.nan
    orders = (True, False) if day_first is None else (day_first,)
    days = {day_in(found["day"], order, first_year) for order in orders} - {None}
    if len(days) != 1 or (day := days.pop()) is None:
        return math.nan
    seconds = 86_400 * (day - date(1970, 1, 1)).days
    if zone := found["zone"]:
        seconds -= 3600 * int(zone) + 60 * int(zone[0] + (found["zone_minute"] or "0"))
    return (seconds * 10**6 + round(_clock_seconds(found) * 10**6)) / 10**6


@lru_cache(maxsize=20_000)
def day_in(text: str, day_first: bool, first_year: int) -> date | None:
    """A year of two digits falls in the century that starts at `first_year`."""
    parts = {name: part[0].lower() for name, part in parts_of_day(text, day_first).items()}
    year, month = int(parts["year"]), parts["month"]
    if len(parts["year"]) == 2:
        year = first_year + (year - first_year) % 100
    try:
        number = int(month) if month.isdigit() else MONTHS.index(month[:3]) + 1
        return date(year, number, int(parts.get("day", 1)))
    except ValueError:
        return None


def parts_of_day(text: str, day_first: bool) -> dict[str, re.Match[str]]:
    """Where the year, the month and any day stand."""
    parts = list(re.finditer(r"(?i)\d+|(?!st|nd|rd|th)[a-z]{3,}", text))
    first, second = parts[0][0], parts[1][0]
    if first.isdigit() and len(first) == 4:
        order = "year month day"
    elif len(parts) == 2:
        order = "month year"
    elif first.isdigit() and (day_first or not second.isdigit()):
        order = "day month year"
    else:
        order = "month day year"
    return dict(zip(order.split(), parts, strict=False))


def _clock_seconds(time: re.Match[str]) -> float:
    hour = int(time["hour"] or 0)
    if time["half"]:
        hour = hour % 12 + 12 * (time["half"].lower() == "pm")
    seconds = 3600 * hour + 60 * int(time["minute"] or 0) + float(time["second"] or 0)
    return -seconds if time["minus"] else seconds


def category_key(text: str, matching: str) -> str:
    """What all the spellings of one category have in common.

    `matching` is "exact", "word" (in any case), "truth" (yes or no) or "number" (by value).
    """
    text = re.sub(r"^(-?\d+)\.0$", r"\1", text)
    if matching == "number" and PLAIN_NUMBER.match(text):
        return f"{Decimal(text).normalize(Context(prec=len(text))):f}"
    if matching == "exact":
        return text.capitalize() if text.lower() in ("true", "false") else text
    word = unicodedata.normalize("NFKC", text).lower().rstrip(".")
    if matching == "truth":
        return next((truth for truth, words in TRUTHS.items() if word in words.split()), word)
    return word
