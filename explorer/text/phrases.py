"""Names, numbers and lists as plain text. Every layer may use these, so they import none."""

import re
from collections.abc import Sequence

import numpy as np

LONGEST_NAME = 48
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


def shorten(text: object, longest: int = LONGEST_NAME) -> str:
    """One printable line. The middle gives way, as names often differ only at their end."""
    line = unmarked(str(text))
    if len(line) > longest:
        tail = longest // 4 * (longest >= 12)  # a letter or two would only garble it
        line = f"{line[: longest - tail - 1]}…{line[len(line) - tail :]}"
    line = _UNPRINTABLE.sub(" ", line)
    # Unless it is isolated, Hebrew or Arabic turns the signs and numbers beside it round too.
    return f"\u2068{line}\u2069" if _RIGHT_TO_LEFT.search(line) else line


def unmarked(text: str) -> str:
    """Without invisible marks of direction, which have no place in a file that programs read."""
    return _DIRECTION_MARKS.sub("", text)


def file_name(*parts: str) -> str:
    """The last part has the suffix. Of the others, only what any system takes in a name is kept."""
    plain = (re.sub(r"[^\w-]+", "_", part).strip("_")[:40] for part in parts[:-1])
    return "_".join([*filter(None, plain), parts[-1]])


def quoted(text: object) -> str:
    return f'"{shorten(text)}"'


def number(value: float, digits: int = 4) -> str:
    """Rounded, but never in its whole part. Four figures get no comma, as they may be a year."""
    if 10 ** (digits - 1) <= abs(value) < 1e15:
        return format(round(value), "," if abs(round(value)) >= 10_000 else "")
    return f"{value + 0.0:.{digits}g}"


def in_full(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")


def date(seconds: float) -> str:
    moment = np.datetime64(round(seconds * 1e6), "us")
    return str(np.datetime_as_string(moment, unit="auto")).replace("T", " ")


def count(rows: float) -> str:
    """Rows that are weighted, or shared between branches, need not be whole."""
    return f"{rows:.1g}" if 0 < rows < 0.01 else f"{rows:,.2f}".rstrip("0").removesuffix(".")


def percent(share: float, decimals: int = 1) -> str:
    """Only all is 100%."""
    share = min(share, 1 - 0.1 ** (decimals + 2)) if share < 1 else 1
    return f"{share:.{decimals}%}".replace(".0%", "%")


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{number(seconds * 1000, 2)} ms"


def counted(amount: float, noun: str) -> str:
    return f"{count(amount)} {noun}{'' if count(amount) == '1' else 's'}"


def leaves(amount: int) -> str:
    return "1 leaf" if amount == 1 else f"{amount:,} leaves"


def listed(
    items: Sequence[str], total: int | None = None, most: int = 6, joiner: str = "and"
) -> str:
    """Join the first of `total` items in at `most` so many parts: "a, b and 12 more"."""
    total = total or len(items)
    shown = list(items[: most - (total > most)])
    if rest := total - len(shown):
        shown.append(f"{rest:,} more")
    return f" {joiner} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
