"""Names, numbers and lists as plain text. Every layer may use these, so they import none."""

import math
import re
from collections.abc import Sequence

import numpy as np

LONGEST_NAME = 48
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def shorten(text: object, longest: int = LONGEST_NAME) -> str:
    """One printable line. The middle gives way, as names often differ only at their end."""
    line = str(text)
    if len(line) > longest:
        tail = longest // 4
        line = f"{line[: longest - tail - 1]}…{line[-tail:]}"
    return _UNPRINTABLE.sub(" ", line)


def quoted(text: object) -> str:
    return f'"{shorten(text)}"'


def number(value: float, digits: int = 4) -> str:
    """Rounded, but never in its whole part."""
    if 1 <= abs(value) < 1e15:
        digits = max(digits, int(math.log10(abs(value))) + 1)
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


def listed(
    items: Sequence[str], total: int | None = None, most: int = 6, joiner: str = "and"
) -> str:
    """Join the first of `total` items in at `most` so many parts: "a, b and 12 more"."""
    total = total or len(items)
    shown = list(items[: most - (total > most)])
    if rest := total - len(shown):
        shown.append(f"{rest:,} more")
    return f" {joiner} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
